"""Arrow holds the cells, since a Python string for each would take ten times the memory."""

from collections.abc import Iterable
from typing import Any, TypeAlias

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

Strings: TypeAlias = Any  # A pyarrow.StringArray; pyarrow ships no types.
Mask: TypeAlias = NDArray[np.bool_]
Floats: TypeAlias = NDArray[np.float64]
Integers: TypeAlias = NDArray[np.signedinteger[Any]]


def strings(texts: list[str]) -> Strings:
    return pa.array(texts, pa.string())


def strings_of(cells: "pd.Series[Any]") -> Strings:
    """A gap becomes an empty string, as it is in a file."""
    return pa.chunked_array(pa.array(cells.fillna(""))).combine_chunks().cast(pa.string())


def joined(pieces: Iterable[Strings]) -> Strings:
    """As `pa.concat_arrays` for strings with no nulls, but each piece can be freed once added."""
    text, ends = bytearray(), bytearray(4)
    for piece in filter(len, pieces):
        _, offsets, letters = piece.buffers()
        own = np.frombuffer(offsets, np.int32, len(piece) + 1, 4 * piece.offset)
        ends += (own[1:] - own[0] + len(text)).tobytes()
        text += memoryview(letters)[own[0] : own[-1]]
    return pa.StringArray.from_buffers(len(ends) // 4 - 1, pa.py_buffer(ends), pa.py_buffer(text))


def as_mask(flags: Any) -> Mask:
    return np.array(flags.to_numpy(zero_copy_only=False), dtype=np.bool_)


def matches(cells: Strings, pattern: str) -> Mask:
    """Which cells match `pattern` from end to end."""
    return as_mask(pc.match_substring_regex(cells, f"^(?:{pattern})$"))


def lengths(cells: Strings) -> Integers:
    return np.asarray(pc.binary_length(cells))


def equal_to(cells: Strings, text: str) -> Mask:
    return as_mask(pc.equal(cells, text))


def release_memory(handled_bytes: int) -> None:
    """Arrow keeps what it frees, where NumPy cannot use it. After small work that is little."""
    if handled_bytes > 1 << 21:
        pa.default_memory_pool().release_unused()
