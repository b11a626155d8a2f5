"""The lowest point that can be found where the model is not linear. Nothing here is proven."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import scipy

from costlib.core.arrays import Array, directions
from costlib.core.expressions.tree import names_in
from costlib.core.families.formulas import Formula
from costlib.core.fitting import compressed_rows
from costlib.core.fitting.problem import Problem
from costlib.core.limits import MAX_WORK
from costlib.core.minimum.curve_search import CurveSearch
from costlib.core.minimum.quasi_newton import limited_memory, quasi_newton
from costlib.core.minimum.search import Search, Solution

_SEEDS, _NETWORK_PASSES, _MOST_PASSES = 2, 250, 400
_POLISHED = 3


def local_minima(problem: Problem) -> list[Solution]:
    """The lowest points found from several starts, all equally low. The start's comes first."""
    family = problem.family
    if family.has_random_start:
        starts = [family.start(seed) for seed in range(_SEEDS)]
    else:
        starts = _curve_starts(problem) if family.uses_data else _function_starts(problem)
    found = [bottom(problem, problem.pinned(start)) for start in starts]
    least = min(each.value for each in found)
    return [each for each in found if is_as_low(problem, each.value, least)] or found[:1]


def _function_starts(problem: Problem) -> list[Array]:
    """The usual start, a few around the origin, and the lowest of many near it. Where all those
    are as good as flat, the function's dip may lie further out."""
    near, far = _spiral(problem, 2_000, 6), _spiral(problem, 4_000, 100)
    nearby, distant = (np.nan_to_num(problem.value(each), nan=np.inf) for each in (near, far))
    is_flat = np.median(distant) - nearby.min() < 1e-3 * (np.median(distant) - distant.min())
    lowest = far[distant.argmin()] if is_flat else near[nearby.argmin()]
    return [problem.start(), *_spiral(problem, 12, 6), lowest]


def _spiral(problem: Problem, count: int, radius: float) -> Array:
    ways = directions(problem.size, np.arange(count) * np.pi * (3 - np.sqrt(5)))
    return problem.pinned(ways * np.geomspace(0.5, radius, count)[:, None])


def is_as_low(problem: Problem, value: float, least: float) -> bool:
    size = float(np.mean(problem.rows.targets**2)) if problem.family.uses_data else 1e10
    return value <= least + 1e-8 * abs(least) + 1e-22 * size


def bottom(problem: Problem, start: Array) -> Solution:
    """Where a local search from `start` ends, within a limit on its work."""
    family = problem.family
    passes = _NETWORK_PASSES if family.has_many_minima else _MOST_PASSES
    search = Search(problem.work, min(passes * problem.work, MAX_WORK / 6))
    if not np.isfinite(value := search.value(problem, start)):
        return Solution(start, value)
    if not isinstance(family, Formula):
        found = limited_memory(problem, start, search)
    elif problem.cost.quadratic and not problem.penalty and not problem.fixed:
        found = _least_squares(problem, family, start, search)
    else:
        chart = Chart.around(problem, start)
        found = quasi_newton(chart, np.zeros(len(chart.axes)), search)
        found = Solution(chart.params_at(found.params), found.value)
    return found if found.value <= value else Solution(start, value)


def _least_squares(problem: Problem, family: Formula, start: Array, search: Search) -> Solution:
    design, y = problem.rows.design, problem.rows.targets[0]

    def errors(params: Array) -> Array:
        search.spend(problem.work)
        return family.scores(params, design)[0] - y

    def jacobian(params: Array) -> Array:
        return np.nan_to_num(family.with_jacobian(params, design)[1].T, posinf=1e100, neginf=-1e100)

    passes = int(np.clip(MAX_WORK / 6 / problem.work, 10, 1_000))
    fine: dict[str, Any] = {"ftol": 1e-15, "xtol": 1e-15, "gtol": None}
    try:
        found = scipy.optimize.least_squares(
            errors, start, jacobian, x_scale="jac", max_nfev=passes, **fine
        )
    except (ValueError, np.linalg.LinAlgError):
        # Its own arithmetic has overflowed.
        return Solution(start, np.inf)
    return Solution(found.x, search.value(problem, found.x))


def _curve_starts(problem: Problem) -> list[Array]:
    """The given start, and the best fits that a search of all sizes finds."""
    start = problem.family.start()
    fits = CurveSearch.of(problem).fits(near=start)
    # With two parameters the landscape shows every valley, so one far from the best is added.
    is_apart = (np.abs(fits - fits[0]) > 0.5 * np.abs(fits[0])).any(axis=1)
    return [start, *fits[:_POLISHED], *fits[is_apart][: 1 if problem.size == 2 else 0]]


@dataclass(frozen=True, eq=False)
class Chart:
    """Coordinates around a point. A unit of any of them moves the model about as far."""

    problem: Problem
    origin: Array
    #: (coordinates, parameters)
    axes: Array

    @classmethod
    def around(cls, problem: Problem, origin: Array) -> "Chart":
        """For data, a unit moves the scores by the targets' spread, or else a parameter by its own
        size. For a function it is the point's distance from 0, and at least 1."""
        whole = cls._of_every_parameter(problem, origin)
        if not problem.fixed:
            return whole
        axes = whole.axes * problem.is_free
        independent = np.linalg.svd(axes, full_matrices=False)[0].T[: problem.is_free.sum()]
        return cls(problem, origin, independent @ axes)

    @classmethod
    def _of_every_parameter(cls, problem: Problem, origin: Array) -> "Chart":
        family = problem.family
        if isinstance(family, Formula) and not family.uses_data:
            is_used = np.isin(family.names, names_in(family.tree))
            return cls(problem, origin, np.eye(family.size)[is_used] * max(np.abs(origin).max(), 1))
        reach = float(problem.rows.targets.std()) or 1.0 if problem.cost.in_target_units else 1.0
        if not isinstance(family, Formula):
            bends, ways = np.linalg.eigh(np.kron(np.eye(family.outputs), problem.gram))
            kept = bends > 1e-14 * bends[-1]
            reach = max(reach, float(problem.scores(origin).std()))
            return cls(problem, origin, reach * (ways[:, kept] / np.sqrt(bends[kept])).T)
        rows = compressed_rows.sampled(problem.rows, 2_000, False)
        slopes = np.nan_to_num(family.with_jacobian(origin, rows.design)[1]).clip(-1e100, 1e100)
        pulls = np.sqrt(np.mean(slopes**2, axis=1)) / reach
        # A parameter that is about 0 has no size of its own, so its effect on the curve gives one.
        sizes = np.maximum(np.abs(origin), np.minimum(1 / (pulls + 1e-100), 1.0))
        moves = np.vstack([slopes.T * sizes / reach / np.sqrt(len(rows)), np.eye(family.size)])
        _, lengths, ways = np.linalg.svd(moves, full_matrices=False)
        return cls(problem, origin, ways / lengths[:, None] * sizes)

    def params_at(self, place: Array) -> Array:
        return self.origin + place @ self.axes

    def value(self, params: Array) -> Array:
        return self.problem.value(self.params_at(params))

    def value_and_gradient(self, params: Array, batch: Array | None = None) -> tuple[Array, Array]:
        value, gradient = self.problem.value_and_gradient(self.params_at(params))
        return value, gradient @ self.axes.T
