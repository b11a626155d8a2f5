"""The costs on offer, by name."""

import math
from functools import lru_cache
from numbers import Real
from typing import TypeAlias

from costlib.core.arrays import checked_number
from costlib.core.costs.classification import BinaryCrossEntropy, CrossEntropy, Hinge, SigmoidMse
from costlib.core.costs.cost import Cost
from costlib.core.costs.regression import HalfMse, Huber, Mae, Mse, Poisson, Quantile
from costlib.core.costs.typed import Typed, TypedLoss
from costlib.core.errors import InputError

_REGRESSION = Mse, HalfMse, Mae, Huber, Quantile, Poisson
_CLASSIFICATION = BinaryCrossEntropy, CrossEntropy, SigmoidMse, Hinge
COSTS: dict[str, type[Cost]] = {cost.name: cost for cost in (*_REGRESSION, *_CLASSIFICATION)}
_RANGES = {name: ends for cost in COSTS.values() for name, ends in cost.ranges.items()}

#: A built-in cost's name, or a loss of the user's own.
CostName: TypeAlias = str | TypedLoss


def find_cost(name: CostName, log_base: float = math.e, **constants: float) -> Cost:
    """Every constant is checked, and the cost takes those that are its own."""
    checked = {each: checked_constant(value, each) for each, value in constants.items()}
    if isinstance(name, TypedLoss):
        return _typed(name, checked_base(log_base))
    if not isinstance(name, str) or name not in COSTS:
        raise InputError("error.unknown_cost", name=str(name), known=list(COSTS))
    return COSTS[name](**{each: checked[each] for each in COSTS[name].ranges if each in checked})


_typed = lru_cache(maxsize=64)(Typed.of)


def checked_constant(value: object, name: str) -> float:
    return checked_number(value, name, *_RANGES[name])


def checked_base(log_base: object, name: str = "log_base") -> float:
    if not isinstance(log_base, Real) or not 1 < log_base < 1e308:  # type: ignore[operator]
        raise InputError("error.log_base")
    return float(log_base)


def per_nat(cost: Cost, log_base: float) -> float:
    """How many of the base's units make one nat: 1 for a cost without a logarithm."""
    base = checked_base(log_base)
    return 1 / math.log(base) if cost.logarithmic else 1.0
