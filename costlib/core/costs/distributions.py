"""Probability distributions: the parts of a cross-entropy, and edits that keep the sum at 1."""

import math
from collections.abc import Sequence
from fractions import Fraction

import numpy as np

from costlib.core.arrays import Array
from costlib.core.costs.links import Prediction
from costlib.core.costs.losses import cost

Distribution = tuple[float, ...]

_PLACES = 4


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
    return _shared_out(weights, _on_paper(total))


def with_share(p: Distribution, index: int, share: float) -> Distribution:
    """Later entries make room first, so that typing from left to right keeps what was typed."""
    before, after, rest = p[:index], p[index + 1 :], 1 - _on_paper(share)
    left = rest - sum(map(_on_paper, before))
    if after and left >= 0:
        return (*before, share, *_shared_out(after, left))
    return (*_shared_out(before, rest), share, *(0.0 for _ in after))


def _on_paper(value: float) -> Fraction:
    """The decimal that a float is written as."""
    return Fraction(str(value))


def _shared_out(weights: Sequence[float], total: Fraction) -> Distribution:
    """Short decimals that add up to exactly `total`: the largest takes what rounding leaves."""
    parts = [_on_paper(weight if any(weights) else 1) for weight in weights]
    if (whole := sum(parts)) != total:
        largest = parts.index(max(parts))
        parts = [_shortened(part * total / whole) for part in parts]
        parts[largest] += total - sum(parts)
    return tuple(map(float, parts))


def _shortened(share: Fraction) -> Fraction:
    """A small share keeps two digits: rounded to 0, it would have an infinite loss."""
    return round(share, max(_PLACES, 1 - math.floor(math.log10(float(share) or 1))))
