"""Gives a table back what only its file holds: the cells' own text, and how they were read."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from costlib.core.errors import InputError
from costlib.tables.arrays import Integers, as_mask, lengths
from costlib.tables.cells.spellings import Spellings, plain_texts
from costlib.tables.edits.editing import reconsidered
from costlib.tables.formats.file import File
from costlib.tables.formats.registry import open_file
from costlib.tables.grid import Grid
from costlib.tables.layout.assembly import written_names
from costlib.tables.layout.layout import find_layout
from costlib.tables.names import ROW_NAME, unique_names
from costlib.tables.reader import OPTIONS, read_table, split_file, taking_turns
from costlib.tables.table import Table, with_dropped

_BLOCK_ROWS = 100_000


def with_file_spellings(table: Table, content: bytes) -> Table:
    """The table with the spellings of its unedited cells, from the file that it was read from."""
    file = open_file(content, table.given.get("encoding"))
    with taking_turns(file.expanded_bytes):
        return _with_spellings(table, file)


def _with_spellings(table: Table, file: File) -> Table:
    split = split_file(file, {**table.given, "sheet": table.dialect.sheet})
    grid = split.grid
    layout = find_layout(grid, table.given.get("header"), split.separator)
    written = written_names(grid, layout)
    positions = dict(zip(unique_names(list(written.values()))[0], written, strict=True))
    if not positions.keys() >= set(_from_the_file(table)):
        raise InputError("table.error.other_file")
    file_lines = grid.lines[layout.rows]
    kept = np.flatnonzero(np.isin(table.lines, file_lines))
    rows = layout.rows[np.searchsorted(file_lines, table.lines[kept])]
    spellings, names = {}, {}
    for name in _from_the_file(table):
        found = _spellings(table, name, kept, grid, positions[name], rows)
        if both := found.updated(table.spellings.get(name, Spellings())):
            spellings[name] = both
        if (layout.header or grid.named) and layout.names[positions[name]] != name:
            names[name] = layout.names[positions[name]]
    return replace(table, spellings=spellings, written_names=names)


def _from_the_file(table: Table) -> list[str]:
    return [str(name) for name in table.frame if name != ROW_NAME]


def _spellings(
    table: Table, name: str, kept: Integers, grid: Grid, position: int, rows: Integers
) -> Spellings:
    """Of a column whose rows at `kept` are the grid's `rows`."""
    cells, none = table.frame[name], Spellings()
    lines, texts = [none.lines], [none.texts]
    for at in range(0, len(rows), _BLOCK_ROWS):
        block = slice(at, at + _BLOCK_ROWS)
        own = grid.column(position, rows[block])
        plain = plain_texts(cells.iloc[kept[block]], table.dialect.decimal)
        differs = as_mask(pc.not_equal(own, plain))
        if (stored := grid.stored_column(position, rows[block])) is not None:
            # A stored number needs a spelling only where it was taken for a gap code.
            emptied = ~np.isnan(stored) & (lengths(plain) == 0)
            differs &= np.isnan(stored) | emptied
            if emptied.any():
                own = pc.if_else(
                    emptied, plain_texts(pd.Series(stored), table.dialect.decimal), own
                )
        lines.append(grid.lines[rows[block][differs]])
        texts.append(own.filter(differs))
    return Spellings(np.concatenate(lines), pa.concat_arrays(texts))


def with_file_details(table: Table, content: bytes, options: Mapping[str, Any]) -> Table:
    """A table from a saved copy, with the notes, skipped lines and dialect of its file.

    `options` are the arguments that `read_table` was given. The table keeps its own cells.
    """
    for name, value in options.items():
        if type(value) is not OPTIONS.get(name):
            raise InputError("table.error.bad_option", option=name, value=repr(value))
    fresh = read_table(content, **options)
    if list(fresh.frame) != _from_the_file(table):
        raise InputError("table.error.other_file")
    detailed = replace(
        table,
        notes=fresh.notes,
        skipped=with_dropped(fresh.skipped, fresh.lines[~np.isin(fresh.lines, table.lines)]),
        dialect=fresh.dialect,
        opening=fresh.opening,
        given=fresh.given,
    )
    detailed = detailed.with_totals(table.total_rows)
    return reconsidered(detailed.with_date_order(table.date_order), (), fresh.dialect.decimal, ())
