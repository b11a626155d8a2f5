"""The minimum of a problem, in its own parameters and in the user's units."""

from dataclasses import dataclass, field, replace

import numpy as np

from costlib.core.arrays import Array, read_only
from costlib.core.fitting.baseline import best_constant, rounding_cost
from costlib.core.fitting.model import Model
from costlib.core.fitting.problem import Problem
from costlib.core.limits import MAX_WORK
from costlib.core.minimum.quasi_newton import quasi_newton
from costlib.core.minimum.search import Search
from costlib.core.minimum.solvers import solve
from costlib.core.minimum.whitening import Whitening

_SLOW_ROWS = 20_000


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


def find_minimum(problem: Problem) -> Minimum:
    search = Search(problem.rows.work)
    level, redundant = np.empty((0, problem.family.width)), np.empty(0, int)
    with np.errstate(all="ignore"):
        if problem.penalty.is_ridge:
            whitening = Whitening.of(problem)
            found = solve(whitening.whitened(problem), search)
            params, cost = whitening.restore(found.params), found.value * problem.per_nat
            # A penalty tells apart parameters that give the same scores.
            if not problem.penalty.strength:
                level, redundant = whitening.level_moves(), whitening.redundant_features()
            # Of equally good minima, the one nearest to zero: that is where plain descent ends.
            params = (params - params @ level.T @ level).ravel()
        else:
            found = quasi_newton(problem, best_constant(problem), search)
            params, cost = found.params, found.value
    exact = abs(cost) <= rounding_cost(problem) and problem.cost.nonnegative
    status = found.attained, found.certain or exact
    model = problem.model(params)
    return Minimum(0.0 if exact else cost, read_only(params), model, *status, level, redundant)


def is_slow_to_find(problem: Problem) -> bool:
    """A corner's minimum on many rows takes longer than the descent."""
    return not problem.cost.smooth and len(problem.rows) > _SLOW_ROWS


def improved(problem: Problem, best: Minimum, lower: Array) -> Minimum:
    """A run has got below the best that was found, and may not be at its valley's bottom yet."""
    with np.errstate(all="ignore"):
        found = quasi_newton(problem, lower, Search(problem.rows.work, MAX_WORK / 20))
    return replace(best, cost=found.value, params=found.params, model=problem.model(found.params))


def nearest_to(problem: Problem, best: Minimum, params: Array) -> Minimum:
    """Where many points share the minimum, the one that is nearest to `params`."""
    family = problem.family
    offset = family.shaped(params - best.params)
    level = offset @ best.level_moves.T @ best.level_moves
    if family.outputs > 1:
        free = 1 - family.shaped(family.is_weight) if problem.penalty.strength else 1
        level += (offset - level).mean(axis=0) * free
    nearest = best.params + level.ravel()
    return replace(best, params=nearest, model=problem.model(nearest))
