"""What in the data or the objective lies behind a run's course."""

from dataclasses import replace

import numpy as np

from costlib.core.arrays import Array, round_down
from costlib.core.descent.run import Run
from costlib.core.diagnosis.finding import AUTOMATIC_RATE, Finding, Fix, finding, other_costs
from costlib.core.diagnosis.nonlinear import dead_units, symmetric
from costlib.core.diagnosis.separators import separator
from costlib.core.evaluation.examples import examine
from costlib.core.fitting.scaling import Scaling
from costlib.core.objective import Objective
from costlib.core.optimizers import Momentum, Newton
from costlib.text import Message

# Plain descent needs about this many steps for each halving of the error along the valley's floor.
_NARROW = 100
# Beyond this ratio the gentlest curvature is lost in rounding.
_MEASURABLE = 1e13
_OUTLYING = 4
_PENALISED = {"l2": 0.01, **AUTOMATIC_RATE}


def causes(run: Run, is_on_a_slope: bool) -> list[Finding]:
    family = run.objective.family
    if family.has_many_minima:
        return [*filter(None, [symmetric(run), dead_units(run)])]
    found = [_ill_conditioned(run) if is_on_a_slope else None]
    if family.is_linear and len(run.objective.data) > 1:
        found += [_separable(run), _collinear(run)]
    return [*filter(None, [*found, _outliers(run)])]


def _separable(run: Run) -> Finding | None:
    best = run.verdict.best
    if best.attained:
        return None
    key = "whole" if best.cost == 0 else "part" if best.certain else "saturating"
    key = key if run.objective.problem.is_classifier else "saturating"
    found = finding(f"separable.{key}", _PENALISED, floor=best.cost)
    if key == "saturating" or not (named := separator(run.objective.data, key == "whole")):
        return found
    both = Message("finding.separator.both", {"finding": found.message, "cause": named[1]})
    return replace(found, message=both, columns=named[:1])


def _ill_conditioned(run: Run) -> Finding | None:
    verdict = run.verdict
    # Near a minimum that lies at infinity, "separable" says all there is.
    chasing_infinity = not verdict.best.attained and verdict.gap < 0.05 * verdict.span
    if chasing_infinity or (run.status == "converged" and _has_arrived(run)):
        return None
    objective, settings = run.objective, run.settings
    if not objective.family.is_linear:
        return None if run.status != "out_of_steps" else _narrow_for_a_formula(run)
    if (ratio := _condition(objective, None if run.diverged else run.params[-1])) < _NARROW:
        return None
    if not objective.standardize and _spread_ratio(objective) > 10:
        moves_minimum = objective.problem.penalty or objective.problem.fixed
        fix = {} if moves_minimum else {"standardize": True, "start": None}
        return _narrow("scales", fix and {**fix, **AUTOMATIC_RATE}, ratio)
    if run.diverged or settings.rule.needs_hessian:
        return None
    cure = Momentum if settings.rule.is_plain or settings.l1 else Newton
    return _narrow("correlated", {"optimizer": cure.name, **AUTOMATIC_RATE}, ratio)


def _narrow_for_a_formula(run: Run) -> Finding | None:
    """Measured where the run ends. A curve's curvature is Gauss and Newton's."""
    problem = run.objective.problem
    if not problem.has_hessian or run.settings.rule.needs_hessian:
        return None
    with np.errstate(all="ignore"):
        bends = problem.hessian(run.params[-1], for_newton=True)
    own = np.diag(bends)
    if not np.isfinite(bends).all() or own.min() <= 0:
        return None
    sizes, fix = np.linalg.eigvalsh(bends), {"optimizer": Newton.name, **AUTOMATIC_RATE}
    if problem.family.uses_data and own.max() >= _NARROW * own.min():
        steep, gentle = (problem.family.names[at] for at in (own.argmax(), own.argmin()))
        times = round_down(np.sqrt(own.max()) / np.sqrt(own.min()))
        return finding("ill_conditioned.sizes", fix, steep=steep, gentle=gentle, times=times)
    # A valley that bends may have a floor that curves gently downwards.
    ratio = _ratio(np.array([np.abs(sizes[0]), sizes[-1]]))
    return _narrow("correlated", fix, ratio) if ratio >= _NARROW else None


def _narrow(key: str, fix: Fix, ratio: float) -> Finding:
    how_much = "about" if ratio < _MEASURABLE else "over"
    times = Message(f"finding.ratio.{how_much}", {"ratio": round_down(min(ratio, _MEASURABLE))})
    return finding(f"ill_conditioned.{key}", fix, times=times)


def _has_arrived(run: Run) -> bool:
    """Along a flat valley the cost can be at its minimum while the parameters are far from it."""
    first, last = (np.abs(run.params[step] - run.verdict.best.params).max() for step in (0, -1))
    return bool(last <= 0.1 * first or run.converged_at == 0)


def _condition(objective: Objective, at: Array | None) -> float:
    """The steepest curvature over the gentlest, leaving out directions that are exactly level."""
    problem, level = objective.problem, len(objective.minimum().level_moves)
    outputs, width = problem.family.outputs, problem.linear.width
    cost = problem.cost
    if at is not None and cost.smooth and cost.convex and cost.link.saturates and len(at) <= 100:
        curvature = problem.hessian(at)
        level = level * outputs if outputs == 1 else level * (outputs - 1) + width
    else:
        curvature = problem.curvature_bound()
    bends = np.linalg.eigvalsh(curvature)
    return _ratio(bends[min(level + len(problem.fixed), len(bends) - 1) :])


def _spread_ratio(objective: Objective) -> float:
    """How much of the narrowness standardising would take away."""
    problem, level = objective.problem, len(objective.minimum().level_moves)
    if problem.fixed or level >= (width := problem.linear.width):
        return 1.0
    standard = Scaling.of("standard", objective.data.x, problem.linear.shape.has_intercept)
    designs = (standard.design(block.design[:-1].T)[:width] for block in problem.rows.blocks(1))
    after = np.linalg.eigvalsh(sum(design @ design.T for design in designs))[level:]
    before = _ratio(np.linalg.eigvalsh(problem.gram)[level:])
    return before / _ratio(after) if before < 1e15 else np.inf


def _ratio(bends: Array) -> float:
    return float(bends[-1] / max(bends[0], 1e-16 * bends[-1])) if bends[-1] > 0 else 1.0


def _collinear(run: Run) -> Finding | None:
    data = run.objective.data
    columns = tuple(data.features[index] for index in run.verdict.best.redundant)
    if not columns:
        return None
    key = "few_rows" if len(data) <= len(data.features) else "columns"
    key = "terms" if run.settings.has_orthogonal_terms else key
    constant = not np.ptp(data.x[:, run.verdict.best.redundant], axis=0).any()
    values = {"columns": columns, "count": len(columns)}
    message = Message(f"finding.collinear.{'constant' if constant else key}", values)
    return Finding("collinear", message, dict(_PENALISED), columns=columns)


def _outliers(run: Run) -> Finding | None:
    """Finds at most a tenth of the rows, far beyond the rest, that carry most of the cost: both
    at the best fit and where the run ends."""
    objective, best = run.objective, run.verdict.best
    count = len(objective.data)
    robust = other_costs(objective.problem.cost.robust_alternatives, run.settings)
    if not robust or run.diverged or not best.cost or count < len(best.params) + 4:
        return None
    losses = examine(objective, best.params).losses
    worst = np.argsort(-losses, kind="stable")[: max(count // 10, 1)]
    carried = np.cumsum(losses[worst])
    rest = (losses.sum() - carried) / (count - np.arange(1, len(worst) + 1))
    apart = np.flatnonzero(losses[worst] > _OUTLYING**2 * rest)
    if not len(apart) or carried[apart[-1]] <= losses.sum() / 2:
        return None
    rows = tuple(int(row) for row in worst[: apart[-1] + 1])
    on_screen = examine(objective, run.params[-1]).losses
    if (share := float(on_screen[list(rows)].sum() / on_screen.sum())) <= 0.5:
        return None
    values = {
        "count": len(rows),
        "percent": round(100 * share),
        "rows": [int(objective.data.rows[row]) + 1 for row in rows],
    }
    return Finding("outliers", Message("finding.outliers", values), robust[0], rows, (), robust[1:])
