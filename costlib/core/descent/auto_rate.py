"""Chooses a learning rate from the data: one that arrives, yet is slow enough to watch."""

from dataclasses import replace
from weakref import WeakKeyDictionary

import numpy as np

from costlib.core.arrays import Array, round_down
from costlib.core.descent.nonlinear_rates import (
    LONGEST_TRIAL,
    costs_in_the_valley,
    rate_for_watching,
    rates_to_try,
)
from costlib.core.descent.steps import take_steps
from costlib.core.fitting import compressed_rows
from costlib.core.fitting.baseline import best_constant, constant_scores, typical_size
from costlib.core.fitting.pathologies import is_unbounded
from costlib.core.fitting.problem import Problem
from costlib.core.objective import Objective
from costlib.core.progress import report
from costlib.core.settings import Settings, Stage

_TRIAL_STEPS, _NETWORK_TRIAL = 200, 500
_TRIAL_SCORES = 1_500
_RATES_TRIED = 18

# A verdict on a rate asks for the automatic one, and then its cure asks again.
_latest_choice = WeakKeyDictionary[Objective, tuple[object, tuple[float, float]]]()


def choose_rate(objective: Objective, settings: Settings) -> tuple[float, float]:
    """The rate and its decay. A decay that is given is kept."""
    question = replace(settings, learning_rate=None).key(Stage.DESCENT)
    latest = _latest_choice.get(objective)
    if not latest or latest[0] != question:
        latest = _latest_choice[objective] = question, _choose_rate(objective, settings)
    return latest[1]


def _choose_rate(objective: Objective, settings: Settings) -> tuple[float, float]:
    problem, optimizer = objective.problem, settings.rule
    if settings.schedule and not settings.decay:
        return _choose_rate(objective, replace(settings, decay=1.0))
    if problem.count > 1:
        rate, decay_found = choose_rate(objective.as_a_mean(), replace(settings, reduction="mean"))
        rows = (settings.batch_size or problem.count) if optimizer.follows_scale else 1
        return _tidy(problem, settings, rate / rows), decay_found
    decay = settings.decay
    if optimizer.needs_hessian:
        if settings.batch_size:
            return 0.1, decay or 0.1
        # From afar a curve's whole steps overshoot, so they are as short as there is time for.
        is_damped = problem.family.uses_data and not problem.family.is_linear
        whole_steps = 20 if problem.cost.smooth else 400
        damped = round_down(min(whole_steps / max(settings.steps, 1), 1))
        return damped if is_damped else 1.0, decay or 1.0
    if not problem.family.is_linear:
        return _for_a_nonlinear_model(objective, settings)
    if problem.cost.quadratic and _is_plain(settings):
        return _tidy(problem, settings, _for_a_quadratic(problem)), decay or 1.0
    if is_unbounded(problem):
        return _tidy(problem, settings, _for_watching(problem, settings)), decay or 1.0
    trials = np.array(
        [
            (_tidy(problem, settings, rate), share)
            for distance, spread in _yardsticks(problem, settings)
            for share in (
                [decay] if decay else _decays_to_try(problem, settings, spread / distance)
            )
            for rate in _rates_to_try(problem, settings, distance)
        ]
    )
    rate, share = trials[_gentlest_good(_trial_costs(objective, settings, trials), objective)]
    return float(rate), float(share)


def _for_a_nonlinear_model(objective: Objective, settings: Settings) -> tuple[float, float]:
    problem, decay = objective.problem, settings.decay
    if is_unbounded(problem) or (problem.family.is_formula and objective.minimum().is_unbounded):
        return _tidy(problem, settings, rate_for_watching(objective, settings)), decay or 1.0
    noisy = settings.batch_size is not None or settings.rule.restless or not problem.is_smooth
    if decay:
        decays = [decay]
    elif problem.family.is_formula and not problem.has_hessian:
        decays = [1.0, 0.03, 1e-3, 1e-5]
    else:
        decays = [1.0, 0.03] if noisy else [1.0]
    rates = rates_to_try(objective, _on_a_sample(problem, settings), settings)
    trials = np.array(
        [(_tidy(problem, settings, rate), share) for share in decays for rate in rates]
    )
    rate, share = trials[_gentlest_good(_trial_costs(objective, settings, trials), objective)]
    return float(rate), float(share)


def rescaling(problem: Problem, settings: Settings) -> float:
    """By how much the automatic rate is multiplied to cancel a ½ or a log base."""
    return 1 / (problem.per_nat * problem.cost.factor) if settings.rule.follows_scale else 1.0


def _tidy(problem: Problem, settings: Settings, rate: float) -> float:
    """Rounds the rate in the plain cost's units, so that the ½ and the base cancel exactly."""
    factor = rescaling(problem, settings)
    return round_down(rate / factor) * factor


def _for_watching(problem: Problem, settings: Settings) -> float:
    """A rate for when none can arrive. Its first step moves the scores a hundredth of the way."""
    distance = _yardsticks(problem, settings)[0][0]
    stride = distance / 100 / np.sqrt(np.linalg.eigvalsh(problem.gram)[-1])
    pull = np.linalg.norm(problem.value_and_gradient(settings.start_of(problem.family))[1])
    return float(np.clip(stride / ((settings.rule.follows_scale and pull) or 1.0), 1e-200, 1e200))


def _for_a_quadratic(problem: Problem) -> float:
    """Each step shrinks the error along a direction of curvature c by 1 − αc.

    A round bowl gets 15% a step. A valley gets 8% along its floor, as far as 1.9/L allows.
    """
    bends = np.linalg.eigvalsh(problem.curvature_bound())
    if not bends[-1] > 0:
        return 0.1
    steepest, gentlest = bends[-1], bends[bends > 1e-15 * bends[-1]][0]
    return float(min(0.15 / gentlest, np.clip(0.08 / gentlest, 0.3 / steepest, 1.9 / steepest)))


def _yardsticks(problem: Problem, settings: Settings) -> list[tuple[float, float]]:
    """About how far the scores have to move, and how far apart the targets lie."""
    rows = problem.rows
    scores = problem.scores(settings.start_of(problem.family)) if settings.start else 0.0
    if not problem.cost.in_target_units:
        level = 0.0 if problem.is_classifier else float(constant_scores(problem)[-1])
        return [(4 + float(np.abs(scores - level).mean()), 1.0)]
    gaps = rows.targets - scores, rows.targets - np.median(rows.targets)
    mean = [float(np.abs(gap).mean()) for gap in gaps]
    typical = [typical_size(gap) for gap in gaps]
    # A few huge targets may be outliers to ignore, or real effects to reach: both are tried.
    in_doubt = not problem.cost.quadratic and mean[1] > 5 * typical[1]
    found = [typical, mean] if in_doubt else [mean]
    return [(distance or 1.0, spread or (distance or 1.0) / 1000) for distance, spread in found]


def _rates_to_try(problem: Problem, settings: Settings, distance: float) -> Array:
    cost, optimizer = problem.cost, settings.rule
    moves = problem.linear.shaped(problem.is_free).any(axis=0)
    stretch = float(np.linalg.eigvalsh(problem.gram[np.ix_(moves, moves)])[-1]) or 1.0
    steepness, cap = problem.steepness, 1 / (problem.penalty.l2 or 1e-300)
    if not optimizer.follows_scale:
        # Where gradients are smaller than ε, these rules act as plain descent at rate α/ε.
        low = distance / np.sqrt(stretch) / 1000
        high = max(2 * distance, 2 * optimizer.epsilon / (steepness or np.inf))
    elif cost.quadratic:
        high = 0.95 * (optimizer.stable_rate(steepness or np.inf) or 0.0)
        low = high / 1000
    elif steepness:
        # Losses bend far less than their bound almost everywhere, so rates above 2/L often do best.
        bend = cost.max_curvature or 1.0
        reach = 8 * distance * bend / _pull(problem, distance) if cost.in_target_units else 40
        high = min(max(reach, 2) / steepness, cap)
        low = min(high, 1 / steepness) / (16 if _is_plain(settings) else 100)
    elif cost.smooth:
        # With no bound, the curvature where the run starts and near where it ends must do.
        ends = settings.start_of(problem.family), best_constant(problem)
        bends = [_steepest_bend(problem, at) for at in ends]
        high, low = min(4 / bends[1], cap), 1 / max(bends) / 100
        if not cost.convex:
            # Far from its valleys it may hardly slope, and its bends may cancel out.
            stride = distance / _pull(problem, distance) / stretch
            high, low = min(max(high, 8 * stride), cap), min(low, stride / 30)
    else:
        stride = distance / _pull(problem, distance)
        high = min(8 * stride / np.sqrt(stretch), cap)
        low = min(high, stride / stretch) / 300
    return np.geomspace(low, high, _RATES_TRIED)


def _steepest_bend(problem: Problem, params: Array) -> float:
    with np.errstate(all="ignore"):
        bends = np.nan_to_num(problem.hessian(params), posinf=1e100, neginf=-1e100)
    return float(np.clip(np.abs(np.linalg.eigvalsh(bends)).max() or 1.0, 1e-100, 1e100))


def _pull(problem: Problem, distance: float) -> float:
    """How steep the loss is at `distance` from the target, or further out where it is straight."""
    cost, y = problem.cost, np.zeros((1, 1))
    if corner := cost.corner(y):
        return problem.per_nat * float(np.max(corner.after - corner.before)) / 2
    scores = np.array([[-distance, distance]])
    if cost.is_typed:
        # It may depend on the target as well as on the error.
        y = problem.rows.targets[:, [len(problem.rows) // 2] * 2]
        if problem.is_classifier:
            scores = scores * (2.0 * y - 1) / 2
        else:
            scores = (
                scores + y if cost.in_target_units else constant_scores(problem)[-1] + scores / 8
            )
    slopes = np.abs(cost.slope(y, cost.link(scores)))
    slopes = slopes[slopes < 1e100]
    return max(problem.per_nat * float(slopes.mean()), 1e-100) if slopes.any() else 1.0


def _is_plain(settings: Settings) -> bool:
    return settings.rule.is_plain and settings.batch_size is None


def _decays_to_try(problem: Problem, settings: Settings, nearness: float) -> list[float]:
    """A steady rate comes first. Corners and noise need one that shrinks, more so from afar."""
    cost = problem.cost
    noisy = settings.batch_size is not None or settings.rule.restless
    noisy |= bool(problem.penalty.l1) and not settings.rule.is_plain
    if cost.smooth and not cost.in_target_units:
        return [1.0] if not noisy else [1.0, 0.01, 1e-4] if problem.penalty.l1 else [1.0, 0.01]
    if cost.quadratic and not noisy:
        return [1.0]
    fine = round_down(float(np.clip(1e-3 * nearness, 1e-12, 1e-3)), 1)
    # A penalty caps the rate, and the intercept may then need all of it to the end.
    steady = [1.0, 0.1] if problem.penalty.l2 else [1.0] if cost.smooth else []
    finest = [round_down(fine / 100, 1)] if noisy and problem.penalty.l1 else []
    return [*steady, round_down(fine * 30, 1), fine, *finest]


def _on_a_sample(problem: Problem, settings: Settings) -> Problem:
    if not problem.family.uses_data or (problem.is_quadratic and settings.batch_size is None):
        return problem
    size = max(_TRIAL_SCORES // problem.family.breadth, 4 * len(problem.rows.design), 300)
    if settings.batch_size is None:
        return problem.on(compressed_rows.sampled(problem.rows, size, problem.is_classifier))
    if len(problem.rows) <= size:
        return problem
    # Batches weigh their rows equally, so this sample must too.
    chosen = np.random.default_rng(0).choice(len(problem.rows), size, replace=False)
    return problem.on(problem.rows.take(chosen))


def _trial_costs(objective: Objective, settings: Settings, trials: Array) -> Array:
    """The costs, as (steps, trials). Every trial walks at once, on a sample of the rows."""
    problem = _on_a_sample(objective.problem, settings)
    # Under a penalty's cap on the rate, the best decay depends on how many steps there are.
    capped = problem.penalty.l2 and problem.cost.in_target_units
    longest = LONGEST_TRIAL if capped else _TRIAL_STEPS
    steps = _TRIAL_STEPS if (trials[:, 1] == 1).all() else int(np.clip(settings.steps, 10, longest))
    if problem.family.has_many_minima:
        # A rate that is too high may not show until late.
        steps = int(np.clip(settings.steps, steps, _NETWORK_TRIAL))
    if not problem.family.uses_data:
        return costs_in_the_valley(problem, settings, trials[:, :1], trials[:, 1:])
    costs, settings = [], replace(settings, steps=steps)
    with np.errstate(all="ignore"):
        for _, cost, _ in take_steps(problem, settings, trials[:, :1], trials[:, 1:]):
            costs.append(cost)
            report("rate", len(costs) / (steps + 1))
    return np.nan_to_num(np.array(costs), nan=np.inf, posinf=np.inf, neginf=np.inf)


def _gentlest_good(costs: Array, objective: Objective) -> int:
    """The first trial that ends about as low as the best does."""
    steps = len(costs)
    ends = costs[-max(steps // 20, 2) :].max(axis=0)
    began = max(costs[0, 0], objective.constant_cost)
    calm = costs.max(axis=0) <= began + 0.5 * abs(began)
    if not np.isfinite(ends.min()):
        return 0
    span = abs(objective.constant_cost - ends.min())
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
    finest = 1e-10 if objective.problem.cost.smooth else 1e-4
    # On separable classes a huge rate ends the run in one jump, with nothing to watch.
    if (
        objective.problem.is_classifier and ends[best] < 0.003 * span
    ) or objective.family.has_many_minima:
        finest = 0.003
    slack = np.clip(0.1 * still_falling, finest * span, 0.005 * span)
    return int(np.argmax(ends <= ends[best] + slack))
