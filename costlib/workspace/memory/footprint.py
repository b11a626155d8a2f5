"""The memory that a value keeps alive."""

import sys
from dataclasses import fields, is_dataclass
from itertools import count, islice
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa

#: Bytes by address, so that what two values share can be counted once.
Footprint = dict[int, int]

# Smaller objects are added up and not told apart.
_OWN_BLOCK = 4096
# A longer list is judged by its first items.
_ITEMS_MEASURED = 200
_unused_addresses = count(-1, -1)


def unshared(size: int) -> Footprint:
    return {next(_unused_addresses): size}


def footprint(value: object) -> Footprint:
    blocks: Footprint = {}
    small = _visit(value, blocks, {})
    return blocks | unshared(small)


def _visit(value: Any, blocks: Footprint, seen: dict[int, object]) -> int:
    """Adds the large blocks to `blocks`, and returns the size of all else."""
    if id(value) in seen:
        return 0
    seen[id(value)] = value
    if isinstance(value, np.ndarray):
        while isinstance(value.base, np.ndarray):
            value = value.base
        return _note(value.__array_interface__["data"][0], value.nbytes + 128, blocks)
    if isinstance(value, pa.Buffer):
        return _note(value.address, value.size, blocks)
    if isinstance(value, str | bytes | int | float):
        return _note(id(value), sys.getsizeof(value), blocks)
    if isinstance(value, list | tuple | set | frozenset):
        sizes = [_visit(item, blocks, seen) for item in islice(value, _ITEMS_MEASURED)]
        return sys.getsizeof(value) + sum(sizes) * len(value) // max(len(sizes), 1)
    return 100 + sum(_visit(part, blocks, seen) for part in _parts(value))


def _note(address: int, size: int, blocks: Footprint) -> int:
    if size < _OWN_BLOCK:
        return size
    blocks[address] = size
    return 0


def _parts(value: Any) -> list[object]:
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
    if not type(value).__module__.startswith("costlib."):
        return []
    if hasattr(value, "__dict__"):
        return list(vars(value).values())
    return [getattr(value, field.name) for field in fields(value)] if is_dataclass(value) else []
