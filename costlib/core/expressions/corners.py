"""Decides from an expression's form whether it is smooth."""

from collections.abc import Collection

from costlib.core.expressions.algebra import is_positive
from costlib.core.expressions.tree import Node, parts

_CORNERS = ("abs", "sign", "floor", "ceil", "min", "max", "where")


def has_corners(root: Node, by: Collection[str], cusps: bool = True) -> bool:
    """Whether a part that depends on the names `by` has a corner, a jump or (if asked) a cusp."""

    def varies(node: Node) -> bool:
        return any(part.value in by for part in parts(node))

    def is_sharp(part: Node) -> bool:
        if part.op in _CORNERS:
            return varies(part.args[0] if part.op == "where" else part)
        fraction = part.op == "^" and (part.args[1].op != "number" or float(part.args[1].value) % 1)
        is_root = bool(fraction) or part.op == "sqrt"
        return cusps and is_root and not _stays_above_zero(part.args[0]) and varies(part)

    return any(map(is_sharp, parts(root)))


def _stays_above_zero(node: Node) -> bool:
    """Whether the expression is always positive, counting sums with a square, such as 1 + r²."""
    if node.op == "+" and any(map(is_positive, node.args)):
        return all(is_positive(arg) or _is_a_square(arg) for arg in node.args)
    return is_positive(node)


def _is_a_square(node: Node) -> bool:
    return node.op == "^" and node.args[1].op == "number" and float(node.args[1].value) % 2 == 0
