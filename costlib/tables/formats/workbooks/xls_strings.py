"""The texts that an .xls workbook stores once, for its cells to name by their index."""

import struct
from bisect import bisect_left
from itertools import accumulate

from costlib.tables.formats.workbooks.parts import refuse

_WIDE, _PHONETIC, _FORMATTED = 1, 4, 8


def string_lengths(records: list[memoryview]) -> list[int]:
    """The bytes of each as UTF-8, or more. `records` are the table and its continuations."""
    if not records:
        return []
    table, ends = b"".join(records), list(accumulate(map(len, records)))
    # The engine reserves room for as many strings as the table claims.
    if struct.unpack_from("<I", table, 4)[0] > len(table):
        refuse()
    lengths, at = [], 8
    while at + 3 <= len(table):
        characters, flags = struct.unpack_from("<HB", table, at)
        at, trailing = at + 3, 0
        if flags & _FORMATTED:
            at, trailing = at + 2, 4 * struct.unpack_from("<H", table, at)[0]
        if flags & _PHONETIC:
            at, trailing = at + 4, trailing + struct.unpack_from("<I", table, at)[0]
        at, size = _skip_characters(table, ends, at, characters, flags)
        lengths.append(size)
        at += trailing
    return lengths


def _skip_characters(
    table: bytes, ends: list[int], at: int, left: int, flags: int
) -> tuple[int, int]:
    """Where they end, and their size. Each record that they run on into restates their width."""
    size = 0
    while True:
        end, width = ends[bisect_left(ends, at)], 2 if flags & _WIDE else 1
        count = min(left, (end - at) // width)
        piece = table[at : at + count * width]
        size += len(piece.decode("utf-16-le" if width == 2 else "latin-1", "replace").encode())
        if not (left := left - count):
            return at + len(piece), size
        at, flags = end + 1, table[end]
