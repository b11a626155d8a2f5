"""A number as someone wrote it, which counts only to the digits that it has."""

from __future__ import annotations

import math
import re
from dataclasses import dataclass
from decimal import Decimal
from numbers import Real

from costlib.core.arrays import lazy
from costlib.core.errors import InputError

_DECIMAL = r"[-+]?(?:\d{1,40}\.?\d{0,40}|\.\d{1,40})(?:e[-+]?\d{1,3})?"
_NUMBER = re.compile(rf"({_DECIMAL})(?:/({_DECIMAL}))?")
_SPELLINGS = str.maketrans(",−–÷⁄E⁻⁰¹²³⁴⁵⁶⁷⁸⁹", ".--//e-0123456789", " \u00a0\u202f")
# Beyond this share of a number, its digits are floating point's.
_FINEST = 1e-9
# A bare 0 would otherwise be right for anything under a half.
_PLACES_OF_ZERO = 2


@dataclass(frozen=True)
class Written:
    value: float
    #: Its decimals, which are negative for 12e3. None for a fraction, which is exact.
    places: int | None
    digits: int = 0

    @classmethod
    def of(cls, given: object) -> Written:
        """Takes a number, or text with either decimal mark, a power of ten or a fraction bar."""
        if isinstance(given, Written):
            return given
        if isinstance(given, bool) or not isinstance(given, str | Real | Decimal):
            raise InputError("error.not_a_number", text=str(given))
        text = re.sub(r"[×x*·]10\^?(?=[-+]?\d)", "e", str(given).translate(_SPELLINGS))
        found = _NUMBER.fullmatch(text.strip())
        below = float(found[2] or 1) if found else 0
        if not found or not below or not abs(value := float(found[1]) / below) < 1e300:
            raise InputError("error.not_a_number", text=str(given))
        if found[2]:
            return cls(value, None)
        _, digits, exponent = Decimal(found[1]).as_tuple()
        places = -int(exponent)
        return cls(value, places if value else max(places, _PLACES_OF_ZERO), len(digits))

    @lazy
    def bounds(self) -> tuple[float, float]:
        """The values that round to this or, where it has decimals, are cut off to it."""
        dust = _FINEST * abs(self.value) + 1e-13
        unit = 0.0 if self.places is None else 10.0 ** -min(max(self.places, -300), 300)
        may_be_cut = (self.places or 0) > 0 or self.digits > 2
        outwards, inwards = (unit if may_be_cut else unit / 2) + dust, unit / 2 + dust
        if not self.value:
            return -outwards, outwards
        low, high = sorted(
            (
                self.value - math.copysign(inwards, self.value),
                self.value + math.copysign(outwards, self.value),
            )
        )
        return low, high

    @property
    def width(self) -> float:
        return self.bounds[1] - self.bounds[0]

    def fits(self, low: float, high: float) -> bool:
        """Whether it is a way to write some value from `low` to `high`."""
        return self.bounds[0] <= high and low <= self.bounds[1]


def is_overflow(given: object) -> bool:
    """Whether it is NaN, infinite, or so large that its square would be."""
    try:
        return not abs(float(str(given).translate(_SPELLINGS))) < 1e150
    except ValueError:
        return False
