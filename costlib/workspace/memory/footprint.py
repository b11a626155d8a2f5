"""Measures the memory that a value keeps alive."""

import sys
from dataclasses import fields, is_dataclass
from itertools import count, islice
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa

from costlib.core.settings import Settings

#: The size of each block by its address, so that a block that two values share counts once.
Footprint = dict[int, int]

# Objects below this size are summed into one block.
_SMALLEST_BLOCK = 4096
# The size of a longer list is extrapolated from its first items.
_ITEMS_MEASURED = 200
_unused_addresses = count(-1, -1)


def unshared(size: int) -> Footprint:
    """A footprint of `size` bytes that overlaps no other."""
    return {next(_unused_addresses): size}


def footprint(value: object) -> Footprint:
    blocks: Footprint = {}
    small = _measure(value, blocks, {})
    return blocks | unshared(small)


def _measure(value: Any, blocks: Footprint, seen: dict[int, object]) -> int:
    """Adds the value's large blocks to `blocks`, and returns the total size of its small ones."""
    if id(value) in seen:
        return 0
    seen[id(value)] = value
    if isinstance(value, np.ndarray):
        while isinstance(value.base, np.ndarray):
            value = value.base
        return _add_block(value.__array_interface__["data"][0], value.nbytes + 128, blocks)
    if isinstance(value, pa.Buffer):
        return _add_block(value.address, value.size, blocks)
    if isinstance(value, str | bytes | int | float):
        return _add_block(id(value), sys.getsizeof(value), blocks)
    if isinstance(value, list | tuple | set | frozenset):
        sizes = [_measure(item, blocks, seen) for item in islice(value, _ITEMS_MEASURED)]
        return sys.getsizeof(value) + sum(sizes) * len(value) // max(len(sizes), 1)
    return 100 + sum(_measure(part, blocks, seen) for part in _children(value))


def _add_block(address: int, size: int, blocks: Footprint) -> int:
    if size < _SMALLEST_BLOCK:
        return size
    blocks[address] = size
    return 0


def _children(value: Any) -> list[object]:
    if isinstance(value, dict):
        return list(value.values())
    if isinstance(value, pd.DataFrame):
        return [column for _, column in value.items()]
    if isinstance(value, pd.Series):
        cells = value.to_numpy() if isinstance(value.dtype, np.dtype) else pa.array(value)
        return [cells] if isinstance(value.index, pd.RangeIndex) else [cells, value.index.values]
    if isinstance(value, pa.ChunkedArray):
        return list(value.chunks)
    if isinstance(value, pa.Array):
        return list(value.buffers())
    # Settings hold nothing large, and have many fields.
    if not type(value).__module__.startswith("costlib.") or isinstance(value, Settings):
        return []
    if hasattr(value, "__dict__"):
        return list(vars(value).values())
    return [getattr(value, field.name) for field in fields(value)] if is_dataclass(value) else []
