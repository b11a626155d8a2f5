"""How a run went, in its own numbers."""

from dataclasses import replace

import numpy as np

from costlib.core.arrays import Array, round_down
from costlib.core.descent.auto_rate import choose_rate
from costlib.core.descent.run import Run
from costlib.core.descent.steps import is_proximal
from costlib.core.diagnosis.finding import AUTOMATIC_RATE, Finding, Fix, finding
from costlib.core.optimizers import Gd
from costlib.text import Message


def course(run: Run) -> list[Finding]:
    if run.diverged:
        return [_diverged(run)]
    best, step = run.verdict.best, run.converged_at
    if step is None:
        name = "best_found" if not best.certain else "minimum" if best.attained else "infimum"
        goal = Message(f"finding.goal.{name}")
        told = _too_soon(run) or _oscillating(run, run.verdict.gap) or _slow(run, run.verdict.gap)
        values = {**told.message.values, "goal": goal}
        return [replace(told, message=replace(told.message, values=values))]
    key = "settled" if not best.certain else "reached" if best.attained else "near_best"
    at_start = "at_start" if key == "reached" else "near_at_start"
    arrived = finding(f"converged.{key if step else at_start}", {}, count=step)
    chosen = not run.is_automatic and run.is_steady
    zigzag = chosen and step > 5 and _zigzags(run, run.params[: step + 1])
    if zigzag:
        return [arrived, finding("oscillating.zigzag", _calmer_rate(run), rate=run.learning_rate)]
    return [arrived]


def _too_soon(run: Run) -> Finding | None:
    if not run.met_tolerance:
        return None
    values = {"tolerance": run.settings.tolerance, "step": len(run.costs) - 1}
    return finding("slow.tolerance", {"tolerance": None}, gap=run.verdict.gap, **values)


def _calmer_rate(run: Run) -> Fix:
    return {"learning_rate": round_down(run.learning_rate / 4) if run.is_automatic else None}


def _diverged(run: Run) -> Finding:
    limit, rate = run.limit, run.learning_rate
    if limit and run.rates[-1] > limit.rate:
        key = "above_limit" if limit.is_sharp else "above_safe"
        return finding(
            f"diverged.{key}", _calmer_rate(run), rate=float(run.rates[0]), limit=limit.stated
        )
    if run.settings.rule.needs_hessian:
        return finding("diverged.newton", {"optimizer": Gd.name, **AUTOMATIC_RATE}, rate=rate)
    return finding("diverged.too_long", _calmer_rate(run), rate=rate)


def _zigzags(run: Run, path: Array) -> bool:
    """Whether most steps of plain descent undo much of the step before."""
    moves = np.diff(path, axis=0)
    if run.settings.rule.memory or run.settings.batch_size or len(moves) < 2:
        return False
    moves = moves / (np.abs(moves).max() or 1.0)
    undone = np.sum(moves[1:] * moves[:-1], axis=1) < -0.5 * np.sum(moves[:-1] ** 2, axis=1)
    return bool(undone.mean() > 0.5)


def _oscillating(run: Run, gap: float) -> Finding | None:
    half = len(run.costs) // 2
    late = run.costs[half:]
    bounces = len(late) > 3 and np.mean(np.diff(late) > 1e-12 * np.abs(late[1:])) > 0.15
    # A cost that wobbles on its way down is slow, not stuck.
    if bounces:
        earlier, last = np.array_split(late, 2)
        fall = (
            earlier.min() - last.max()
            if run.settings.batch_size
            else np.median(earlier) - np.median(last)
        )
        bounces = fall < 0.1 * gap and np.ptp(last) > 0.02 * gap
    problem = run.objective.problem
    is_cornered = problem.family.is_formula and not problem.family.has_hessian
    zigzag = (is_cornered or not run.is_automatic) and _zigzags(run, run.params[half:])
    if not (bounces or zigzag):
        return None
    # The sentences speak of the run's end, so of the rate that is left by then.
    values = {"rate": float(run.rates[-1]), "gap": gap}
    # Decay calms the end of a run, but not one whose rate is far too large from the start.
    began = max(run.costs[0], run.objective.constant_cost)
    wild = not run.is_automatic and run.costs.max() > began + abs(began)
    shrink = AUTOMATIC_RATE if wild or not run.is_steady else {"decay": 0.001}
    if run.settings.batch_size:
        fix = shrink if wild or run.is_steady else {"batch_size": None}
        return finding("oscillating.noise", fix, size=run.settings.batch_size, **values)
    follows_l1 = problem.penalty.l1 and not is_proximal(problem, run.settings)
    if is_cornered or follows_l1 or not problem.cost.smooth:
        # An automatic rate that decays already has only had too few steps to settle.
        settling = run.is_automatic and run.decay != 1 and not zigzag
        return None if settling else finding("oscillating.corner", shrink, **values)
    return finding("oscillating.overshoot", _calmer_rate(run), **values)


def _slow(run: Run, gap: float) -> Finding:
    steps = len(run.costs) - 1
    values = {"gap": gap, "count": steps, "rate": run.learning_rate}
    falling = run.costs[steps // 2] - run.costs[-1] > 0.01 * gap
    if run.settings.rule.needs_hessian and steps > 20 and not falling and _lacks_curvature(run):
        return finding("slow.newton", {"optimizer": Gd.name, **AUTOMATIC_RATE}, **values)
    if not run.is_automatic:
        better, decay = choose_rate(run.objective, replace(run.settings, decay=None, schedule=None))
        if run.learning_rate > better and run.costs.max() > run.costs[0] + 0.01 * abs(run.costs[0]):
            return finding(
                "oscillating.leap", AUTOMATIC_RATE, peak=float(run.costs.max()), **values
            )
        if better > 1.5 * run.learning_rate:
            if run.limit and run.limit.is_sharp:
                return finding("slow.under_limit", AUTOMATIC_RATE, limit=run.limit.stated, **values)
            return finding("slow.rate", AUTOMATIC_RATE, better=better, **values)
        if decay > 10 * run.rates[-1] / run.rates[0]:
            return finding("slow.decay", AUTOMATIC_RATE, last=float(run.rates[-1]), **values)
    return finding("slow.steps", {"steps": max(5 * steps, 200)}, **values)


def _lacks_curvature(run: Run) -> bool:
    with np.errstate(all="ignore"):
        bends = run.objective.problem.hessian(run.params[-1], for_newton=True)
    sizes = np.sqrt(np.abs(np.diag(bends)))
    if not (np.isfinite(bends).all() and sizes.all()):
        return True
    return bool(np.linalg.eigvalsh(bends / np.outer(sizes, sizes))[0] < 1e-10)
