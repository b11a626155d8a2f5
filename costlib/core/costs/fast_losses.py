"""Fast paths: a loss and its slope from one pass over the scores.

Each serves one `Cost` class but not its subclasses, and is tested against that class's formulas.
They assume that classification targets are 0 or 1, and they may overwrite the scores.
"""

from collections.abc import Callable
from functools import cache

import numpy as np

from costlib.core.arrays import Array
from costlib.core.costs.classification import BinaryCrossEntropy, CrossEntropy
from costlib.core.costs.cost import Cost
from costlib.core.costs.regression import Mae


def losses_of(cost: Cost, y: Array, scores: Array) -> Array:
    """The losses, of shape (…, examples), for scores of shape (…, outputs, examples)."""
    if fast := FAST_LOSSES.get(type(cost)):
        return fast(y, scores, False)[0]
    return cost.loss(y, cost.link(scores)).sum(axis=-2)


def losses_and_slopes(cost: Cost, y: Array, scores: Array) -> tuple[Array, Array]:
    if fast := FAST_LOSSES.get(type(cost)):
        return fast(y, scores, True)
    losses, slopes = cost.loss_and_slope(y, cost.link(scores))
    return losses[..., 0, :] if losses.shape[-2] == 1 else losses.sum(axis=-2), slopes


def _lowest_exponent(kind: np.dtype) -> float:
    """The floor for exp's argument. Processors are many times slower on results near underflow."""
    return -60.0 if kind == np.float32 else -600.0


@cache
def _floor(kind: np.dtype) -> Array:
    return np.exp(np.full(1, _lowest_exponent(kind), kind))


def _absolute(y: Array, scores: Array, with_slopes: bool) -> tuple[Array, Array]:
    scores -= y
    return np.abs(scores)[..., 0, :], np.sign(scores) if with_slopes else scores


def _binary(y: Array, scores: Array, with_slopes: bool) -> tuple[Array, Array]:
    sign = 1 - 2 * y
    scores *= sign
    # Past 40 the loss equals the score to the last bit, so capping the exponent loses nothing.
    odds = scores.clip(_lowest_exponent(scores.dtype), 40.0)
    np.exp(odds, out=odds)
    # What was floored becomes 0, as it would by underflow.
    odds -= _floor(scores.dtype)
    losses = np.maximum(np.log1p(odds), scores, out=scores)
    if with_slopes:
        odds /= odds + 1
        odds *= sign
    return losses[..., 0, :], odds


def _softmax(y: Array, scores: Array, with_slopes: bool) -> tuple[Array, Array]:
    scores -= scores.max(axis=-2, keepdims=True)
    true_scores = (scores * y).sum(axis=-2)
    np.maximum(scores, _lowest_exponent(scores.dtype), out=scores)
    totals = np.exp(scores, out=scores).sum(axis=-2)
    if with_slopes:
        scores /= totals[..., None, :]
        scores -= y
    return np.log(totals) - true_scores, scores


FAST_LOSSES: dict[type[Cost], Callable[[Array, Array, bool], tuple[Array, Array]]] = {
    Mae: _absolute,
    BinaryCrossEntropy: _binary,
    CrossEntropy: _softmax,
}
