"""Typed cells into a table, which keeps its notes, its line numbers and its other rows."""

from collections.abc import Collection, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa

from costlib.core.errors import InputError
from costlib.tables.arrays import Strings, matches, strings
from costlib.tables.columns import profile_column
from costlib.tables.labels import read_labels
from costlib.tables.limits import check_shape
from costlib.tables.notes import Note
from costlib.tables.number_column import NumberColumn
from costlib.tables.numerals import find_numerals, parse_number
from costlib.tables.table import Table
from costlib.tables.words import NUMBER_GAP

#: Rows of typed cells, all of one length.
Block = Sequence[Sequence[str]]


def row_at(table: Table, line: int) -> int:
    row = int(np.searchsorted(table.lines, line))
    if row == len(table.lines) or table.lines[row] != line:
        raise InputError("table.error.no_such_row", line=line)
    return row


def with_cells(
    table: Table, line: int, place: int, block: Block, decimal: str, labels: Collection[str] = ()
) -> Table:
    """Writes `block` from `line` down and from column `place` on, adding the rows that it needs.

    `decimal` settles a typed `1.234`. The columns named in `labels` hold text, whatever is typed.
    """
    places = range(place, place + len(block[0]))
    if places.stop > len(table.columns):
        raise InputError("table.error.cells_too_wide")
    first = len(table.frame) if line >= table.next_line else row_at(table, line)
    rows, added = slice(first, first + len(block)), max(first + len(block) - len(table.frame), 0)
    check_shape(len(table.frame) + added, len(table.columns))
    frame = table.frame.reindex(pd.RangeIndex(len(table.frame) + added))
    lines = np.append(table.lines, max(line, table.next_line) + np.arange(added))
    for at, typed in zip(places, zip(*block, strict=True), strict=True):
        column, texts = table.columns[at], [text.strip() for text in typed]
        cells = frame[column.name].copy()
        undecided = column.kind == "empty" and not _are_numbers(strings(texts))
        if column.name in labels or undecided or not column.numeric:
            cells = _with_labels(cells, rows, texts)
            if column.name not in labels:
                cells = _as_numbers_if_cured(table, column.name, cells, decimal)
        else:
            cells.iloc[rows] = [_number(text, decimal, column.name) for text in texts]
        frame[column.name] = cells
    columns = tuple(
        profile_column(frame, at) if added or at in places else column
        for at, column in enumerate(table.columns)
    )
    edited = replace(table, frame=frame, columns=columns, lines=lines, edited=True)
    return with_settled_notes(edited)


def with_settled_notes(table: Table) -> Table:
    """A warning whose cells were corrected or dropped stays on record, but is no longer urgent."""
    return replace(table, notes=tuple(_settled(note, table) for note in table.notes))


def _number(text: str, decimal: str, column: str) -> float:
    number = parse_number(text, decimal)
    if number is None and not matches(strings([text]), NUMBER_GAP).all():
        raise InputError("table.error.cell_not_number", text=text, column=column)
    return np.nan if number is None else number


def _are_numbers(cells: Strings) -> bool:
    return bool((find_numerals(cells).valid | matches(cells, NUMBER_GAP)).all())


def _strings(cells: "pd.Series[Any]") -> Strings:
    return pa.chunked_array(pa.array(cells.fillna(""))).combine_chunks().cast(pa.string())


def _with_labels(cells: "pd.Series[Any]", rows: slice, texts: list[str]) -> "pd.Series[Any]":
    written = cells.astype("str")
    written.iloc[rows] = pd.Series(texts, written.index[rows], dtype="str")
    return read_labels(str(cells.name), _strings(written))[0]


def _as_numbers_if_cured(
    table: Table, name: str, cells: "pd.Series[Any]", decimal: str
) -> "pd.Series[Any]":
    """Correcting the last of its words makes a column of numbers of one that was kept as text."""
    texts = _strings(cells)
    if not _are_numbers(texts[:1000]) or not _are_numbers(texts):
        return cells
    column = NumberColumn(name, texts, np.arange(len(texts)), None, None)
    if column.holds_codes():
        return cells
    usual = table.dialect.decimal if table.opening.lines else decimal
    return pd.Series(column.read(column.evidence().mark or usual)[0])


def _settled(note: Note, table: Table) -> Note:
    values: Any = note.values
    if note.key.endswith((".kept_as_text", ".with_units")):
        cured = table.column(values["column"]).numeric
    elif note.key.endswith(".strays"):
        gaps = table.lines[table.frame[values["column"]].isna().to_numpy()]
        all_listed = values["count"] == len(values["lines"])
        cured = not len(gaps) or (all_listed and not np.isin(values["lines"], gaps).any())
    else:
        return note
    return replace(note, important=not cured)
