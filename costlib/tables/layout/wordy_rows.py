"""Finds rows like `Ivo;faltou;faltou;faltou`, which have words where the others have numbers."""

import numpy as np
import pyarrow.compute as pc

from costlib.tables.arrays import Integers, Mask, Strings, as_mask, matches
from costlib.tables.cells.number_column import NumberColumn
from costlib.tables.cells.words import NUMBER_GAP
from costlib.tables.grid import Grid

_SAMPLE = 2_000


def find_wordy_rows(grid: Grid, rows: Integers, number_columns: Mask) -> tuple[Integers, list[str]]:
    """Those of `rows` with no number and two words or more in its place, and the first's words."""
    positions = np.flatnonzero(number_columns).tolist()
    sample = rows[:: len(rows) // _SAMPLE + 1]
    if len(positions) > 2 and positions[0] == 0 and _are_roll_numbers(grid.column(0, sample)):
        del positions[0]
    found = rows if len(positions) > 1 else rows[:0]
    for position in positions:
        if len(found):
            found = found[~_have_digits(grid.column(position, found))]
    if not len(found):
        return found, []
    counts = np.zeros(len(found), np.int32)
    others = np.setdiff1d(sample, found)
    for position in positions:
        words = ~matches(grid.column(position, found), NUMBER_GAP)
        if words.any() and _holds_numbers(grid, position, sample, others):
            counts += words
    found = found[counts > 1]
    if not 0 < len(found) * 2 <= len(rows):
        return found[:0], []
    cells = grid.row(found[0]).take([at for at in positions if at < grid.extents[found[0]]])
    return found, cells.filter(~matches(cells, NUMBER_GAP)).unique().to_pylist()


def _are_roll_numbers(cells: Strings) -> bool:
    return bool(matches(cells, r"\d+").all()) and len(cells.unique()) == len(cells)


def _have_digits(cells: Strings) -> Mask:
    # Nearly every number begins with a digit or a minus, which is quicker to see.
    found = as_mask(pc.and_(pc.greater_equal(cells, "-0"), pc.less(cells, ":")))
    found &= ~as_mask(pc.and_(pc.greater_equal(cells, "-:"), pc.less(cells, "0")))
    found[~found] = as_mask(pc.match_substring_regex(cells.filter(~found), r"\d"))
    return found


def _holds_numbers(grid: Grid, position: int, rows: Integers, others: Integers) -> bool:
    """Not where words are a usual answer in the `others` too, as in 2, 4, more."""

    def column(of: Integers) -> NumberColumn:
        return NumberColumn("", grid.column(position, of), of, None, None)

    return column(rows).holds_numbers() or (len(others) > 0 and column(others).is_all_numbers())
