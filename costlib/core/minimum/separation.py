"""Detects perfectly separable classes, for which larger parameters always cost less."""

import numpy as np
import scipy

from costlib.core.arrays import Array
from costlib.core.fitting.problem import Problem
from costlib.core.fitting.rows import Rows
from costlib.core.minimum.search import Solution

# Under any of our costs, one row on the wrong side would alone add more than this to the sum.
_WORTH_CHECKING = 0.125
_LARGEST_PROGRAM = 300_000
_WIDE_MARGIN = 40


def separated(problem: Problem, params: Array, value: float = 0.0) -> Solution | None:
    """The cost's infimum if `params` classify every row correctly, and otherwise None."""
    if not _can_separate(problem) or value * len(problem.rows) > _WORTH_CHECKING:
        return None
    if _least_margin(problem, params) <= 0:
        return None
    return Solution(params, 0.0, certain=problem.cost.nonnegative, attained=False)


def look_for_separation(problem: Problem) -> Solution | None:
    """Solves a linear program to find a separation that is too narrow for Newton's method."""
    rows, outputs = problem.rows, problem.family.outputs
    if not _can_separate(problem) or len(rows) * outputs * problem.size > _LARGEST_PROGRAM:
        return None
    # Each margin is linear in the parameters, so its values on the unit vectors are its terms.
    terms = _margins(problem, np.eye(problem.size), rows).T
    terms = terms / np.linalg.norm(terms, axis=1, keepdims=True)
    found = scipy.optimize.linprog(
        np.zeros(problem.size), -terms, -np.ones(len(terms)), bounds=(None, None)
    )
    if found.x is None or (least := _least_margin(problem, found.x)) <= 0:
        return None
    return separated(problem, found.x * _WIDE_MARGIN / least)


def _can_separate(problem: Problem) -> bool:
    cost = problem.cost
    if not problem.is_classifier or problem.penalty or problem.fixed:
        return False
    truths = np.eye(2)[:1] if problem.family.outputs == 1 else np.eye(problem.family.outputs)
    margins = np.array([-30, -8, -3, -1, 0, 1, 3, 8, 700])[:, None, None]
    losses = cost.loss(truths, cost.link(margins * (2 * truths - 1))).sum(axis=-2)
    # The loss must tend to 0 and never reach it. A typed loss is judged by these samples alone.
    fades = (losses[:-1] > 0).all() and (np.abs(losses[-1]) < 1e-200).all()
    return bool((cost.nonnegative or cost.is_typed) and fades)


def _least_margin(problem: Problem, params: Array) -> float:
    blocks = problem.rows.blocks(problem.family.outputs)
    return min(float(_margins(problem, params, block).min()) for block in blocks)


def _margins(problem: Problem, params: Array, rows: Rows) -> Array:
    """The amount by which each row's true class outscores each other class."""
    scores = problem.scores(params, rows)
    if problem.family.outputs == 1:
        return scores[..., 0, :] * (2 * rows.targets[0] - 1)
    true = (scores * rows.targets).sum(axis=-2, keepdims=True)
    return (true - scores)[..., rows.targets == 0]
