"""The solvers share one limit on their work, `Search`, and one form of answer, `Solution`."""

import math
from dataclasses import dataclass

from costlib.core.arrays import Array
from costlib.core.fitting.problem import Differentiable
from costlib.core.limits import MAX_WORK
from costlib.core.progress import report


@dataclass(frozen=True, eq=False)
class Solution:
    params: Array
    value: float
    #: True only where a solver has shown that nothing is lower.
    certain: bool = False
    attained: bool = True


@dataclass(eq=False)
class Search:
    #: Multiplications in one pass over the rows.
    pass_work: float
    limit: float = MAX_WORK
    spent: float = 0.0

    @property
    def exhausted(self) -> bool:
        return self.spent > self.limit

    def spend(self, work: float) -> None:
        self.spent += work
        report("minimum", 1 - math.exp(-self.spent / self.pass_work / 100))

    def value(self, function: Differentiable, params: Array) -> float:
        self.spend(self.pass_work)
        return _finite_or_inf(function.value(params))

    def value_and_gradient(self, function: Differentiable, params: Array) -> tuple[float, Array]:
        self.spend(self.pass_work)
        value, gradient = function.value_and_gradient(params)
        return _finite_or_inf(value), gradient


def _finite_or_inf(value: Array) -> float:
    """Counts an undefined value as ∞, so that a search turns back from it."""
    return float(value) if math.isfinite(value) else math.inf
