"""Fast paths: a loss and its slope from one pass over the scores.

`costs.py` has the plain formulas, and the tests hold these to them. Here the truth is always 0 or
1, and the scores may be overwritten.
"""

from collections.abc import Callable

import numpy as np

from costlib.core.arrays import Array
from costlib.core.costs import Cost


def losses_of(cost: Cost, y: Array, scores: Array) -> Array:
    """(…, examples), from scores of shape (…, outputs, examples)."""
    if fused := FUSED.get(cost.name):
        return fused(y, scores, False)[0]
    return cost.loss(y, cost.predict(scores)).sum(axis=-2)


def losses_and_slopes(cost: Cost, y: Array, scores: Array) -> tuple[Array, Array]:
    if fused := FUSED.get(cost.name):
        return fused(y, scores, True)
    p = cost.predict(scores)
    return cost.loss(y, p).sum(axis=-2), cost.slope(y, p)


def _absolute(y: Array, scores: Array, with_slopes: bool) -> tuple[Array, Array]:
    scores -= y
    return np.abs(scores)[..., 0, :], np.sign(scores) if with_slopes else scores


def _binary(y: Array, scores: Array, with_slopes: bool) -> tuple[Array, Array]:
    against = 1 - 2 * y
    scores *= against
    # Past 40 the loss equals the score to the last bit, so capping the exponent loses nothing.
    odds = np.exp(np.minimum(scores, 40))
    losses = np.maximum(np.log1p(odds), scores, out=scores)
    if with_slopes:
        odds /= odds + 1
        odds *= against
    return losses[..., 0, :], odds


def _softmax(y: Array, scores: Array, with_slopes: bool) -> tuple[Array, Array]:
    scores -= scores.max(axis=-2, keepdims=True)
    true_scores = (scores * y).sum(axis=-2)
    totals = np.exp(scores, out=scores).sum(axis=-2)
    if with_slopes:
        scores /= totals[..., None, :]
        scores -= y
    return np.log(totals) - true_scores, scores


FUSED: dict[str, Callable[[Array, Array, bool], tuple[Array, Array]]] = {
    "mae": _absolute,
    "binary_cross_entropy": _binary,
    "cross_entropy": _softmax,
}
