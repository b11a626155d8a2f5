"""Says why a run went as it did, in its own numbers, and what would cure it."""

from collections.abc import Mapping
from dataclasses import dataclass, field

import numpy as np

from costlib.core.arrays import Array, round_down
from costlib.core.auto_rate import choose_rate
from costlib.core.examples import examine
from costlib.core.objective import Objective
from costlib.core.problem import Scaling
from costlib.core.run import Run
from costlib.text import Message

# Plain descent needs about this many steps for each halving of the error along the valley's floor.
_NARROW = 100
_OUTLYING = 4
# A cure that reshapes the landscape also lets go of a rate that was typed for the old one.
_AFRESH: Mapping[str, object] = {"learning_rate": None, "decay": None}
_PENALISED = {"l2": 0.01, **_AFRESH}


@dataclass(frozen=True)
class Finding:
    """`str(finding)` is the sentence in English."""

    kind: str
    message: Message
    #: Arguments of `Objective` or `descend` to change, if any would help.
    fix: Mapping[str, object] = field(default_factory=dict)
    #: For `outliers`, their positions among the examples, worst first.
    rows: tuple[int, ...] = ()
    #: For `collinear`, the features involved.
    columns: tuple[str, ...] = ()

    def __str__(self) -> str:
        return str(self.message)


def diagnose(run: Run) -> list[Finding]:
    """The verdict on the run first, then what in the data or the objective lies behind it."""
    verdicts = [_diverged(run)] if run.status == "diverged" else _course(run)
    causes = (check(run) for check in (_separable, _ill_conditioned, _collinear, _outliers))
    return verdicts + [finding for finding in causes if finding]


def _finding(key: str, fix: Mapping[str, object], **values: object) -> Finding:
    return Finding(key.partition(".")[0], Message(f"finding.{key}", values), dict(fix))


def _calmer_rate(run: Run) -> dict[str, object]:
    return {"learning_rate": round_down(run.learning_rate / 4) if run._automatic else None}


def _diverged(run: Run) -> Finding:
    limit, rate = run._stable_rate, run.learning_rate
    if limit is not None and run._rates[-1] > limit:
        key = "above_limit" if run._limit_is_sharp else "above_safe"
        return _finding(f"diverged.{key}", _calmer_rate(run), rate=rate, limit=run._stated_limit)
    if run.optimizer == "newton":
        return _finding("diverged.newton", {"optimizer": "gd", "learning_rate": None}, rate=rate)
    return _finding("diverged.too_long", _calmer_rate(run), rate=rate)


def _course(run: Run) -> list[Finding]:
    best, step = run._best, run.converged_at
    if step is not None:
        key = "reached" if best.attained and best.certain else "near_best"
        arrived = _finding(f"converged.{key}" if step else "converged.at_start", {}, count=step)
        chosen = not run._automatic and run.decay == 1
        zigzag = chosen and step > 5 and _zigzags(run, run.params[: step + 1])
        fix = _calmer_rate(run)
        return [arrived] + [_finding("oscillating.zigzag", fix, rate=run.learning_rate)] * zigzag
    gap = run._gap
    if hopping := _oscillating(run, gap):
        return [hopping]
    return [] if _is_chasing_infinity(run) else [_slow(run, gap)]


def _is_chasing_infinity(run: Run) -> bool:
    """No rate reaches a minimum that lies at infinity: near it, "separable" says all there is."""
    return not run._best.attained and run._gap < 0.05 * run._span


def _zigzags(run: Run, path: Array) -> bool:
    """Whether most steps of plain descent undo much of the step before."""
    moves = np.diff(path, axis=0)
    if run.optimizer not in ("gd", "newton") or run._plan.batch_size or len(moves) < 2:
        return False
    moves = moves / (np.abs(moves).max() or 1.0)
    undone = np.sum(moves[1:] * moves[:-1], axis=1) < -0.5 * np.sum(moves[:-1] ** 2, axis=1)
    return bool(undone.mean() > 0.5)


def _oscillating(run: Run, gap: float) -> Finding | None:
    half = len(run.costs) // 2
    late = run.costs[half:]
    bounces = len(late) > 3 and np.mean(np.diff(late) > 1e-12 * late[1:]) > 0.15
    # A cost that wobbles on its way down is slow, not stuck.
    quarter = len(late) // 2
    bounces = bounces and late[quarter:].max() > late[:quarter].min() - 0.1 * gap
    bounces = bounces and np.ptp(late[quarter:]) > 0.02 * gap
    zigzag = not run._automatic and _zigzags(run, run.params[half:])
    if not (bounces or zigzag):
        return None
    # The sentences speak of the run's end, so of the rate that is left by then.
    values = {"rate": float(run._rates[-1]), "gap": gap}
    # Decay calms the end of a run, but not one whose rate is far too large from the start.
    wild = not run._automatic and run.costs.max() > 2 * max(
        run.costs[0], run.objective._constant_cost
    )
    shrink = _AFRESH if wild or run.decay != 1 else {"decay": 0.001}
    if run._plan.batch_size:
        fix = shrink if wild or run.decay == 1 else {"batch_size": None}
        return _finding("oscillating.noise", fix, size=run._plan.batch_size, **values)
    if run.objective._problem.steepness is None:
        # An automatic rate that decays already has only had too few steps to settle.
        settling = run._automatic and run.decay != 1
        return None if settling else _finding("oscillating.corner", shrink, **values)
    return _finding("oscillating.overshoot", _calmer_rate(run), **values)


def _slow(run: Run, gap: float) -> Finding:
    steps = len(run.costs) - 1
    values = {"gap": gap, "count": steps, "rate": run.learning_rate}
    if run.optimizer == "newton" and run._rates[-1] >= 1 and steps > 20:
        return _finding("slow.newton", {"optimizer": "gd", **_AFRESH}, **values)
    if _is_on_a_plateau(run, gap):
        return _finding("slow.plateau", {"cost": "binary_cross_entropy", **_AFRESH}, **values)
    if not run._automatic:
        better, decay = choose_rate(run.objective, run._plan, None)
        if run.learning_rate > better and run.costs.max() > 1.01 * run.costs[0]:
            return _finding("oscillating.leap", _AFRESH, peak=float(run.costs.max()), **values)
        if better > 1.5 * run.learning_rate:
            return _finding("slow.rate", _AFRESH, better=better, **values)
        if decay > 10 * run.decay:
            return _finding("slow.decay", _AFRESH, last=float(run._rates[-1]), **values)
    return _finding("slow.steps", {"steps": max(5 * steps, 200)}, **values)


def _is_on_a_plateau(run: Run, gap: float) -> bool:
    """Barely moving, with most of the cost in examples for which the sigmoid is flat."""
    level = gap > 0.2 * run._span and run.costs[len(run.costs) // 2] - run.costs[-1] < gap / 50
    if run.objective._problem.cost.convex or not level:
        return False
    end = examine(run.objective, run.params[-1])
    saturated = np.abs(end.predictions.ravel() - 0.5) > 0.4
    return bool(end.losses[saturated].sum() > end.losses.sum() / 2)


def _separable(run: Run) -> Finding | None:
    best = run._best
    if best.attained:
        return None
    key = "whole" if best.cost == 0 else "part" if best.certain else "saturating"
    return _finding(f"separable.{key}", _PENALISED, floor=best.cost)


def _ill_conditioned(run: Run) -> Finding | None:
    if _is_chasing_infinity(run) or (run.status == "converged" and _has_arrived(run)):
        return None
    objective = run.objective
    ratio = _condition(objective, run._best.params if run._best.attained else None)
    if ratio < _NARROW:
        return None
    ratio = round_down(ratio)
    if not objective.standardize and _spread_ratio(objective) > 10:
        return _finding("ill_conditioned.scales", {"standardize": True, **_AFRESH}, ratio=ratio)
    if run.status == "diverged" or run.optimizer == "newton":
        return None
    cure = "momentum" if run.optimizer == "gd" else "newton"
    problem = objective._problem
    suits_newton = problem.steepness and problem.cost.convex and problem.size < 200
    possible = cure == "momentum" or (suits_newton and not run._plan.batch_size)
    fix = {"optimizer": cure, **_AFRESH} if possible else {}
    return _finding("ill_conditioned.correlated", fix, ratio=ratio)


def _has_arrived(run: Run) -> bool:
    """Along a flat valley the cost can be at its minimum while the parameters are far from it."""
    first, last = (np.abs(run.params[step] - run._best.params).max() for step in (0, -1))
    return bool(last <= 0.1 * first or run.converged_at == 0)


def _condition(objective: Objective, at: Array | None) -> float:
    """The steepest curvature over the gentlest, leaving out directions that are exactly level."""
    problem, level = objective._problem, len(objective.minimum()._flat)
    outputs, width = problem.rows.shape
    if at is not None and problem.cost.logarithmic and problem.size <= 100:
        curvature = problem.hessian(at)
        level = level * outputs if outputs == 1 else level * (outputs - 1) + width
    else:
        curvature = problem.curvature_bound(problem.cost.max_curvature or 1.0)
    return _ratio(np.linalg.eigvalsh(curvature)[level:])


def _spread_ratio(objective: Objective) -> float:
    """How much of the narrowness standardising would take away."""
    problem, level = objective._problem, len(objective.minimum()._flat)
    standard = Scaling.standard(objective.data.x)
    designs = (standard.design(block.design[:-1].T) for block in problem.rows.blocks(1))
    after = np.linalg.eigvalsh(sum(design @ design.T for design in designs))[level:]
    before = _ratio(np.linalg.eigvalsh(problem.gram)[level:])
    return before / _ratio(after) if before < 1e15 else np.inf


def _ratio(bends: Array) -> float:
    return float(bends[-1] / max(bends[0], 1e-16 * bends[-1])) if bends[-1] > 0 else 1.0


def _collinear(run: Run) -> Finding | None:
    data = run.objective.data
    columns = tuple(data.features[index] for index in run._best._redundant)
    if not columns or run.objective.l2:
        return None
    key = "few_rows" if len(data) <= len(data.features) else "columns"
    constant = not np.ptp(data.x[:, run._best._redundant], axis=0).any()
    values = {"columns": columns, "count": len(columns)}
    message = Message(f"finding.collinear.{'constant' if constant else key}", values)
    return Finding("collinear", message, dict(_PENALISED), columns=columns)


def _outliers(run: Run) -> Finding | None:
    """At the best fit: at most a tenth of the rows, far beyond the rest, with most of the cost."""
    objective, best = run.objective, run._best
    count = len(objective.data)
    if not objective._problem.cost.quadratic or not best.cost or count < len(best.params) + 4:
        return None
    losses = examine(objective, best.params).losses
    worst = np.argsort(-losses, kind="stable")[: max(count // 10, 1)]
    carried = np.cumsum(losses[worst])
    rest = (losses.sum() - carried) / (count - np.arange(1, len(worst) + 1))
    apart = np.flatnonzero(losses[worst] > _OUTLYING**2 * rest)
    if not len(apart) or carried[apart[-1]] <= losses.sum() / 2:
        return None
    rows = tuple(int(row) for row in worst[: apart[-1] + 1])
    values = {
        "count": len(rows),
        "percent": round(100 * float(carried[apart[-1]] / losses.sum())),
        "rows": [int(objective.data.rows[row]) + 1 for row in rows],
    }
    fix = {"cost": "mae", **_AFRESH}
    return Finding("outliers", Message("finding.outliers", values), fix, rows=rows)
