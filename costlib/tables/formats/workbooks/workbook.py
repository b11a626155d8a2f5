"""A sheet of a workbook as a grid, whichever of the engine's formats it is in."""

import io
from abc import abstractmethod
from collections.abc import Iterator
from dataclasses import replace
from datetime import datetime, time, timedelta
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from python_calamine import CalamineSheet, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from costlib.core.errors import InputError
from costlib.tables.arrays import Integers, Strings, joined, lengths
from costlib.tables.cells.formulas import unguarded
from costlib.tables.formats.file import File, Split, refusing_damage
from costlib.tables.formats.workbooks.merges import Merge, fill_merges
from costlib.tables.grid import Grid, row_extents
from costlib.tables.notes import LISTED, Note, remark, warning

_BLOCK_CHARACTERS = 50_000


class Sheet(NamedTuple):
    name: str
    #: Among all the workbook's sheets, charts included.
    place: int
    grid: Grid
    merges: list[Merge]


class Workbook(File):
    """The engine gives the values. Each format finds what the engine does not say."""

    #: Whether the engine knows the merged cells. If it does not, asking is an error.
    engine_merges = True

    @abstractmethod
    def formats_percentages(self) -> bool:
        """Whether any cell shows 0.125 as 12.5%."""

    @abstractmethod
    def unsaved_formulas(self, sheet: Sheet) -> int:
        """How many formulas were saved without their values."""

    def placeholders(self, sheet: Sheet) -> Integers:
        """The (row, column) of each formula that was saved with 0 in the place of its value."""
        return np.empty((0, 2), int)

    def merges(self, sheet: Sheet) -> list[Merge]:
        return sheet.merges

    def split(self, separator: str | None, sheet: str | None) -> Split:
        with refusing_damage():
            found, sheets = _read_sheet(self.data, sheet, self.engine_merges)
            grid, zero_notes = _without(found.grid, self.placeholders(found))
            grid, merge_notes = fill_merges(grid, self.merges(found))
            notes = [remark("sheet", sheet=found.name)] if len(sheets) > 1 else []
            notes += [remark("stored_percent")] if self.formats_percentages() else []
            unsaved = self.unsaved_formulas(found)
            notes += zero_notes
        return Split(
            grid,
            notes + merge_notes + ([warning("unsaved_formulas", count=unsaved)] if unsaved else []),
            sheet=found.name,
            sheets=sheets,
            options=("decimal", "header"),
            loss=InputError("table.error.unsaved_formulas") if unsaved or zero_notes else None,
        )


def _without(grid: Grid, placeholders: Integers) -> tuple[Grid, list[Note]]:
    if not len(placeholders) or grid.stored is None:
        return grid, []
    rows, columns = placeholders.T
    is_false = np.zeros(len(grid.cells), np.bool_)
    is_false[grid.starts[rows] + columns] = True
    cells, stored = pc.if_else(is_false, "", grid.cells), np.where(is_false, np.nan, grid.stored)
    extents = row_extents(lengths(cells), np.append(grid.starts, len(cells)))
    grid, above = replace(grid, cells=cells, stored=stored, extents=extents), np.arange(rows.min())
    texts = (grid.column(int(column), above).to_pylist() for column in np.unique(columns)[:LISTED])
    # A column's name is the last word above its formulas.
    names = [next((t for t in reversed(own) if t[:1].isalpha()), "?") for own in texts]
    return grid, [warning("uncomputed", names=names)]


def _read_sheet(data: bytes, wanted: str | None, merges: bool) -> tuple[Sheet, tuple[str, ...]]:
    """The named sheet or else the first with a table, and the names of all."""
    with CalamineWorkbook.from_filelike(io.BytesIO(data)) as book:
        listed = [each for each in book.sheets_metadata if each.typ == SheetTypeEnum.WorkSheet]
        sheets = tuple(each.name for each in listed)
        if wanted is not None and wanted not in sheets:
            raise InputError("table.error.no_such_sheet", sheet=wanted, sheets=sheets)
        hidden = {each.name for each in listed if each.visible != SheetVisibleEnum.Visible}
        fullest: list[Sheet] = []
        for name in sorted(sheets, key=hidden.__contains__) if wanted is None else [wanted]:
            place = book.sheet_names.index(name)
            sheet = Sheet(name, place, *_cells(book.get_sheet_by_name(name), merges))
            if _holds_table(sheet.grid):
                return sheet, sheets
            fullest = [max([*fullest, sheet], key=lambda each: len(each.grid.filled_rows))]
            del sheet
        return fullest[0], sheets


def _holds_table(grid: Grid) -> bool:
    """A cover sheet has words, and maybe a year."""
    return grid.stored is not None and int(np.isfinite(grid.stored).sum()) > 3


def _cells(sheet: CalamineSheet, with_merges: bool) -> tuple[Grid, list[Merge]]:
    """A few rows at a time, since a Python object for every cell would double the memory."""
    height, width = (last + 1 for last in sheet.end or (-1, -1))
    stored = np.empty(height * width)

    def texts() -> Iterator[Strings]:
        done = 0
        for written, numbers in _blocks(sheet, width) if height else ():
            stored[done : done + len(numbers)] = numbers
            done += len(numbers)
            yield unguarded(pc.utf8_trim_whitespace(pa.array(written, pa.string())))

    cells, merges = joined(texts()), (sheet.merged_cell_ranges or []) if with_merges else []
    starts = np.arange(height + 1) * width
    extents = row_extents(lengths(cells), starts)
    lines = np.arange(1, height + 1)
    return Grid(cells, starts[:-1], np.diff(starts), extents, lines, height, stored), merges


def _blocks(sheet: CalamineSheet, width: int) -> Iterator[tuple[list[str], list[Any]]]:
    """Each cell's text, and its number or NaN."""
    texts: list[str] = []
    numbers: list[Any] = []
    characters = 0
    for row in sheet.iter_rows():
        # The engine gives the empty rows above the first cell, but not the columns to its left.
        values = [""] * (width - len(row)) + row
        values = [v.total_seconds() if type(v) is timedelta else v for v in values]
        written = [_text(value) for value in values]
        texts += written
        numbers += [value if type(value) in (int, float) else np.nan for value in values]
        characters += width + sum(map(len, written))
        if characters > _BLOCK_CHARACTERS:
            yield texts, numbers
            texts, numbers, characters = [], [], 0
    yield texts, numbers


def _text(value: object) -> str:
    # Written out, 1e300 would be sixty times as long as it is in the file.
    if isinstance(value, float) and value.is_integer() and abs(value) < 1e21:
        return str(int(value))
    if isinstance(value, datetime) and value.time() == time():
        return value.date().isoformat()
    return str(value)
