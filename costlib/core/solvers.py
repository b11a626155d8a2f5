"""Finds each kind of cost's minimum over whitened rows."""

from dataclasses import replace

import numpy as np
from scipy.optimize import linprog

from costlib.core.arrays import Array
from costlib.core.costs import BinaryCrossEntropy, Cost, Mae
from costlib.core.links import Prediction
from costlib.core.newton import Search, Solution
from costlib.core.rows import Rows

# The linear program's time grows faster than its size; past this, rounding the corner is quicker.
_LARGEST_PROGRAM = 30_000


class _RoundedMae(Cost):
    """|r| as an interior-point method smooths it. Its minimum is within 2δ of MAE's."""

    name = "rounded_mae"

    def loss(self, y: Array, p: Prediction) -> Array:
        reach = self._reach(y, p)
        return reach - self.delta * np.log1p(reach / self.delta)

    def slope(self, y: Array, p: Prediction) -> Array:
        return (p.value - y) / (self.delta + self._reach(y, p))

    def curvature(self, y: Array, p: Prediction) -> Array:
        reach = self._reach(y, p)
        return self.delta / (reach * (self.delta + reach))

    def _reach(self, y: Array, p: Prediction) -> Array:
        return np.sqrt((p.value - y) ** 2 + self.delta**2)


def solve(cost: Cost, search: Search) -> Solution:
    if cost.task == "regression":
        return _regression(cost, search)
    zero = np.zeros(search.rows.shape)
    return search.solve(cost, zero) if cost.convex else _best_of_many_starts(cost, search, zero)


def _least_squares(rows: Rows, penalty: Array) -> Array:
    """The normal equations are safe here: whitening has made their matrix nearly the identity."""
    gram = rows.design @ rows.design.T / len(rows) + penalty
    level = rows.targets.mean()
    params = np.linalg.solve(gram, rows.design @ (rows.targets[0] - level) / len(rows))
    params[-1] += level
    return params[None]


def _regression(cost: Cost, search: Search) -> Solution:
    rows = search.rows
    params = _least_squares(rows, search.penalty / cost.factor)
    residuals = rows.targets - rows.scores(params)
    size = float(np.abs(residuals).mean())
    if cost.quadratic or size == 0:
        return Solution(params, search.value(cost, params))
    if isinstance(cost, Mae) and not search.penalty.any() and rows.design.size <= _LARGEST_PROGRAM:
        # Solved twice: the second time on the scale of the residuals that the first left.
        for _ in range(2):
            params = params + _least_absolute(rows.design, (rows.targets - rows.scores(params))[0])
        return Solution(params, search.value(cost, params))
    return _by_narrowing(cost, search, params, size)


def _least_absolute(design: Array, y: Array) -> Array:
    """Through the dual program: max yᵀu where Xᵀu = 0 and |u| ≤ 1, whose multipliers are θ."""
    size = max(np.median(np.abs(y)), 1e-9 * np.abs(y).max()) or 1.0
    dual = linprog(-y / size, A_eq=design, b_eq=np.zeros(len(design)), bounds=(-1, 1))
    return -size * dual.eqlin.marginals if dual.success else np.zeros(len(design))


def _by_narrowing(cost: Cost, search: Search, params: Array, size: float) -> Solution:
    """Newton needs curvature, so the corner starts wide and narrows tenfold at each stage."""
    narrowest = size * 1e-10 if isinstance(cost, Mae) else max(cost.delta, size * 1e-10)
    # Huber's cost is δ times a rounded MAE: its penalty must shrink by as much.
    slope = 1.0 if isinstance(cost, Mae) else cost.delta
    rounded = Search(search.rows, search.penalty / slope)
    width = size
    while width > narrowest and not rounded.exhausted:
        params = rounded.solve(_RoundedMae(width), params, 1e-3 * width / size).params
        width /= 10
    if isinstance(cost, Mae):
        return Solution(params, search.value(cost, params), certain=not rounded.exhausted)
    search.spent = rounded.spent
    return search.solve(cost, params)


def _best_of_many_starts(cost: Cost, search: Search, zero: Array) -> Solution:
    logistic = search.solve(BinaryCrossEntropy(), zero).params
    scattered = np.random.default_rng(0).normal(size=(6, *zero.shape))
    starts = [logistic, 4 * logistic, 16 * logistic]
    if search.rows.work < 1e5:
        starts += list(4 * (logistic + scattered))
    found = [search.solve(cost, start, 1e-10) for start in starts]
    best = min(found, key=lambda solution: solution.value)
    return replace(best, certain=best.value == 0)
