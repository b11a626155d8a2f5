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
    """(terms, features). An indicator is not raised to a power, which would only repeat it."""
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
    indicator = ((x == 0) | (x == 1)).all(axis=0)
    return powers[(powers[:, indicator] <= 1).all(axis=1)]


def term_name(names: Sequence[str], powers: Array) -> str:
    pairs = zip(names, powers, strict=True)
    return "·".join(name + str(p).translate(_RAISED) if p > 1 else name for name, p in pairs if p)
