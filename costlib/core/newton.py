"""Newton's method with a line search, to find a smooth cost's minimum to the last digits."""

from __future__ import annotations

import math
from dataclasses import dataclass

import numpy as np
from scipy.optimize import minimize

from costlib.core.arrays import Array
from costlib.core.costs import Cost
from costlib.core.limits import MAX_WORK
from costlib.core.progress import report
from costlib.core.rows import Rows, hessian, mean_loss, mean_loss_and_gradient

_MOST_ITERATIONS = 200
# Beyond this a Hessian takes too long to build or to hold, and L-BFGS takes over.
_LARGEST_HESSIAN_WORK = 3e9
_LARGEST_HESSIAN = 700
# A step that gains nothing, yet still moves some score this far, is on its way to infinity.
_RUNAWAY_SCORE = 0.05


@dataclass(frozen=True, eq=False)
class Solution:
    params: Array
    value: float
    attained: bool = True
    #: False where the search was stopped, or may have missed a lower valley.
    certain: bool = True


@dataclass(eq=False)
class Search:
    """A minimisation over whitened rows, with one budget of work for all its stages."""

    rows: Rows
    penalty: Array
    spent: float = 0.0

    @property
    def exhausted(self) -> bool:
        return self.spent > MAX_WORK

    def value(self, cost: Cost, params: Array) -> float:
        self._spend(self.rows.work)
        return float(mean_loss(cost, self.rows, params) + np.sum(params @ self.penalty * params))

    def solve(self, cost: Cost, start: Array, tolerance: float = 1e-12) -> Solution:
        """Stops once a step would gain less than `tolerance` of the cost."""
        if start.size > _LARGEST_HESSIAN or len(self.rows) * start.size**2 > _LARGEST_HESSIAN_WORK:
            return self._solve_without_hessian(cost, start)
        params = start
        for _ in range(_MOST_ITERATIONS):
            value, gradient = self._value_and_gradient(cost, params)
            if self._separates(cost, value):
                return Solution(params, 0.0, attained=False)
            step = self._newton_step(cost, params, gradient)
            gain = float(np.sum(step * gradient))
            lower = gain > tolerance * abs(value) and self._along(cost, params, step, value, gain)
            if not lower:
                return self._finish(cost, params, step, value)
            params = params - lower * step
            if self.exhausted:
                break
        return Solution(params, self.value(cost, params), certain=False)

    def _spend(self, work: float) -> None:
        self.spent += work
        report("minimum", 1 - math.exp(-self.spent / self.rows.work / 100))

    def _value_and_gradient(self, cost: Cost, params: Array) -> tuple[float, Array]:
        self._spend(self.rows.work)
        mean, gradient = mean_loss_and_gradient(cost, self.rows, params)
        pull = params @ self.penalty
        return float(mean + np.sum(pull * params)), gradient + 2 * pull

    def _separates(self, cost: Cost, value: float) -> bool:
        """One example on the wrong side would alone cost more than this: so none is."""
        worst_right = math.log(2) if cost.logarithmic else 1 / 4
        unpenalised = cost.task != "regression" and not self.penalty.any()
        return unpenalised and value * len(self.rows) < worst_right / 2

    def _newton_step(self, cost: Cost, params: Array, gradient: Array) -> Array:
        outputs, width = params.shape
        self._spend(self.rows.work + len(self.rows) * params.size**2 / 10)
        curvature = hessian(cost, self.rows, params) + 2 * np.kron(np.eye(outputs), self.penalty)
        if outputs > 1:
            # Softmax ignores what is added to every class; bending that way keeps steps out of it.
            curvature += np.kron(np.full((outputs, outputs), 0.1 / outputs), np.eye(width))
        bends, axes = np.linalg.eigh(curvature)
        bends = np.maximum(np.abs(bends), 1e-15 * (np.abs(bends).max() or 1e6))
        return (axes @ (gradient.ravel() @ axes / bends)).reshape(params.shape)

    def _along(self, cost: Cost, params: Array, step: Array, value: float, gain: float) -> float:
        """The share of the step that lowers the cost enough, or 0."""
        share = 1.0
        while share > 1e-18:
            if self.value(cost, params - share * step) < value - 0.1 * share * gain:
                return share
            share /= 2 if share > 1e-2 else 8
        return 0.0

    def _finish(self, cost: Cost, params: Array, step: Array, value: float) -> Solution:
        if cost.task != "regression" and not self.penalty.any():
            moved = max(np.abs(block.scores(step)).max() for block in self.rows.blocks(len(step)))
            if moved > _RUNAWAY_SCORE:
                return Solution(params, value, attained=False)
        polished = self.value(cost, params - step)
        if polished <= value + 1e-14 * abs(value):
            return Solution(params - step, polished)
        return Solution(params, value)

    def _solve_without_hessian(self, cost: Cost, start: Array) -> Solution:
        def flat(params: Array) -> tuple[float, Array]:
            value, gradient = self._value_and_gradient(cost, params.reshape(start.shape))
            return value, gradient.ravel()

        passes = int(np.clip((MAX_WORK - self.spent) / self.rows.work, 5, 2000))
        found = minimize(
            flat,
            start.ravel(),
            jac=True,
            method="L-BFGS-B",
            options={"maxfun": passes, "maxiter": passes, "ftol": 1e-14, "gtol": 1e-10},
        )
        params = found.x.reshape(start.shape)
        if self._separates(cost, found.fun):
            return Solution(params, 0.0, attained=False)
        # Without a Hessian, a class that can be split off alone goes unnoticed.
        return Solution(
            params, float(found.fun), certain=bool(found.success and self.penalty.any())
        )
