"""Fast ways to the cost over a grid. Each is within 1e-3 of the height range of the exact one."""

from collections.abc import Callable

import numpy as np
import scipy

from costlib.core.arrays import Array
from costlib.core.costs.cost import Corner
from costlib.core.costs.fast_losses import FAST_LOSSES, losses_of
from costlib.core.fitting import compressed_rows
from costlib.core.fitting.problem import Problem
from costlib.core.fitting.rows import Rows
from costlib.core.landscape.plane import Plane
from costlib.core.minimum.corners import corner_of
from costlib.core.progress import report

# Up to this many scores, every grid point is computed outright.
_EXACT_SCORES = 3_000_000
# Past this many scores for one grid point, the landscape comes from a sample of the rows.
MOST_SCORES = 500_000
# A block of rows is reused for every grid point, so it is kept small enough to stay cached.
_BLOCK = 16_384
# Multiplications in a landscape that has no shortcut: some seconds.
_MOST_WORK = 1e10
_FIRST_NODES = 10
_TOO_HIGH = 1e300
_SPLINE_TOLERANCE = 6e-4
_FEWEST_BINS, _MOST_BINS = 48, 4_000


def grid_costs(problem: Problem, plane: Plane, u: Array, v: Array) -> tuple[Array, int | None]:
    """The objective at every (v, u), NaN where it is undefined, and the size of any sample."""
    if not problem.family.is_linear:
        return _of_any_family(problem, plane, u, v)
    cost, (rows, sample) = problem.cost, _fewer_rows(problem, plane, u, v)
    frame = np.vstack([plane.origin, plane.directions])
    if cost.piecewise_linear and cost.corner(rows.targets[:, :1]):
        costs, blocks = np.zeros((len(v), len(u))), list(rows.blocks(1))
        for done, block in enumerate(blocks):
            report("landscape", done / len(blocks))
            corner = corner_of(cost, block.targets)
            costs += losses_of(cost, block.targets, corner.at.astype(float)) @ block.weights
            costs += _corner_grid(corner, block.weights, problem.scores(frame, block)[:, 0], u, v)
    else:
        basis = problem.scores(frame, rows)
        exact = _evaluator(problem, rows, basis)
        few = len(u) * len(v) * basis[0].size <= _EXACT_SCORES or len(u) < 2 * _FIRST_NODES
        with np.errstate(all="ignore"):
            costs = np.full(1, np.nan) if few else _refined_spline(exact, u, v)
            # No spline can go round where a typed loss is undefined.
            if np.isnan(costs).any():
                costs = exact(*(axis.ravel() for axis in np.meshgrid(u, v))).reshape(len(v), len(u))
    lines = (plane.lift(np.column_stack([u, np.full_like(u, at)])) for at in v)
    penalty = np.reshape([problem.penalty_at(line) for line in lines], (len(v), -1))
    return problem.scale * (np.maximum(costs, 0) if cost.nonnegative else costs) + penalty, sample


def _of_any_family(problem: Problem, plane: Plane, u: Array, v: Array) -> tuple[Array, int | None]:
    """Every point outright: a network or a formula may have detail that a spline would miss."""
    size = int(_MOST_WORK / len(u) / len(v) * len(problem.rows) / problem.work)
    sample = max(size, 1_000) if len(problem.rows) > max(size, 1_000) else None
    if sample:
        problem = problem.on(compressed_rows.sampled(problem.rows, sample, problem.is_classifier))
    together = max(
        4 * _BLOCK // (int(np.clip(len(problem.rows), 1, 512)) * problem.family.breadth), 1
    )

    def exact(across: Array, up: Array) -> Array:
        points, costs = np.column_stack([across, up]), np.empty(len(up))
        for first in range(0, len(points), together):
            report("landscape", first / len(points))
            some = slice(first, first + together)
            costs[some] = problem.value(plane.lift(points[some]))
        return np.where(np.abs(costs) < _TOO_HIGH, costs, np.nan)

    with np.errstate(all="ignore"):
        return exact(*(axis.ravel() for axis in np.meshgrid(u, v))).reshape(len(v), -1), sample


def _fewer_rows(problem: Problem, plane: Plane, u: Array, v: Array) -> tuple[Rows, int | None]:
    rows = problem.fast_rows
    cost, family = problem.cost, problem.linear
    outputs = family.outputs
    rounded = cost.gives_probabilities and cost.smooth and not cost.is_typed
    if rounded and family.shape.inputs == 1 and len(rows) > 1_000:
        corners = plane.lift(np.array([(a, b) for a in u[[0, -1]] for b in v[[0, -1]]]))
        # A bin may span about 1.5 in score at the steepest weight in view.
        needed = np.abs(family.shaped(corners)[..., 0]).max() * np.ptp(rows.design[0]) / 1.5
        if needed <= _MOST_BINS:
            rows = compressed_rows.binned(rows, max(int(needed), _FEWEST_BINS))
    budget = MOST_SCORES * (20 if cost.piecewise_linear else 10) // cost.operations // outputs
    if len(rows) > budget:
        size = 2 * MOST_SCORES // cost.operations // outputs
        return compressed_rows.sampled(
            rows, size, problem.is_classifier and rows is problem.rows
        ), size
    return rows, None


def _evaluator(problem: Problem, rows: Rows, basis: Array) -> Callable[[Array, Array], Array]:
    """The mean loss at many (u, v). On a plane every score is s₀ + u·s₁ + v·s₂."""
    outputs = len(rows.targets)
    # Single precision is three times as fast for exp and log, and far finer than a plot.
    single = (
        problem.is_classifier
        and type(problem.cost) in FAST_LOSSES
        and len(rows) > 1_000
        and np.abs(basis).max() < 1e4
    )
    kind = np.float32 if single else np.float64
    size = min(max(_BLOCK // outputs, 512), len(rows))
    parts = [slice(first, first + size) for first in range(0, len(rows), size)]
    blocks: list[tuple[Array, ...]] = [
        tuple(array[..., part].astype(kind) for array in (basis, rows.targets, rows.weights))
        for part in parts
    ]
    together = max(2 * _BLOCK // (size * outputs), 1)

    def exact(u: Array, v: Array) -> Array:
        points: Array = np.column_stack([np.ones(len(u)), u, v]).astype(kind)
        totals = np.zeros(len(u))
        for done, (scores, targets, weights) in enumerate(blocks):
            report("landscape", done / len(blocks))
            for first in range(0, len(u), together):
                some = slice(first, first + together)
                stack = (points[some] @ scores.reshape(3, -1)).reshape(-1, *targets.shape)
                totals[some] += losses_of(problem.cost, targets, stack) @ weights
        if problem.cost.is_typed:
            return np.where(np.abs(totals) < _TOO_HIGH, totals, np.nan)
        return np.nan_to_num(totals, nan=_TOO_HIGH, posinf=_TOO_HIGH)

    return exact


def _corner_grid(corner: Corner, shares: Array, basis: Array, u: Array, v: Array) -> Array:
    """Exact. Along v each |a + v·c| has one corner, so running sums give a whole line at once."""
    at, before, after = corner
    tilts, shares = (np.ravel(shares * (after + side * before) / 2) for side in (1, -1))
    level = np.abs(basis[2]) <= 1e-12 * np.abs(basis[2]).max()
    offset, along_u = basis[0] - at[0], basis[1]
    tilted = offset @ tilts + u * (along_u @ tilts) + v[:, None] * (basis[2] @ tilts)
    along_v = basis[2][~level]
    corner_0, corner_u = -offset[~level] / along_v - v[0], -along_u[~level] / along_v
    weights = shares[~level] * np.abs(along_v)
    level_rows = offset[level], along_u[level], shares[level]
    past_first = v - v[0]
    costs = np.empty((len(v), len(u)))
    for i, across in enumerate(u):
        corners = corner_0 + across * corner_u
        cells = np.clip(corners / past_first[1] + 1, 0, len(v)).astype(np.intp)
        mass = np.bincount(cells, weights, len(v) + 1).cumsum()
        moment = np.bincount(cells, weights * corners, len(v) + 1).cumsum()
        costs[:, i] = past_first * (2 * mass[:-1] - mass[-1]) - (2 * moment[:-1] - moment[-1])
        costs[:, i] += np.abs(level_rows[0] + across * level_rows[1]) @ level_rows[2]
    return costs + tilted


def _refined_spline(exact: Callable[[Array, Array], Array], u: Array, v: Array) -> Array:
    """Exact on some grid lines and a spline between. Gaps that the spline got wrong are halved."""
    known = np.full((len(v), len(u)), np.nan)
    index = np.arange(len(u))

    def spline_through(lines: list[Array]) -> Array:
        nodes = np.ix_(*lines)
        missing = np.zeros(known.shape, bool)
        missing[nodes] = np.isnan(known[nodes])
        js, is_ = np.nonzero(missing)
        known[js, is_] = exact(u[is_], v[js])
        return np.asarray(
            scipy.interpolate.RectBivariateSpline(lines[0], lines[1], known[nodes])(index, index)
        )

    lines = [np.linspace(0, len(u) - 1, _FIRST_NODES).round().astype(int)] * 2
    doubted = lines
    surface = spline_through(lines)
    while any(map(len, added := list(map(_halves, lines, doubted)))):
        lines = [np.union1d(old, fresh) for old, fresh in zip(lines, added, strict=True)]
        guess, surface = surface, spline_through(lines)
        wrong = np.abs(guess - known) > _SPLINE_TOLERANCE * np.ptp(surface)
        doubted = [added[0][wrong.any(axis=1)[added[0]]], added[1][wrong.any(axis=0)[added[1]]]]
    return surface


def _halves(lines: Array, doubted: Array) -> Array:
    """The middles of the gaps that touch a doubted line."""
    touched = np.isin(lines[:-1], doubted) | np.isin(lines[1:], doubted)
    return ((lines[:-1] + lines[1:]) // 2)[touched & (np.diff(lines) > 1)]
