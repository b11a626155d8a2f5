"""The minimum of a linear model that has fixed parameters, or no intercept.

Whitening would mix the parameters, so the features are only put on one scale.
"""

from dataclasses import replace

import numpy as np

from costlib.core.arrays import Array
from costlib.core.fitting.problem import Problem
from costlib.core.minimum.search import Search, Solution
from costlib.core.minimum.solvers import solve
from costlib.core.minimum.whitening import WhitenedPenalty

# As shares of the steepest curvature: what is level, and what Newton's method can still measure.
_LEVEL, _MEASURABLE = 2e-15, 1e-12


def restricted_minimum(problem: Problem) -> tuple[Solution, Array]:
    """The minimum, and the orthonormal moves of one output's parameters that change no score."""
    family, sizes = problem.linear, np.sqrt(np.diag(problem.gram))
    sizes = np.where(sizes > 0, sizes, 1.0)
    every = np.tile(sizes, family.outputs)
    found = solve(_on_one_scale(problem, sizes), Search(max(problem.work, problem.rows.work)))
    moves = family.shaped(problem.is_free).all(axis=0)
    bends, ways = np.linalg.eigh((problem.gram / np.outer(sizes, sizes))[np.ix_(moves, moves)])
    level = ways.T[bends < _LEVEL * len(bends)] @ np.eye(family.width)[moves] / sizes
    is_sure = bool(problem.penalty.l2) or bool((bends[len(level) :] > _MEASURABLE).all())
    # Powers that only look level may still hold a lower cost.
    is_sure &= not len(level) or problem.columns.powers is None
    params, value = problem.pinned(found.params / every), found.value * problem.scale
    found = Solution(params, value, bool(found.certain and is_sure), found.attained)
    return found, np.linalg.qr(level.T)[0].T


def _on_one_scale(problem: Problem, sizes: Array) -> Problem:
    """The same problem as a mean in nats, in parameters that are multiplied by `sizes`."""
    width, design = len(sizes), problem.rows.design.copy()
    design[:width] /= sizes[:, None]
    l2, l1 = problem.penalty.l2 / problem.scale, problem.penalty.l1 / problem.scale
    weights = problem.family.is_weight[:width] / sizes
    return replace(
        problem,
        rows=replace(problem.rows, design=design),
        penalty=WhitenedPenalty(l2, l1, matrix=np.diag(l2 * weights**2), slopes=l1 * weights),
        fixed={place: value * sizes[place % width] for place, value in problem.fixed.items()},
        per_nat=1.0,
        count=1,
    )
