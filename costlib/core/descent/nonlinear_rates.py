"""The rates worth trying where the model is not linear, so that its curvature has no bound."""

from dataclasses import replace

import numpy as np

from costlib.core.arrays import Array, round_down
from costlib.core.descent.steps import take_steps
from costlib.core.fitting.problem import Problem
from costlib.core.objective import Objective
from costlib.core.settings import Settings

_FEW, _MANY = 10, 30
LONGEST_TRIAL = 1_000


def rates_to_try(objective: Objective, problem: Problem, settings: Settings) -> Array:
    """Rates from too low to about the highest that is safe. `problem` may be on a sample."""
    family, start = problem.family, settings.start_of(problem.family)
    if family.has_many_minima:
        if not settings.rule.follows_scale:
            in_units = problem.cost.in_target_units and not settings.applying.get("scale_target")
            spread = float(problem.rows.targets.std()) if in_units else 1.0
            return np.geomspace(1e-3 * min(spread or 1.0, 1.0), 0.15, _FEW)
        bend = _bend(objective, problem, start)
        return np.geomspace(0.01 / bend, 4 / bend, _FEW)
    best = objective.minimum()
    end = best.params if best.attained else start
    if not settings.rule.follows_scale:
        moves = np.abs(end - start) + 0.01 * np.abs(start)
        moves = moves[moves > 0] if moves.any() else np.ones(1)
        return np.geomspace(moves.min() / 1000, moves.max(), _MANY)
    # A longer first step may cost less only by leaping onto a plateau, far from any minimum.
    here = _bend(objective, problem, start)
    if family.uses_data:
        ahead, high = _bend(objective, problem, end), 2.5 / here
    else:
        # A flat start says nothing of the valley ahead. That may end in the tip of a cone, so its
        # curvature is measured across some width.
        ahead = _bend(objective, problem, end, 0.05 * float(np.linalg.norm(end - start)))
        high = 2.5 / (max(here, ahead) if problem.has_hessian else here)
    return np.geomspace(max(0.02 / max(here, ahead), 1e-7 * high), high, _MANY)


def costs_in_the_valley(
    problem: Problem, settings: Settings, rates: Array, decays: Array | float
) -> Array:
    """A function's heights, as (steps, rates). They are infinite for a rate that ends above the
    start or leaps a ridge, unless all the rates do."""
    settings = replace(settings, steps=int(np.clip(settings.steps, 10, LONGEST_TRIAL)))
    with np.errstate(all="ignore"):
        path, costs, _ = map(
            np.array, zip(*take_steps(problem, settings, rates, decays), strict=True)
        )
        costs = np.nan_to_num(costs, nan=np.inf, posinf=np.inf, neginf=np.inf)
        shares = np.linspace(0, 1, 9)[1:-1, None, None, None]
        between = problem.value(path[:-1] + shares * np.diff(path, axis=0)).max(axis=0)
        dust = 1e-6 * np.abs(costs[0])
        leaps = (between > np.maximum(costs[:-1], costs[1:]) + dust).any(axis=0)
    is_wild = leaps | ~(costs[-1] <= costs[0])
    return costs if is_wild.all() else np.where(is_wild, np.inf, costs)


def rate_for_watching(objective: Objective, settings: Settings) -> float:
    """A rate for a cost with no floor: slow enough to watch it fall or settle in a dip on the way,
    and never so fast that it is thrown out of a pit."""
    problem, start, rate = objective.problem, settings.start_of(objective.family), 0.02
    with np.errstate(all="ignore"):
        if settings.rule.follows_scale:
            bend = _bend(objective, problem, start)
            *_, (end, _, _) = take_steps(problem, replace(settings, steps=100), 0.3 / bend, 1.0)
            stays_near = np.abs(end - start).max() < 10 * (1 + np.abs(start).max())
            rate = (0.3 if stays_near else 0.04) / bend
        if problem.family.uses_data:
            return rate
        rates = np.array([round_down(rate / 2**halvings) for halvings in range(14)])
        descent = take_steps(problem, settings, rates[:, None], settings.decay or 1.0)
        costs = np.array([cost for _, cost, _ in descent])
        # A run is cut once it has fallen this far, so what comes after does not count.
        costs[np.logical_or.accumulate(costs < -1e12 * (1 + np.abs(costs[0])))] = -np.inf
        climbs = np.nan_to_num(costs - np.fmin.accumulate(costs), nan=0).max(axis=0)
    is_calm = (climbs <= 0.3 * (costs[0] - np.nanmin(costs, axis=0))) & (costs[-1] <= costs[0])
    return float(rates[is_calm.argmax()])


def _bend(objective: Objective, problem: Problem, params: Array, width: float = 0.0) -> float:
    """The steepest curvature, by power iteration on differences of the gradient. At a corner or on
    a straight slope, what would turn the slope round within the cost's own size."""
    way, bend = np.random.default_rng(0).normal(size=len(params)) * problem.is_free, 0.0
    with np.errstate(all="ignore"):
        cost, gradient = problem.value_and_gradient(params)
        is_typed = problem.family.is_formula and params.any()
        nudge = width or 1e-4 * float(np.abs(params[params != 0]).min() if is_typed else 1.0)
        for _ in range(8):
            way = way / np.linalg.norm(way)
            way = (problem.value_and_gradient(params + nudge * way)[1] - gradient) / nudge
            if not 0 < (length := float(np.linalg.norm(way))) < np.inf:
                break
            bend = length
        straight = float(gradient @ gradient) / (
            2 * max(abs(float(cost)), abs(objective.constant_cost), 1e-300)
        )
    found = np.nanmax([bend, straight, 0.0]) if problem.is_smooth or not straight else straight
    return float(np.clip(found or 1.0, 1e-200, 1e200))
