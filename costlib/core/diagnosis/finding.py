"""One thing to say of a run."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from costlib.core.costs.registry import COSTS
from costlib.core.descent.optimizers import Gd, Optimizer
from costlib.text import Message

#: Arguments of `Objective` or `descend` to change.
Fix = Mapping[str, object]

#: A cure that reshapes the landscape also lets go of a rate that was typed for the old one.
AUTOMATIC_RATE: Fix = {"learning_rate": None, "decay": None}


@dataclass(frozen=True)
class Finding:
    """`str(finding)` is the sentence in English."""

    kind: str
    message: Message
    #: What to change, if anything helps.
    fix: Fix = field(default_factory=dict)
    #: For `outliers`, their positions among the examples, worst first.
    rows: tuple[int, ...] = ()
    #: For `collinear`, the features involved. For `separable`, the column that is enough alone.
    columns: tuple[str, ...] = ()
    #: Further advice, which changes the problem.
    alternatives: tuple[Fix, ...] = ()
    #: Whether cures were tried, and none helped.
    is_incurable: bool = False

    def __str__(self) -> str:
        notes = ["finding.no_cure"] * self.is_incurable
        notes += ["finding.changes_problem"] * changes_problem(self.fix)
        return " ".join(map(str, [self.message, *map(Message, notes)]))


def finding(key: str, fix: Fix, **values: object) -> Finding:
    return Finding(key.partition(".")[0], Message(f"finding.{key}", values), dict(fix))


def other_costs(names: Sequence[str], optimizer: Optimizer) -> tuple[Fix, ...]:
    """Each with plain descent, where the optimiser in use would not do for it."""
    plain = {"optimizer": Gd.name} if optimizer.needs_hessian else {}
    return tuple(
        {"cost": name, **AUTOMATIC_RATE, **({} if COSTS[name].smooth else plain)} for name in names
    )


def changes_problem(fix: Fix) -> bool:
    """Standardising would too under a penalty, so there it is never offered."""
    return not fix.keys().isdisjoint(("cost", "l2", "degree", "class_weight"))
