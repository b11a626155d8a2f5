"""A run's path under each of many learning rates, all descending side by side."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from costlib.core.arrays import Array
from costlib.core.descent.run import Run
from costlib.core.descent.steps import Tolerance, take_steps
from costlib.core.descent.stopping import is_recordable, runaway_cost
from costlib.core.progress import report

_FRAMES = 48
# A nudge well above rounding, and how far such nudges may move a path that is to be trusted.
_NUDGE, _TOLERANCE = 1e-13, 1e-6
_MOST_STEPS_ALONE = 4_000


@dataclass(frozen=True, eq=False)
class RatePath:
    """Some steps of the run that `descend` makes at this rate, always with its last."""

    steps: Array
    params: Array
    costs: Array


def rate_paths(run: Run, rates: Sequence[float]) -> list[RatePath | None]:
    """For an optimiser that needs no Hessian. All but the rate is as in `run`.

    Side by side, sums are rounded otherwise than in `descend`, and a chaotic run magnifies that.
    So each rate has a twin that is nudged at every step. Where the two part, the rate descends
    alone, or gets None.
    """
    together = _descend(run, np.tile(rates, 2)[:, None], nudged=len(rates))
    left_alone = _MOST_STEPS_ALONE // max(run.settings.steps, 1)
    paths: list[RatePath | None] = []
    for rate, path, twin in zip(rates, together, together[len(rates) :], strict=False):
        if _agree(path, twin):
            paths.append(path)
        else:
            left_alone -= 1
            paths.append(_descend(run, rate)[0] if left_alone >= 0 else None)
    return paths


def _agree(path: RatePath, twin: RatePath) -> bool:
    if not np.array_equal(path.steps, twin.steps):
        return False
    # Each parameter is written out, so a small one must be right too.
    pairs = (path.params, twin.params), (path.costs, twin.costs)
    return all(np.allclose(one, other, _TOLERANCE, 0) for one, other in pairs)


def _descend(run: Run, rates: float | Array, nudged: int = 0) -> list[RatePath]:
    """`rates` is one rate, or a column of them. Of those, so many at the end are `nudged`."""
    problem, count = run.objective.problem, np.size(rates)
    kept = set(kept_steps(run.settings.steps).tolist())
    ceiling = runaway_cost(run.objective, float(run.costs[0]))
    going, last = np.ones(count, bool), np.zeros(count, int)
    params, costs = np.zeros((count, problem.size)), np.zeros(count)
    tolerance = Tolerance(problem, run.settings)
    frames, generator = [], np.random.default_rng(0)
    descent = take_steps(problem, run.settings, rates, run.settings.decay or 1.0)
    with np.errstate(all="ignore"):
        for step, (points, values, gradients) in enumerate(descent):
            report("sweep", step / (run.settings.steps + 1))
            going &= is_recordable(points, values, gradients)
            # A run that has stopped stays at its last step.
            last[going] = step
            np.copyto(params, points, where=going[:, None])
            np.copyto(costs, values, where=going)
            going &= (np.abs(values) <= ceiling) & ~tolerance.is_met(points, values, gradients)
            if step in kept:
                frames.append((last.copy(), params.copy(), costs.copy()))
            if nudged:
                # The descent goes on from this very array.
                points[-nudged:] *= generator.normal(1, _NUDGE, problem.size)
    all_steps, all_params, all_costs = (np.stack(part, 1) for part in zip(*frames, strict=True))
    distinct = np.diff(all_steps, prepend=-1) > 0
    return [
        RatePath(all_steps[k, new], all_params[k, new], all_costs[k, new])
        for k, new in enumerate(distinct)
    ]


def kept_steps(count: int) -> Array:
    """All the first steps and ever fewer of the rest. The gaps are odd, so a zigzag still shows."""
    weights = np.linspace(0, 1, _FRAMES - 1) ** 3
    spare = max(count - _FRAMES + 1, 0) * weights / weights.sum()
    steps = np.cumsum(1 + 2 * np.round(spare / 2).astype(int))[:-1]
    return np.unique([0, *steps[steps < count], count])
