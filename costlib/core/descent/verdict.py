"""Whether a run arrived. The status, the findings, Compare and the exports all read this."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from costlib.core.arrays import Array
from costlib.core.fitting.baseline import rounding_cost, typical_constant_loss
from costlib.core.fitting.pathologies import is_flat
from costlib.core.minimum.minimum import Minimum, improved, in_this_valley, nearest_to
from costlib.core.minimum.nonlinear import is_as_low
from costlib.core.objective import Objective

Status = Literal["converged", "out_of_steps", "diverged"]

# J − J* must stay under the first share of J₀ − J*, and under the larger of the second share of J*
# and the third of J₀ − J*. The first test alone is too lax where one huge row swells J₀.
_SMOOTH_SHARES, _CORNER_SHARES = (1e-4, 1e-3, 1e-8), (1e-2, 1e-2, 1e-5)


@dataclass(frozen=True, eq=False)
class Verdict:
    status: Status
    #: The step from which the cost stays at the minimum, if there is one.
    converged_at: int | None
    #: The minimum as this run meets it: of equally good ones, that nearest to its end.
    best: Minimum
    #: How far above the minimum it ends. What is only rounding counts as 0.
    gap: float
    #: J₀ − J*, with a floor for data where the features explain nothing.
    span: float
    #: How far above the minimum a cost may be, and count as there.
    tolerance: float
    #: Whether it heads out over a plain that only tends to the minimum's height.
    is_astray: bool = False


def judge(objective: Objective, params: Array, costs: Array, diverged: bool) -> Verdict:
    problem, best, lowest = objective.problem, objective.minimum(), int(costs.argmin())
    is_astray = False
    if not best.is_unbounded and not problem.family.is_linear:
        own = in_this_valley(problem, best, params[lowest]) or best
        is_astray = best.attained and not own.attained and is_as_low(problem, best.cost, own.cost)
        best = best if is_astray else own
    if best.is_unbounded:
        return Verdict("diverged" if diverged else "out_of_steps", None, best, np.inf, 1.0, 0.0)
    rounding = rounding_cost(problem) + 1e-13 * min(abs(best.cost), abs(costs[lowest]))
    if problem.family.is_linear:
        if not best.certain and costs[lowest] < best.cost - rounding:
            best = improved(problem, best, params[lowest])
        best = nearest_to(problem, best, params[0 if diverged else -1])
    smooth = problem.cost.smooth and problem.family.has_hessian
    of_span, of_minimum, finest = _SMOOTH_SHARES if smooth else _CORNER_SHARES
    span = _span(objective, best.cost, float(costs[0]), of_span / 10, rounding)
    tolerance = of_span * span
    if best.is_landmark and abs(objective.constant_cost) > rounding:
        tolerance = min(tolerance, max(of_minimum * abs(best.cost), finest * span))
    tolerance = max(tolerance, rounding)
    is_lost = diverged or is_astray or is_flat(problem, params[-1])
    step = None if is_lost else arrival(costs, best.cost + tolerance)
    status: Status = "diverged" if diverged else "out_of_steps" if step is None else "converged"
    gap = float(costs[-1]) - best.cost
    gap = gap if gap > 1e-10 * abs(best.cost) + rounding or step is None else 0.0
    return Verdict(status, step, best, gap, span, tolerance, is_astray)


def arrival(costs: Array, level: float) -> int | None:
    """The step from which `costs` stay at or below `level`."""
    above = np.flatnonzero(costs > level)
    step = int(above[-1]) + 1 if len(above) else 0
    return step if step < len(costs) else None


def _span(objective: Objective, least: float, first: float, share: float, rounding: float) -> float:
    constant = objective.constant_cost
    if not objective.family.uses_data:
        return max(constant - least, first - least, 1e-9 * abs(least), 1e-300)
    if objective.problem.is_restricted:
        # The best constant may be out of this model's reach.
        constant = max(constant, float(objective.problem.value(objective.problem.start())))
    if abs(constant) <= rounding:
        # The target is constant. A start of the visitor's own must not loosen the test.
        at_zero = abs(float(objective.problem.value(objective.problem.start())))
        return max(1e-3 * (at_zero or min(abs(first), 1.0)), rounding, 1e-300)
    if constant - least > share * abs(constant):
        return constant - least
    floor = max(share * typical_constant_loss(objective.problem), 1e-9 * abs(constant))
    return max(constant - least, floor)
