"""A loss's expression rewritten in terms of the model's score, with its derivatives.

Working from the score avoids rounded probabilities. The rewritten loss uses these names:

| link | names | the derivatives are by |
| --- | --- | --- |
| identity | `y`, `p`, and `r` for p − y | p |
| exponential | `y`, and `z` for ln p | z |
| two classes | `t`, which is ±1, and the margin `m`, which is t·z | m |
| softmax | `u`, the logarithm of the true class's probability | u |
"""

from collections.abc import Mapping
from dataclasses import dataclass

from costlib.core.arrays import lazy
from costlib.core.costs.cost import Task
from costlib.core.costs.links import Exponential, Prediction
from costlib.core.expressions.algebra import simple, stable, with_values
from costlib.core.expressions.corners import has_corners
from costlib.core.expressions.derivative import derivative
from costlib.core.expressions.tree import ONE, ZERO, Node, name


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
        return not has_corners(self.loss, self.by)


_IS_POSITIVE_CLASS = Node(">", name("t"), ZERO)


def scored(written: Node, task: Task, link: type[Prediction], known: Mapping[str, Node]) -> Scored:
    """Rewrites a loss in terms of the score. `known` holds its constants and the log's `base`."""

    def rewritten(**variables: Node) -> Node:
        return with_values(written, {**known, **variables})

    def loss_for_class(truth: Node, score: Node) -> Node:
        p = stable("sigmoid", score) if link.saturates else score
        return rewritten(y=truth, p=p, r=stable("-", p, truth), z=score)

    if task == "binary":
        sides = loss_for_class(ONE, name("m")), loss_for_class(ZERO, Node("neg", name("m")))
        return Scored(simple("where", _IS_POSITIVE_CLASS, *sides), ("m",))
    if task == "multiclass":
        p = Node("exp", name("u"))
        return Scored(rewritten(y=ONE, p=p, r=stable("-", p, ONE)), ("u",))
    if link is Exponential:
        p = Node("exp", name("z"))
        return Scored(rewritten(p=p, r=Node("-", p, name("y"))), ("z",))
    return Scored(rewritten(), ("p", "r"))
