"""Probability distributions: the parts of a cross-entropy, and edits that keep the sum at 1."""

from collections.abc import Sequence

import numpy as np

from costlib.core.arrays import Array
from costlib.core.costs.links import Prediction
from costlib.core.costs.losses import cost

Distribution = tuple[float, ...]

# As many decimals as are shown, so that what is on screen adds up to exactly 1.
_GRAINS = 10_000


def one_hot(index: int, count: int) -> Distribution:
    return tuple(float(k == index) for k in range(count))


def logarithms(p: Sequence[float]) -> Array:
    """Natural ones, with −∞ for a probability of 0."""
    return Prediction(np.asarray(p, dtype=float)).log


def entropy(y: Sequence[float]) -> float:
    """The least cross-entropy that any prediction of `y` can have, in nats."""
    return cost("cross_entropy", [y], [y])


def divergence(y: Sequence[float], p: Sequence[float]) -> float:
    """Kullback and Leibler's: what predicting `p` costs beyond the entropy of `y`, in nats."""
    return max(cost("cross_entropy", [y], [p]) - entropy(y), 0.0)


def normalised(weights: Sequence[float], total: float = 1.0) -> Distribution:
    """In proportion to `weights`, or in equal parts if they are all 0."""
    parts = np.asarray(weights, dtype=float) if any(weights) else np.ones(len(weights))
    edges = np.round(np.cumsum(parts) / parts.sum() * total * _GRAINS)
    return tuple((np.diff(edges, prepend=0) / _GRAINS).tolist())


def with_share(p: Distribution, index: int, share: float) -> Distribution:
    """Later entries make room first, so that typing from left to right keeps what was typed."""
    share = round(share * _GRAINS) / _GRAINS
    before, after = p[:index], p[index + 1 :]
    left = 1 - share - sum(before)
    if after and left >= 0:
        return (*before, share, *normalised(after, left))
    return (*normalised(before, 1 - share), share, *(0.0 for _ in after))
