"""A run's path under each of many learning rates, all descending side by side."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from costlib.core.arrays import Array
from costlib.core.descent.run import Run
from costlib.core.descent.steps import take_steps
from costlib.core.descent.stopping import is_recordable, runaway_cost
from costlib.core.progress import report

_FRAMES = 48


@dataclass(frozen=True, eq=False)
class RatePath:
    """Some steps of the run that `descend` makes at this rate, always with its last."""

    steps: Array
    params: Array
    costs: Array


def rate_paths(run: Run, rates: Sequence[float]) -> list[RatePath]:
    """For an optimiser that needs no Hessian. All but the rate is as in `run`."""
    problem, kept = run.objective.problem, set(kept_steps(run.plan.steps).tolist())
    ceiling = runaway_cost(run.objective, float(run.costs[0]))
    going, last = np.ones(len(rates), bool), np.zeros(len(rates), int)
    params, costs = np.zeros((len(rates), problem.size)), np.zeros(len(rates))
    frames = []
    descent = take_steps(problem, run.plan, np.array(rates)[:, None], run.given_decay or 1.0)
    with np.errstate(all="ignore"):
        for step, (points, values, gradients) in enumerate(descent):
            report("sweep", step / (run.plan.steps + 1))
            going &= is_recordable(points, values, gradients)
            # A run that has stopped stays at its last step.
            last[going], params[going], costs[going] = step, points[going], values[going]
            going &= np.abs(values) <= ceiling
            if step in kept:
                frames.append((last.copy(), params.copy(), costs.copy()))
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
