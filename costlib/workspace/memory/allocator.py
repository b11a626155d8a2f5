"""Hands freed memory back to the system, which the allocators would otherwise keep."""

import ctypes
import platform

import pyarrow as pa

_GLIBC = ctypes.CDLL(None) if platform.libc_ver()[0] == "glibc" else None
_M_TRIM_THRESHOLD, _M_MMAP_THRESHOLD, _M_ARENA_MAX = -1, -3, -8
# This size is above the blocks that loops over the rows reuse, and below a large table's columns.
_MMAP_THRESHOLD_BYTES = 1_500_000


def avoid_fragmentation() -> None:
    """Makes glibc use one heap, and map large arrays separately. By default each thread gets a
    heap, and arrays of up to 32 MB leave holes in it."""
    if _GLIBC:
        _GLIBC.mallopt(_M_ARENA_MAX, 1)
        _GLIBC.mallopt(_M_MMAP_THRESHOLD, _MMAP_THRESHOLD_BYTES)
        _GLIBC.mallopt(_M_TRIM_THRESHOLD, 8 * _MMAP_THRESHOLD_BYTES)
        # Arrow's own pool keeps tens of megabytes that NumPy cannot reuse.
        pa.set_memory_pool(pa.system_memory_pool())


def release_freed_memory() -> None:
    pa.default_memory_pool().release_unused()
    if _GLIBC:
        _GLIBC.malloc_trim(0)
