"""Reads and writes the numbers that a learner types, without rounding them."""

import re
from fractions import Fraction

import numpy as np

from costlib.text import Translator

_DECIMAL = r"[-+]?(?:\d{1,50}\.?\d{0,50}|\.\d{1,50})(?:[eE][-+]?\d{1,3})?"
_NUMBER = re.compile(rf"({_DECIMAL})(?:\s*/\s*({_DECIMAL}))?")
# No lesson reaches the thousands, so 1.204 and 1,204 are one number in any language.
_SPELLINGS = str.maketrans(",−–÷⁄", ".--//")


def read_exactly(written: str) -> Fraction | None:
    """Parses a decimal, or one divided by another, such as 23/4 or 11,5/2."""
    found = _NUMBER.fullmatch(written.strip().translate(_SPELLINGS))
    if not found:
        return None
    above, below = (Fraction(part) for part in found.groups("1"))
    return above / below if below else None


def write_in_full(value: float, t: Translator) -> str:
    return np.format_float_positional(value, trim="-").replace(".", t.decimal_mark)
