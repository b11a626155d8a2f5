"""The objective over a plane of parameters."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from costlib.core.arrays import Array, checked_whole, lazy, read_only
from costlib.core.descent.run import Run, checked_run
from costlib.core.fitting.penalty import outline
from costlib.core.fitting.problem import Problem
from costlib.core.landscape.grid import grid_costs
from costlib.core.landscape.plane import (
    Plane,
    choose_plane,
    equalised,
    goal,
    leading,
    movement_share,
    window,
)
from costlib.core.limits import MAX_RESOLUTION
from costlib.core.minimum.minimum import find_minimum
from costlib.core.objective import Objective

Range = tuple[float, float]
# As a share of the window.
_LINE_WIDTH = 0.012


@dataclass(frozen=True, eq=False)
class Landscape:
    """`costs[j, i]` is the objective at `params_at(u[i], v[j])`, or NaN where that is undefined."""

    u: Array
    v: Array
    costs: Array = field(repr=False)
    #: How much of the path's movement lies in the plane: 1 where there are only two parameters.
    share: float
    #: The number of rows it was computed from, where that is only a sample.
    sample_size: int | None
    plane: Plane = field(repr=False)
    #: False where it was framed without waiting for the minimum.
    has_minimum: bool = True
    #: Whether it only holds the place of one that is still to be computed.
    is_pending: bool = False
    #: The number of parameters that are not fixed.
    freedom: int = 2

    def params_at(self, u: float, v: float) -> Array:
        return self.plane.lift(np.array([u, v], dtype=float))

    def shows_alike(self, run: Run, other: Run) -> bool:
        """Whether most of the other's path lies under this run's, as the window shows them."""
        own, under = self._along(run), self._along(other)
        gaps = np.linalg.norm(under[:, None] - own, axis=2).min(axis=1)
        return bool(np.mean(gaps < _LINE_WIDTH) > 0.7)

    def _along(self, run: Run) -> Array:
        """Evenly spaced points of a run's path, in shares of the window."""
        places = (self.plane.project(run.params) / [np.ptp(self.u), np.ptp(self.v)]).clip(-1e9, 1e9)
        walked = np.append(0, np.linalg.norm(np.diff(places, axis=0), axis=1).cumsum())
        even = np.linspace(0, walked[-1], 150)
        return np.column_stack([np.interp(even, walked, side) for side in places.T])

    @lazy
    def has_holes(self) -> bool:
        return bool(np.isnan(self.costs).any())

    @lazy
    def filled(self) -> Array:
        """The costs, with each hole as high as the highest."""
        return np.nan_to_num(self.costs, nan=np.nan_to_num(np.fmax.reduce(self.costs, axis=None)))

    @property
    def is_slice(self) -> bool:
        return self.freedom > 2


def landscape(run: Run, resolution: int = 80, *, axes: Sequence[int] | None = None) -> Landscape:
    """With two parameters the axes are w and b. With more, the plane goes through the run's end:
    along the path's two main directions, or along the two parameters whose indices are `axes`."""
    return shared_landscape([checked_run(run)], resolution, axes)


def shared_landscape(
    runs: Sequence[Run],
    resolution: int,
    axes: Sequence[int] | None = None,
    known: Landscape | None = None,
    equal_scale: bool = False,
    with_minimum: bool = True,
) -> Landscape:
    """One landscape for runs on the same objective. `known` is reused if it has the same view."""
    resolution = checked_whole(resolution, "resolution", 2, MAX_RESOLUTION)
    is_pending = not with_minimum and not runs[0].objective.family.is_linear
    resolution, target = 2 if is_pending else resolution, goal(leading(runs), with_minimum)
    plane = choose_plane(runs, target, axes)
    bounds = window(plane, runs, target)
    bounds = equalised(bounds) if equal_scale else bounds
    u, v = (np.linspace(low, high, resolution) for low, high in bounds)
    whole = known and not known.is_slice and known.plane.axes == plane.axes
    if known and whole and np.array_equal([u, v], [known.u, known.v]):
        same = known.has_minimum == with_minimum
        return known if same else replace(known, has_minimum=with_minimum)
    problem = runs[0].objective.problem
    share = movement_share(plane, runs) if problem.is_free.sum() > 2 else 1.0
    land = _over(problem, plane, u, v)
    return replace(land, share=share, has_minimum=with_minimum, is_pending=is_pending)


def close_up(run: Run, others: Array, resolution: int = 60) -> Landscape:
    """Around a few steps and some other points, however far away the minimum is."""
    problem = run.objective.problem
    path = run.params[run.costs <= max(1e3 * abs(run.costs[0]), 1e3)]
    plane = choose_plane([run], run.params[run.costs.argmin()], None)
    own, places = plane.project(path), plane.project(np.vstack([path, others]))
    size = np.ptp(own, axis=0).max() or 1.0
    # A point that is far astray must not shrink the true path to a dot.
    places = places.clip(own.min(axis=0) - 8 * size, own.max(axis=0) + 8 * size)
    low, high = places.min(axis=0), places.max(axis=0)
    half = 0.75 * np.maximum(high - low, 0.3 * (high - low).max() or size)
    u, v = (
        np.linspace(mid - h, mid + h, resolution)
        for mid, h in zip((low + high) / 2, half, strict=True)
    )
    return replace(_over(problem, plane, u, v), share=movement_share(plane, [run]))


def in_fixed_window(objective: Objective, w: Range, b: Range, resolution: int = 64) -> Landscape:
    """It holds still while data and runs change. For an objective of only w and b."""
    plane = Plane(np.zeros(2), np.eye(2), (0, 1))
    return _over(objective.problem, plane, np.linspace(*w, resolution), np.linspace(*b, resolution))


def bare_landscape(objective: Objective, through: Array, axes: Sequence[int]) -> Landscape:
    """The cost without its penalty, over two weights. It holds zero, the penalty's outline through
    `through`, and the bare minimum unless that is far off."""
    bare, pair = objective.problem.without_penalty(), list(axes)
    directions = np.zeros((2, len(through)))
    directions[[0, 1], pair] = 1
    plane = Plane(through * (1 - directions.sum(axis=0)), directions, (pair[0], pair[1]))
    shape, free = outline(objective.problem.penalty, through[pair]), find_minimum(bare).params[pair]
    size = np.abs(shape).max() or np.abs(free).max() or 1.0
    held = np.vstack([shape, free.clip(-4 * size, 4 * size), [size / 2, -size / 2]])
    bounds = np.column_stack([held.min(axis=0), held.max(axis=0)])
    bounds = equalised(bounds + 0.12 * np.ptp(bounds, axis=1).max() * np.array([-1, 1]))
    u, v = (np.linspace(low, high, 60) for low, high in bounds)
    return _over(bare, plane, u, v)


def _over(problem: Problem, plane: Plane, u: Array, v: Array) -> Landscape:
    costs, sample_size = grid_costs(problem, plane, u, v)
    freedom = int(problem.is_free.sum())
    return Landscape(
        read_only(u), read_only(v), read_only(costs), 1.0, sample_size, plane, freedom=freedom
    )
