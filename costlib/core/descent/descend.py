"""Gradient descent that records every step."""

from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from costlib.core import limits
from costlib.core.arrays import Array, read_only
from costlib.core.data.dataset import Dataset
from costlib.core.descent.auto_rate import choose_rate
from costlib.core.descent.run import Run
from costlib.core.descent.steps import Tolerance, take_steps
from costlib.core.descent.stopping import LARGEST_PARAM, is_recordable, runaway_cost
from costlib.core.errors import InputError
from costlib.core.fitting.pathologies import is_unbounded, undefined_rows
from costlib.core.fitting.problem import Problem
from costlib.core.objective import Objective
from costlib.core.optimizers import OPTIMIZERS, constants_of
from costlib.core.progress import report
from costlib.core.settings import Settings, Stage, check_names

_LARGEST_NEWTON = 700
_RETRIES = 3


def descend(
    objective: Objective,
    optimizer: str = "gd",
    learning_rate: float | None = None,
    steps: int = 200,
    start: ArrayLike | None = None,
    batch_size: int | None = None,
    seed: int = 0,
    *,
    decay: float | None = None,
    held_out: Dataset | None = None,
    **settings: Any,
) -> Run:
    """Walks down the objective. Whatever is None is chosen for you.

    `decay` is the share of the rate that is left at the last step. Unless it is given, a rate of
    your own stays constant. `settings` are the other settings of a descent.
    `held_out` and `threshold` change no step: the run's figures, findings and exports use them.
    """
    if not isinstance(objective, Objective):
        raise InputError("error.not_an_objective")
    check_names(settings, Stage.DESCENT, Stage.REPORT)
    settings |= {"optimizer": optimizer, "learning_rate": learning_rate, "decay": decay}
    settings |= {"steps": steps, "start": start, "batch_size": batch_size, "seed": seed}
    chosen = replace(objective.settings, **settings)
    for name in {name for each in OPTIMIZERS for name in constants_of(each)} & settings.keys():
        if name not in chosen.applying:
            raise InputError("error.unknown_setting", name=name, optimizer=optimizer)
    return run_of(objective, chosen, held_out)


def run_of(objective: Objective, settings: Settings, held_out: Dataset | None = None) -> Run:
    """The run that `settings` describe, on the objective that they describe."""
    settings = checked_settings(objective, settings)
    if (rate := settings.given_rate) is None:
        run = _at_the_automatic_rate(objective, settings)
    else:
        run = _record(objective, settings, rate, settings.decay or 1.0)
    return run if held_out is None else run.tried_on(held_out)


def _at_the_automatic_rate(objective: Objective, settings: Settings) -> Run:
    rate, decay = choose_rate(objective, settings)
    run, second_order = _record(objective, settings, rate, decay), settings.rule.needs_hessian
    # The rate was tried on a sample, and Newton's not at all: the whole data may want less.
    for _ in range(0 if is_unbounded(objective.problem) else _RETRIES):
        if not (run.diverged or _bounces(run)):
            break
        # Powers of two keep the rate tidy, and a ½ or a log base still cancels.
        rate /= 4 if run.diverged or second_order else 2
        gentler = _record(objective, settings, rate, decay)
        if run.diverged or gentler.costs[-2:].max() < run.costs[-2:].max():
            run = gentler
        elif not second_order:
            break
    return run


def _bounces(run: Run) -> bool:
    """Whether Newton lost ground, or plain descent on a smooth cost climbs near its end."""
    optimizer, scale = run.settings.rule, abs(run.objective.constant_cost)
    if run.settings.batch_size or not run.objective.problem.cost.smooth:
        return False
    if optimizer.needs_hessian:
        # On a function it rightly heads for any level point, also for one above its start.
        is_at_rest = not run.objective.family.uses_data and np.ptp(run.costs[-3:]) < 1e-9 * scale
        return bool(run.costs[-1] > run.costs.min() + 0.01 * scale and not is_at_rest)
    rises = np.diff(run.costs[-len(run.costs) // 4 :])
    return optimizer.is_plain and bool((rises > 1e-6 * scale + 1e-9 * abs(run.costs[0])).any())


def step_work(problem: Problem, settings: Settings) -> float:
    """Multiplications in one step."""
    work, batch = problem.work, min(settings.batch_size or 0, len(problem.rows))
    if batch:
        # Gathering a batch from all over memory takes several times as long as using it.
        work += batch * (8 * problem.rows.work / len(problem.rows) + problem.family.operations)
    if settings.rule.needs_hessian:
        work += work + (batch or len(problem.fast_rows)) * problem.size**2 / 4 + 4 * problem.size**3
    return work


def most_steps(problem: Problem, settings: Settings) -> int:
    """How many steps fit the limits on time and memory."""
    work = step_work(problem, settings)
    affordable = min(limits.MAX_WORK // work, limits.MAX_RECORDED // problem.size)
    return int(np.clip(affordable, 1, limits.MAX_STEPS))


def checked_settings(objective: Objective, settings: Settings) -> Settings:
    """The settings as a run on this objective has them. Raises `InputError` if it cannot start."""
    problem, settings = objective.problem, replace(settings, family=objective.settings.family)
    if settings.rule.needs_hessian:
        _check_for_newton(problem, settings)
    if (settings.batch_size or 0) >= len(objective.data):
        settings = replace(settings, batch_size=None)
    if settings.steps > (limit := most_steps(problem, settings)):
        raise InputError("error.too_much_work", limit=limit)
    if settings.rate_formula:
        settings.rate_formula.check(settings.steps)
    first = _checked_start(objective, settings)
    if np.array_equal(first, problem.start(settings.seed)):
        settings = replace(settings, start=None)
    return settings.up_to(Stage.REPORT)


def _checked_start(objective: Objective, settings: Settings) -> Array:
    if settings.start is not None:
        objective.checked(settings.start, "start")
    problem = objective.problem
    first = settings.start_of(problem.family)
    if not problem.family.uses_data:
        if not np.isfinite(np.append(*problem.value_and_gradient(first))).all():
            raise InputError("error.function_undefined_at_start", at=objective.place(first))
    elif problem.is_typed and len(rows := undefined_rows(problem, first)):
        listed = (objective.data.rows[rows[:13]] + 1).tolist()
        raise InputError("error.undefined_at_start", count=len(rows), rows=listed)
    with np.errstate(all="ignore"):
        if not np.abs(first).max() < LARGEST_PARAM or not problem.value(first) < 1e250:
            raise InputError("error.start_too_far")
    return first


def _check_for_newton(problem: Problem, settings: Settings) -> None:
    if not settings.suits_newton:
        if not problem.cost.smooth:
            raise InputError("error.no_hessian")
        cause = "in_the_model" if problem.is_smooth else "with_l1"
        raise InputError(f"error.no_hessian_{cause}")
    if problem.size > _LARGEST_NEWTON:
        raise InputError("error.newton_too_large", count=problem.size, limit=_LARGEST_NEWTON)


def _record(objective: Objective, settings: Settings, rate: float, decay: float) -> Run:
    problem = objective.problem
    params, gradients = np.empty((2, settings.steps + 1, problem.size))
    costs = np.empty(settings.steps + 1)
    count, ceiling, failed_at, has_stopped = 0, np.inf, None, False
    tolerance = None if settings.tolerance is None else Tolerance(problem, settings)
    with np.errstate(all="ignore"):
        for point, cost, gradient in take_steps(problem, settings, rate, decay):
            if not is_recordable(point, cost, gradient):
                failed_at = point
                break
            params[count], costs[count], gradients[count] = point, cost, gradient
            count += 1
            if count == 1:
                ceiling = runaway_cost(objective, float(cost))
            if abs(cost) > ceiling:
                break
            if tolerance and (has_stopped := bool(tolerance.is_met(point, cost, gradient))):
                break
            report("descent", count / len(costs))
    if not count:
        raise InputError("error.start_too_far")
    params, costs, gradients = (read_only(array[:count]) for array in (params, costs, gradients))
    return Run(objective, settings, params, costs, gradients, rate, decay, failed_at, has_stopped)
