"""Everything a user can choose about a run."""

import math
from dataclasses import dataclass, replace
from typing import Any

from costlib.core import limits
from costlib.core.arrays import checked_number, checked_whole, finite_array
from costlib.core.costs.cost import Cost, Task
from costlib.core.costs.registry import CostName, find_cost, per_nat
from costlib.core.descent import descend
from costlib.core.descent.optimizers import LARGEST_MEMORY, OPTIMIZERS, find_optimizer, settings_of
from costlib.core.errors import InputError
from costlib.core.evaluation.decisions import EVEN, SMALLEST_THRESHOLD
from costlib.core.families.formulas import Curve, Surface
from costlib.core.families.network import Network
from costlib.core.objective import MAX_PENALTY, checked_class_weight

MAX_COMPARED = 6


@dataclass(frozen=True)
class Settings:
    """None means "chosen from the data". A value that is out of range raises `InputError`."""

    cost: CostName = "mse"
    log_base: float = math.e
    delta: float | None = None
    standardize: bool = True
    l2: float = 0.0
    degree: int = 1
    optimizer: str = "gd"
    momentum: float = 0.9
    rho: float = 0.99
    beta1: float = 0.9
    beta2: float = 0.999
    learning_rate: float | None = None
    decay: float | None = None
    steps: int = 200
    batch_size: int | None = None
    seed: int = 0
    start: tuple[float, ...] | None = None
    #: The two parameters that the landscape is drawn along.
    axes: tuple[int, int] | None = None
    tau: float = 0.5
    l1: float = 0.0
    class_weight: str | None = None
    #: The share of the rows. These three are the same for every run on screen.
    held_out: float = 0.0
    split_seed: int = 0
    threshold: float = EVEN
    #: None for a linear model.
    family: Network | Curve | Surface | None = None

    def __post_init__(self) -> None:
        per_nat(self.loss, self.log_base)
        find_optimizer(self.optimizer, {})
        checked_class_weight(self.class_weight, self.loss)
        for name, (check, low, high) in _RANGES.items():
            value = getattr(self, name)
            if value is not None or name not in ("learning_rate", "decay", "batch_size"):
                object.__setattr__(self, name, check(value, name, low, high))
        if not isinstance(self.standardize, bool):
            raise InputError("error.not_yes_or_no")
        if self.start is not None:
            start = finite_array(self.start, "start").ravel()
            object.__setattr__(self, "start", tuple(start.tolist()))
        if self.axes is not None:
            if not isinstance(self.axes, list | tuple) or len(self.axes) != 2:
                raise InputError("error.axes")
            axes = tuple(checked_whole(axis, "axes", 0, 10_000) for axis in self.axes)
            object.__setattr__(self, "axes", axes)

    @property
    def loss(self) -> Cost:
        """With δ = 1 where that is to be chosen from the data."""
        delta = 1.0 if self.delta is None else self.delta
        return find_cost(self.cost, delta, self.tau, self.log_base)

    @property
    def task(self) -> Task:
        return self.loss.task

    @property
    def has_hessian(self) -> bool:
        if isinstance(self.family, Network):
            return False
        return (
            self.loss.smooth and not self.l1 and (not self.family or self.family.family.has_hessian)
        )

    @property
    def uses_data(self) -> bool:
        return not isinstance(self.family, Surface)

    @property
    def optimizer_settings(self) -> dict[str, float]:
        return {name: getattr(self, name) for name in settings_of(self.optimizer)}

    def changed(self, **changes: Any) -> "Settings":
        """With these changes, and without what they make meaningless."""
        if "cost" in changes and find_cost(changes["cost"]).task == "regression":
            changes = {"class_weight": None, **changes}
        new, lapsed = replace(self, **changes), dict[str, Any]()
        if (new.task == "multiclass", new.degree) != (self.task == "multiclass", self.degree):
            lapsed |= {"start": None, "axes": None}
        if (
            new.standardize != self.standardize
            or new.loss.link is not self.loss.link
            or new.task != self.task
        ):
            lapsed["start"] = None
        if new.family != self.family:
            lapsed |= {"start": None, "axes": None, **({"degree": 1} if new.family else {})}
        if isinstance(new.family, Curve) and new.task == "multiclass":
            lapsed |= {"family": None, "start": None}
        if OPTIMIZERS[new.optimizer].needs_hessian and not new.has_hessian:
            lapsed["optimizer"] = "gd"
        return replace(new, **{key: value for key, value in lapsed.items() if key not in changes})


_RANGES: dict[str, tuple[Any, float, float]] = {
    **dict.fromkeys(("l1", "l2"), (checked_number, 0, MAX_PENALTY)),
    "held_out": (checked_number, 0, 0.9),
    "threshold": (checked_number, SMALLEST_THRESHOLD, 1 - SMALLEST_THRESHOLD),
    "degree": (checked_whole, 1, limits.MAX_DEGREE),
    **dict.fromkeys(("momentum", "rho", "beta1", "beta2"), (checked_number, 0, LARGEST_MEMORY)),
    "learning_rate": (checked_number, descend.SMALLEST_RATE, descend.LARGEST_RATE),
    "decay": (checked_number, descend.SMALLEST_DECAY, 1),
    "steps": (checked_whole, 1, limits.MAX_SHOWN_STEPS),
    "batch_size": (checked_whole, 1, limits.MAX_ROWS),
    **dict.fromkeys(("seed", "split_seed"), (checked_whole, 0, limits.LARGEST_SEED)),
}
