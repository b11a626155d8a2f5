"""The best fit at each degree, or at each strength of a penalty."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np

from costlib.core.arrays import Array, round_down
from costlib.core.data.dataset import Dataset
from costlib.core.data.polynomial import term_count
from costlib.core.errors import InputError
from costlib.core.evaluation.held_out import HeldOut
from costlib.core.fitting.baseline import best_constant
from costlib.core.limits import MAX_DEGREE, MAX_FEATURES, MAX_PENALTY
from costlib.core.objective import EXACT_POWERS, Objective
from costlib.core.progress import report

Setting = Literal["degree", "l1", "l2"]
#: Rows × parameters of the largest problem that is solved a dozen times over.
MOST_CELLS = 700_000
_DIGITS = (1, 3)


@dataclass(frozen=True, eq=False)
class Study:
    """It leaves out a value at which no finite weights are best."""

    setting: Setting
    values: list[float]
    #: Both without the penalty.
    training: Array
    held_out: Array | None
    params: list[Array]
    is_certain: bool


def degree_study(objective: Objective, held: Dataset | None) -> Study:
    data, outputs = objective.data, objective.family.outputs
    most_terms = min(MAX_FEATURES, MOST_CELLS // (len(data) * outputs) - 1)
    degrees = [d for d in range(1, MAX_DEGREE + 1) if term_count(data.inputs, d) <= most_terms]
    exact = {} if objective.problem.penalty else EXACT_POWERS
    degrees = [] if objective.problem.fixed else degrees
    return _study("degree", degrees, lambda d: objective.changed(degree=d, **exact), held)


def penalty_study(objective: Objective, held: Dataset | None) -> Study:
    setting: Setting = "l1" if objective.settings.l1 else "l2"
    affordable = len(objective.data) * objective.problem.size <= MOST_CELLS
    values = strengths(objective, setting) if affordable else []
    return _study(setting, values, lambda value: objective.changed(**{setting: value}), held)


def strengths(objective: Objective, setting: Setting) -> list[float]:
    """Round values, from one that hardly matters to one that leaves the weights near zero."""
    top = int(np.ceil(np.log10(strong_penalty(objective, setting))))
    decades = 8 if objective.data.powers is not None else 4 if setting == "l1" else 5
    tidy = [float(f"{d}e{power}") for power in range(top - decades, top) for d in _DIGITS]
    return [value for value in (*tidy, float(f"1e{top}")) if value <= MAX_PENALTY]


def strong_penalty(objective: Objective, setting: Setting) -> float:
    """For L1, the least that makes every weight zero. For L2, one that leaves them a twentieth."""
    problem, share = objective.changed(l2=1.0).problem.without_penalty(), objective.penalty_share
    if not problem.family.is_linear:
        size = float(share * problem.start() ** 2 @ problem.family.is_weight) or 1.0
        return round_down(float(np.clip(abs(objective.constant_cost) / size, 1e-200, MAX_PENALTY)))
    with np.errstate(all="ignore"):
        constant = best_constant(problem)
        pulls = np.abs(problem.value_and_gradient(constant)[1]) * problem.family.is_weight
        spread = np.sqrt(max(np.diag(problem.gram)[: problem.linear.shape.inputs].max(), 1e-200))
        reach = (np.std(problem.rows.targets) if problem.cost.in_target_units else 1.0) / spread
        strength = pulls.max() * (1 if setting == "l1" else 10 / reach) / share
    return round_down(min(strength, MAX_PENALTY)) if strength > 1e-200 else 1.0


def _study(
    setting: Setting,
    values: Sequence[float],
    objective_at: Callable[[float], Objective],
    held: Dataset | None,
) -> Study:
    kept, training, tested, params, certain = [], [], [], [], True
    for done, value in enumerate(values):
        report("study", done / len(values))
        try:
            objective = objective_at(value)
        except InputError:
            break
        if (best := objective.minimum()).attained and np.isfinite(best.cost):
            kept.append(value)
            params.append(best.params)
            training.append(best.cost - float(objective.problem.penalty_at(best.params)))
            tested += [HeldOut.of(objective, held).costs(best.params[None])[0]] if held else []
            certain &= best.certain
    return Study(
        setting, kept, np.array(training), np.array(tested) if held else None, params, certain
    )
