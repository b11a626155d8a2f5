"""One thing to say of a run."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from costlib.core.settings import DECLARED, Settings, Stage
from costlib.text import Message

#: Settings to change, by name.
Fix = Mapping[str, Any]

#: A cure that reshapes the landscape also lets go of a rate that was typed for the old one.
AUTOMATIC_RATE: Fix = {"learning_rate": None, "decay": None}
RESCALINGS = ("standardize", "centre_powers", "scaling")
#: The verdicts with which nothing is wrong.
SUCCESSES = ("converged", "settled")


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
        sentences = [self.message]
        if self.is_incurable:
            sentences.append(Message("finding.no_cure"))
        if changes_problem(self.fix):
            sentences.append(Message("finding.changes_problem"))
        return " ".join(map(str, sentences))


def finding(key: str, fix: Fix, **values: object) -> Finding:
    return Finding(key.partition(".")[0], Message(f"finding.{key}", values), dict(fix))


def other_costs(names: Sequence[str], settings: Settings) -> tuple[Fix, ...]:
    """A fix for each of these costs. It switches to plain descent if Newton would not do."""
    fixes = []
    for name in names:
        optimizer = settings.changed(cost=name).optimizer
        switch = {} if optimizer == settings.optimizer else {"optimizer": optimizer}
        fixes.append({"cost": name, **AUTOMATIC_RATE, **switch})
    return tuple(fixes)


def without_schedule(fix: Fix, settings: Settings) -> Fix:
    """A fix that sets the rate also lets go of a formula for it."""
    return {**fix, "schedule": None} if settings.schedule and "learning_rate" in fix else fix


def changes_problem(fix: Fix) -> bool:
    """Whether the fix moves the minimum. Rescaling does so only under a penalty or with fixed
    parameters, and is never offered there."""
    return any(DECLARED[name].stage <= Stage.OBJECTIVE for name in fix if name not in RESCALINGS)
