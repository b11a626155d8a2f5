"""A sheet of an .xlsx workbook as a grid."""

import io
import re
import zipfile
from collections.abc import Iterator
from datetime import datetime, time
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from python_calamine import CalamineSheet, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from costlib.core.errors import InputError
from costlib.tables.arrays import lengths
from costlib.tables.cells.formulas import unguarded
from costlib.tables.formats.workbook_parts import refusing_damage
from costlib.tables.grid import Grid, row_extents

_BLOCK_CHARACTERS = 50_000
_STYLES = "xl/styles.xml"
_BUILT_IN_PERCENTAGES = (b"9", b"10")
_OWN_PERCENTAGE = re.compile(rb'<numFmt numFmtId="(\d+)" formatCode="[#0,.]+ ?%')


def is_workbook(data: bytes) -> bool:
    return data.startswith((b"PK\x03\x04", b"PK\x05\x06"))


def formats_percentages(data: bytes) -> bool:
    """Whether any cell's style shows 0.125 as 12.5%. The engine does not say which cell's."""
    with refusing_damage(), zipfile.ZipFile(io.BytesIO(data)) as archive:
        styles = archive.read(_STYLES) if _STYLES in archive.namelist() else b""
    cell_styles = styles.partition(b"<cellXfs")[2].partition(b"</cellXfs")[0]
    percentages = {*_BUILT_IN_PERCENTAGES, *_OWN_PERCENTAGE.findall(styles)}
    return not percentages.isdisjoint(re.findall(rb'numFmtId="(\d+)"', cell_styles))


def read_sheet(data: bytes, sheet: str | None) -> tuple[Grid, str, tuple[str, ...]]:
    """The named sheet or else the first with a table, its name, and the names of all."""
    with refusing_damage(), CalamineWorkbook.from_filelike(io.BytesIO(data)) as book:
        listed = [each for each in book.sheets_metadata if each.typ == SheetTypeEnum.WorkSheet]
        sheets = tuple(each.name for each in listed)
        if sheet is not None and sheet not in sheets:
            raise InputError("table.error.no_such_sheet", sheet=sheet, sheets=sheets)
        hidden = {each.name for each in listed if each.visible != SheetVisibleEnum.Visible}
        fullest: list[tuple[Grid, str]] = []
        for name in sorted(sheets, key=hidden.__contains__) if sheet is None else [sheet]:
            grid = _grid(book.get_sheet_by_name(name))
            if _holds_table(grid):
                return grid, name, sheets
            fullest = [max([*fullest, (grid, name)], key=lambda pair: len(pair[0].filled_rows))]
            del grid
        return *fullest[0], sheets


def _holds_table(grid: Grid) -> bool:
    """A cover sheet has words, and maybe a year."""
    return grid.stored is not None and int(np.isfinite(grid.stored).sum()) > 3


def _grid(sheet: CalamineSheet) -> Grid:
    """A few rows at a time, since a Python object for every cell would double the memory."""
    height, width = (last + 1 for last in sheet.end or (-1, -1))
    texts, stored = [pa.array([], pa.string())], np.empty(height * width)
    done = 0
    for written, numbers in _blocks(sheet, width) if height else ():
        texts.append(unguarded(pc.utf8_trim_whitespace(pa.array(written, pa.string()))))
        stored[done : done + len(numbers)] = numbers
        done += len(numbers)
    del sheet
    cells = pa.concat_arrays(texts)
    del texts
    starts = np.arange(height + 1) * width
    extents = row_extents(lengths(cells), starts)
    lines = np.arange(1, height + 1)
    return Grid(cells, starts[:-1], np.diff(starts), extents, lines, height, stored)


def _blocks(sheet: CalamineSheet, width: int) -> Iterator[tuple[list[str], list[Any]]]:
    """Each cell's text, and its number or NaN."""
    texts: list[str] = []
    numbers: list[Any] = []
    characters = 0
    for row in sheet.iter_rows():
        # The engine gives the empty rows above the first cell, but not the columns to its left.
        values = [""] * (width - len(row)) + row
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
