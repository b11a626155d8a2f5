"""Yardsticks for a cost: that of the best constant prediction, and that of mere rounding."""

import numpy as np

from costlib.core.arrays import Array
from costlib.core.costs.fast_losses import losses_of
from costlib.core.fitting.problem import Problem


def constant_scores(problem: Problem) -> Array:
    """The one score, for each output, that costs least."""
    rows, targets = problem.rows, problem.rows.targets
    if problem.is_balanced:
        targets = targets[:, np.unique(rows.class_codes(), return_index=True)[1]]
    return problem.cost.best_constant(targets)


def best_constant(problem: Problem) -> Array:
    """The parameters of the linear model that gives every row the best constant scores."""
    return problem.pinned(problem.linear.constant(constant_scores(problem)))


def constant_losses(problem: Problem) -> Array:
    scores = constant_scores(problem)[:, None]
    blocks = problem.rows.blocks(len(scores))
    losses = [losses_of(problem.cost, b.targets, np.repeat(scores, len(b), axis=1)) for b in blocks]
    return problem.per_nat * np.concatenate(losses)


def rounding_cost(problem: Problem) -> float:
    """A difference in cost below this is floating point's."""
    if not problem.family.uses_data:
        return 0.0
    cost, largest = problem.cost, np.abs(problem.rows.targets).max(keepdims=True)
    if not cost.in_target_units:
        return 1e-15 * problem.scale * (1 if problem.is_classifier else 1 + 30 * largest.item())
    # Beside a large offset, the targets' own differences must not pass for rounding.
    blur = np.clip(1e-4 * np.ptp(problem.rows.targets) or np.inf, 2e-16 * largest, 1e-14 * largest)
    blurred = cost.link(blur * np.array([-1.0, 0.0, 1.0]))
    with np.errstate(invalid="ignore"):
        spread = float(np.ptp(cost.loss(np.zeros((1, 1)), blurred)))
    if cost.is_typed:
        # It may jump at 0, or be undefined there.
        return min(spread, 1e-12) if spread >= 0 else 0.0
    return problem.scale * spread


def typical_size(values: Array) -> float:
    """The mean size, unless a few huge ones, such as a code for a gap, would decide it."""
    sizes = np.abs(values)
    most = float(np.quantile(sizes, 0.8, method="lower"))
    return min(float(sizes.mean()), 3 * most or np.inf)


def typical_spread(y: Array) -> float:
    return typical_size(y - np.median(y))


def typical_constant_loss(problem: Problem) -> float:
    """Like the best constant's cost, but not swollen by outliers."""
    return problem.count * typical_size(constant_losses(problem))
