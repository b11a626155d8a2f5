"""What a set of parameters does to each example: its prediction and its loss."""

from dataclasses import dataclass

import numpy as np

from costlib.core.arrays import Array
from costlib.core.evaluation.held_out import Judged


@dataclass(frozen=True, eq=False)
class Examples:
    #: (outputs, examples): numbers, or probabilities.
    predictions: Array
    losses: Array


def examine(of: Judged, params: Array, rows: Array | None = None) -> Examples:
    """Every example, or those at `rows`, by the plain formulas."""
    problem = of.problem
    chosen = problem.rows if rows is None else problem.rows.take(rows)
    predictions, losses = [], []
    for block in chosen.blocks(problem.family.breadth):
        p = problem.cost.link(problem.scores(params, block))
        predictions.append(p.value)
        losses.append(problem.cost.loss(block.targets, p).sum(axis=0))
    return Examples(np.hstack(predictions), problem.per_nat * np.concatenate(losses) + 0.0)
