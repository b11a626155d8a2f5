"""An .xls workbook, measured from its records. Their layouts are those of [MS-XLS]."""

import io
import re
import struct
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import pairwise

import olefile

from costlib.core.errors import InputError
from costlib.tables.formats.file import refusing_damage
from costlib.tables.formats.workbooks.parts import refuse
from costlib.tables.formats.workbooks.size import MERGE_BYTES, SheetSize, check_together
from costlib.tables.formats.workbooks.workbook import Sheet, Workbook
from costlib.tables.formats.workbooks.xls_strings import string_lengths
from costlib.tables.limits import check_slow_file

_END, _PASSWORD, _CONTINUE, _SHEET, _STRINGS = 0x0A, 0x2F, 0x3C, 0x85, 0xFC
_STYLE, _NUMBER_FORMAT, _DIMENSIONS, _MERGES = 0xE0, 0x41E, 0x200, 0xE5
_FORMULA, _NUMBERS, _SHARED_TEXT = 0x06, 0xBD, 0xFD
_CELLS = {0x203, 0x204, 0x205, 0x27E, 0xD6, _FORMULA, _NUMBERS, _SHARED_TEXT}
_PAIR, _WHOLE = struct.Struct("<HH").unpack_from, struct.Struct("<I").unpack_from
_PERCENTAGE = re.compile(rb"0\0?( \0?)?%")
_EMPTY_RESULT = re.compile(rb"\x03.{5}\xff\xff", re.S)
# One past the last that a sheet can have. Some programs write one column more.
_END_ROW, _END_COLUMN = 65_536, 257


class Xls(Workbook):
    @staticmethod
    def recognises(data: bytes) -> bool:
        return data.startswith(b"\xd0\xcf\x11\xe0")

    def __init__(self, data: bytes) -> None:
        super().__init__(data)
        check_slow_file(len(data), ".xls")
        with refusing_damage():
            stream = _workbook_stream(data)
            starts, lengths, self._percentages = _globals(stream)
            # Each ends before the next begins, so no record is measured twice.
            ends = dict(pairwise([*sorted(starts), len(stream)]))
            if len(ends) < len(starts):
                refuse()
            self._sheets = [_measure(stream[start : ends[start]], lengths) for start in starts]
        sizes = [sheet.size for sheet in self._sheets]
        check_together(sizes)
        self.expanded_bytes += sum(size.expanded_bytes for size in sizes)
        self.parser_bytes = 60 * len(lengths) + MERGE_BYTES * sum(size.merges for size in sizes)

    def formats_percentages(self) -> bool:
        return self._percentages

    def unsaved_formulas(self, sheet: Sheet) -> int:
        """The format cannot leave a value out, so programs that compute none write an empty text.
        That is taken for a true value only beside a formula with another."""
        found = self._sheets[sheet.place]
        return 0 if found.any_result else found.formulas


def _workbook_stream(data: bytes) -> memoryview:
    with olefile.OleFileIO(io.BytesIO(data)) as file:
        # An .xlsx with a password is wrapped in the older format.
        if file.exists("EncryptedPackage"):
            raise InputError("table.error.password")
        for name in "Workbook", "Book":
            if file.exists(name):
                if file.get_size(name) > len(data):
                    refuse()
                return memoryview(file.openstream(name).read())
    raise InputError("table.error.other_zip")


def _records(stream: memoryview) -> Iterator[tuple[int, memoryview]]:
    start = 0
    while start < len(stream):
        kind, length = _PAIR(stream, start)
        if kind == _END:
            return
        start += 4 + length
        yield kind, stream[start - length : start]


def _globals(stream: memoryview) -> tuple[list[int], list[int], bool]:
    """Where each sheet starts, each shared string's bytes, and whether a cell's style is a %."""
    starts, strings, continued = [], [], None
    percentages, used = {9, 10}, set()
    for kind, body in _records(stream):
        continued = continued if kind == _CONTINUE else kind
        if continued == _STRINGS:
            strings.append(body)
        elif kind == _PASSWORD:
            raise InputError("table.error.password")
        elif kind == _SHEET:
            starts.append(_WHOLE(body)[0])
        elif kind == _NUMBER_FORMAT and _PERCENTAGE.search(body, 3):
            percentages.add(_PAIR(body)[0])
        elif kind == _STYLE and not body[4] & 4:  # That flag marks a named style, not a cell's.
            used.add(_PAIR(body)[1])
    return starts, string_lengths(strings), not percentages.isdisjoint(used)


@dataclass
class _Sheet:
    size: SheetSize = field(default_factory=SheetSize)
    formulas: int = 0
    any_result: bool = False


def _measure(stream: memoryview, lengths: list[int]) -> _Sheet:
    sheet = _Sheet()
    size = sheet.size
    for kind, body in _records(stream):
        if kind in _CELLS:
            row, column = _PAIR(body)
            count = len(body) // 6 - 1 if kind == _NUMBERS else 1
            size.cells += count
            size.rows, size.columns = max(size.rows, row + 1), max(size.columns, column + count)
        if kind == _SHARED_TEXT:
            index = _WHOLE(body, 6)[0]
            size.shared_bytes += lengths[index] if index < len(lengths) else 0
        elif kind == _FORMULA:
            sheet.formulas += 1
            sheet.any_result |= not _EMPTY_RESULT.match(body, 6)
        elif kind == _MERGES:
            size.merges += len(body) // 8
        elif kind == _DIMENSIONS:
            _check_dimensions(body)
    return sheet


def _check_dimensions(body: memoryview) -> None:
    """The engine reserves room for as many cells as a sheet claims."""
    top, bottom, left, right = struct.unpack_from("<IIHH" if len(body) == 14 else "<HHHH", body)
    if bottom and right and not (top <= bottom <= _END_ROW and left <= right <= _END_COLUMN):
        refuse()
