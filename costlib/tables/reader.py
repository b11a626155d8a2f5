"""Reads a file into a table: source, grid, layout, frame."""

import threading
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from typing import Any

import numpy as np
import pyarrow as pa

from costlib.core.errors import InputError
from costlib.core.progress import report
from costlib.tables.arrays import release_memory
from costlib.tables.cells.columns import profile
from costlib.tables.cells.numerals import DECIMALS
from costlib.tables.cells.totals import LABEL_COLUMNS, summary_rows
from costlib.tables.formats.delimited import unwrap_column
from costlib.tables.formats.file import File, Split
from costlib.tables.formats.readable import ENCODINGS, Readable, load
from costlib.tables.formats.registry import open_file
from costlib.tables.formats.sideways import upright
from costlib.tables.formats.splitting import SEPARATORS
from costlib.tables.grid import Grid
from costlib.tables.layout.assembly import build_frame, written_names
from costlib.tables.layout.layout import find_layout
from costlib.tables.layout.opening import Opening, opening_of
from costlib.tables.limits import MEGABYTE
from costlib.tables.notes import Note
from costlib.tables.table import Dialect, Table

#: The keywords of `read_table`, each with its type.
OPTIONS = {"separator": str, "decimal": str, "header": int, "sheet": str, "usual_decimal": str}
OPTIONS |= {"keep_gap_codes": bool, "encoding": str, "transpose": bool}
LARGE_BYTES = 4 * MEGABYTE
_large_read = threading.Lock()


def read_table(
    source: Readable,
    *,
    separator: str | None = None,
    decimal: str | None = None,
    header: int | None = None,
    sheet: str | None = None,
    usual_decimal: str | None = None,
    keep_gap_codes: bool = False,
    encoding: str | None = None,
    transpose: bool | None = None,
) -> Table:
    """Reads a file in any of `formats.registry.FORMATS`, guessing whatever is left as None.

    `separator` is one of `SEPARATORS`, where a space means runs of spaces. `decimal` is "." or
    ",". `header` is the line of the names, counted from 1, or 0 where there are none.
    `usual_decimal` is the mark to guess where nothing in the file settles it. `sheet` is one of
    a workbook's sheets or a ZIP's tables. A format that states its names ignores `separator`
    and `header`. `keep_gap_codes` reads a number that seems to stand for a gap, such as -999, as
    a number. `encoding` is one of `ENCODINGS`, for text. `transpose` says whether each variable
    runs across a row.
    """
    for name, value, allowed in (
        ("separator", separator, SEPARATORS),
        ("decimal", decimal, DECIMALS),
        ("usual_decimal", usual_decimal, DECIMALS),
        ("encoding", encoding, ENCODINGS),
        ("transpose", transpose, (True, False)),
    ):
        if value is not None and value not in allowed:
            raise InputError("table.error.bad_option", option=name, value=repr(value))
    options = {"separator": separator, "decimal": decimal, "header": header, "sheet": sheet}
    options |= {"usual_decimal": usual_decimal, "keep_gap_codes": keep_gap_codes or None}
    options |= {"encoding": encoding, "transpose": transpose}
    given = {name: value for name, value in options.items() if value is not None}
    file = open_file(load(source), encoding)
    with taking_turns(file.expanded_bytes):
        split = split_file(file, given)
        del file
        release_memory(size := split.grid.cells.nbytes)
        # With no row under the names there is no table, and the loss is the reason.
        if (loss := split.loss) and len(split.grid.filled_rows) < 2:
            raise loss
        dialect = Dialect(split.separator, ".", 0, split.sheet, split.encoding, split.is_transposed)
        usual = usual_decimal or ("," if dialect.separator == ";" else ".")
        table = _interpret(split.grid, dialect, split.notes, usual, decimal, header, keep_gap_codes)
        if loss and np.count_nonzero(table.frame.count()) < 2:
            raise loss
        opening = _opening(split)
        # Profiling needs room, which the grid no longer does.
        del split
        release_memory(size)
        table = replace(table, columns=profile(table.body))
    return replace(table, opening=opening, given=given).with_date_order(None)


def read_opening(source: Readable, sheet: str | None = None) -> Opening:
    """How a file begins, even one from which `read_table` can make no table."""
    file = open_file(load(source))
    with taking_turns(file.expanded_bytes):
        return _opening(split_file(file, {"sheet": sheet, "transpose": False}))


def _opening(split: Split) -> Opening:
    return opening_of(split.as_written or split.grid, split.separator, split.sheets, split.options)


def split_file(file: File, options: Mapping[str, Any]) -> Split:
    """The file's cells, with a variable in each column. `options` are those of `read_table`."""
    separator = options.get("separator")
    split = file.split(separator, options.get("sheet"))
    if not split.grid.named and (unwrapped := unwrap_column(split.grid, separator)):
        grid, used, said = unwrapped
        choices = tuple(dict.fromkeys(("separator", *split.options)))
        split = replace(split, grid=grid, notes=split.notes + said, separator=used, options=choices)
    return upright(split, options.get("header"), options.get("transpose"))


def _interpret(
    grid: Grid,
    dialect: Dialect,
    notes: list[Note],
    usual_decimal: str,
    decimal: str | None,
    header: int | None,
    keep_gap_codes: bool,
) -> Table:
    """The table, but for the profile of its columns."""
    layout = find_layout(grid, header, dialect.separator)
    frame, decimal, units, said = build_frame(grid, layout, usual_decimal, decimal, keep_gap_codes)
    release_memory(grid.cells.nbytes)
    margin, width = min(written_names(grid, layout)), min(LABEL_COLUMNS, frame.shape[1])
    totals = summary_rows([grid.column(margin + at, layout.rows) for at in range(width)], frame)
    # The app shows only the first few notes, and that on gap codes has a button.
    notes = sorted([*notes, *layout.notes, *said], key=lambda note: ".gap_codes" not in note.key)
    table = Table(
        frame=frame,
        columns=(),
        lines=grid.lines[layout.rows],
        notes=tuple(notes),
        skipped=layout.skipped,
        dialect=replace(dialect, decimal=decimal, header=layout.header),
        units=units,
    )
    return table.with_totals(np.flatnonzero(totals))


@contextmanager
def taking_turns(expanded_bytes: int) -> Iterator[None]:
    """Two large reads at once would not fit a small host."""
    if expanded_bytes < LARGE_BYTES:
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
