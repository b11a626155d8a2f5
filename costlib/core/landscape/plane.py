"""The two-dimensional cut through parameter space that a landscape shows, and its window."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from costlib.core.arrays import Array, checked_whole
from costlib.core.descent.run import Run
from costlib.core.errors import InputError
from costlib.core.landscape.framing import behaved, ceiling, framed_paths

# How far the window reaches past the farthest point, and past the goal on the other side.
_MARGIN, _FAR_SIDE = 1.15, 0.7
_STRIDE = 1.35


@dataclass(frozen=True, eq=False)
class Plane:
    origin: Array
    #: (2, parameters), orthonormal. With one parameter the second is zero, which makes a trough.
    directions: Array
    #: The parameters that are its axes, or None for the path's main directions.
    axes: tuple[int, ...] | None

    def project(self, params: Array) -> Array:
        return (params - self.origin) @ self.directions.T

    def lift(self, coordinates: Array) -> Array:
        return self.origin + coordinates @ self.directions


def goal(run: Run, with_minimum: bool) -> Array:
    """Where the run is heading. Without the minimum, or a finite one, that is its lowest point."""
    if with_minimum and run.verdict.best.is_landmark:
        return run.verdict.best.params
    return run.params[int(run.costs.argmin())]


def leading(runs: Sequence[Run]) -> Run:
    return min(behaved(runs), key=lambda run: run.costs[-1])


def choose_plane(runs: Sequence[Run], target: Array, axes: Sequence[int] | None) -> Plane:
    size, problem = runs[0].params.shape[1], runs[0].objective.problem
    free = np.flatnonzero(problem.is_free).tolist()
    if len(free) == 1:
        origin = problem.pinned(np.zeros(size))
        return Plane(origin, np.array([problem.is_free, 0 * origin], float), (free[0],))
    if axes is None and len(free) == 2:
        axes = free
    anchor = target if leading(runs).diverged else leading(runs).params[-1]
    if axes is None and runs[0].objective.family.is_formula:
        # Each parameter has its own units, which a mixture of them would not respect.
        points = np.vstack([*framed_paths(runs), target])
        moved = np.ptp(points, axis=0) / (np.abs(points).max(axis=0) + 1e-300)
        axes = sorted(np.argsort(np.where(problem.is_free, -moved, 1))[:2])
    if axes is None:
        return Plane(anchor, _main_directions(runs, anchor, target), None)
    asked = axes if np.iterable(axes) else ()
    chosen = [checked_whole(axis, "axes", 0, size - 1) for axis in asked]
    if len(chosen) != 2 or chosen[0] == chosen[1]:
        raise InputError("error.axes")
    if not problem.is_free[chosen].all():
        raise InputError("error.fixed_axis")
    directions = np.zeros((2, size))
    directions[[0, 1], chosen] = 1
    return Plane(anchor * (1 - directions.sum(axis=0)), directions, (chosen[0], chosen[1]))


def movement_share(plane: Plane, runs: Sequence[Run]) -> float:
    """How much of the variance of one run's path, or of several as framed, lies in the plane."""
    paths = framed_paths(runs) if len(runs) > 1 else [runs[0].params]
    size = max(np.abs(path).max() for path in paths) or 1.0
    moves = np.vstack([path / size - np.mean(path / size, axis=0) for path in paths])
    total = np.sum(moves**2)
    return min(float(np.sum((moves @ plane.directions.T) ** 2) / total), 1.0) if total else 1.0


def window(plane: Plane, runs: Sequence[Run], target: Array) -> Array:
    """[[u low, u high], [v low, v high]], around the start, the minimum and the path."""
    problem = runs[0].objective.problem
    if not problem.family.is_linear:
        return _around_the_paths(plane, runs, target)
    centre = plane.project(target)
    # How far a unit along each axis moves the scores: the window is about as deep both ways.
    moves = problem.linear.shaped(plane.directions)
    pace = np.sqrt(np.abs(np.einsum("aki,ij,akj->a", moves, problem.gram, moves)))
    pace = np.where(pace > 1e-7 * pace.max(), pace, pace.max()) if pace.any() else np.ones(2)
    points = plane.project(np.vstack(framed_paths(runs))) - centre
    # Framed on the default start, so that the window holds still while another is dragged.
    home = plane.project(problem.start()) - centre if plane.axes else points[0]
    least = float(problem.rows.targets.std()) if problem.cost.in_target_units else 1.0
    depth = max(np.abs(home * pace).max(), least / 2) or np.abs(points * pace).max() or 1.0
    half = np.maximum(np.abs(home), 0.5 * depth / pace)
    reach = np.array([np.where(side * home > 0, _MARGIN, _FAR_SIDE) * half for side in (-1, 1)])
    needed = np.array([-points.min(axis=0), points.max(axis=0)])
    # It grows in strides, so that most changes of rate leave the landscape as it is.
    strides = np.ceil(np.log(np.maximum(1.06 * needed / reach, 1)) / np.log(_STRIDE))
    reach = reach * _STRIDE**strides
    return np.column_stack([centre - reach[0], centre + reach[1]])


def _around_the_paths(plane: Plane, runs: Sequence[Run], target: Array) -> Array:
    """With two parameters it also holds the other valleys that are as deep and not far off, and
    for a function the origin. It lets go of a path that falls for ever."""
    family, paths = runs[0].objective.family, plane.project(np.vstack(framed_paths(runs)))
    points = plane.project(np.array([run.params[0] for run in runs]))
    if not family.uses_data:
        points = np.vstack([points, [[-1, -1], [1, 1]]])
    if family.has_many_minima or runs[0].verdict.best.attained:
        points = np.vstack([points, plane.project(target)])
    if runs[0].objective.problem.is_free.sum() == 1 and not family.uses_data:
        # A lecture's parabola shows both of its sides, where a larger rate would land.
        opposite = 2 * target - runs[0].params[0]
        with np.errstate(all="ignore"):
            if runs[0].objective.problem.value(opposite) <= ceiling(runs[0]):
                points = np.vstack([points, plane.project(opposite)])
    sizes = np.abs(points).max(axis=0)
    if runs[0].objective.problem.is_free.sum() <= 2:
        ties = plane.project(np.reshape(runs[0].verdict.best.ties, (-1, family.size)))
        points = np.vstack([points, ties[(np.abs(ties) <= 5 * sizes).all(axis=1)]])
    if not family.has_many_minima and not runs[0].verdict.best.attained:
        paths = paths[(np.abs(paths) <= 1.5 * sizes).all(axis=1)]
    points = np.vstack([points, paths])
    low, high = points.min(axis=0), points.max(axis=0)
    if plane.axes and family.uses_data and not family.has_many_minima:
        # Each parameter has its own units.
        least = np.where(sizes > 0, 0.3 * sizes, 1.0)
    else:
        least = np.full(2, 0.6 * (high - low).max() or 1.0)
    half = 0.7 * np.maximum(high - low, least)
    return np.column_stack([(low + high) / 2 - half, (low + high) / 2 + half])


def equalised(bounds: Array) -> Array:
    """Widened to a panel's shape, so that a unit is as long on one axis as on the other."""
    shape = np.array([1.7, 1.0])
    half = shape * np.max(np.ptp(bounds, axis=1) / shape) / 2
    return bounds.mean(axis=1)[:, None] + half[:, None] * [-1, 1]


def _main_directions(runs: Sequence[Run], anchor: Array, target: Array) -> Array:
    moves = np.vstack(framed_paths(runs)) - anchor
    moves = moves[:: len(moves) // 300 + 1]
    size = max(np.abs(moves).max(), np.abs(target - anchor).max()) or 1.0
    # A straight or motionless path leaves a direction open: the minimum, then an axis, fills it.
    first_axes = np.eye(len(anchor))[runs[0].objective.problem.is_free][:2]
    fillers = np.vstack([1e-5 * (target - anchor) / size, first_axes * [[2e-8], [1e-8]]])
    directions = np.linalg.svd(np.vstack([moves / size, fillers]), full_matrices=False)[2][:2]
    # Signs are arbitrary: fix them so that the path always comes from the lower left.
    return directions * np.where(directions @ moves[0] > 0, -1, 1)[:, None]
