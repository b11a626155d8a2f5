"""Solvers for a convex loss that is, or far out follows, two straight lines."""

from dataclasses import dataclass, replace

import numpy as np
import scipy

from costlib.core.arrays import Array
from costlib.core.costs.cost import Corner, Cost
from costlib.core.costs.links import Prediction
from costlib.core.fitting.problem import Problem
from costlib.core.minimum.newton import newton
from costlib.core.minimum.search import Search, Solution

# The linear program's time grows faster than its size; past this, rounding the corner is quicker.
_LARGEST_PROGRAM = 30_000


@dataclass(frozen=True)
class _Rounded(Cost):
    """A corner as an interior-point method rounds it. The minimum is off by at most `width` times
    the jump in its slope."""

    of: Cost
    width: float

    convex = smooth = True

    def loss(self, y: Array, p: Prediction) -> Array:
        past, reach, jump, tilt = self._parts(y, p)
        return jump * (reach - self.width * np.log1p(reach / self.width)) + tilt * past

    def slope(self, y: Array, p: Prediction) -> Array:
        past, reach, jump, tilt = self._parts(y, p)
        return jump * past / (self.width + reach) + tilt

    def curvature(self, y: Array, p: Prediction) -> Array:
        _, reach, jump, _ = self._parts(y, p)
        return jump * self.width / (reach * (self.width + reach))

    def _parts(self, y: Array, p: Prediction) -> tuple[Array, Array, Array | float, Array | float]:
        at, before, after = corner_of(self.of, y)
        past = p.scores - at
        return past, np.sqrt(past**2 + self.width**2), (after - before) / 2, (after + before) / 2


def corner_of(cost: Cost, y: Array) -> Corner:
    corner = cost.corner(y)
    assert corner
    return corner


def suits_linear_program(problem: Problem) -> bool:
    small = problem.rows.design.size <= _LARGEST_PROGRAM
    return problem.cost.piecewise_linear and small and not problem.penalty


def linear_program(problem: Problem, params: Array, search: Search) -> Solution:
    """The dual: max −rᵀu where Xᵀu = 0 and each u lies between its row's two slopes. The
    multipliers are the way to the minimum. A second solve is on the scale that the first left."""
    design = problem.rows.design[: problem.size][problem.is_free]
    at, before, after = corner_of(problem.cost, problem.rows.targets)
    slopes = np.column_stack([np.broadcast_to(side, at.shape)[0] for side in (before, after)])
    slopes = slopes * np.reshape(problem.rows.factors, (-1, 1))
    slopes, solved = slopes / np.abs(slopes).max(), False
    for _ in range(2):
        short = (at - problem.scores(params))[0]
        size = max(np.median(np.abs(short)), 1e-9 * np.abs(short).max()) or 1.0
        dual = scipy.optimize.linprog(
            short / size, A_eq=design, b_eq=np.zeros(len(design)), bounds=slopes
        )
        if dual.success:
            params, solved = params.copy(), True
            params[problem.is_free] += size * dual.eqlin.marginals
    # Beside one far-out row on a level side, the others differ by less than the tolerance.
    hidden = not slopes.all() and (design**2).sum(axis=0).max() > (1 - 1e-9) * design.shape[1]
    return Solution(params, search.value(problem, params), certain=solved and not hidden)


def narrow_the_corner(problem: Problem, params: Array, search: Search) -> Solution:
    """Newton needs curvature, so the corner starts wide and narrows tenfold at each stage."""
    cost = problem.cost
    distances = (
        np.abs(problem.scores(params, block) - corner_of(cost, block.targets).at).sum()
        for block in problem.rows.blocks(1)
    )
    size = float(sum(distances)) / problem.rows.targets.size
    narrowest = max(size * 1e-10, cost.corner_width)
    width, solved_at = size, np.inf
    while width > narrowest and not search.exhausted:
        stage = newton(
            replace(problem, cost=_Rounded(cost, width)), params, search, 1e-3 * width / size
        )
        params, solved_at = stage.params, width if stage.certain else solved_at
        width /= 10
    exact = cost.piecewise_linear and (solved_at <= 2e-8 * size or not size)
    return Solution(params, search.value(problem, params), certain=exact)
