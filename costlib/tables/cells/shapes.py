"""A fast path: a column of numbers has few shapes, so a pattern is tried only on those."""

from dataclasses import dataclass

import numpy as np
import pyarrow as pa

from costlib.tables.arrays import Integers, Mask, Strings, matches

_ZERO, _ONE = ord("0"), ord("1")
_LONGEST_NUMBERS = 32  # Bytes, on average.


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
    if len(codes) > _LONGEST_NUMBERS * len(cells):
        # Prose has as many shapes as cells, and finding them would take several copies of it.
        return Shapes(cells, np.arange(len(cells), dtype=np.int32))
    offsets = offsets - offsets[0]
    # In place where it can be, since each of these arrays is as large as the column.
    replaced = codes - np.uint8(_ZERO) < 10
    changes = np.append(False, replaced)
    changes[offsets] = False
    changes[:-1] |= codes != _ZERO
    replaced &= changes[:-1]
    del changes
    shifts = codes - np.uint8(_ONE)
    shifts *= replaced
    del replaced
    codes = np.subtract(codes, shifts, out=shifts)
    shapes = pa.StringArray.from_buffers(len(cells), pa.py_buffer(offsets), pa.py_buffer(codes))
    encoded = shapes.dictionary_encode()
    return Shapes(encoded.dictionary, np.asarray(encoded.indices))
