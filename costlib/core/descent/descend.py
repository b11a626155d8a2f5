"""Gradient descent that records every step."""

import numpy as np
from numpy.typing import ArrayLike

from costlib.core import limits
from costlib.core.arrays import checked_number, checked_whole, read_only
from costlib.core.data.dataset import Dataset
from costlib.core.descent.auto_rate import choose_rate
from costlib.core.descent.optimizers import OPTIMIZERS, find_optimizer
from costlib.core.descent.run import Run
from costlib.core.descent.steps import Plan, take_steps
from costlib.core.descent.stopping import LARGEST_PARAM, is_recordable, runaway_cost
from costlib.core.errors import InputError
from costlib.core.evaluation.decisions import EVEN
from costlib.core.fitting.pathologies import is_unbounded, undefined_rows
from costlib.core.fitting.problem import Problem
from costlib.core.objective import Objective
from costlib.core.progress import report

SMALLEST_RATE, LARGEST_RATE = 1e-300, 1e300
SMALLEST_DECAY = 1e-15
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
    threshold: float = EVEN,
    **settings: float,
) -> Run:
    """Walks down the objective. Whatever is None is chosen for you.

    `decay` is the share of the rate that is left at the last step. Unless it is given, a rate of
    your own stays constant. `settings` are the optimiser's: `momentum`, `rho`, `beta1`, `beta2`.
    `held_out` and `threshold` change no step: the run's figures, findings and exports use them.
    """
    plan = _plan(objective, optimizer, settings, steps, start, batch_size, seed)
    if decay is not None:
        decay = checked_number(decay, "decay", SMALLEST_DECAY, 1)
    run = _descend(objective, plan, learning_rate, decay).with_threshold(threshold)
    return run if held_out is None else run.tried_on(held_out)


def _descend(
    objective: Objective, plan: Plan, learning_rate: float | None, decay: float | None
) -> Run:
    if learning_rate is not None:
        rate = checked_number(learning_rate, "learning_rate", SMALLEST_RATE, LARGEST_RATE)
        return _record(objective, plan, rate, decay or 1.0, False, decay)
    rate, chosen_decay = choose_rate(objective, plan, decay)
    run, second_order = (
        _record(objective, plan, rate, chosen_decay, True, decay),
        plan.optimizer.needs_hessian,
    )
    # The rate was tried on a sample, and Newton's not at all: the whole data may want less.
    for _ in range(0 if is_unbounded(objective.problem) else _RETRIES):
        if not (run.diverged or _bounces(run)):
            break
        # Powers of two keep the rate tidy, and a ½ or a log base still cancels.
        rate /= 4 if run.diverged or second_order else 2
        gentler = _record(objective, plan, rate, chosen_decay, True, decay)
        if run.diverged or gentler.costs[-2:].max() < run.costs[-2:].max():
            run = gentler
        elif not second_order:
            break
    return run


def _bounces(run: Run) -> bool:
    """Whether Newton lost ground, or plain descent on a smooth cost climbs near its end."""
    optimizer, scale = run.plan.optimizer, abs(run.objective.constant_cost)
    if run.plan.batch_size or not run.objective.problem.cost.smooth:
        return False
    if optimizer.needs_hessian:
        return bool(run.costs[-1] > run.costs.min() + 0.01 * scale)
    rises = np.diff(run.costs[-len(run.costs) // 4 :])
    return optimizer.is_plain and bool((rises > 1e-6 * scale + 1e-9 * abs(run.costs[0])).any())


def step_work(problem: Problem, optimizer: str, batch_size: int | None) -> float:
    """Multiplications in one step."""
    batch = min(batch_size or 0, len(problem.rows))
    # Gathering a batch from all over memory takes several times as long as using it.
    work = problem.work + batch * (
        8 * problem.rows.work / len(problem.rows) + problem.family.operations
    )
    if OPTIMIZERS[optimizer].needs_hessian:
        work += work + (batch or len(problem.fast_rows)) * problem.size**2 / 4 + 4 * problem.size**3
    return work


def most_steps(objective: Objective, optimizer: str, batch_size: int | None) -> int:
    """How many steps fit the limits on time and memory."""
    work = step_work(objective.problem, optimizer, batch_size)
    affordable = min(limits.MAX_WORK // work, limits.MAX_RECORDED // objective.problem.size)
    return int(np.clip(affordable, 1, limits.MAX_STEPS))


def _plan(
    objective: Objective,
    optimizer: str,
    settings: dict[str, float],
    steps: int,
    start: ArrayLike | None,
    batch_size: int | None,
    seed: int,
) -> Plan:
    problem = objective.problem
    rule = find_optimizer(optimizer, settings)
    if rule.needs_hessian and not problem.cost.smooth:
        raise InputError("error.no_hessian")
    if rule.needs_hessian and not problem.is_smooth:
        raise InputError("error.no_hessian_with_l1")
    if rule.needs_hessian and not problem.has_hessian:
        raise InputError("error.no_hessian_in_the_model")
    if rule.needs_hessian and problem.size > _LARGEST_NEWTON:
        raise InputError("error.newton_too_large", count=problem.size, limit=_LARGEST_NEWTON)
    if batch_size is not None:
        batch_size = checked_whole(batch_size, "batch_size", 1, limits.MAX_ROWS)
        batch_size = batch_size if batch_size < len(objective.data) else None
    steps = checked_whole(steps, "steps", 0, limits.MAX_STEPS)
    if steps > (limit := most_steps(objective, optimizer, batch_size)):
        raise InputError("error.too_much_work", limit=limit)
    seed = checked_whole(seed, "seed", 0, limits.LARGEST_SEED)
    first = problem.family.start(seed) if start is None else objective.checked(start, "start")
    if problem.is_typed and len(rows := undefined_rows(problem, first)):
        if not problem.family.uses_data:
            raise InputError("error.function_undefined_at_start", x=first[0], y=first[1])
        listed = (objective.data.rows[rows[:13]] + 1).tolist()
        raise InputError("error.undefined_at_start", count=len(rows), rows=listed)
    with np.errstate(all="ignore"):
        if not np.abs(first).max() < LARGEST_PARAM or not problem.value(first) < 1e250:
            raise InputError("error.start_too_far")
    return Plan(rule, first, steps, batch_size, seed)


def _record(
    objective: Objective,
    plan: Plan,
    rate: float,
    decay: float,
    automatic: bool,
    given_decay: float | None,
) -> Run:
    problem = objective.problem
    params, gradients = np.empty((2, plan.steps + 1, problem.size))
    costs = np.empty(plan.steps + 1)
    count, ceiling, failed_at = 0, np.inf, None
    with np.errstate(all="ignore"):
        for point, cost, gradient in take_steps(problem, plan, rate, decay):
            if not is_recordable(point, cost, gradient):
                failed_at = point
                break
            params[count], costs[count], gradients[count] = point, cost, gradient
            count += 1
            if count == 1:
                ceiling = runaway_cost(objective, float(cost))
            if abs(cost) > ceiling:
                break
            report("descent", count / len(costs))
    if not count:
        raise InputError("error.start_too_far")
    params, costs, gradients = (read_only(array[:count]) for array in (params, costs, gradients))
    return Run(
        objective, params, costs, gradients, rate, decay, plan, automatic, given_decay, failed_at
    )
