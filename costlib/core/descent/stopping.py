"""Where and why a run was cut short."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from costlib.core.arrays import Array
from costlib.core.descent.run import Run
from costlib.core.objective import Objective

# A run is cut when its cost has grown by this factor, long before any number overflows.
_RUNAWAY = 1e12
LARGEST_PARAM = 1e150
_YES = np.array(True)


@dataclass(frozen=True)
class Stop:
    #: The step that went wrong. A runaway's is the last one recorded; an overflow's has no record.
    step: int
    reason: Literal["runaway", "overflow"]


def is_recordable(params: Array, cost: Array, gradient: Array) -> Array:
    """Of one step, or of each of several side by side. A NaN fails the test too."""
    if params.ndim == 1 and abs(cost) + params @ params + gradient @ gradient < 1e280:
        # Nearly every step ends here, for a third of the work.
        return _YES
    within = np.abs(params).max(axis=-1) < LARGEST_PARAM
    return np.asarray(within & (abs(cost) < 1e280) & (np.abs(gradient).max(axis=-1) < 1e300))


def runaway_cost(objective: Objective, first_cost: float) -> float:
    return _RUNAWAY * max(abs(first_cost), abs(objective.constant_cost)) or float("inf")


def early_stop(run: Run) -> Stop | None:
    """None for a run that took all its steps, or met its tolerance."""
    last = len(run.costs) - 1
    if not run.is_cut_short:
        return None
    if abs(run.costs[-1]) > runaway_cost(run.objective, float(run.costs[0])):
        return Stop(last, "runaway")
    return Stop(last + 1, "overflow")
