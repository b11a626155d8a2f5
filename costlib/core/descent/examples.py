"""What a set of parameters does to each example: its prediction, its loss, its class."""

from dataclasses import dataclass

import numpy as np

from costlib.core.arrays import Array
from costlib.core.objective import Objective
from costlib.core.progress import report


@dataclass(frozen=True, eq=False)
class Examples:
    #: (outputs, examples): numbers, or probabilities.
    predictions: Array
    losses: Array


def examine(objective: Objective, params: Array, rows: Array | None = None) -> Examples:
    """Every example, or those at `rows`, by the plain formulas."""
    problem = objective.problem
    chosen = problem.rows if rows is None else problem.rows.take(rows)
    predictions, losses = [], []
    for block in chosen.blocks(len(chosen.targets)):
        p = problem.cost.link(problem.scores(params, block))
        predictions.append(p.value)
        losses.append(problem.cost.loss(block.targets, p).sum(axis=0))
    return Examples(np.hstack(predictions), problem.per_nat * np.concatenate(losses) + 0.0)


def confusion(objective: Objective, path: Array) -> Array:
    """(steps, true class, predicted class) counts. A tie goes to the first or negative class."""
    problem, classes = objective.problem, objective.data.classes
    count = len(classes.labels)
    totals = np.zeros((len(path), count, count), dtype=int)
    first = 0
    for block in problem.rows.blocks(len(path) * count // 8 + 1):
        report("accuracy", first / len(problem.rows))
        scores = problem.scores(path, block)
        if classes.positive is None or problem.cost.task == "multiclass":
            predicted = scores.argmax(axis=1)
        else:
            predicted = (scores[:, 0] > 0) == bool(classes.positive)
        true = classes.codes[first : first + len(block)]
        cells = (np.arange(len(path))[:, None] * count + true) * count + predicted
        totals += np.bincount(cells.ravel(), minlength=totals.size).reshape(totals.shape)
        first += len(block)
    return totals


def accuracy(counts: Array) -> Array:
    return np.trace(counts, axis1=-2, axis2=-1) / counts.sum(axis=(-2, -1))
