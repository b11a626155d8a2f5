"""The rates worth trying where the model is not linear, so that its curvature has no bound."""

from dataclasses import replace

import numpy as np

from costlib.core.arrays import Array
from costlib.core.descent.steps import take_steps
from costlib.core.fitting.problem import Problem
from costlib.core.objective import Objective
from costlib.core.settings import Settings

_FEW, _MANY = 10, 30


def rates_to_try(objective: Objective, problem: Problem, settings: Settings) -> Array:
    """`problem` may be on a sample of the objective's rows."""
    family, start = problem.family, settings.start_of(problem.family)
    if family.has_many_minima:
        if not settings.rule.follows_scale:
            spread = float(problem.rows.targets.std()) if problem.cost.in_target_units else 1.0
            return np.geomspace(1e-3 * min(spread or 1.0, 1.0), 0.15, _FEW)
        bend = _bend(objective, problem, start)
        return np.geomspace(0.01 / bend, 4 / bend, _FEW)
    best = objective.minimum()
    end = best.params if best.attained else start
    if not settings.rule.follows_scale:
        moves = np.abs(end - start) + 0.01 * np.abs(start)
        moves = moves[moves > 0] if moves.any() else np.ones(1)
        return np.geomspace(moves.min() / 1000, moves.max(), _MANY)
    bends = [_bend(objective, problem, at) for at in (start, end)]
    # A longer first step may cost less only by leaping onto a plateau, far from any minimum.
    high = 2.5 / bends[0] if family.uses_data else min(8 / min(bends), 100 / bends[0])
    return np.geomspace(max(0.02 / max(bends), 1e-7 * high), high, _MANY)


def rate_for_watching(objective: Objective, settings: Settings) -> float:
    """Where there is no floor: slow enough to watch it fall, or to settle in a dip on the way."""
    if not settings.rule.follows_scale:
        return 0.02
    start = settings.start_of(objective.family)
    bend = _bend(objective, objective.problem, start)
    with np.errstate(all="ignore"):
        *_, (end, _, _) = take_steps(
            objective.problem, replace(settings, steps=100), 0.3 / bend, 1.0
        )
        stays_near = np.abs(end - start).max() < 10 * (1 + np.abs(start).max())
    return (0.3 if stays_near else 0.04) / bend


def _bend(objective: Objective, problem: Problem, params: Array) -> float:
    """The steepest curvature, by power iteration on differences of the gradient. At a corner or on
    a straight slope, what would turn the slope round within the cost's own size."""
    way, bend = np.random.default_rng(0).normal(size=len(params)), 0.0
    with np.errstate(all="ignore"):
        cost, gradient = problem.value_and_gradient(params)
        is_typed = problem.family.is_formula and params.any()
        nudge = 1e-4 * float(np.abs(params[params != 0]).min() if is_typed else 1.0)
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
