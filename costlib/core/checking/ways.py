"""The ways in which a descent is worked: the right one, and those that differ by a slip."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any, Literal, NamedTuple

import numpy as np

from costlib.core.arrays import Array


class Steps(NamedTuple):
    """How the gradient is taken and followed. The defaults are the right way."""

    #: What multiplies the losses' part of the gradient, and the penalty's.
    of_losses: float = 1.0
    of_penalty: float = 1.0
    #: One of `SCALINGS`, or "none".
    scaling: str = ""
    #: A step takes one row; every row in turn, each perhaps divided by m; or all rows at once.
    batching: Literal["", "row", "each_row", "each_row_over_m", "all"] = ""
    #: Which parameters move before the others' slopes are taken.
    order: Literal["", "intercept", "weights", "each_from_intercept", "each"] = ""
    #: Of the m × m errors, whether the features go with the predictions or with the targets.
    broadcast: Literal["", "predictions", "targets"] = ""
    #: Whether the last gradient is added whole, or is divided by m again.
    accumulated: Literal["", "whole", "over_m"] = ""
    rate: float | None = None
    uphill: bool = False
    no_feature: bool = False
    stale: bool = False
    no_sigmoid: bool = False
    penalised_intercept: bool = False
    subgradient: bool = False
    integer: bool = False
    swapped_start: bool = False

    @property
    def takes_many_passes(self) -> bool:
        return self.batching.startswith("each") or self.order.startswith("each")


class Reading(NamedTuple):
    """How the results are written down."""

    #: What multiplies the losses' part of the cost, and the penalty.
    cost_factor: float = 1.0
    penalty_factor: float = 1.0
    #: How many steps later the parameters are from, and everything else.
    params_shift: int = 0
    shift: int = 0
    swapped: bool = False

    def cost(self, bare: float, penalty: float) -> float:
        return self.cost_factor * bare + self.penalty_factor * penalty


_FACTORS = ("of_losses", "of_penalty", "cost_factor", "penalty_factor")


@dataclass(frozen=True)
class Way:
    steps: Steps = Steps()  # noqa: RUF009
    reading: Reading = Reading()  # noqa: RUF009

    @classmethod
    def of(cls, *changes: dict[str, Any]) -> Way:
        """The right way after each of these changes. Factors multiply each other."""
        joined: dict[str, Any] = {}
        for each in changes:
            for name, value in each.items():
                joined[name] = joined.get(name, 1.0) * value if name in _FACTORS else value
        reading = {name: joined.pop(name) for name in Reading._fields if name in joined}
        return cls(Steps(**joined), Reading(**reading))

    def as_seen_in(self, quantity: str) -> Way:
        """Without what makes no difference to this quantity."""
        hidden = {"shift"} if quantity == "params" else {"params_shift"}
        hidden |= {"swapped"} if quantity == "cost" else {"cost_factor", "penalty_factor"}
        usual = {name: Reading._field_defaults[name] for name in hidden}
        return Way(self.steps, self.reading._replace(**usual))


RIGHT = Way()


@dataclass(frozen=True)
class Rounding:
    """How numbers are shortened along the way."""

    digits: int
    #: Whether those are significant digits, and not decimals.
    is_significant: bool
    cuts: bool
    #: It covers the parameters at 1, the gradient from 2, the rest of the update from 3, and
    #: every row's numbers at 4.
    depth: int

    def __call__(self, values: Array, depth: int) -> Array:
        if depth > self.depth:
            return values
        sizes = np.abs(values)
        places = (
            self.digits - 1 - np.floor(np.log10(sizes + 1e-30))
            if self.is_significant
            else self.digits
        )
        unit = 10.0**-places
        # The small term keeps 0.29 from being cut to 0.28.
        return np.sign(values) * np.floor(sizes / unit + (0 if self.cuts else 0.5) + 1e-9) * unit


def exactly(values: Array, depth: int) -> Array:
    return values
