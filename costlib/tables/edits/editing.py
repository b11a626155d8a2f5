"""Typed cells into a table, which keeps its notes, its line numbers and its other rows."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
import pyarrow.compute as pc

from costlib.core.errors import InputError
from costlib.tables.arrays import Strings, equal_to, matches, strings, strings_of
from costlib.tables.cells.columns import profile_column
from costlib.tables.cells.decimals import Evidence, pasted_marks
from costlib.tables.cells.labels import is_na_a_code, label_gaps, unify_labels
from costlib.tables.cells.measures import split_measures, written_units
from costlib.tables.cells.numerals import find_numerals, parse_number
from costlib.tables.cells.spellings import Spellings, in_mark, plain_texts
from costlib.tables.cells.units import unit_key
from costlib.tables.cells.words import NUMBER_GAP
from costlib.tables.edits.text_to_numbers import (
    are_numbers,
    evidence_of,
    in_columns_mark,
    with_column_as_numbers,
    written_mark,
)
from costlib.tables.limits import check_shape
from costlib.tables.notes import Note
from costlib.tables.table import Table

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

    `decimal` settles a typed `1.234`, unless the cells pasted with it do. The columns
    named in `labels` hold text, whatever is typed.
    """
    places = range(place, place + len(block[0]))
    if places.stop > len(table.columns):
        raise InputError("table.error.cells_too_wide")
    first = len(table.frame) if line >= table.next_line else row_at(table, line)
    rows, added = slice(first, first + len(block)), max(first + len(block) - len(table.frame), 0)
    check_shape(len(table.frame) + added, len(table.columns))
    frame = table.frame.reindex(pd.RangeIndex(len(table.frame) + added))
    lines = np.append(table.lines, max(line, table.next_line) + np.arange(added))
    typed = {
        table.columns[at].name: [text.strip() for text in texts]
        for at, texts in zip(places, zip(*block, strict=True), strict=True)
    }
    bare = {name: _without_unit(table, name, texts) for name, texts in typed.items()}
    marks, doubts = pasted_marks(_among_numbers(table, bare, labels), decimal)
    spellings = _with_new_rows(table, Spellings(lines[len(table.frame) :], strings([""] * added)))
    for name, texts in typed.items():
        cells, written = frame[name].copy(), texts
        if name in marks:
            cells.iloc[rows] = [_number(text, marks[name], name) for text in bare[name]]
        elif name in labels or table.column(name).kind == "empty":
            cells = _with_labels(cells, rows, texts)
        else:
            written = in_columns_mark(table, cells, texts, decimal)
            cells = _with_labels(cells, rows, written)
        frame[name] = cells
        own = _spelt_numbers(table, cells, rows, texts) if name in marks else strings(written)
        spellings[name] = spellings.get(name, Spellings()).updated(Spellings(lines[rows], own))
    columns = tuple(
        profile_column(frame, at) if added or at in places else column
        for at, column in enumerate(table.columns)
    )
    notes = (*table.notes, *(doubt for doubt in doubts if doubt not in table.notes))
    edited = replace(table, frame=frame, columns=columns, lines=lines, notes=notes, edited=True)
    units = {c.name: table.units[c.name] for c in columns if c.numeric and c.name in table.units}
    return reconsidered(replace(edited, spellings=spellings, units=units), places, decimal, labels)


def reconsidered(
    table: Table, places: Iterable[int], decimal: str, labels: Collection[str]
) -> Table:
    """After a change to the columns at `places`. A warning whose cells were corrected or dropped
    stays on record, but is no longer urgent."""
    for place in places:
        if table.columns[place].name not in labels:
            table = with_column_as_numbers(table, place, decimal)
    notes = (_settled(note, table) for note in table.notes if _still_holds(note, table))
    return replace(table, notes=tuple(notes))


def _among_numbers(
    table: Table, typed: dict[str, list[str]], labels: Collection[str]
) -> list[Evidence]:
    """Of the typed cells that go into columns of numbers, or make one of an empty column."""
    return [
        evidence_of(name, strings(texts))
        for name, texts in typed.items()
        if name not in labels and table.column(name).numeric
        if table.column(name).kind != "empty" or are_numbers(strings(texts))
    ]


def _without_unit(table: Table, name: str, texts: list[str]) -> list[str]:
    """Refuses a number in any unit but the column's."""
    if name not in table.units or table.column(name).kind == "empty":
        return texts
    measures, unit = split_measures(strings(texts)), table.units[name]
    written = written_units(measures, find_numerals(measures.numbers))
    for own in written.unique().to_pylist():
        if own and unit_key(own) != unit_key(unit):
            text = texts[pc.index(written, own).as_py()]
            raise InputError("table.error.cell_other_unit", text=text, column=name, unit=unit)
    return list(measures.numbers.to_pylist())


def _number(text: str, decimal: str, column: str) -> float:
    number = parse_number(text, decimal)
    if number is None and not matches(strings([text]), NUMBER_GAP).all():
        raise InputError("table.error.cell_not_number", text=text, column=column)
    return np.nan if number is None else number


def _with_new_rows(table: Table, blank: Spellings) -> dict[str, Spellings]:
    """Every cell of a new row counts as edited, so that none is ever looked for in the file."""
    if not blank:
        return dict(table.spellings)
    return {c.name: table.spellings.get(c.name, Spellings()).updated(blank) for c in table.columns}


def _spelt_numbers(table: Table, cells: "pd.Series[Any]", rows: slice, texts: list[str]) -> Strings:
    """As typed, but with the decimal mark of the cells around them."""
    typed = cells.iloc[rows]
    own = in_mark(strings(texts), typed.to_numpy(), written_mark(table, str(cells.name)))
    plain = pc.equal(own, plain_texts(typed, table.dialect.decimal))
    # One 007 among whole numbers of three digits or more would make codes of them all.
    padded = matches(own, r"0\d\d+")
    if padded.any() and np.count_nonzero((cells < 100) | (cells % 1 > 0)) <= padded.sum():
        plain = pc.or_(plain, padded)
    return pc.if_else(plain, "", own)


def _with_labels(cells: "pd.Series[Any]", rows: slice, texts: list[str]) -> "pd.Series[Any]":
    """Only what is typed can turn into a gap: the other cells have been read already."""
    written = cells.astype("str")
    has_signs = "+" in texts or written.isin(["+", "-"]).any()
    had_na = bool(written.isin(["NA"]).any())
    written.iloc[rows] = pd.Series(texts, written.index[rows], dtype="str")
    labels = strings_of(written)
    gaps = equal_to(labels, "")
    gaps[rows] = label_gaps(strings(texts), has_signs, had_na or is_na_a_code(labels))
    return unify_labels(str(cells.name), labels, gaps)[0]


def _still_holds(note: Note, table: Table) -> bool:
    return not (note.key.endswith(".codes") and table.column(str(note.values["column"])).numeric)


def _settled(note: Note, table: Table) -> Note:
    values: Any = note.values
    if note.key.endswith((".kept_as_text", ".with_units", ".mixed_units")):
        cured = table.column(values["column"]).numeric
    elif note.key.endswith(".gap_codes"):
        cured = not any(table.column(name).gaps for name in values["columns"])
    elif note.key.endswith(".strays"):
        gaps = table.lines[table.frame[values["column"]].isna().to_numpy()]
        all_listed = values["count"] == len(values["lines"])
        cured = not len(gaps) or (all_listed and not np.isin(values["lines"], gaps).any())
    else:
        return note
    return replace(note, important=not cured)
