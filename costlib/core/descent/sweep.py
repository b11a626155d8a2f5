"""The final cost of a descent at each of many learning rates."""

from dataclasses import dataclass, replace

import numpy as np

from costlib.core.arrays import Array
from costlib.core.descent.descend import most_steps
from costlib.core.descent.run import Run
from costlib.core.descent.steps import Tolerance, take_steps
from costlib.core.progress import report

_RATES = 41
_FEWEST_RATES = 9


@dataclass(frozen=True, eq=False)
class Sweep:
    rates: Array
    #: Infinite where the numbers overflowed.
    costs: Array
    #: The steps each rate was given: the run's own, unless that would be too much work.
    steps: int


def sweep(run: Run, centre: float) -> Sweep:
    """From a thousandth of `centre` to ten times it, with everything else as in `run`."""
    problem, settings = run.objective.problem, run.settings
    affordable = most_steps(problem, settings) // 4
    count = int(np.clip(affordable // max(settings.steps, 1), _FEWEST_RATES, _RATES))
    settings = replace(settings, steps=min(settings.steps, max(affordable // count, 1)))
    rates = centre * np.geomspace(1e-3, 10, count)
    # Newton inverts a Hessian for each rate, so its rates cannot walk side by side.
    groups: list[float | Array] = list(rates) if settings.rule.needs_hessian else [rates[:, None]]
    ends: list[Array] = []
    with np.errstate(all="ignore"):
        for done, group in enumerate(groups):
            tolerance, going = Tolerance(problem, settings), np.ones(np.size(group), bool)
            last = np.empty(len(going))
            for step, reached in enumerate(take_steps(problem, settings, group, run.decay)):
                report("sweep", (done + step / (settings.steps + 1)) / len(groups))
                np.copyto(last, reached[1], where=going)
                going &= ~tolerance.is_met(*reached)
                if not (going & np.isfinite(last)).any():
                    break
            ends.append(last)
    return Sweep(
        rates, np.nan_to_num(np.concatenate(ends), nan=np.inf, posinf=np.inf), settings.steps
    )
