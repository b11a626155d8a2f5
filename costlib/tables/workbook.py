"""A sheet of an .xlsx workbook as a grid."""

import io
import re
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime, time

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from costlib.core.errors import InputError
from costlib.tables.arrays import lengths
from costlib.tables.grid import Grid, row_extents
from costlib.tables.limits import (
    MARGIN_ROWS,
    MAX_SHEET_CELLS,
    MAX_UNPACKED_BYTES,
    MEGABYTE,
    check_shape,
)

_FILLED_CELL = rb' r="%b"[^>/]*+>(?!</)'
_COLUMN_LETTERS = re.compile(_FILLED_CELL % rb"([A-Z]++)\d++")
_ROW_NUMBER = re.compile(rb"(?s:.*)" + _FILLED_CELL % rb"[A-Z]++(\d++)")
_STYLES = "xl/styles.xml"
_BUILT_IN_PERCENTAGES = (b"9", b"10")
_OWN_PERCENTAGE = re.compile(rb'<numFmt numFmtId="(\d+)" formatCode="[#0,.]+ ?%')


def is_workbook(data: bytes) -> bool:
    return data.startswith((b"PK\x03\x04", b"PK\x05\x06"))


def check_workbook(data: bytes) -> int:
    """Refuses what would not fit in memory. Returns the unpacked size."""
    with _refusing_damage(), zipfile.ZipFile(io.BytesIO(data)) as archive:
        if "xl/workbook.xml" not in archive.namelist():
            raise InputError("table.error.other_zip")
        size = sum(part.file_size for part in archive.infolist())
        if size > MAX_UNPACKED_BYTES:
            raise InputError("table.error.too_large_unpacked", limit=MAX_UNPACKED_BYTES // MEGABYTE)
        for name in archive.namelist():
            if name.startswith("xl/worksheets/") and name.endswith(".xml"):
                check_shape(*_reach(archive, name), MAX_SHEET_CELLS, spare=2 * MARGIN_ROWS)
        return size


def _reach(archive: zipfile.ZipFile, name: str) -> tuple[int, int]:
    """The last row and column in use. The engine allocates the whole rectangle up to them."""
    rows, columns = 0, {b""}
    with archive.open(name) as part:
        overlap = b""
        while piece := part.read(MEGABYTE):
            piece = overlap + piece
            columns.update(_COLUMN_LETTERS.findall(piece))
            if last := _ROW_NUMBER.match(piece):
                rows = max(rows, int(last[1]))
            overlap = piece[-100:]
    letters = max(columns, key=lambda letters: (len(letters), letters))
    return rows, sum((letter - 64) * 26**power for power, letter in enumerate(letters[::-1]))


def formats_percentages(data: bytes) -> bool:
    """Whether any cell's style shows 0.125 as 12.5%. The engine does not say which cell's."""
    with _refusing_damage(), zipfile.ZipFile(io.BytesIO(data)) as archive:
        styles = archive.read(_STYLES) if _STYLES in archive.namelist() else b""
    cell_styles = styles.partition(b"<cellXfs")[2].partition(b"</cellXfs")[0]
    percentages = {*_BUILT_IN_PERCENTAGES, *_OWN_PERCENTAGE.findall(styles)}
    return not percentages.isdisjoint(re.findall(rb'numFmtId="(\d+)"', cell_styles))


def read_sheet(data: bytes, sheet: str | None) -> tuple[Grid, str, tuple[str, ...]]:
    """The named sheet or else the first with a table, its name, and the names of all."""
    with _refusing_damage(), pd.ExcelFile(io.BytesIO(data), engine="calamine") as book:
        sheets = tuple(map(str, book.sheet_names))
        if sheet is not None and sheet not in sheets:
            raise InputError("table.error.no_such_sheet", sheet=sheet, sheets=sheets)
        hidden = {s.name for s in book.book.sheets_metadata if s.visible != type(s.visible).Visible}
        found: list[tuple[Grid, str]] = []
        for name in sorted(sheets, key=hidden.__contains__) if sheet is None else [sheet]:
            grid = _grid(pd.read_excel(book, name, header=None, dtype=object, na_filter=False))
            if _holds_table(grid):
                return grid, name, sheets
            found.append((grid, name))
        return *max(found, key=lambda pair: len(pair[0].filled_rows)), sheets


def _holds_table(grid: Grid) -> bool:
    """A cover sheet has words, and maybe a year."""
    return grid.stored is not None and int(np.isfinite(grid.stored).sum()) > 3


def _grid(frame: pd.DataFrame) -> Grid:
    values = frame.to_numpy(object).ravel()
    texts = pa.array(map(_text, values), pa.string(), size=len(values))
    cells = pc.utf8_trim_whitespace(texts)
    numbers = (value if type(value) in (int, float) else np.nan for value in values)
    stored = np.fromiter(numbers, np.float64, len(values))
    starts = np.arange(len(frame) + 1) * frame.shape[1]
    lines = np.arange(1, len(frame) + 1)
    extents = row_extents(lengths(cells), starts)
    return Grid(cells, starts[:-1], np.diff(starts), extents, lines, len(frame), stored)


def _text(value: object) -> str:
    if isinstance(value, datetime) and value.time() == time():
        return value.date().isoformat()
    return str(value)


@contextmanager
def _refusing_damage() -> Iterator[None]:
    try:
        yield
    except (InputError, KeyboardInterrupt, SystemExit):
        raise
    # Damage surfaces as many kinds of error, and a panic in the engine is not even an Exception.
    except BaseException as error:
        raise InputError("table.error.broken_workbook") from error
