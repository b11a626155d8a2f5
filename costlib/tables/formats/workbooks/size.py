"""How large a sheet will be once the engine has read it, found before the engine runs.

The engine allocates the whole rectangle from A1 to the last cell, and copies a shared string for
every cell that uses it. So a workbook's size, even unpacked, bounds neither.
"""

from collections.abc import Sequence
from dataclasses import dataclass

from costlib.core.errors import InputError
from costlib.tables.formats.file import MILLION
from costlib.tables.limits import (
    MARGIN_ROWS,
    MAX_MERGED_BYTES,
    MAX_SHEET_CELLS,
    MAX_SHEET_TEXT_BYTES,
    MEGABYTE,
    check_shape,
)


@dataclass
class SheetSize:
    """`shared_bytes` counts a shared string once for each use. `own_bytes` is the rest of the
    cells' text, without the digits of numbers where those can be told apart."""

    rows: int = 0
    columns: int = 0
    cells: int = 0
    shared_bytes: int = 0
    own_bytes: int = 0
    merges: int = 0

    @property
    def area(self) -> int:
        return self.rows * self.columns

    @property
    def text_bytes(self) -> int:
        return self.shared_bytes + self.own_bytes

    def check(self) -> None:
        check_shape(self.rows, self.columns, MAX_SHEET_CELLS, spare=2 * MARGIN_ROWS)
        _check_text(self.shared_bytes)


def check_together(sheets: Sequence[SheetSize]) -> None:
    """For the formats of which the engine reads every sheet at once."""
    for sheet in sheets:
        sheet.check()
    if sum(max(sheet.area, sheet.cells) for sheet in sheets) > MAX_SHEET_CELLS:
        raise InputError("table.error.too_many_cells_together", limit=MAX_SHEET_CELLS)
    _check_text(sum(sheet.shared_bytes for sheet in sheets))


def _check_text(size: int) -> None:
    if size > MAX_SHEET_TEXT_BYTES:
        raise InputError("table.error.too_much_text", limit=MAX_SHEET_TEXT_BYTES // MEGABYTE)


def sheets_memory(sheets: Sequence[SheetSize], longest_string: int) -> float:
    """To make a table of any one of them."""
    ranked = sorted(sheets, key=lambda sheet: _sheet_memory(sheet, longest_string))
    largest, second = [SheetSize(), SheetSize(), *ranked][:-3:-1]
    # One sheet is kept while the search for a table goes on to the next.
    kept = 55 * second.area + 2 * second.text_bytes + 300 * second.merges
    return 20 * MILLION + kept + _sheet_memory(largest, longest_string)


def _sheet_memory(sheet: SheetSize, longest_string: int) -> float:
    text = sheet.text_bytes
    row = min(text, sheet.columns * longest_string + sheet.own_bytes // max(sheet.rows, 1))
    # A lone column may be a whole CSV, which is then split.
    wrapped = text if sheet.columns == 1 else 0
    copied = min(sheet.area * text, MAX_MERGED_BYTES)
    return (
        44 * sheet.area
        + 40 * sheet.cells
        + 85 * sheet.rows
        + 5.8 * sheet.shared_bytes
        + 5.1 * sheet.own_bytes
        + 3.8 * min(text, 10 * MILLION)
        + 4.3 * row
        + 3.6 * wrapped
        + (400 * sheet.merges + 24 * sheet.area + 4 * copied if sheet.merges else 0)
    )
