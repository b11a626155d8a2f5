"""A fast path: a column of numbers has few shapes, so a pattern is tried only on those."""

from dataclasses import dataclass

import numpy as np
import pyarrow as pa

from costlib.tables.arrays import Integers, Mask, Strings, matches

_ZERO, _ONE = ord("0"), ord("1")


@dataclass(frozen=True)
class Shapes:
    """Cell `i` has the shape `distinct[indices[i]]`: 25.461 has 11.111, and 0,05 has 0,01."""

    distinct: Strings
    indices: Integers

    def match(self, pattern: str) -> Mask:
        """As `matches`, for a pattern that tells no digits apart but a leading zero."""
        return matches(self.distinct, pattern).take(self.indices)


def shapes_of(cells: Strings) -> Shapes:
    _, offset_buffer, text_buffer = cells.buffers()
    offsets = np.frombuffer(offset_buffer, np.int32, len(cells) + 1, 4 * cells.offset)
    codes = np.frombuffer(text_buffer, np.uint8)[offsets[0] : offsets[-1]]
    offsets = offsets - offsets[0]
    digits = codes - np.uint8(_ZERO) < 10
    after_digit = np.append(False, digits)
    after_digit[offsets] = False
    replaced = digits & (after_digit[:-1] | (codes != _ZERO))
    codes = codes - replaced * (codes - np.uint8(_ONE))
    shapes = pa.StringArray.from_buffers(len(cells), pa.py_buffer(offsets), pa.py_buffer(codes))
    encoded = shapes.dictionary_encode()
    return Shapes(encoded.dictionary, np.asarray(encoded.indices))
