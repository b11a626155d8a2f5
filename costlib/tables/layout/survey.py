"""A close look at the rows near each end of a grid, where titles, names and footnotes are."""

from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from costlib.tables.arrays import Integers, Mask, Strings, lengths, matches
from costlib.tables.cells.measures import MEASURE, find_measures
from costlib.tables.cells.numerals import find_numerals
from costlib.tables.cells.words import ABSENCE, NUMBER_GAP, is_annotation
from costlib.tables.grid import Grid
from costlib.tables.limits import MARGIN_ROWS


@dataclass(frozen=True)
class Survey:
    """Each array has an entry for each of `rows`. Only number columns count towards `numbers`,
    `words` and `gap_marks`: a word there is the sign of a row that is not data.

    A row is `excused` where those words stand in for numbers, as in `Ivo;faltou;faltou`.
    """

    rows: Integers
    filled: Integers
    numbers: Integers
    words: Integers
    gap_marks: Integers
    full: Mask
    annotated: Mask
    excused: Mask
    number_columns: Mask
    usual_filled: int

    @property
    def solid(self) -> Mask:
        """Rows that are data beyond doubt."""
        enough = self.numbers > self.words if self.number_columns.any() else True
        return self.full & ~self.annotated & enough


def survey_grid(grid: Grid) -> Survey:
    rows = grid.filled_rows
    if len(rows) > 2 * MARGIN_ROWS:
        rows = np.concatenate([rows[:MARGIN_ROWS], rows[-MARGIN_ROWS:]])
    pieces = [grid.row(row) for row in rows]
    cells = pa.concat_arrays(pieces)
    present = np.arange(grid.extents[rows].max()) < grid.extents[rows, None]
    filled, number, gap, measure = (np.zeros_like(present) for _ in range(4))
    filled[present] = lengths(cells) > 0
    numerals = find_numerals(cells)
    number[present], measure[present] = numerals.valid, numerals.shapes.match(MEASURE)
    gap[present] = matches(cells, NUMBER_GAP)
    for position in np.flatnonzero((measure & ~number).sum(axis=0) > number.sum(axis=0)):
        # Only rows as wide as those with measures, so that titles and notes do not outvote them.
        wide = grid.widths[rows] >= grid.widths[rows[measure[:, position]]].min()
        column = grid.column(int(position), rows[wide])
        if find_measures("", column, find_numerals(column)):
            number[:, position] |= measure[:, position]
    word = filled & ~number & ~gap

    annotated = np.array([is_annotation(piece[0].as_py()) for piece in pieces])
    if (annotated & number.any(axis=1)).sum() > (~annotated & number.any(axis=1)).sum():
        annotated[:] = False
    counts = filled.sum(axis=1)
    with_numbers = number.any(axis=1) & ~annotated
    if with_numbers.sum() * 10 < len(rows) and (counts > 1).mean() > 0.9:
        with_numbers[:] = False
    body = counts[with_numbers] if with_numbers.any() else counts
    # Weighted by width, so that many short footnotes do not outvote a few rows of data.
    # One long title must not outvote them either.
    usual = int(min(np.median(np.repeat(body, body)), np.sort(body)[-2:][0]))
    full = counts * 2 > usual
    if with_numbers.any():
        # A title with a number in it, split at its spaces, is wider than the data.
        widths = grid.widths[rows]
        full &= widths <= np.median(widths[with_numbers & full]) + 1
    voters = full & with_numbers
    columns = number[voters].sum(axis=0) > word[voters].sum(axis=0)
    numbers, words, gap_marks = (
        cell[:, columns].sum(axis=1) for cell in (number, word, gap & filled)
    )
    # A roll number may come first. Where the other rows have a label, so must this one.
    excused = (words > 1) & ~number[:, 1:].any(axis=1) & filled[:, 0] & ~gap[:, 0] & ~annotated
    for place in np.flatnonzero(excused):
        excused[place] = _are_excuses(pieces[place].take(np.flatnonzero(word[place] & columns)))
    return Survey(rows, counts, numbers, words, gap_marks, full, annotated, excused, columns, usual)


def _are_excuses(words: Strings) -> bool:
    """Names would differ from one another."""
    return len(pc.utf8_lower(words).unique()) == 1 or bool(matches(words, ABSENCE).all())
