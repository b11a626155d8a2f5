"""Findings on what a model is worth: it overfits, or it ignores a rare class."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from costlib.core.arrays import Array, round_down
from costlib.core.descent.descend import step_work
from costlib.core.descent.run import Run
from costlib.core.diagnosis.cures import Attempt
from costlib.core.diagnosis.finding import AUTOMATIC_RATE, Finding, Fix, finding
from costlib.core.errors import InputError
from costlib.core.evaluation.decisions import confusion
from costlib.core.evaluation.examples import examine
from costlib.core.evaluation.studies import strong_penalty
from costlib.core.fitting.baseline import rounding_cost
from costlib.core.fitting.pathologies import cost_when_right
from costlib.core.limits import MAX_WORK
from costlib.text import Message

# The least that the held-out cost must be of the training cost, and of a cure's held-out cost, and
# by how many standard errors that cure must be better. Fewer errors do where the factors are large.
_EVIDENCE = ((1.2, 1.1, 3.0), (1.7, 1.4, 1.8), (3.0, 2.5, 0.0))
_PENALTY_SHARES = (1e-5, 1e-4, 1e-3, 1e-2, 1e-1)
# Under a squared cost, this share of the constant's cost is R².
_LITTLE = 0.05
_RARE, _IGNORED = 0.4, 0.35


@dataclass(frozen=True, eq=False)
class _Trial:
    fix: Fix
    cost: float
    losses: Array


def overfitting(run: Run, attempt: Attempt) -> Finding | None:
    """Each cure that it offers changes one thing, and was seen to lower the held-out cost."""
    held, problem = run.held_out, run.objective.problem
    if not held or run.diverged or run.verdict.best.is_unbounded:
        return None
    training = _training_cost(run)
    own, floor = _trial(run, {}), cost_when_right(held.problem)
    rounding = 1e3 * rounding_cost(problem) + 1e-9 * abs(run.objective.constant_cost)
    gap = (own.cost - floor) / max(training - cost_when_right(problem), rounding, 1e-300)
    # Where every class is told right, both costs tend to 0 and their ratio says nothing.
    is_faultless = run.quality().accuracy == 1
    if is_faultless or not gap >= _EVIDENCE[0][0]:
        return None

    def gain(trial: _Trial) -> float:
        return (own.cost - floor) / max(trial.cost - floor, rounding, 1e-300)

    def convinces(trial: _Trial) -> bool:
        saved = np.minimum(own.losses, 1e100) - trial.losses
        errors = saved.mean() * np.sqrt(len(saved) - 1) / (saved.std() or np.inf)
        return any(gap >= a and gain(trial) >= b and errors >= c for a, b, c in _EVIDENCE)

    kinds = _by_degree(run), _by_penalty(run)
    best = [*(_best_of(run, fixes, attempt) for fixes in kinds), _earlier_stop(run)]
    cures = sorted((t for t in best if t and gain(t) >= _EVIDENCE[0][1]), key=lambda t: t.cost)
    if not any(map(convinces, cures)):
        return None
    first, *others = cures
    name = next(name for name in ("degree", "l2", "steps") if name in first.fix)
    cure = Message(f"finding.overfitting.by_{name}", {"value": first.fix[name]})
    values = {"training": training, "held": own.cost, "cure": cure, "cured": first.cost}
    sentence = Message("finding.overfitting.found", values)
    return Finding("overfitting", sentence, first.fix, alternatives=tuple(t.fix for t in others))


def explains_little(run: Run) -> Finding | None:
    """Finds a model that costs about as much as the best constant prediction does."""
    objective, problem = run.objective, run.objective.problem
    if not problem.family.uses_data or problem.is_restricted:
        return None
    constant, floor, cost = objective.constant_cost, cost_when_right(problem), _training_cost(run)
    if constant - floor <= 1e3 * rounding_cost(problem):
        return None
    is_little = constant - cost < _LITTLE * (constant - floor)
    return finding("explains_little", {}, cost=cost, constant=constant) if is_little else None


def ignored_class(run: Run) -> Finding | None:
    objective = run.objective
    if not objective.problem.is_classifier or objective.settings.class_weight or run.diverged:
        return None
    sizes = np.bincount(objective.data.classes.codes)
    rare = sizes < _RARE * sizes.mean()
    # A run that is still far from its minimum may yet learn the class.
    if not rare.any() or not run.verdict.gap <= 0.1 * run.verdict.span:
        return None
    found = np.diag(confusion(objective, run.params[-1:], run.threshold)[0])
    if not len(ignored := np.flatnonzero(rare & (found <= _IGNORED * sizes) & (sizes > 1))):
        return None
    code = ignored[sizes[ignored].argmax()]
    return finding(
        "ignored_class",
        {"class_weight": "balanced", **AUTOMATIC_RATE},
        label=objective.data.classes.labels[code],
        size=sizes[code],
        rows=sizes.sum(),
        found=found[code],
    )


def _training_cost(run: Run) -> float:
    return float(run.costs[-1] - run.objective.problem.penalty_at(run.params[-1]))


def _trial(run: Run, fix: Fix, step: int = -1) -> _Trial:
    assert run.held_out
    with np.errstate(all="ignore"):
        losses = examine(run.held_out, run.params[step]).losses * run.held_out.problem.rows.factors
    return _Trial(fix, run.objective.problem.count * float(losses.mean()), losses)


def _best_of(run: Run, fixes: Iterator[Fix], attempt: Attempt) -> _Trial | None:
    """On large data only the first few are tried. Of those about as good, the first is taken."""
    work = (run.settings.steps + 1) * step_work(run.objective.problem, run.settings)
    trials = []
    for _, fix in zip(range(int(MAX_WORK / 2 // work)), fixes, strict=False):
        try:
            tried = attempt(run.settings.changed(**fix))
        except InputError:
            continue
        # One that also fits the training rows better shows only that this run was unfinished.
        is_simpler = not tried.diverged and _training_cost(tried) >= _training_cost(run)
        if is_simpler and np.isfinite((trial := _trial(tried, fix)).cost):
            trials.append(trial)
    least = min((trial.cost for trial in trials), default=0.0)
    return next((trial for trial in trials if trial.cost <= least + 0.03 * abs(least)), None)


def _by_degree(run: Run) -> Iterator[Fix]:
    lower = (degree for degree in (1, 2, 3, 4, 5, 7, 9) if degree < run.objective.data.degree)
    return ({"degree": d, "start": None} for d in lower if not run.objective.problem.fixed)


def _by_penalty(run: Run) -> Iterator[Fix]:
    strong = strong_penalty(run.objective, "l2")
    strengths = (round_down(strong * share, 1) for share in reversed(_PENALTY_SHARES))
    return ({"l2": value} for value in strengths if value > run.objective.settings.l2)


def _earlier_stop(run: Run) -> _Trial | None:
    """It pins the rate and its decay, so that the shorter run walks the same path."""
    step = run.lowest_held_out_step
    if not step:
        return None
    decay = None if run.decay == 1 else run.decay ** (step / run.settings.steps)
    return _trial(run, {"steps": step, "learning_rate": run.learning_rate, "decay": decay}, step)
