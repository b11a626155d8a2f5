"""Whether an expression is smooth, as far as its form shows."""

from collections.abc import Collection

from costlib.core.expressions.algebra import is_positive
from costlib.core.expressions.tree import Node, parts

_CORNERS = ("abs", "sign", "min", "max", "where")


def has_corners(root: Node, by: Collection[str], cusps: bool = True) -> bool:
    """Whether a part that moves with the names `by` has a corner, a jump or, if asked, a cusp."""

    def moves(node: Node) -> bool:
        return any(part.value in by for part in parts(node))

    def is_sharp(part: Node) -> bool:
        if part.op in _CORNERS:
            return moves(part.args[0] if part.op == "where" else part)
        fraction = part.op == "^" and (part.args[1].op != "number" or float(part.args[1].value) % 1)
        is_root = bool(fraction) or part.op == "sqrt"
        return cusps and is_root and not _stays_above_zero(part.args[0]) and moves(part)

    return any(map(is_sharp, parts(root)))


def _stays_above_zero(node: Node) -> bool:
    """As 1 + r² does."""
    if node.op == "+" and any(map(is_positive, node.args)):
        return all(is_positive(arg) or _is_a_square(arg) for arg in node.args)
    return is_positive(node)


def _is_a_square(node: Node) -> bool:
    return node.op == "^" and node.args[1].op == "number" and float(node.args[1].value) % 2 == 0
