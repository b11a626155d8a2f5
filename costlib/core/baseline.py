"""Yardsticks for a cost: that of the best constant prediction, and that of mere rounding."""

import numpy as np
from scipy.optimize import brentq
from scipy.special import logit

from costlib.core.arrays import Array
from costlib.core.fused import losses_of
from costlib.core.links import Prediction
from costlib.core.problem import Problem


def best_constant(problem: Problem) -> Array:
    """The parameters, all weights 0, whose constant prediction costs least."""
    cost, y = problem.cost, problem.rows.targets
    params = np.zeros(problem.rows.shape)
    if cost.task == "multiclass":
        scores = np.log(y.mean(axis=1))
        params[:, -1] = scores - scores.mean()
    elif cost.task == "binary":
        params[:, -1] = logit(y.mean())
    elif cost.quadratic:
        params[:, -1] = y.mean()
    elif cost.max_curvature is None or np.ptp(y) == 0:
        params[:, -1] = np.median(y)
    else:
        params[:, -1] = brentq(
            lambda constant: cost.slope(y, Prediction(np.asarray(constant))).sum(),
            y.min(),
            y.max(),
            xtol=np.ptp(y) * 1e-14,
            disp=False,
        )
    return params.ravel()


def best_constant_cost(problem: Problem) -> float:
    return float(problem.value(best_constant(problem)))


def rounding_cost(problem: Problem) -> float:
    """A cost below this is an exact fit, blurred by floating point."""
    if problem.cost.task != "regression":
        return 1e-15 * problem.per_nat
    blur = 1e-14 * np.abs(problem.rows.targets).max(keepdims=True)
    return float(problem.cost.loss(np.zeros((1, 1)), Prediction(blur))[0, 0])


def typical_size(values: Array) -> float:
    """Their mean size, unless a few huge ones, such as a code for a gap, would decide it."""
    sizes = np.abs(values)
    most = float(np.quantile(sizes, 0.8, method="lower"))
    return min(float(sizes.mean()), 3 * most or np.inf)


def typical_spread(y: Array) -> float:
    return typical_size(y - np.median(y))


def typical_constant_loss(problem: Problem) -> float:
    """Like the best constant's cost, but not swollen by outliers."""
    scores = problem.rows.scores(problem.shaped(best_constant(problem)))
    return problem.per_nat * typical_size(losses_of(problem.cost, problem.rows.targets, scores))


def suggested_delta(y: Array) -> float:
    """A Huber δ on the target's own scale: half its typical distance from the median."""
    distances = np.abs(y - np.median(y))
    return float(np.median(distances) or distances.mean() or 2.0) / 2
