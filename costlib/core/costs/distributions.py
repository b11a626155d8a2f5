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
    """The natural logarithms of `p`, with −∞ for a probability of 0."""
    return Prediction(np.asarray(p, dtype=float)).log


def entropy(y: Sequence[float]) -> float:
    """The least cross-entropy that any prediction of `y` can have, in nats."""
    return cost("cross_entropy", [y], [y])


def divergence(y: Sequence[float], p: Sequence[float]) -> float:
    """The Kullback–Leibler divergence: the cost of `p` beyond the entropy of `y`, in nats."""
    return max(cost("cross_entropy", [y], [p]) - entropy(y), 0.0)


def normalised(weights: Sequence[float], total: float = 1.0) -> Distribution:
    """Splits `total` in proportion to `weights`, or equally if they are all 0."""
    return _apportion(weights, _as_decimal(total))


def with_share(p: Distribution, index: int, share: float) -> Distribution:
    """Sets one entry. Later ones adjust first, so typing left to right keeps what was typed."""
    before, after, rest = p[:index], p[index + 1 :], 1 - _as_decimal(share)
    left = rest - sum(map(_as_decimal, before))
    if after and left >= 0:
        return (*before, share, *_apportion(after, left))
    return (*_apportion(before, rest), share, *(0.0 for _ in after))


def _as_decimal(value: float) -> Fraction:
    """The exact value of a float's shortest decimal: 0.1 gives 1/10."""
    return Fraction(str(value))


def _apportion(weights: Sequence[float], total: Fraction) -> Distribution:
    """Splits `total` into short decimals. The largest absorbs the rounding, so the sum is exact."""
    parts = [_as_decimal(weight if any(weights) else 1) for weight in weights]
    if (whole := sum(parts)) != total:
        largest = parts.index(max(parts))
        parts = [_round_share(part * total / whole) for part in parts]
        parts[largest] += total - sum(parts)
    return tuple(map(float, parts))


def _round_share(share: Fraction) -> Fraction:
    """Rounds a share, but keeps two digits of a small one, since 0 would have an infinite loss."""
    return round(share, max(_PLACES, 1 - math.floor(math.log10(float(share) or 1))))
