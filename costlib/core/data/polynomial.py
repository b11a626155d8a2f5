"""The terms of a polynomial in several features."""

import math
from collections.abc import Sequence
from itertools import combinations_with_replacement

import numpy as np

from costlib.core.arrays import Array
from costlib.core.errors import InputError
from costlib.core.limits import MAX_FEATURES

_RAISED = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")


def term_count(inputs: int, degree: int) -> int:
    return math.comb(inputs + degree, degree) - 1


def term_powers(x: Array, degree: int) -> Array:
    """The powers, as (terms, inputs). An indicator is not raised, which would only repeat it."""
    width = x.shape[1]
    if (count := term_count(width, degree)) > MAX_FEATURES:
        raise InputError("error.too_many_terms", count=count, limit=MAX_FEATURES)
    powers = np.array(
        [
            np.bincount(factors, minlength=width)
            for size in range(1, degree + 1)
            for factors in combinations_with_replacement(range(width), size)
        ]
    )
    return powers[(powers[:, _is_indicator(x)] <= 1).all(axis=1)]


def terms_of(x: Array, powers: Array) -> Array:
    """The terms, as (terms, examples), of inputs given as (examples, inputs)."""
    terms = np.empty((len(powers), len(x)))
    for place, row in enumerate(powers):
        terms[place] = np.prod(x**row, axis=1)
    return terms


def middle_of(x: Array) -> Array:
    """For each input, a round number near the middle of its range, such as the year 2020."""
    low, high = x.min(axis=0), x.max(axis=0)
    places = -np.floor(np.log10(np.where(high > low, high - low, 4) / 4)).astype(int)
    rounded = [round(float(mid), int(at)) for mid, at in zip((low + high) / 2, places, strict=True)]
    return np.where(_is_indicator(x), 0.0, rounded) + 0.0


def shifted(coefficients: Array, powers: Array, by: Array) -> Array:
    """Turns the coefficients of a polynomial in x − `by` into those of the same polynomial in x.
    Each row has one for each term, and then the constant."""
    every = np.vstack([powers, np.zeros(len(by), int)])
    own, part = every[:, None], every[None]
    orders = range(int(every.max()) + 1)
    binomials = np.array([[math.comb(n, k) for k in orders] for n in orders], float)
    return coefficients @ np.prod(binomials[own, part] * (-by) ** np.maximum(own - part, 0), axis=2)


def _is_indicator(x: Array) -> Array:
    return np.asarray(((x == 0) | (x == 1)).all(axis=0))


def term_name(names: Sequence[str], powers: Array) -> str:
    pairs = zip(names, powers, strict=True)
    return "·".join(name + str(p).translate(_RAISED) if p > 1 else name for name, p in pairs if p)
