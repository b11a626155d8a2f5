"""Builds the frame from a grid and its layout, a column at a time."""

from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from costlib.core.progress import report
from costlib.tables.arrays import Strings, lengths, matches, release_memory
from costlib.tables.cells.decimals import file_decimal
from costlib.tables.cells.durations import read_durations
from costlib.tables.cells.gap_codes import empty_gap_codes
from costlib.tables.cells.labels import read_labels
from costlib.tables.cells.number_column import NumberColumn
from costlib.tables.cells.words import DATE
from costlib.tables.grid import Grid
from costlib.tables.layout.layout import Layout
from costlib.tables.names import INDEX_NAME, unique_names
from costlib.tables.notes import Note, remark

SPLITTING_SHARE = 0.3  # Of the whole time to read, for the progress bar.


class Built(NamedTuple):
    frame: pd.DataFrame
    decimal: str
    units: dict[str, str]
    notes: list[Note]


def build_frame(
    grid: Grid, layout: Layout, usual_decimal: str, decimal: str | None, keep_gap_codes: bool
) -> Built:
    written = written_names(grid, layout)
    names, notes = unique_names(list(written.values()))
    margin = min(written)
    lines = grid.lines[layout.rows]

    def column_at(position: int) -> NumberColumn:
        cells = grid.column(margin + position, layout.rows)
        stored = grid.stored_column(margin + position, layout.rows)
        return NumberColumn(names[position], cells, lines, stored, decimal)

    data: dict[str, Any] = dict.fromkeys(names)
    evidence, waiting, units = [], [], {}
    for position, name in enumerate(names):
        report("reading", SPLITTING_SHARE + (1 - SPLITTING_SHARE) * position / len(names))
        column = column_at(position)
        release_memory(column.cells.nbytes)
        if margin + position in grid.categories:
            data[name], said = read_labels(name, column.cells)
            notes += said
            continue
        if not column.holds_numbers():
            if (seconds := read_durations(name, column.cells, len(names))) is not None:
                data[name], units[name] = seconds, "s"
                notes.append(remark("durations", columns=[name]))
                continue
            data[name], said = read_labels(name, column.cells)
            notes += column.why_not_numbers() + said
            continue
        if unit := column.unit():
            units[name] = unit
        evidence.append(shown := column.evidence())
        mark = decimal or shown.mark
        if shown.ambiguous and not mark:
            waiting.append(position)
        else:
            data[name], said = column.read(mark or ".")
            notes += said
    guessed, doubts = file_decimal(evidence, usual_decimal)
    for position in waiting:
        data[names[position]], said = column_at(position).read(guessed)
        notes += said
    notes = _gather(notes if decimal else doubts + notes)
    numbers = {shown.column: data[shown.column] for shown in evidence}
    notes += empty_gap_codes(numbers, decimal or guessed, keep_gap_codes)
    return Built(pd.DataFrame(data, copy=False), decimal or guessed, units, notes)


def written_names(grid: Grid, layout: Layout) -> dict[int, str]:
    """By position, without the nameless empty columns on either side of the table."""
    names = dict(enumerate(layout.names))
    for end in (range(len(names)), range(len(names))[::-1]):
        for position in end:
            if names[position] or lengths(grid.column(position, layout.rows)).any():
                break
            del names[position]
    first, *others = names
    only_unnamed = not names[first] and all(names[position] for position in others)
    if layout.header and only_unnamed and _are_row_labels(grid.column(first, layout.rows)):
        names[first] = INDEX_NAME
    return names


def _are_row_labels(cells: Strings) -> bool:
    if matches(cells, rf"(19|20)\d\d|{DATE}").all() or matches(cells, r"-?\d*[.,]\d+").any():
        return False
    return bool(np.all(lengths(cells))) and len(cells.unique()) == len(cells)


def _gather(notes: list[Note]) -> list[Note]:
    """Says once what holds for several columns."""
    gathered: dict[object, Note] = {}
    for place, note in enumerate(notes):
        key = note.key if set(note.values) == {"columns"} else place
        if earlier := gathered.get(key):
            both: list[Any] = [earlier.values["columns"], note.values["columns"]]
            note = Note(
                note.key, {"columns": both[0] + both[1]}, note.important or earlier.important
            )
        gathered[key] = note
    return list(gathered.values())
