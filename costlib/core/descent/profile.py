"""A loss and its slope along one quantity that says how wrong a prediction is."""

from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from costlib.core.arrays import Array
from costlib.core.costs.cost import Cost
from costlib.core.costs.links import Sigmoid
from costlib.core.fitting.problem import Problem

#: The error p − y; the probability given to the true class; or the margin t·z.
Along = Literal["error", "probability", "margin"]


@dataclass(frozen=True, eq=False)
class Profile:
    #: The target that it is for, or None where it is the same for every row.
    truth: float | None
    losses: Array
    #: By the score; for classes, by the true class's.
    slopes: Array
    #: Whether each row's slope is on this curve, or on another class's.
    has_every_slope: bool = True


def along_of(cost: Cost) -> Along:
    if cost.task == "regression":
        return "error"
    return "probability" if cost.gives_probabilities else "margin"


def positions(problem: Problem, params: Array, rows: Array) -> Array:
    """Where these rows are along the error or the margin."""
    chosen = problem.rows.take(rows)
    y, p = chosen.targets, problem.cost.link(problem.scores(params, chosen)).value
    return ((2 * y - 1) * p if problem.is_classifier else p - y).ravel()


def profiles(problem: Problem, places: Array) -> list[Profile]:
    """One, unless the target matters too: then one for each class, or for the median target."""
    if problem.is_classifier:
        truths = [1.0, 0.0] if problem.family.outputs == 1 else [1.0]
    else:
        truths = np.quantile(problem.rows.targets, [0.5, 0, 1], method="lower").tolist()
    with np.errstate(all="ignore"):
        first, *others = (_profile(problem, places, truth) for truth in truths)
    if all(np.allclose(each.losses, first.losses, 1e-6, equal_nan=True) for each in others):
        return [replace(first, truth=None)]
    if problem.is_classifier:
        return [first, *others]
    # Poisson's loss depends on the target as well as on the error, and its slope does not.
    # The largest target's curve reaches furthest.
    widest, known = others[-1].slopes, np.isfinite(first.slopes)
    if known.any() and np.allclose(widest[known], first.slopes[known]):
        return [replace(first, slopes=widest)]
    return [replace(first, has_every_slope=False)]


def _profile(problem: Problem, places: Array, truth: float) -> Profile:
    cost, y, side = problem.cost, np.full((1, len(places)), truth), 1.0
    if cost.task == "regression":
        scores = cost.link.scores_for(y + places)
    elif cost.task == "binary":
        side = 2 * truth - 1
        scores = side * cost.link.scores_for(places[None])
    else:
        # The other classes count only by their sum, so one can stand for them.
        y, scores = np.vstack([y, 0 * y]), np.vstack([Sigmoid.scores_for(places), 0 * places])
    losses, slopes = cost.loss_and_slope(y, cost.link(scores))
    return Profile(truth, problem.per_nat * losses.sum(axis=0), problem.per_nat * side * slopes[0])
