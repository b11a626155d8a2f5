"""Computes each example's prediction and loss for one set of parameters."""

from dataclasses import dataclass

import numpy as np

from costlib.core.arrays import Array
from costlib.core.evaluation.held_out import Judged


@dataclass(frozen=True, eq=False)
class Examples:
    #: Numbers or probabilities, of shape (outputs, examples).
    predictions: Array
    losses: Array


def examine(of: Judged, params: Array, rows: Array | None = None) -> Examples:
    """Evaluates every example, or those at `rows`, by the plain formulas and no fast path."""
    problem = of.problem
    chosen = problem.rows if rows is None else problem.rows.take(rows)
    predictions, losses = [], []
    for block in chosen.blocks(problem.family.breadth):
        p = problem.cost.link(problem.scores(params, block))
        predictions.append(p.value)
        losses.append(problem.cost.loss(block.targets, p).sum(axis=0))
    return Examples(np.hstack(predictions), problem.per_nat * np.concatenate(losses) + 0.0)
