"""Chooses a solver by what the cost declares. The rows are whitened."""

from dataclasses import replace

import numpy as np

from costlib.core.arrays import Array
from costlib.core.costs.classification import BinaryCrossEntropy, CrossEntropy
from costlib.core.costs.fast_losses import losses_of
from costlib.core.costs.regression import Mae, Mse
from costlib.core.fitting import compressed_rows
from costlib.core.fitting.baseline import best_constant
from costlib.core.fitting.problem import Problem
from costlib.core.minimum import corners
from costlib.core.minimum.newton import newton, suits_newton
from costlib.core.minimum.quasi_newton import limited_memory, quasi_newton
from costlib.core.minimum.search import Search, Solution
from costlib.core.minimum.separation import look_for_separation, separated

_FITS_THROUGH_ROWS, _STARTS_KEPT = 300, 6


def solve(problem: Problem, search: Search) -> Solution:
    cost = problem.cost
    if cost.quadratic and not problem.penalty.l1 and not problem.is_restricted:
        params = _least_squares(problem)
        blocks = problem.rows.blocks(1)
        total = sum(losses_of(cost, b.targets, problem.scores(params, b)).sum() for b in blocks)
        value = total / len(problem.rows) + problem.penalty_at(params)
        return Solution(params, float(value), certain=True)
    if cost.convex:
        found = _convex(problem, search)
    else:
        tried = [_downhill(problem, problem.pinned(at), search) for at in _starts(problem, search)]
        found = min(tried, key=lambda solution: solution.value)
    if found.value == 0 and cost.nonnegative:
        return replace(found, certain=True)
    if problem.penalty.l1:
        return replace(found, certain=found.certain and _is_within_precision(problem, found.params))
    in_doubt = not (found.certain and found.attained)
    return (in_doubt and look_for_separation(problem)) or found


def _is_within_precision(problem: Problem, params: Array) -> bool:
    """Under L1 the features stay correlated, so Newton's method may miss a very gentle valley.
    Then the conditions for a minimum must be seen to hold."""
    bends = np.linalg.eigvalsh(problem.curvature_bound())[len(problem.fixed) :]
    if len(bends) and bends[0] > 1e-12 * bends[-1]:
        return True
    corners, gradient = problem.corners, problem.value_and_gradient(params)[1]
    excess = np.abs(gradient) - corners * (params == 0)
    return problem.cost.smooth and bool((excess <= 1e-6 * corners)[corners > 0].all())


def _convex(problem: Problem, search: Search) -> Solution:
    cost = problem.cost
    if cost.in_target_units and not problem.penalty.l1 and not problem.is_restricted:
        start = _least_squares(problem)
    else:
        start = problem.start() if problem.is_classifier else best_constant(problem)
    if corners.suits_linear_program(problem):
        return corners.linear_program(problem, start, search)
    if cost.corner(problem.rows.targets[:, :1]) and suits_newton(replace(problem, cost=Mse())):
        found = corners.narrow_the_corner(problem, start, search)
        if found.certain:
            return found
        start = found.params
    return _downhill(problem, start, search)


def _downhill(problem: Problem, start: Array, search: Search) -> Solution:
    """To the bottom of the valley that `start` is in."""
    if not suits_newton(problem):
        found = (limited_memory if problem.is_smooth else quasi_newton)(problem, start, search)
        return separated(problem, found.params, found.value) or found
    found = newton(problem, start, search, 1e-12 if problem.cost.convex else 1e-10)
    if found.certain or not found.attained or not problem.cost.convex or search.exhausted:
        return found
    # Where curvature is missing or misleading, slopes alone may still lead on.
    return newton(problem, quasi_newton(problem, found.params, search).params, search)


def _least_squares(problem: Problem) -> Array:
    """The normal equations are safe here: whitening has made their matrix nearly the identity."""
    design, y = problem.rows.design, problem.rows.targets[0]
    cost, zero = problem.cost, np.zeros((1, 1))
    bend = 2 * cost.loss(zero, cost.link(zero + 1)).item() if cost.quadratic else 2
    ridge = problem.penalty.hessian(problem.family.is_weight) / bend
    params = np.linalg.solve(design @ design.T / len(y) + ridge, design @ (y - y.mean()) / len(y))
    params[-1] += y.mean()
    return params


def _starts(problem: Problem, search: Search) -> list[Array]:
    """For a cost with several valleys: the minima of convex costs, and points around them."""
    generator, cheap = np.random.default_rng(0), problem.rows.work < 1e5
    if problem.is_classifier:
        entropy = CrossEntropy() if problem.family.outputs > 1 else BinaryCrossEntropy()
        logistic = _convex(replace(problem, cost=entropy), search).params
        scattered = 4 * (logistic + generator.normal(size=(6 * cheap, problem.size)))
        return [logistic, 4 * logistic, 16 * logistic, *scattered]
    constant = best_constant(problem)
    if not problem.cost.in_target_units:
        return [constant, *(constant + generator.normal(size=(6 * cheap, problem.size)))]
    median = _convex(replace(problem, cost=Mae()), search).params
    mean = solve(replace(problem, cost=Mse()), search).params
    return [constant, mean, median, *_best_fits_through_rows(problem, generator)]


def _best_fits_through_rows(problem: Problem, generator: np.random.Generator) -> Array:
    """A robust loss has a valley wherever the model passes through some of the rows."""
    rows = compressed_rows.sampled(problem.rows, 2_000, of_classes=False)
    count = problem.size - len(problem.fixed)
    picks = generator.random((_FITS_THROUGH_ROWS, len(rows))).argsort(axis=1)[:, :count]
    design = rows.design[: problem.size].T
    left = rows.targets[0] - design @ problem.start()
    inverses = np.linalg.pinv((design * problem.is_free)[picks])
    fits = problem.pinned((inverses @ left[picks][..., None])[..., 0])
    return fits[np.unique(problem.on(rows).value(fits), return_index=True)[1][:_STARTS_KEPT]]
