"""A column that was kept as text becomes numbers once its last word is corrected or removed."""

from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from costlib.tables.arrays import Strings, lengths, matches, strings, strings_of
from costlib.tables.cells.columns import profile_column
from costlib.tables.cells.decimals import Evidence, late_reading
from costlib.tables.cells.gap_codes import gap_code_doubts
from costlib.tables.cells.measures import without_suffixes
from costlib.tables.cells.number_column import NumberColumn
from costlib.tables.cells.numerals import OTHER_MARK, find_numerals
from costlib.tables.cells.words import NUMBER_GAP
from costlib.tables.table import Table

_SWAPPED_MARKS = str.maketrans(OTHER_MARK)


def are_numbers(cells: Strings) -> bool:
    return bool((find_numerals(cells).valid | matches(cells, NUMBER_GAP)).all())


def evidence_of(name: str, cells: Strings) -> Evidence:
    return _as_numbers(name, cells).evidence()


def holds_codes(table: Table, name: str) -> bool:
    return _is_noted(table, name, "codes")


def written_mark(table: Table, name: str) -> str:
    """The decimal mark that the file has in this column of numbers."""
    own = _is_noted(table, name, "decimal_own")
    return OTHER_MARK[table.dialect.decimal] if own else table.dialect.decimal


def in_columns_mark(
    table: Table, cells: "pd.Series[Any]", typed: list[str], decimal: str
) -> list[str]:
    """Numbers typed among text take their neighbours' mark wherever a `1.234` depends on it."""
    name = str(cells.name)
    if table.opening.lines and not _is_spoilt_numbers(table, name):
        return typed
    numbers, old = without_suffixes(strings(typed)), without_suffixes(strings_of(cells))
    new = find_numerals(numbers)
    if not new.valid.any() or not (new.ambiguous().any() or find_numerals(old).ambiguous().any()):
        return typed
    wanted = evidence_of(name, old).mark or _usual_mark(table, name, decimal)
    meant = evidence_of(name, numbers).mark or decimal
    foreign = new.only(OTHER_MARK[wanted]) | (new.ambiguous() & (meant != wanted))
    return [
        text.translate(_SWAPPED_MARKS).rstrip(",") if swap else text
        for text, swap in zip(typed, foreign, strict=True)
    ]


def with_column_as_numbers(table: Table, place: int, decimal: str) -> Table:
    name = table.columns[place].name
    if table.columns[place].numeric or table.frame.empty:
        return table
    texts = strings_of(table.frame[name])
    if not are_numbers(without_suffixes(texts[:1000])):
        return table
    numbers = without_suffixes(texts)
    if not are_numbers(numbers):
        return table
    column = _as_numbers(name, texts)
    # Words such as None are gaps among numbers, but labels where they are most of the cells.
    mostly_words = 2 * find_numerals(numbers).valid.sum() <= np.count_nonzero(lengths(texts))
    if mostly_words or not column.is_all_numbers() or column.holds_codes():
        return table
    evidence = column.evidence()
    mark = evidence.mark or _usual_mark(table, name, decimal)
    frame = table.frame.copy(deep=False)
    frame[name] = values = column.read(mark)[0]
    columns = (*table.columns[:place], profile_column(frame, place), *table.columns[place + 1 :])
    notes = (*table.notes, *late_reading(evidence, mark), *gap_code_doubts(name, values, mark))
    units = {**table.units, name: unit} if (unit := column.unit()) else table.units
    return replace(table, frame=frame, columns=columns, notes=notes, units=units)


def _as_numbers(name: str, cells: Strings) -> NumberColumn:
    return NumberColumn(name, cells, np.arange(len(cells)), None, None)


def _is_noted(table: Table, name: str, *reasons: str) -> bool:
    keys = [f"table.note.{reason}" for reason in reasons]
    return any(note.key in keys and note.values["column"] == name for note in table.notes)


def _is_spoilt_numbers(table: Table, name: str) -> bool:
    """Whether the reader took it for spoilt numbers, and not for labels."""
    return _is_noted(table, name, "kept_as_text", "with_units", "mixed_units")


def _usual_mark(table: Table, name: str, decimal: str) -> str:
    """The file's for its own numbers. A table from a link or a workspace file has forgotten it."""
    return (
        table.dialect.decimal
        if table.opening.lines and _is_spoilt_numbers(table, name)
        else decimal
    )
