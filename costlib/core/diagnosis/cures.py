"""Tries changes to a run, within a limit on work, so that only those that help are offered."""

from collections.abc import Callable, Iterator
from dataclasses import replace

import numpy as np

from costlib.core.arrays import round_down
from costlib.core.descent.descend import most_steps, run_of, step_work
from costlib.core.descent.run import Run
from costlib.core.descent.verdict import arrival
from costlib.core.diagnosis.finding import AUTOMATIC_RATE, RESCALINGS, Fix, without_schedule
from costlib.core.errors import InputError
from costlib.core.limits import LARGEST_SEED, MAX_CHOSEN_STEPS, MAX_WORK
from costlib.core.objective import EXACT_POWERS
from costlib.core.optimizers import Adam, Gd, Momentum, Newton
from costlib.core.settings import Settings

#: Gives the run of other settings. The app has its own, which keeps the runs.
Attempt = Callable[[Settings], Run]

_MOST_WORK = MAX_WORK
# What Python and the choice of a rate add to each step, in multiplications.
_STEP_OVERHEAD = 400_000


class Cures:
    def __init__(self, run: Run, attempt: Attempt) -> None:
        self._run, self._attempt = run, attempt
        self._spent = 0.0
        self._tried: dict[str, float] = {}

    def first(self, suggested: Fix) -> Fix:
        """The first fix that keeps the problem and arrives, or else halves what is left, if any.

        Halving is enough only for the automatic rate and standardising, or as a last resort,
        so that pressing cures in turn cannot go round in a circle.
        """
        candidates = [fix for fix in map(self._trimmed, [suggested, *self._ladder()]) if fix]
        for fix in candidates:
            once = all(value is None or name in RESCALINGS for name, value in fix.items())
            if self._left_after(fix) <= (0.5 if once and "batch_size" not in fix else 0):
                return fix
        best, run = min(candidates, key=self._left_after, default={}), self._run
        attained = run.verdict.best.is_landmark
        can_grow = run.settings.steps < self._most_steps(run.settings) or not attained
        if best and self._left_after(best) <= 0.5 and can_grow:
            return best
        self._spent = 0.0
        shortcuts = self._from_the_minimum() if attained else ()
        return next((fix for fix in shortcuts if not self._left_after(fix)), {})

    def if_it_helps(self, suggested: Fix) -> Fix:
        fix = self._trimmed(suggested)
        return fix if fix and self._left_after(fix) <= 0.5 else {}

    def _ladder(self) -> Iterator[Fix]:
        """The fixes to try, from the smallest change to the largest."""
        run, objective = self._run, self._run.objective
        family, smooth, base = objective.family, objective.problem.has_hessian, {**AUTOMATIC_RATE}
        yield dict(base)
        may_rescale = not (objective.problem.penalty or objective.problem.fixed)
        if run.settings.tolerance is not None:
            base["tolerance"] = None
        if may_rescale and not (objective.standardize or family.is_formula):
            base = {"standardize": True, **base, "start": None}
            yield dict(base)
        if run.settings.degree > 1 and family.is_linear and may_rescale:
            base = {**EXACT_POWERS, **base, "start": None}
            yield dict(base)
        if family.has_many_minima:
            yield {"optimizer": Adam.name, **base, "steps": max(run.settings.steps, 500)}
            yield {"seed": (run.settings.seed + 1) % LARGEST_SEED, **base, "start": None}
            yield {"steps": max(4 * run.settings.steps, 500), **base}
            return
        if family.is_formula and run.settings.suits_newton:
            yield {"optimizer": Newton.name, **base, "steps": max(run.settings.steps, 200)}
        yield {"steps": max(5 * run.settings.steps, 200), **base}
        base |= {"batch_size": None, "steps": max(run.settings.steps, 200)}
        yield base
        for rule in (Gd, Momentum, Newton)[: 3 if smooth else 2]:
            yield {"optimizer": rule.name, **base}
        yield {"start": None, **base}
        yield {"optimizer": Newton.name if smooth else Gd.name, **base, "start": None}
        long = {**base, "steps": MAX_CHOSEN_STEPS}
        yield from ({"optimizer": rule.name, **long} for rule in (Momentum, Adam))
        # A corner needs one rate to get near, and a far smaller one for the last stretch.
        onward = tuple(run.params[run.costs.argmin()].tolist())
        yield {
            "optimizer": Adam.name,
            **long,
            "standardize": run.settings.standardize,
            "start": onward,
        }

    def _from_the_minimum(self) -> Iterator[Fix]:
        """Starts near the minimum or at it, for a valley or a corner that no descent gets into."""
        run, verdict = self._run, self._run.verdict
        if not run.settings.uses_data:
            away = run.params[0] - verdict.best.params
            for share in (0.5, 0.25, 0.1, 0.03):
                near = (verdict.best.params + share * away).round(2)
                yield self._trimmed({"start": tuple(near.tolist()), **AUTOMATIC_RATE})
        there = {"start": tuple(verdict.best.params.tolist()), "batch_size": None}
        yield self._trimmed({**there, **AUTOMATIC_RATE})
        if not run.objective.family.is_linear:
            return
        bend = np.trace(run.objective.problem.curvature_bound())
        rate = round_down(min(verdict.tolerance, 1.0) / bend / 100, 1)
        yield self._trimmed({**there, "optimizer": Gd.name, "learning_rate": rate, "decay": None})

    def _trimmed(self, fix: Fix) -> Fix:
        """The fix without what the run has already, and with no more steps than it may take."""
        fix = without_schedule(fix, self._run.settings)
        now, wanted = self._run.settings, replace(self._run.settings, **fix)
        changes = {**fix, "steps": min(wanted.steps, self._most_steps(wanted))}
        return {name: value for name, value in changes.items() if value != getattr(now, name)}

    def _most_steps(self, wanted: Settings) -> int:
        """On large data this is a third of what a run may take, so that several can be tried."""
        most = most_steps(self._run.objective.problem, wanted)
        return min(max(most // 3, 1), max(MAX_CHOSEN_STEPS, self._run.settings.steps))

    def _left_after(self, fix: Fix) -> float:
        """The share of the way to the minimum that the fix leaves: 0 if the run then converges."""
        if (name := repr(sorted(fix.items()))) not in self._tried:
            self._tried[name] = self._try(fix)
        return self._tried[name]

    def _try(self, fix: Fix) -> float:
        before, verdict = self._run, self._run.verdict
        wanted = before.settings.changed(**fix)
        work = wanted.steps * (step_work(before.objective.problem, wanted) + _STEP_OVERHEAD)
        # No search proves where a model that is not linear should end, so it gets less patience.
        if self._spent + work > _MOST_WORK / (1 if before.objective.family.is_linear else 4):
            return np.inf
        self._spent += work
        try:
            after = self._attempt(wanted)
        except InputError:
            return np.inf
        if after.diverged or (not after.settings.uses_data and after.verdict.is_astray):
            return np.inf
        if arrival(after.costs, verdict.best.cost + verdict.tolerance) is not None:
            return 0.0
        # Anything would halve what is left to a run that blew up.
        left = min(verdict.gap, before.costs[0] - verdict.best.cost)
        return float(after.costs[-1] - verdict.best.cost) / left if left > 0 else np.inf


def rerun(run: Run, settings: Settings) -> Run:
    """The run of other settings on the same rows."""
    held_out = run.held_out.data if run.held_out else None
    return run_of(run.objective.under(settings), settings, held_out)
