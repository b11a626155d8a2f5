"""A loss's expression rewritten in terms of the model's score, with its derivatives.

In the score nothing need pass through a rounded probability. The names that are left are:

| link | names | the derivatives are by |
| --- | --- | --- |
| identity | `y`, `p`, and `r` for p − y | p |
| exponential | `y`, and `z` for ln p | z |
| two classes | `t`, which is ±1, and the margin `m`, which is t·z | m |
| softmax | `u`, the logarithm of the true class's probability | u |
"""

import math
from collections.abc import Mapping
from dataclasses import dataclass

from costlib.core.arrays import lazy
from costlib.core.costs.cost import Task
from costlib.core.costs.links import Exponential, Prediction
from costlib.core.expressions.algebra import is_positive, simple, stable
from costlib.core.expressions.derivative import derivative
from costlib.core.expressions.tree import ONE, ZERO, Node, name, number, parts, substituted

_CORNERS = ("abs", "sign", "min", "max", "where")


@dataclass(frozen=True, eq=False)
class Scored:
    loss: Node
    by: tuple[str, ...]

    @lazy
    def slope(self) -> Node:
        return derivative(self.loss, self.by)

    @lazy
    def curvature(self) -> Node:
        return derivative(self.slope, self.by)

    @property
    def is_smooth(self) -> bool:
        """Whether no part that moves with the score has a corner, a jump or a cusp."""

        def is_sharp(part: Node) -> bool:
            if part.op == "where" and part.args[0] is _IS_POSITIVE_CLASS:
                return False
            fraction = part.op == "^" and (part.args[1].op != "number" or _has_a_cusp(part.args[1]))
            root = (fraction or part.op == "sqrt") and not _stays_above_zero(part.args[0])
            return (root or part.op in _CORNERS) and any(p.value in self.by for p in parts(part))

        return not any(map(is_sharp, parts(self.loss)))


_IS_POSITIVE_CLASS = Node(">", name("t"), ZERO)


def scored(written: Node, task: Task, link: type[Prediction], known: Mapping[str, Node]) -> Scored:
    """`known` has the constants, and the logarithm's `base`."""

    def rewritten(**variables: Node) -> Node:
        return with_values(written, {**known, **variables})

    def of_a_class(truth: Node, score: Node) -> Node:
        p = stable("sigmoid", score) if link.saturates else score
        return rewritten(y=truth, p=p, r=stable("-", p, truth), z=score)

    if task == "binary":
        sides = of_a_class(ONE, name("m")), of_a_class(ZERO, Node("neg", name("m")))
        return Scored(simple("where", _IS_POSITIVE_CLASS, *sides), ("m",))
    if task == "multiclass":
        p = Node("exp", name("u"))
        return Scored(rewritten(y=ONE, p=p, r=stable("-", p, ONE)), ("u",))
    if link is Exponential:
        p = Node("exp", name("z"))
        return Scored(rewritten(p=p, r=Node("-", p, name("y"))), ("z",))
    return Scored(rewritten(), ("p", "r"))


def with_values(written: Node, known: Mapping[str, Node]) -> Node:
    """In its stable form, and with `log` spelt out as natural logarithms."""
    base = known["base"]

    def build(op: str, *args: Node) -> Node:
        if op == "log":
            return simple("/", stable("ln", args[0]), simple("ln", base))
        return stable(op, *args)

    built = substituted(written, {"pi": number(math.pi), **known}, build)
    return substituted(built, {"e": number(math.e)}, simple)


def _has_a_cusp(exponent: Node) -> bool:
    return float(exponent.value) % 1 != 0


def _stays_above_zero(node: Node) -> bool:
    """As 1 + r² does."""
    if node.op == "+" and any(map(is_positive, node.args)):
        return all(is_positive(arg) or _is_a_square(arg) for arg in node.args)
    return is_positive(node)


def _is_a_square(node: Node) -> bool:
    return node.op == "^" and node.args[1].op == "number" and float(node.args[1].value) % 2 == 0
