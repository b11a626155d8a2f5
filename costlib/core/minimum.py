"""The true minimum of an objective, found without descent."""

from dataclasses import dataclass, field

import numpy as np

from costlib.core.arrays import Array, read_only
from costlib.core.baseline import rounding_cost
from costlib.core.dataset import Dataset
from costlib.core.model import Model
from costlib.core.newton import Search
from costlib.core.problem import Problem, Scaling
from costlib.core.solvers import solve
from costlib.core.whitening import Whitening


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
    _flat: Array = field(repr=False)
    #: Which features those moves involve.
    _redundant: Array = field(repr=False)


def find_minimum(problem: Problem, data: Dataset, scaling: Scaling) -> Minimum:
    magnitudes = np.maximum(data.x.max(axis=0), -data.x.min(axis=0)) / scaling.spread
    whitening = Whitening.of(problem, magnitudes)
    found = solve(problem.cost, Search(whitening.rows(problem.rows), whitening.penalty(problem)))
    flat = whitening.flat_directions()
    params = whitening.restore(found.params)
    # Of equally good minima, the one nearest to zero: that is where plain descent ends.
    params -= params @ flat.T @ flat
    cost = found.value * problem.per_nat
    return Minimum(
        cost=cost if cost > rounding_cost(problem) else 0.0,
        params=read_only(params.ravel()),
        model=Model(scaling.to_original(params), problem.cost.task),
        attained=found.attained,
        certain=found.certain,
        _flat=flat,
        _redundant=np.flatnonzero((np.abs(whitening.null) > 1e-6).any(axis=0)),
    )


def nearest_minimiser(problem: Problem, best: Minimum, params: Array) -> Array:
    """Where many points share the minimum, the one that is nearest to `params`."""
    offset = problem.shaped(params - best.params)
    level = offset @ best._flat.T @ best._flat
    if problem.cost.task == "multiclass":
        unpenalised = 1 - problem.shaped(problem.is_weight) if problem.l2 else 1
        level += (offset - level).mean(axis=0) * unpenalised
    return best.params + level.ravel()
