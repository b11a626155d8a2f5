"""From the user's units to the space being descended, and back."""

from __future__ import annotations

from dataclasses import dataclass, replace

import numpy as np

from costlib.core.arrays import Array
from costlib.core.data.polynomial import middle_of, terms_of
from costlib.core.fitting.compressed_rows import triangular_factor

_BLOCK = 8_192
# A term that takes larger multiples than this to set apart from the earlier ones is only rounding.
_LARGEST_MIX = 1e13


@dataclass(frozen=True, eq=False)
class Scaling:
    """Descent sees (x − centre) / spread, where x may be a polynomial's terms."""

    centre: Array
    spread: Array
    #: For centred powers: each term's power of each input, and where each input is counted from.
    powers: Array | None = None
    origin: Array | None = None
    #: For orthogonal terms: the triangular matrix that mixes the standardised ones into them.
    mixing: Array | None = None

    @classmethod
    def standard(cls, x: Array) -> Scaling:
        # The mean of a constant column can be off by a rounding, which must not pass for a spread.
        constant = np.ptp(x, axis=0) == 0
        spread = np.array([column.std() for column in x.T])
        return cls(np.where(constant, x[0], x.mean(axis=0)), np.where(constant, 1.0, spread))

    @classmethod
    def of(cls, kind: str, x: Array, is_centred: bool) -> Scaling:
        """`kind` is one of `SCALINGS`. Centring would give an intercept to a model with none."""
        own, width = cls.standard(x), np.ptp(x, axis=0)
        if kind == "sample":
            own = replace(own, spread=own.spread * np.sqrt(len(x) / max(len(x) - 1, 1)))
        elif kind != "standard":
            own = cls(x.min(axis=0) if kind == "min_max" else own.centre, width)
        return cls(own.centre if is_centred else 0 * own.centre, np.where(width, own.spread, 1.0))

    @classmethod
    def none(cls, x: Array) -> Scaling:
        return cls(np.zeros(x.shape[1]), np.ones(x.shape[1]))

    @classmethod
    def of_powers(cls, x: Array, powers: Array, is_orthogonal: bool) -> Scaling:
        """High powers of a column such as years are alike to the last digit. Those of its distance
        from the middle give the same polynomials, and can be told apart."""
        origin = middle_of(inputs := x[:, : powers.shape[1]])
        centred = cls.standard(terms_of(inputs - origin, powers).T)
        centred = replace(centred, powers=powers, origin=origin)
        if not is_orthogonal:
            return centred
        blocks = (centred.design(x[at : at + _BLOCK])[:-1] for at in range(0, len(x), _BLOCK))
        return replace(centred, mixing=_orthogonalising(triangular_factor(blocks) / len(x) ** 0.5))

    def design(self, x: Array) -> Array:
        design = np.ones((len(self.centre) + 1, len(x)))
        for first in range(0, len(x), _BLOCK):
            some = x[first : first + _BLOCK]
            if self.powers is not None:
                some = terms_of(some[:, : self.powers.shape[1]] - self.origin, self.powers).T
            some = (some - self.centre) / self.spread
            design[:-1, first : first + _BLOCK] = (
                some if self.mixing is None else some @ self.mixing
            ).T
        return design

    def to_original(self, units: Array) -> Array:
        """Converts rows of weights, each followed by its intercept, to ones on unscaled terms."""
        weights = units[..., :-1] if self.mixing is None else units[..., :-1] @ self.mixing.T
        weights = weights / self.spread
        return np.concatenate([weights, units[..., -1:] - (weights @ self.centre)[..., None]], -1)

    def from_original(self, units: Array) -> Array:
        """The way back."""
        weights = units[..., :-1]
        intercepts = units[..., -1:] + (weights @ self.centre)[..., None]
        weights = weights * self.spread
        if self.mixing is not None:
            weights = np.linalg.lstsq(self.mixing, weights.T)[0].T
        return np.concatenate([weights, intercepts], -1)


def _orthogonalising(factor: Array) -> Array:
    """Gram–Schmidt as a matrix: each term loses what the earlier ones explain, and is scaled to
    deviation 1. A term that they explain entirely becomes 0."""
    mixing, kept = np.zeros((factor.shape[1],) * 2), list[int]()
    for term in range(factor.shape[1]):
        tried = [*kept, term]
        triangle = triangular_factor([factor[:, tried].T])
        if len(triangle) < len(tried) or not triangle[-1, -1]:
            continue
        column = np.linalg.inv(triangle)[:, -1] * np.sign(triangle[-1, -1])
        if np.abs(column).sum() < _LARGEST_MIX:
            mixing[tried, term], kept = column, tried
    return mixing
