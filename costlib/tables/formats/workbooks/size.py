"""How large a sheet will be once the engine has read it, found before the engine runs.

The engine allocates the whole rectangle from A1 to the last cell, and copies a shared string for
every cell that uses it. So a workbook's size, even unpacked, bounds neither.
"""

from collections.abc import Sequence
from dataclasses import dataclass

from costlib.core.errors import InputError
from costlib.tables.formats.file import CELL_BYTES
from costlib.tables.limits import (
    MARGIN_ROWS,
    MAX_SHEET_CELLS,
    MAX_SHEET_TEXT_BYTES,
    MEGABYTE,
    check_shape,
)

#: The memory that each merged range takes.
MERGE_BYTES = 400


@dataclass
class SheetSize:
    """`shared_bytes` counts a shared string once for each use."""

    rows: int = 0
    columns: int = 0
    cells: int = 0
    shared_bytes: int = 0
    merges: int = 0

    @property
    def area(self) -> int:
        return self.rows * self.columns

    @property
    def expanded_bytes(self) -> int:
        """What it adds to the size of its file."""
        return self.shared_bytes + CELL_BYTES * self.area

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
