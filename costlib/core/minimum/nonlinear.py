"""The lowest point that can be found where the model is not linear. Nothing here is proven."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy.optimize import least_squares

from costlib.core.arrays import Array
from costlib.core.families.formulas import Formula
from costlib.core.fitting import compressed_rows
from costlib.core.fitting.problem import Problem
from costlib.core.limits import MAX_WORK
from costlib.core.minimum.quasi_newton import limited_memory, quasi_newton
from costlib.core.minimum.search import Search, Solution

_SEEDS, _NETWORK_PASSES, _MOST_PASSES = 2, 250, 400
_SCATTERED, _POLISHED = 300, 3


def valleys(problem: Problem) -> list[Solution]:
    """The bottoms of some, with the best first. Of equally good ones, the start's comes first."""
    family = problem.family
    if family.has_many_minima:
        starts = [family.start(seed) for seed in range(_SEEDS)]
    elif family.uses_data:
        starts = _curve_starts(problem)
    else:
        angles = np.arange(12) * np.pi * (3 - np.sqrt(5))
        around = (
            np.column_stack([np.cos(angles), np.sin(angles)]) * np.geomspace(0.5, 6, 12)[:, None]
        )
        starts = [family.start(), *around]
    found = [bottom(problem, start) for start in starts]
    least = min(each.value for each in found)
    ties = [each for each in found if is_as_low(problem, each.value, least)]
    return ties or found[:1]


def is_as_low(problem: Problem, value: float, least: float) -> bool:
    size = float(np.mean(problem.rows.targets**2)) if problem.family.uses_data else 1e10
    return value <= least + 1e-8 * abs(least) + 1e-22 * size


def bottom(problem: Problem, start: Array) -> Solution:
    """Of the valley that `start` is in, or as near to it as the limit on work allows."""
    family = problem.family
    passes = _NETWORK_PASSES if family.has_many_minima else _MOST_PASSES
    search = Search(problem.work, min(passes * problem.work, MAX_WORK / 6))
    if not np.isfinite(value := search.value(problem, start)):
        return Solution(start, value)
    if not isinstance(family, Formula):
        found = limited_memory(problem, start, search)
    elif problem.cost.quadratic and not problem.penalty:
        found = _least_squares(problem, family, start, search)
    else:
        rescaled = _Rescaled.around(problem, family, start)
        found = quasi_newton(rescaled, np.zeros(problem.size), search)
        found = Solution(start + rescaled.axes @ found.params, found.value)
    return found if found.value <= value else Solution(start, value)


def _least_squares(problem: Problem, family: Formula, start: Array, search: Search) -> Solution:
    design, y = problem.rows.design, problem.rows.targets[0]

    def errors(params: Array) -> Array:
        search.spend(problem.work)
        return family.scores(params, design)[0] - y

    def jacobian(params: Array) -> Array:
        return np.nan_to_num(family.with_jacobian(params, design)[1].T, posinf=1e100, neginf=-1e100)

    passes = int(np.clip(MAX_WORK / 6 / problem.work, 10, 1_000))
    fine: dict[str, Any] = {"ftol": 1e-15, "xtol": 1e-15, "gtol": None}
    try:
        found = least_squares(errors, start, jacobian, x_scale="jac", max_nfev=passes, **fine)
    except (ValueError, np.linalg.LinAlgError):
        # Its own arithmetic has overflowed.
        return Solution(start, np.inf)
    return Solution(found.x, search.value(problem, found.x))


def _curve_starts(problem: Problem) -> list[Array]:
    """The given one, and the best ends of a rough least-squares fit from many around it."""
    family, generator = problem.family, np.random.default_rng(0)
    assert isinstance(family, Formula)
    start, few = family.start(), problem.on(compressed_rows.sampled(problem.rows, 120, False))
    shape, decades = (_SCATTERED, problem.size), np.linspace(0, 2, _SCATTERED)[:, None]
    signs = np.where(generator.random(shape) < 0.1 * decades, -1, 1)
    scattered = np.where(start == 0, generator.normal(size=shape), start * signs)
    scattered = scattered * 10 ** (decades * generator.normal(size=shape))
    if problem.cost.in_target_units:
        scattered = _roughly_fitted(few, family, scattered)
    costs = np.nan_to_num(few.value(scattered), nan=np.inf)
    # Near ties go to the least scattered, which keeps the start's signs and order.
    ranked = np.argsort(costs + 1e-4 * np.abs(costs) * decades[:, 0], kind="stable")
    # With two parameters the landscape shows every valley, so one far from the best is added.
    apart = np.abs(scattered[ranked] - scattered[ranked[0]]) > 0.5 * np.abs(scattered[ranked[0]])
    others = ranked[apart.any(axis=1)][: int(problem.size == 2)]
    return [start, *scattered[ranked[:_POLISHED]], *scattered[others]]


def _roughly_fitted(problem: Problem, family: Formula, params: Array) -> Array:
    """Levenberg and Marquardt's steps, for all the starts at once."""
    design, y, roots = problem.rows.design, problem.rows.targets, np.sqrt(problem.rows.weights)
    damping = np.ones((len(params), 1, 1))

    def tamed(values: Array) -> Array:
        return np.nan_to_num(values * roots, nan=1e100).clip(-1e100, 1e100)

    for _ in range(40):
        scores, jacobian = family.with_jacobian(params, design)
        errors, jacobian = tamed(scores - y), tamed(jacobian)
        lengths = np.linalg.norm(jacobian, axis=-1, keepdims=True) + 1e-150
        jacobian /= lengths
        bends = jacobian @ jacobian.swapaxes(-1, -2) + damping * np.eye(problem.size)
        moved = (
            params - (np.linalg.solve(bends, jacobian @ errors.swapaxes(-1, -2)) / lengths)[..., 0]
        )
        better = (tamed(family.scores(moved, design) - y) ** 2).sum(-1) < (errors**2).sum(-1)
        params = np.where(better, moved, params)
        damping = np.maximum(damping * np.where(better, 1 / 4, 5)[..., None], 1e-10)
    return params


@dataclass(frozen=True, eq=False)
class _Rescaled:
    """Coordinates in which a unit of any moves the curve about as far."""

    problem: Problem
    origin: Array
    axes: Array

    @classmethod
    def around(cls, problem: Problem, family: Formula, origin: Array) -> "_Rescaled":
        if not family.uses_data:
            return cls(problem, origin, np.eye(2))
        rows = compressed_rows.sampled(problem.rows, 2_000, False)
        slopes = np.nan_to_num(family.with_jacobian(origin, rows.design)[1]).clip(-1e100, 1e100)
        lengths = np.sqrt(np.mean(slopes**2, axis=1))
        reach = float(rows.targets.std()) or 1.0 if problem.cost.in_target_units else 1.0
        return cls(problem, origin, np.diag(reach / np.where(lengths > 1e-100, lengths, 1.0)))

    def value(self, params: Array) -> Array:
        return self.problem.value(self.origin + self.axes @ params)

    def value_and_gradient(self, params: Array, batch: Array | None = None) -> tuple[Array, Array]:
        value, gradient = self.problem.value_and_gradient(self.origin + self.axes @ params)
        return value, gradient @ self.axes
