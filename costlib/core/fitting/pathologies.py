"""The ways in which a loss of one's own goes wrong, found by trying it."""

import numpy as np

from costlib.core.arrays import Array, directions
from costlib.core.fitting import compressed_rows
from costlib.core.fitting.problem import Problem

_ROWS_TRIED = 200
_FAR = 10.0 ** np.array([2, 3, 4, 6, 8, 12, 16, 24, 32])
# A score at which a probability is 0 or 1 to the last digit.
_SURE = 40.0


def undefined_rows(problem: Problem, params: Array) -> Array:
    """The positions of the examples whose loss, or its slope, is no finite number."""
    found = []
    with np.errstate(all="ignore"):
        for block in problem.rows.blocks(problem.family.breadth):
            p = problem.cost.link(problem.scores(params, block))
            loss, slope = problem.cost.loss_and_slope(block.targets, p)
            found.append(~np.isfinite(loss.sum(axis=0) + slope.sum(axis=0)))
    return np.flatnonzero(np.concatenate(found))


def is_unbounded(problem: Problem) -> bool:
    """Whether the objective falls without end: along some parameter, or into a pit at a row."""
    if not problem.family.uses_data:
        ways = directions(problem.size, np.arange(16) * np.pi / 8).round(9) * problem.is_free
        with np.errstate(all="ignore"):
            return _has_no_floor(problem.value(problem.start() + _FAR[:, None, None] * ways))
    if not problem.cost.is_typed:
        return False
    if problem.cost.in_target_units and _has_a_pit(problem):
        return True
    few = problem.on(compressed_rows.sampled(problem.rows, 2_000, problem.is_classifier))
    size = 1 + np.abs(few.rows.targets).max() if problem.cost.in_target_units else 1
    axes = (
        np.eye(count := min(problem.size, 100), problem.size, problem.size - count)
        * problem.is_free
    )
    origin = (
        problem.start() if problem.family.is_formula else problem.pinned(np.zeros(problem.size))
    )
    with np.errstate(all="ignore"):
        far = np.array(
            [few.value(origin + size * reach * np.vstack([axes, -axes])) for reach in _FAR]
        )
    return _has_no_floor(far)


def is_in_a_pit(problem: Problem, params: Array) -> bool:
    """Whether a function falls without end towards this point, as ln(x² + y²) does."""
    ways = (np.vstack([np.eye(len(params)), -np.eye(len(params))]) + 0.3) * problem.is_free
    with np.errstate(all="ignore"):
        return _has_no_floor(
            problem.value(params + np.array([1e-2, 1e-4, 1e-6])[:, None, None] * ways)
        )


def levels_off(problem: Problem, params: Array) -> bool:
    """Whether a function has come down to this point and never rises beyond it, as exp(−x)."""
    moving = np.vstack([np.ones(len(params)), np.eye(len(params))])[:, None] * problem.is_free
    factors = np.array([0, 0.1, 0.3, 0.6, 1.37, 2.9, 10.3])[:, None]
    rises = problem.value(params * np.where(moving, factors, 1)) - problem.value(params)
    inward, outward = rises[:, :4], rises[:, 4:]
    # A formula with a corner may have a floor that is exactly flat. In any other that is underflow.
    sinks = outward <= 0 if problem.family.has_hessian else outward < 0
    return bool(
        (sinks.all(axis=1) & (inward > 1e-9 * abs(problem.value(params)) + 1e-30).any(axis=1)).any()
    )


def _has_a_pit(problem: Problem) -> bool:
    y = problem.rows.targets[:, _some(problem)]
    gaps = (np.abs(y).max() or 1.0) * np.array([1e-3, 1e-6, 1e-9])[:, None, None]
    near = (problem.cost.loss(y, problem.cost.link(y + side * gaps)) for side in (-1, 1))
    return bool((_when_right(problem) == -np.inf).any()) or any(map(_has_no_floor, near))


def _has_no_floor(costs: Array) -> bool:
    """Along the first axis each drop is as deep as the one before, so they add up to no floor."""
    with np.errstate(all="ignore"):
        drops = -np.diff(costs, axis=0)
        deepening = (
            (drops[-1] > 1e-6) & (drops[-1] >= 0.99 * drops[-2]) & (drops[-7:] > 0).all(axis=0)
        )
    return bool((deepening | (costs == -np.inf).any(axis=0)).any())


def is_flat(problem: Problem, params: Array) -> bool:
    """Whether no row has a slope, though its prediction could be better or is ignored."""
    cost, rows = problem.cost, problem.rows
    if not cost.is_typed:
        return False
    scores, tried = problem.scores(params), _some(problem)
    loss, slope = cost.loss_and_slope(rows.targets, cost.link(scores))
    if slope.any():
        return False
    ignores = not np.nanmax(np.ptp(_along_the_score(problem, tried)[1], axis=0), initial=0)
    return ignores or bool((loss[0, tried] > _when_right(problem) + 1e-9).any())


def better_than_right(problem: Problem) -> tuple[float, float] | None:
    """A truth, and a wrong prediction that costs less than predicting that truth."""
    if not problem.cost.is_typed:
        return None
    tried = _some(problem)
    (predictions, losses), right = _along_the_score(problem, tried), _when_right(problem)
    with np.errstate(all="ignore"):
        gains = np.nan_to_num(right - losses - 1e-9 * np.abs(right) - 1e-12, nan=0, posinf=1e300)
    if not (gains > 0).any():
        return None
    place, row = np.unravel_index(gains.argmax(), gains.shape)
    truth = 1.0 if problem.family.outputs > 1 else problem.rows.targets[0, tried[row]]
    return float(truth), float(predictions[place, row])


def ignored_truth(problem: Problem) -> float | None:
    """A target whose rows cost the same whatever is predicted, while others' do not."""
    if not problem.cost.is_typed or problem.family.outputs > 1:
        return None
    tried = _some(problem)
    with np.errstate(all="ignore"):
        level = np.ptp(_along_the_score(problem, tried)[1], axis=0) == 0
    if not level.any() or level.all():
        return None
    return float(problem.rows.targets[0, tried[level.argmax()]])


def cost_when_right(problem: Problem) -> float:
    """The cost of perfect predictions. It is 0 for most costs, but not for Poisson's."""
    rows = problem.rows
    losses = problem.cost.loss(
        rows.targets, problem.cost.link(_right_scores(problem, rows.targets))
    )
    cost = problem.scale * float(losses.sum(axis=0) @ rows.weights)
    return cost if np.isfinite(cost) else 0.0


def _some(problem: Problem) -> Array:
    return np.unique(np.linspace(0, len(problem.rows) - 1, _ROWS_TRIED).astype(int))


def _right_scores(problem: Problem, y: Array) -> Array:
    if problem.is_classifier:
        return _SURE * (2.0 * y - 1)
    with np.errstate(all="ignore"):
        return np.maximum(
            problem.cost.link.scores_for(y), -1e300 if problem.cost.in_target_units else -_SURE
        )


def _when_right(problem: Problem) -> Array:
    y = problem.rows.targets[:, _some(problem)]
    return problem.cost.loss(y, problem.cost.link(_right_scores(problem, y)))[0]


def _along_the_score(problem: Problem, rows: Array) -> tuple[Array, Array]:
    """(places, rows): predictions on either side of the right one, and their losses."""
    cost, y = problem.cost, problem.rows.targets[:, rows]
    steps = np.array([1, 2, 5]) * 10.0 ** np.arange(-3, 4)[:, None]
    steps = np.concatenate([steps.ravel(), -steps.ravel()])[:, None, None]
    if problem.is_classifier:
        scores = np.clip(steps, -5, 5) * (2.0 * y - 1)
    else:
        size = 10 ** np.round(np.log10(np.ptp(y) or 1)) / 100 if cost.in_target_units else 1e-3
        scores = _right_scores(problem, y) + size * steps
    p = cost.link(scores)
    shown = (p.value * y).sum(axis=-2) if problem.family.outputs > 1 else p.value[:, 0]
    return shown, cost.loss(y, p)[:, 0]
