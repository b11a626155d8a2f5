"""Delimited text as a grid."""

import re
from collections.abc import Iterator

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from costlib.core.errors import InputError
from costlib.core.limits import MAX_COLUMNS, MAX_ROWS
from costlib.core.progress import report
from costlib.tables.cells.numerals import find_numerals
from costlib.tables.formats.separator import guess_separator, take_declaration
from costlib.tables.formats.splitting import Block, join_blocks, split_blocks
from costlib.tables.grid import Grid
from costlib.tables.layout.assembly import SPLITTING_SHARE
from costlib.tables.limits import MARGIN_ROWS, MAX_TEXT_CELLS, check_shape
from costlib.tables.notes import Note, remark, warning

# Leaves room for a blank line after every row.
_MOST_LINES = 2 * (MAX_ROWS + 2 * MARGIN_ROWS)
_LONGEST_LINE = 1 << 21
_SINGLY_QUOTED = re.compile(rb"((?:^|[,;\t|]) ?|(?<=') +)'([^'\n]*)'(?=[,;\t| ]|$)", re.MULTILINE)
_REPLACEMENT = "\ufffd".encode()


def read_delimited(text: bytes, separator: str | None) -> tuple[Grid, str | None, list[Note]]:
    """The grid, the separator used, and notes on the reading so far."""
    text, declared = take_declaration(text)
    _check_line_count(text)
    _check_line_lengths(text)
    if b'"' not in text and len(_SINGLY_QUOTED.findall(text[:4096])) > 1:
        text = _SINGLY_QUOTED.sub(rb'\1"\2"', text)
    separator, notes = (
        (separator or declared, []) if separator or declared else guess_separator(text)
    )
    grid = join_blocks(_checked_blocks(text, separator))
    pa.default_memory_pool().release_unused()
    if (place := text.find(_REPLACEMENT)) >= 0:
        notes.append(warning("damaged_text", line=text.count(b"\n", 0, place) + 1))
    return grid, separator, notes + _swallowed_rows(grid, separator)


def _checked_blocks(text: bytes, separator: str | None) -> Iterator[Block]:
    rows, width, cells = 0, 0, 0
    for block in split_blocks(text, separator):
        rows += int(np.count_nonzero(block.extents))
        width, cells = max(width, int(block.extents.max())), cells + len(block.cells)
        # One overlong row is left out later, so only the cells that exist count here.
        most_cells = MAX_TEXT_CELLS if cells > MAX_TEXT_CELLS else rows * width
        check_shape(rows, width, most_cells, spare=2 * MARGIN_ROWS)
        yield block
        report("reading", SPLITTING_SHARE * min(block.end / max(len(text), 1), 1))


def _check_line_count(text: bytes) -> None:
    """Before any splitting, which stray quotes can make slow."""
    lines = text.count(b"\n")
    if MAX_ROWS < lines <= _MOST_LINES:
        line_feeds = np.frombuffer(text.translate(None, b',;\t| "'), np.uint8) == ord("\n")
        lines -= int(np.count_nonzero(line_feeds[1:] & line_feeds[:-1]))
    check_shape(lines, 1, spare=2 * MARGIN_ROWS)


def _check_line_lengths(text: bytes) -> None:
    for start in range(0, len(text) - _LONGEST_LINE, _LONGEST_LINE):
        if text.find(b"\n", start, start + _LONGEST_LINE) < 0:
            raise InputError("table.error.too_many_columns", limit=MAX_COLUMNS)


def _swallowed_rows(grid: Grid, separator: str | None) -> list[Note]:
    """Two stray quotes can make one cell of the rows between them."""
    heights = np.diff(grid.lines, append=grid.last_line + 1)
    for row in np.flatnonzero(heights > 1)[:MARGIN_ROWS]:
        inside = sum(cell.count(separator or "\n") for cell in grid.texts(row) if "\n" in cell)
        if inside >= max(grid.widths[row] - 1, 1) * (heights[row] - 1):
            first = int(grid.lines[row])
            return [warning("long_quote", first=first, last=first + int(heights[row]) - 1)]
    return []


def unwrap_column(grid: Grid, separator: str | None) -> tuple[Grid, str | None, list[Note]] | None:
    """Excel opens a CSV of another dialect with each whole line in column A, and saves it so."""
    if len(grid.filled_rows) < 2 or grid.extents.max() > 1 or grid.last_line > len(grid.lines):
        return None
    cells = grid.column(0, np.arange(len(grid.lines)))
    last = grid.texts(grid.filled_rows[-1])[0]
    first = grid.texts(grid.filled_rows[0])[0]
    marks = [separator] if separator else [",", ";", "\t", "|"]
    if not any(mark in first and mark in last for mark in marks):
        return None
    if find_numerals(grid.row(grid.filled_rows[0])).valid.all():
        return None
    lines = pa.ListArray.from_arrays([0, len(cells)], cells)
    inner, used, notes = read_delimited(pc.binary_join(lines, "\n")[0].as_py().encode(), separator)
    return (inner, used, [remark("unwrapped"), *notes]) if used else None
