"""The costs on offer, by name."""

import math
from numbers import Real

from costlib.core.arrays import checked_number
from costlib.core.costs.classification import BinaryCrossEntropy, CrossEntropy, SigmoidMse
from costlib.core.costs.cost import Cost
from costlib.core.costs.regression import HalfMse, Huber, Mae, Mse
from costlib.core.errors import InputError
from costlib.core.limits import LARGEST_VALUE, SMALLEST_SPREAD

COSTS: dict[str, type[Cost]] = {
    cost.name: cost
    for cost in (Mse, HalfMse, Mae, Huber, BinaryCrossEntropy, CrossEntropy, SigmoidMse)
}


def find_cost(name: str, delta: float = 1.0) -> Cost:
    if not isinstance(name, str) or name not in COSTS:
        raise InputError("error.unknown_cost", name=str(name), known=list(COSTS))
    return COSTS[name](checked_number(delta, "delta", SMALLEST_SPREAD / 100, LARGEST_VALUE))


def per_nat(cost: Cost, log_base: float) -> float:
    """How many of the base's units make one nat: 1 for a cost without a logarithm."""
    if not isinstance(log_base, Real) or not 1 < log_base < 1e308:
        raise InputError("error.log_base")
    return 1 / math.log(log_base) if cost.logarithmic else 1.0
