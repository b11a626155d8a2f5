"""The loss and the cost of predictions that are already made."""

import math

import numpy as np
from numpy.typing import ArrayLike

from costlib.core.arrays import Array, finite_array
from costlib.core.costs.links import Exponential, Prediction
from costlib.core.costs.registry import CostName, find_cost, per_nat
from costlib.core.errors import InputError
from costlib.core.limits import LARGEST_VALUE

# Wide enough for probabilities that were rounded to four decimals, as the app shows them.
_SUM_TOLERANCE = 2e-3


def loss(
    name: CostName,
    y_true: ArrayLike,
    y_pred: ArrayLike,
    log_base: float = math.e,
    *,
    delta: float = 1.0,
    tau: float = 0.5,
) -> Array:
    """One loss for each example. For a classification cost `y_pred` holds probabilities, and
    for `hinge` scores.

    `cross_entropy` takes a row for each example; `y_true` may also hold class indices.
    """
    chosen = find_cost(name, log_base, delta=delta, tau=tau)
    scale = per_nat(chosen, log_base)
    truth, predicted = finite_array(y_true, "y_true"), finite_array(y_pred, "y_pred")
    if not truth.size or not predicted.size:
        raise InputError("error.no_examples")
    if chosen.task == "binary" and not chosen.gives_probabilities and truth.min() == -1:
        truth = (truth + 1) / 2
    arrange = _distributions if chosen.task == "multiclass" else _single_outputs
    truth, predicted = arrange(truth, predicted)
    for label, values in (("y_true", truth), ("y_pred", predicted)):
        if np.abs(values).max() > LARGEST_VALUE:
            raise InputError("error.too_large", column=label, limit=LARGEST_VALUE)
        is_score = label == "y_pred" and not chosen.link.saturates
        if chosen.task != "regression" and not is_score and (values.min() < 0 or values.max() > 1):
            raise InputError("error.not_probabilities", name=label)
        if chosen.task == "multiclass" and np.abs(values.sum(axis=0) - 1).max() > _SUM_TOLERANCE:
            raise InputError("error.not_distribution", name=label)
    chosen.check_targets(truth, "y_true")
    if chosen.link is Exponential and predicted.min() < 0:
        raise InputError("error.negative_count", column="y_pred", value=float(predicted.min()))
    losses = chosen.loss(truth, Prediction(predicted)).sum(axis=0)
    if len(undefined := np.flatnonzero(np.isnan(losses)) + 1):
        raise InputError("error.undefined", count=len(undefined), rows=undefined[:13].tolist())
    # Adding 0 turns the −0 of a perfect prediction into 0.
    return scale * losses + 0.0


def cost(
    name: CostName,
    y_true: ArrayLike,
    y_pred: ArrayLike,
    log_base: float = math.e,
    *,
    delta: float = 1.0,
    tau: float = 0.5,
) -> float:
    """The mean of the losses."""
    return float(loss(name, y_true, y_pred, log_base, delta=delta, tau=tau).mean())


def best_prediction(name: str, values: ArrayLike, tau: float = 0.5) -> float:
    """The one number that costs least on `values`: their mean for MSE, their median for MAE."""
    chosen = find_cost(name, tau=tau)
    return float(chosen.link(chosen.best_constant(np.array([values], dtype=float))).value[0])


def _single_outputs(truth: Array, predicted: Array) -> tuple[Array, Array]:
    if truth.size != predicted.size or any(a.squeeze().ndim > 1 for a in (truth, predicted)):
        raise _mismatch(truth, predicted)
    return truth.reshape(1, -1), predicted.reshape(1, -1)


def _distributions(truth: Array, predicted: Array) -> tuple[Array, Array]:
    rows = np.atleast_2d(predicted)
    if rows.ndim > 2 or rows.shape[1] < 2:
        raise _mismatch(truth, predicted)
    if np.atleast_2d(truth).shape == rows.shape:
        return np.atleast_2d(truth).T, rows.T
    classes = np.arange(rows.shape[1])
    if truth.size != len(rows) or truth.squeeze().ndim > 1 or not np.isin(truth, classes).all():
        raise _mismatch(truth, predicted)
    return (classes[:, None] == truth.ravel()).astype(float), rows.T


def _mismatch(truth: Array, predicted: Array) -> InputError:
    return InputError("error.shapes", truth=str(truth.shape), predicted=str(predicted.shape))
