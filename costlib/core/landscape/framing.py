"""Which runs, and how much of each, a picture of several is framed on."""

from collections.abc import Sequence

import numpy as np

from costlib.core.arrays import Array
from costlib.core.descent.run import Run

# A path may climb by this multiple of its first cost before the window lets it go.
_KEPT_CLIMB = 1.5
# A change in the scores after which a sigmoid or a softmax is flat for nearly every example.
_LEAP = 30
# A wild run is followed this many times as far as those that behave go, to show how it sets off.
_FOLLOWED = 1.5


def ceiling(run: Run) -> float:
    """Above this cost a run has left the bowl."""
    began = _began(run)
    return began + _KEPT_CLIMB * abs(began)


def is_wild(run: Run) -> bool:
    """Whether it diverges, shoots up, is still worse than its start late on, or leaps away."""
    began, late = _began(run), run.costs[len(run.costs) // 2 :]
    climbs = run.costs.max() > ceiling(run) or late.max() > began + 0.01 * abs(began)
    return bool(run.diverged or climbs or _leaps(run))


def behaved(runs: Sequence[Run]) -> list[Run]:
    """The runs that a window follows. Where all are wild, the least so."""
    calm = [run for run in runs if not is_wild(run)]
    return calm or [run for run in runs if not run.diverged] or list(runs)


def roughness(run: Run) -> float:
    """The path's length over its extent: 1 for a straight line, and large for a scribble."""
    path = run.params / (np.abs(run.params).max() or 1.0)
    length = np.linalg.norm(np.diff(path, axis=0), axis=1).sum()
    return float(length / (np.linalg.norm(np.ptp(path, axis=0)) or 1.0))


def framed_paths(runs: Sequence[Run]) -> list[Array]:
    """For each run, the points that its landscape must hold."""
    followed = behaved(runs)
    if followed[0].diverged:
        return [run.params[run.costs <= ceiling(run)] for run in runs]
    reach = _FOLLOWED * max(_distances(run).max() for run in followed)
    return [run.params if run in followed else _first_steps(run, reach) for run in runs]


def _began(run: Run) -> float:
    return max(float(run.costs[0]), run.objective.constant_cost)


def _leaps(run: Run) -> bool:
    """On separable classes a run can go any distance without its cost rising."""
    problem = run.objective.problem
    if not (problem.is_classifier and problem.family.is_linear) or len(run.params) < 2:
        return False
    move = problem.linear.shaped(run.params[1] - run.params[0])
    with np.errstate(all="ignore"):
        # Written so that an overflow counts as a leap.
        return not np.sum(move @ problem.gram * move) <= _LEAP**2


def _distances(run: Run) -> Array:
    return np.linalg.norm(run.params - run.params[0], axis=1)


def _first_steps(run: Run, reach: float) -> Array:
    near = (run.costs <= ceiling(run)) & (_distances(run) <= reach)
    return run.params[np.logical_and.accumulate(near)]
