"""A column's cells: a plain list, or packed blocks that are written and read one at a time."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from costlib.core.arrays import Array
from costlib.core.errors import InputError
from costlib.export.saved.reading import (
    Damaged,
    compact,
    expect,
    pack,
    parse,
    record,
    require,
    unpack,
)
from costlib.tables.arrays import Strings
from costlib.tables.limits import MEGABYTE

MAX_BLOCK_BYTES = 2 * MEGABYTE
# A 50 MB file of nothing but `1e15` or `€` grows to about 170 MB as JSON.
MAX_UNPACKED_BYTES = 200 * MEGABYTE
_BLOCK_CELLS = 50_000


class Allowance:
    """What is left of the bytes that one table's blocks may unpack to."""

    def __init__(self) -> None:
        self._left = MAX_UNPACKED_BYTES

    def spend(self, block: bytes) -> bytes:
        self._left -= len(block)
        if self._left < 0 or len(block) > MAX_BLOCK_BYTES:
            raise InputError("share.error.too_large")
        return block


def plain_cells(column: "pd.Series[Any]") -> list[Any]:
    cells = column.to_numpy(object, copy=True)
    if column.dtype.kind == "f":
        values = column.to_numpy()
        # 3 for 3.0 halves a table of small whole numbers.
        whole = (values == np.floor(values)) & (np.abs(values) < 1e15)
        cells[whole] = values[whole].astype(np.int64)
    cells[column.isna().to_numpy()] = None
    return list(cells.tolist())


def packed_cells(column: "pd.Series[Any]", allowance: Allowance) -> dict[str, list[str]]:
    parts = (column.iloc[at : at + _BLOCK_CELLS] for at in range(0, len(column), _BLOCK_CELLS))
    blocks = (block for part in parts for block in _blocks_of(plain_cells(part)))
    return {"packed": [pack(allowance.spend(block), level=1) for block in blocks]}


def read_numbers(written: object, rows: int, allowance: Allowance) -> Array:
    try:
        blocks = _read_blocks(written, rows, allowance, {int, float})
        numbers = np.concatenate([np.empty(0), *(np.array(block, float) for block in blocks)])
    except OverflowError:
        raise Damaged from None
    require(not np.isinf(numbers).any())
    return numbers


def read_texts(written: object, rows: int, allowance: Allowance) -> Strings:
    """A gap becomes an empty string, as it is in a file."""
    try:
        blocks = _read_blocks(written, rows, allowance, {str})
        texts = (pa.array(block, pa.string()).fill_null("") for block in blocks)
        chunks = [pc.utf8_trim_whitespace(text) for text in texts]
    except UnicodeError:
        raise Damaged from None
    return pa.chunked_array(chunks, pa.string()).combine_chunks()


def _blocks_of(cells: list[Any]) -> Iterator[bytes]:
    block = compact(cells)
    if len(block) <= MAX_BLOCK_BYTES or len(cells) == 1:
        yield block
        return
    size = max(len(cells) * MAX_BLOCK_BYTES // len(block) // 2, 1)
    del block
    for at in range(0, len(cells), size):
        yield from _blocks_of(cells[at : at + size])


def _read_blocks(
    written: object, rows: int, allowance: Allowance, kinds: set[type]
) -> Iterator[list[Any]]:
    blocks = [written] if isinstance(written, list) else _unpacked(written, allowance)
    for block in blocks:
        cells = expect(block, list)
        rows -= len(cells)
        require(rows >= 0 and set(map(type, cells)) <= {*kinds, type(None)})
        yield cells
    require(rows == 0)


def _unpacked(written: object, allowance: Allowance) -> Iterator[object]:
    for text in expect(record(written, "packed")["packed"], list):
        yield parse(allowance.spend(unpack(expect(text, str), MAX_BLOCK_BYTES)))
