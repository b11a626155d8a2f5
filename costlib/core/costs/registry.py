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
from costlib.core.limits import LARGEST_VALUE, SMALLEST_SPREAD

_REGRESSION = Mse, HalfMse, Mae, Huber, Quantile, Poisson
_CLASSIFICATION = BinaryCrossEntropy, CrossEntropy, SigmoidMse, Hinge
COSTS: dict[str, type[Cost]] = {cost.name: cost for cost in (*_REGRESSION, *_CLASSIFICATION)}
SMALLEST_TAU = 1e-4

#: A built-in cost's name, or a loss of the user's own.
CostName: TypeAlias = str | TypedLoss


def find_cost(
    name: CostName, delta: float = 1.0, tau: float = 0.5, log_base: float = math.e
) -> Cost:
    if isinstance(name, TypedLoss):
        return _typed(name, _checked_base(log_base))
    if not isinstance(name, str) or name not in COSTS:
        raise InputError("error.unknown_cost", name=str(name), known=list(COSTS))
    delta = checked_number(delta, "delta", SMALLEST_SPREAD / 100, LARGEST_VALUE)
    return COSTS[name](delta, checked_number(tau, "tau", SMALLEST_TAU, 1 - SMALLEST_TAU))


_typed = lru_cache(maxsize=64)(Typed.of)


def _checked_base(log_base: float) -> float:
    if not isinstance(log_base, Real) or not 1 < log_base < 1e308:
        raise InputError("error.log_base")
    return float(log_base)


def per_nat(cost: Cost, log_base: float) -> float:
    """How many of the base's units make one nat: 1 for a cost without a logarithm."""
    base = _checked_base(log_base)
    return 1 / math.log(base) if cost.logarithmic else 1.0
