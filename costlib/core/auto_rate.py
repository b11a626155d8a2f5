"""Chooses a learning rate from the data: one that arrives, yet is slow enough to watch."""

from dataclasses import replace

import numpy as np

from costlib.core import stand_ins
from costlib.core.arrays import Array, round_down
from costlib.core.baseline import typical_size
from costlib.core.objective import Objective
from costlib.core.optimizers import Gd, Newton
from costlib.core.problem import Problem
from costlib.core.progress import report
from costlib.core.walk import Plan, walk

_TRIAL_STEPS, _LONGEST_TRIAL = 200, 1_000
_TRIAL_SCORES = 1_500
_RATES_TRIED = 18


def choose_rate(objective: Objective, plan: Plan, decay: float | None) -> tuple[float, float]:
    """The rate and its decay. A decay that is given is kept."""
    problem, optimizer = objective._problem, plan.optimizer
    if isinstance(optimizer, Newton):
        return (1.0, decay or 1.0) if plan.batch_size is None else (0.1, decay or 0.1)
    if problem.cost.quadratic and isinstance(optimizer, Gd) and plan.batch_size is None:
        return _tidy(problem, plan, _for_a_quadratic(problem)), decay or 1.0
    trials = np.array(
        [
            (_tidy(problem, plan, rate), share)
            for distance, spread in _yardsticks(problem, plan)
            for share in ([decay] if decay else _decays_to_try(problem, plan, spread / distance))
            for rate in _rates_to_try(problem, plan, distance)
        ]
    )
    rate, share = trials[_gentlest_good(_trial_costs(objective, plan, trials), objective)]
    return float(rate), float(share)


def rescaling(problem: Problem, plan: Plan) -> float:
    """By how much the automatic rate is multiplied to cancel a ½ or a log base."""
    return 1 / (problem.per_nat * problem.cost.factor) if plan.optimizer.follows_scale else 1.0


def _tidy(problem: Problem, plan: Plan, rate: float) -> float:
    """Rounded in the plain cost's units, so that the ½ and the base cancel exactly."""
    factor = rescaling(problem, plan)
    return round_down(rate / factor) * factor


def _for_a_quadratic(problem: Problem) -> float:
    """Each step shrinks the error along a direction of curvature c by 1 − αc.

    A round bowl gets 15% a step. A valley gets 8% along its floor, as far as 1.9/L allows.
    """
    bends = np.linalg.eigvalsh(problem.curvature_bound(problem.cost.max_curvature or 1.0))
    steepest, gentlest = bends[-1], bends[bends > 1e-15 * bends[-1]][0]
    return float(min(0.15 / gentlest, np.clip(0.08 / gentlest, 0.3 / steepest, 1.9 / steepest)))


def _yardsticks(problem: Problem, plan: Plan) -> list[tuple[float, float]]:
    """About how far the scores have to move, and how far apart the targets lie."""
    rows = problem.rows
    scores = rows.scores(problem.shaped(plan.start)) if plan.start.any() else 0.0
    if problem.cost.task != "regression":
        return [(4 + float(np.abs(scores).mean()), 1.0)]
    gaps = rows.targets - scores, rows.targets - np.median(rows.targets)
    mean = [float(np.abs(gap).mean()) for gap in gaps]
    typical = [typical_size(gap) for gap in gaps]
    # A few huge targets may be outliers to ignore, or real effects to reach: both are tried.
    in_doubt = not problem.cost.quadratic and mean[1] > 5 * typical[1]
    found = [typical, mean] if in_doubt else [mean]
    return [(distance or 1.0, spread or (distance or 1.0) / 1000) for distance, spread in found]


def _rates_to_try(problem: Problem, plan: Plan, distance: float) -> Array:
    cost, optimizer = problem.cost, plan.optimizer
    stretch = float(np.linalg.eigvalsh(problem.gram)[-1])
    steepness = problem.steepness
    if not optimizer.follows_scale:
        # Where gradients are smaller than ε, these rules act as plain descent at rate α/ε.
        low = distance / np.sqrt(stretch) / 1000
        high = max(2 * distance, 2 * optimizer.epsilon / (steepness or np.inf))
    elif steepness is None:
        high = min(8 * distance / np.sqrt(stretch), 1 / (problem.l2 or 1e-300))
        low = min(high, distance / stretch) / 300
    elif cost.quadratic:
        high = 0.95 * (optimizer.stable_rate(steepness) or 0.0)
        low = high / 1000
    else:
        # Losses bend far less than their bound almost everywhere, so rates above 2/L often do best.
        reach = max(8 * distance / cost.delta, 2) if cost.task == "regression" else 40
        high = min(reach / steepness, 1 / (problem.l2 or 1e-300))
        low = min(high, 1 / steepness) / (16 if _is_plain(plan) else 100)
    return np.geomspace(low, high, _RATES_TRIED)


def _is_plain(plan: Plan) -> bool:
    return isinstance(plan.optimizer, Gd) and plan.batch_size is None


def _decays_to_try(problem: Problem, plan: Plan, nearness: float) -> list[float]:
    """A steady rate first. Corners and noise need one that shrinks, the more so from afar."""
    cost = problem.cost
    noisy = plan.batch_size is not None or plan.optimizer.name == "rmsprop"
    if cost.task != "regression":
        return [1.0, 0.01] if noisy else [1.0]
    if cost.quadratic and not noisy:
        return [1.0]
    fine = round_down(float(np.clip(1e-3 * nearness, 1e-12, 1e-3)), 1)
    # A penalty caps the rate, and the intercept may then need all of it to the end.
    steady = [1.0, 0.1] if problem.l2 else [] if cost.max_curvature is None else [1.0]
    return [*steady, round_down(fine * 30, 1), fine]


def _trial_costs(objective: Objective, plan: Plan, trials: Array) -> Array:
    """(steps, trials): every trial walks at once, on a sample of the rows."""
    problem = objective._problem
    if not (problem.cost.quadratic and plan.batch_size is None):
        codes = None if problem.cost.task == "regression" else objective.data.classes.codes
        size = max(_TRIAL_SCORES // len(problem.rows.targets), 4 * len(problem.gram), 300)
        if plan.batch_size is None:
            problem = problem.on(stand_ins.sampled(problem.rows, size, codes))
        elif len(problem.rows) > size:
            # Batches weigh their rows equally, so this sample must too.
            chosen = np.random.default_rng(0).choice(len(problem.rows), size, replace=False)
            problem = problem.on(problem.rows.take(chosen))
    # Under a penalty's cap on the rate, the best decay depends on how many steps there are.
    longest = _LONGEST_TRIAL if problem.l2 and problem.cost.task == "regression" else _TRIAL_STEPS
    steps = _TRIAL_STEPS if (trials[:, 1] == 1).all() else int(np.clip(plan.steps, 10, longest))
    costs = []
    with np.errstate(all="ignore"):
        for _, cost, _ in walk(problem, replace(plan, steps=steps), trials[:, :1], trials[:, 1:]):
            costs.append(cost)
            report("rate", len(costs) / (steps + 1))
    return np.nan_to_num(np.array(costs), nan=np.inf, posinf=np.inf)


def _gentlest_good(costs: Array, objective: Objective) -> int:
    """The first trial that ends about as low as the best does."""
    steps = len(costs)
    ends = costs[-max(steps // 20, 2) :].max(axis=0)
    calm = costs.max(axis=0) <= 1.5 * max(costs[0, 0], objective._constant_cost)
    if not np.isfinite(ends.min()):
        return 0
    span = abs(objective._constant_cost - ends.min())
    if (ends[calm] <= ends.min() + 0.02 * span).any():
        ends = np.where(calm, ends, np.inf)
    # Where even the best has not arrived, a path that never climbs is worth a little more cost.
    steady = (np.diff(np.minimum(costs, 1e300), axis=0) <= 1e-9 * span).all(axis=0)
    unfinished = costs[steps // 2, ends.argmin()] - ends.min() > 2e-3 * span
    if unfinished and (ends[steady] <= ends.min() + 0.015 * span).any():
        ends = np.where(steady, ends, np.inf)
    best = int(ends.argmin())
    # While even the best is still falling, a little more cost buys a much gentler path.
    still_falling = costs[steps // 2, best] - ends[best]
    finest = 1e-10 if objective._problem.steepness else 1e-4
    # On separable classes a huge rate ends the run in one jump, with nothing to watch.
    if objective._problem.cost.task != "regression" and ends[best] < 0.003 * span:
        finest = 0.003
    slack = np.clip(0.1 * still_falling, finest * span, 0.005 * span)
    return int(np.argmax(ends <= ends[best] + slack))
