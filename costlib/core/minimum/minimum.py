"""The minimum of a problem, in its own parameters and in the user's units."""

from dataclasses import dataclass, field, replace

import numpy as np

from costlib.core.arrays import Array, read_only
from costlib.core.fitting.baseline import best_constant, rounding_cost
from costlib.core.fitting.model import Model
from costlib.core.fitting.pathologies import is_in_a_pit, is_unbounded, levels_off
from costlib.core.fitting.problem import Problem
from costlib.core.limits import MAX_WORK
from costlib.core.minimum.nonlinear import bottom, is_as_low, local_minima
from costlib.core.minimum.quasi_newton import quasi_newton
from costlib.core.minimum.restricted import restricted_minimum
from costlib.core.minimum.search import Search, Solution
from costlib.core.minimum.solvers import solve
from costlib.core.minimum.whitening import Whitening

_SLOW_ROWS = 20_000
_BOTTOMLESS = 1e30
_LARGEST_SECOND_LOOK, _NO_PULL = 2_000_000, 1e-7


@dataclass(frozen=True, eq=False)
class Minimum:
    #: The least value of the objective, or its infimum where it is not attained.
    cost: float
    #: Where it is not attained, a point on the way to infinity.
    params: Array
    model: Model
    attained: bool
    #: False where this is only the best that a search found.
    certain: bool
    #: Orthonormal moves of one output's parameters along which the objective is level.
    level_moves: Array = field(repr=False)
    #: Which features those moves involve.
    redundant: Array = field(repr=False)
    #: Where the model is not linear, all the points that were found to be as low.
    ties: tuple[Array, ...] = field(default=(), repr=False)

    @property
    def is_unbounded(self) -> bool:
        return self.cost == -np.inf

    @property
    def is_landmark(self) -> bool:
        """Whether it is worth pointing at. A network's is only one of very many."""
        return self.attained and not self.model.family.has_many_minima


def find_minimum(problem: Problem) -> Minimum:
    level, redundant = np.empty((0, len(problem.rows.design))), np.empty(0, int)
    if is_unbounded(problem):
        return _uncertain(problem, Solution(problem.start(), -np.inf, attained=False))
    if not problem.family.is_linear:
        with np.errstate(all="ignore"):
            ties = [_uncertain(problem, each) for each in local_minima(problem)]
        # A plain that sinks to the same height far away must not hide a true minimum.
        best, *others = [each for each in ties if each.attained] or ties
        return replace(best, ties=tuple(each.params for each in others))
    with np.errstate(all="ignore"):
        if problem.is_restricted:
            found, level = restricted_minimum(problem)
            level = level[:0] if problem.penalty else level
            redundant = np.flatnonzero(
                (np.abs(level[:, : len(problem.columns.features)]) > 1e-6).any(0)
            )
        elif problem.penalty.is_elastic_net:
            whitening = Whitening.of(problem)
            found = _solve_whitened(problem, whitening)
            # A penalty tells apart parameters that give the same scores.
            if not problem.penalty:
                level, redundant = whitening.level_moves(), whitening.redundant_features()
        else:
            found = quasi_newton(problem, best_constant(problem), Search(problem.rows.work))
    # Of equally good minima, the one nearest to zero: that is where plain descent ends.
    shaped = problem.linear.shaped(found.params)
    params = read_only((shaped - shaped @ level.T @ level).ravel())
    exact = abs(found.value) <= rounding_cost(problem) and problem.cost.nonnegative
    status = found.attained, found.certain or exact
    cost = 0.0 if exact else found.value
    return Minimum(cost, params, problem.model(params), *status, level, redundant)


def _uncertain(problem: Problem, found: Solution) -> Minimum:
    params, cost = read_only(found.params.copy()), found.value
    attained = found.attained and bool(np.isfinite(cost))
    if attained and not problem.family.uses_data:
        if cost < -_BOTTOMLESS or is_in_a_pit(problem, params):
            cost, attained = -np.inf, False
        attained &= not levels_off(problem, params)
    if np.isfinite(cost) and abs(cost) < 1e-20 and not problem.family.uses_data:
        cost = min(cost, 0.0)
    level = np.empty((0, len(problem.rows.design)))
    return Minimum(cost, params, problem.model(params), attained, False, level, np.empty(0, int))


def _solve_whitened(problem: Problem, whitening: Whitening) -> Solution:
    found = solve(whitening.whitened(problem), Search(max(problem.work, problem.rows.work)))
    params, value = whitening.restore(found.params).ravel(), found.value * problem.scale
    found = replace(found, params=params, value=value)
    settled = found.attained and (found.certain or not problem.is_classifier)
    if settled or not value or not problem.cost.convex or problem.penalty:
        return found
    # One far-out row can pass for separation, and hide the others from Newton's method. If the
    # rows that still pull pin down every parameter, and have a minimum, so has the whole.
    rows = problem.rows
    if rows.design.size > _LARGEST_SECOND_LOOK:
        return found
    slopes = problem.cost.slope(rows.targets, problem.cost.link(problem.scores(params)))
    pulling = np.flatnonzero(np.abs(slopes).max(axis=0) > _NO_PULL)
    if not problem.size < len(pulling) * problem.family.outputs < slopes.size:
        return found
    rest = problem.on(rows.take(pulling))
    if len((finer := Whitening.of(rest)).null) > len(whitening.null):
        return found
    if not (inner := _solve_whitened(rest, finer)).attained:
        return found
    whole = float(problem.value(inner.params))
    if whole > value * (1 + 1e-9):
        return replace(found, attained=True)
    others_cost_nothing = whole <= inner.value * len(pulling) / len(rows) * (1 + 1e-9)
    return Solution(inner.params, whole, inner.certain and others_cost_nothing)


def is_slow_to_find(problem: Problem) -> bool:
    """On many rows, a corner's minimum or a search from many starts outlasts the descent."""
    hard = not problem.cost.smooth or problem.is_typed
    return problem.family.has_many_minima or (hard and len(problem.rows) > _SLOW_ROWS)


def improved(problem: Problem, best: Minimum, lower: Array) -> Minimum:
    """Searches on from `lower`, a point at which a run got below the best that was found."""
    with np.errstate(all="ignore"):
        found = quasi_newton(problem, lower, Search(problem.rows.work, MAX_WORK / 20))
    return replace(best, cost=found.value, params=found.params, model=problem.model(found.params))


def in_this_valley(problem: Problem, best: Minimum, params: Array) -> Minimum | None:
    """For a model that is not linear: the bottom below `params`, if that is as low as `best`."""
    if problem.family.has_many_minima and problem.value(params) >= best.cost:
        return None
    with np.errstate(all="ignore"):
        own = bottom(problem, params)
        if not is_as_low(problem, own.value, best.cost):
            return None
        return replace(_uncertain(problem, own), ties=(best.params, *best.ties))


def nearest_to(problem: Problem, best: Minimum, params: Array) -> Minimum:
    """Where many points share the minimum, the one that is nearest to `params`."""
    family = problem.linear
    if best.model.origin is not problem.scaling.origin:
        # It was found with centred powers, and these parameters have lost some of its digits.
        return best
    offset = family.shaped(params - best.params)
    level = offset @ best.level_moves.T @ best.level_moves
    if family.outputs > 1:
        free = 1 - family.shaped(family.is_weight) if problem.penalty else 1
        level += (offset - level).mean(axis=0) * free * family.shaped(problem.is_free).all(axis=0)
    nearest = best.params + level.ravel()
    return replace(best, params=nearest, model=problem.model(nearest))
