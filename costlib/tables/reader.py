"""Reads a file into a table: source, grid, layout, frame."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace

import numpy as np
import pyarrow as pa

from costlib.core.errors import InputError
from costlib.core.progress import report
from costlib.tables.assembly import build_frame
from costlib.tables.columns import profile
from costlib.tables.delimited import read_delimited, unwrap_column
from costlib.tables.grid import Grid
from costlib.tables.layout import find_layout
from costlib.tables.limits import MEGABYTE
from costlib.tables.notes import Note, remark
from costlib.tables.numerals import DECIMALS
from costlib.tables.source import Source, decode, load
from costlib.tables.splitting import SEPARATORS
from costlib.tables.table import Dialect, Table
from costlib.tables.totals import LABEL_COLUMNS, labelled_totals, summed_totals
from costlib.tables.workbook import check_workbook, is_workbook, read_sheet

LARGE_BYTES = 4 * MEGABYTE
_large_read = threading.Lock()


def read_table(
    source: Source,
    *,
    separator: str | None = None,
    decimal: str | None = None,
    header: int | None = None,
    sheet: str | None = None,
) -> Table:
    """Reads delimited text or an .xlsx workbook, guessing whatever is left as None.

    `separator` is one of `SEPARATORS`, where a space means runs of spaces. `decimal` is "." or
    ",". `header` is the line of the names, counted from 1, or 0 where there are none.
    """
    for name, value, allowed in (
        ("separator", separator, SEPARATORS),
        ("decimal", decimal, DECIMALS),
    ):
        if value is not None and value not in allowed:
            raise InputError("table.error.bad_option", option=name, value=repr(value))
    data = load(source)
    with _taking_turns(check_workbook(data) if is_workbook(data) else len(data)):
        sheets: tuple[str, ...] = ()
        if is_workbook(data):
            grid, sheet, sheets = read_sheet(data, sheet)
            dialect = Dialect(sheet=sheet)
            notes = [remark("sheet", sheet=sheet)] if len(sheets) > 1 else []
        else:
            data, encoding = decode(data)
            grid, used, notes = read_delimited(data, separator)
            dialect = Dialect(separator=used, encoding=encoding)
        del data
        if unwrapped := unwrap_column(grid, separator):
            grid, used, said = unwrapped
            dialect, notes = replace(dialect, separator=used), notes + said
        return replace(_interpret(grid, dialect, notes, decimal, header), sheets=sheets)


def _interpret(
    grid: Grid, dialect: Dialect, notes: list[Note], decimal: str | None, header: int | None
) -> Table:
    layout = find_layout(grid, header, dialect.separator)
    frame, decimal, column_notes = build_frame(grid, layout, dialect.separator, decimal)
    totals = summed_totals(frame)
    for position in range(min(LABEL_COLUMNS, frame.shape[1])):
        totals |= labelled_totals(grid.column(position, layout.rows), position == 0)
    table = Table(
        frame=frame,
        columns=profile(frame),
        lines=grid.lines[layout.rows],
        notes=(*notes, *layout.notes, *column_notes),
        skipped=layout.skipped,
        dialect=replace(dialect, decimal=decimal, header=layout.header),
    )
    return table.with_totals(np.flatnonzero(totals))


@contextmanager
def _taking_turns(size: int) -> Iterator[None]:
    """Two large reads at once would not fit a small host."""
    if size < LARGE_BYTES:
        yield
        return
    # Reporting while in the queue lets the listener cancel.
    report("reading", 0.0)
    while not _large_read.acquire(timeout=0.2):
        report("reading", 0.0)
    try:
        yield
    finally:
        _large_read.release()
        pa.default_memory_pool().release_unused()
