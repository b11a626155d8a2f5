"""The objective over a plane of parameters."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from costlib.core.arrays import Array, checked_whole, read_only
from costlib.core.limits import MAX_RESOLUTION
from costlib.core.plane import Plane, choose_plane, equalised, movement_share, window
from costlib.core.run import Run
from costlib.core.surface import grid_costs


@dataclass(frozen=True, eq=False)
class Landscape:
    """`costs[j, i]` is the objective at `params_at(u[i], v[j])`."""

    u: Array
    v: Array
    costs: Array = field(repr=False)
    #: How much of the path's movement lies in the plane: 1 where there are only two parameters.
    share: float
    #: The number of rows it was computed from, where that is only a sample.
    sample_size: int | None
    _plane: Plane = field(repr=False)

    def params_at(self, u: float, v: float) -> Array:
        return self._plane.lift(np.array([u, v], dtype=float))

    @property
    def is_slice(self) -> bool:
        return len(self._plane.origin) > 2


def landscape(run: Run, resolution: int = 80, *, axes: Sequence[int] | None = None) -> Landscape:
    """With two parameters the axes are w and b. With more, the plane goes through the run's end:
    along the path's two main directions, or along the two parameters whose indices are `axes`."""
    return shared_landscape([run], resolution, axes)


def shared_landscape(
    runs: Sequence[Run],
    resolution: int,
    axes: Sequence[int] | None = None,
    known: Landscape | None = None,
    equal_scale: bool = False,
) -> Landscape:
    """One landscape for runs on the same objective. `known` is reused if it has the same view."""
    resolution = checked_whole(resolution, "resolution", 2, MAX_RESOLUTION)
    plane = choose_plane(runs, axes)
    bounds = equalised(window(plane, runs)) if equal_scale else window(plane, runs)
    u, v = (np.linspace(low, high, resolution) for low, high in bounds)
    whole = known and not known.is_slice and known._plane.axes == plane.axes
    if known and whole and np.array_equal([u, v], [known.u, known.v]):
        return known
    objective = runs[0].objective
    problem = objective._problem
    codes = None if problem.cost.task == "regression" else objective.data.classes.codes
    costs, sample_size = grid_costs(problem, plane, u, v, codes)
    share = min(movement_share(plane, run) for run in runs) if problem.size > 2 else 1.0
    return Landscape(read_only(u), read_only(v), read_only(costs), share, sample_size, plane)
