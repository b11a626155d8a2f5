"""Newton's method with a line search, to find a smooth cost's minimum to the last digits."""

import numpy as np

from costlib.core.arrays import Array
from costlib.core.fitting.problem import Problem
from costlib.core.minimum.lasso_step import lasso_point
from costlib.core.minimum.search import Search, Solution
from costlib.core.minimum.separation import separated

_MOST_ITERATIONS = 200
# Beyond these a Hessian takes too long to build or to hold.
_LARGEST_HESSIAN, _LARGEST_HESSIAN_WORK = 700, 3e9
# A step that gains nothing, yet still moves some score this far, is on its way to infinity.
_RUNAWAY_SCORE = 0.05
# A gain below this share of the cost may be lost in the cost's rounding.
_UNMEASURABLE = 1e-9


def suits_newton(problem: Problem) -> bool:
    small = problem.size <= _LARGEST_HESSIAN
    affordable = len(problem.rows) * problem.size**2 <= _LARGEST_HESSIAN_WORK
    return problem.cost.smooth and small and affordable


def newton(problem: Problem, start: Array, search: Search, tolerance: float = 1e-12) -> Solution:
    """Iterates until a step would gain less than `tolerance` of the cost. The result is certain
    only if it ends that way on a convex cost, where that gain measures the gap to the minimum."""
    params = start
    for _ in range(_MOST_ITERATIONS):
        value, gradient = search.value_and_gradient(problem, params)
        if not np.isfinite(value + gradient.sum()):
            break
        if separation := separated(problem, params, value):
            return separation
        step, gain = _step(problem, params, gradient, search)
        worth_trying = gain > tolerance * abs(value)
        share = _line_search(problem, params, step, value, gain, search) if worth_trying else 0.0
        if not share:
            arrived = gain <= max(tolerance, _UNMEASURABLE) * abs(value)
            return _finish(problem, Solution(params, value, arrived and problem.cost.convex), step)
        params = params - share * step
        if search.exhausted:
            break
    return Solution(params, search.value(problem, params))


def _step(problem: Problem, params: Array, gradient: Array, search: Search) -> tuple[Array, float]:
    """The Newton step to subtract, and the first-order estimate of how much it lowers the cost."""
    outputs, width = problem.family.outputs, problem.linear.width
    search.spend(problem.rows.work + len(problem.rows) * problem.size**2 / 10)
    curvature = problem.hessian(params)
    curvature += np.diag(~problem.is_free) * np.abs(curvature).max()
    if outputs > 1:
        # Softmax ignores a shift of every class. Curvature in that direction keeps steps out of it.
        ignored = np.diag(
            (problem.corners[:width] == 0) & problem.linear.shaped(problem.is_free).all(0)
        )
        curvature += np.kron(np.full((outputs, outputs), 0.1 / outputs), ignored)
    eigenvalues, axes = np.linalg.eigh(np.nan_to_num(curvature))
    eigenvalues = np.maximum(np.abs(eigenvalues), 1e-15 * (np.abs(eigenvalues).max() or 1e6))
    if not problem.penalty.l1:
        step = axes @ (gradient @ axes / eigenvalues) * problem.is_free
        return step, float(step @ gradient)
    corners, eigenvalues = problem.corners, np.maximum(eigenvalues, 1e-14 * eigenvalues.max())
    slope = gradient - corners * np.sign(params)
    point = lasso_point(params, slope, axes * eigenvalues @ axes.T, corners, search)
    point = problem.pinned(point)
    return params - point, float((params - point) @ slope + corners @ (abs(params) - abs(point)))


def _line_search(
    problem: Problem, params: Array, step: Array, value: float, gain: float, search: Search
) -> float:
    """Backtracks to a share of the step that lowers the cost enough, or returns 0."""
    share = 1.0
    # Where the cost has no curvature, the step can be too long by any factor.
    while share * gain > 1e-17 * abs(value) and share > 1e-60:
        if search.value(problem, params - share * step) < value - 0.1 * share * gain:
            return share
        share /= 2 if share > 1e-2 else 8
    return 0.0


def _finish(problem: Problem, found: Solution, step: Array) -> Solution:
    if not problem.cost.in_target_units and not problem.penalty:
        blocks = problem.rows.blocks(problem.family.outputs)
        if max(np.abs(problem.scores(step, block)).max() for block in blocks) > _RUNAWAY_SCORE:
            return Solution(found.params, found.value, found.certain, attained=False)
    polished = float(problem.value(found.params - step))
    if polished <= found.value + 1e-14 * abs(found.value):
        return Solution(found.params - step, polished, found.certain)
    return found
