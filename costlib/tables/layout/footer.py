"""Finds where the data ends and the footnotes begin."""

import numpy as np

from costlib.tables.arrays import equal_to, matches
from costlib.tables.cells.words import ABSENCE, opens_footnotes
from costlib.tables.grid import Grid
from costlib.tables.layout.survey import Survey
from costlib.tables.limits import MARGIN_ROWS

_LONGEST_LABEL = 4  # Words.


def find_footer(grid: Grid, survey: Survey, body: int) -> int:
    """The first row of the grid after the data that begins at row `body`."""
    solid = survey.solid & (survey.rows >= body)
    if not solid.any():
        return len(grid.lines)
    end = _declared_footer(grid, survey, int(solid.argmax()))
    place = int(np.flatnonzero(solid[:end])[-1]) + 1
    while place < end and _is_gappy_data(grid, survey, place):
        place += 1
    if len(survey.rows) < len(grid.filled_rows) and place <= MARGIN_ROWS:
        # The rows between the two ends were not looked at, and may well be data.
        return len(grid.lines)
    return int(survey.rows[place]) if place < len(survey.rows) else len(grid.lines)


def _declared_footer(grid: Grid, survey: Survey, first: int) -> int:
    """A line like `Fonte: IBGE` ends the data, even where a legend below it holds a number."""
    solid = survey.solid
    for place in np.flatnonzero(survey.filled == 1):
        is_late = place > first and solid[place:].mean() < 0.3
        if is_late and opens_footnotes(grid.texts(survey.rows[place])[0]):
            return int(place)
    return len(survey.rows)


def _is_gappy_data(grid: Grid, survey: Survey, place: int) -> bool:
    if survey.annotated[place]:
        return False
    row, previous = survey.rows[place], survey.rows[place - 1]
    touches = row - previous == 1
    if survey.excused[place] and (touches or matches(grid.row(row), ABSENCE).any()):
        return True
    if survey.numbers[place]:
        return bool(survey.full[place] or survey.numbers[place] >= survey.words[place])
    if survey.words[place]:
        return bool(touches and survey.filled[place] >= max(survey.usual_filled, 2))
    if survey.gap_marks[place] or grid.extents[row] > 1:
        return True
    # A lone label is a row whose numbers are missing, unless it reads like a note.
    label = grid.texts(row)[0]
    if grid.widths[row] != grid.widths[previous] or opens_footnotes(label):
        return False
    recurs = equal_to(grid.column(0, survey.rows[:place]), label).any()
    return bool(recurs or (touches and len(label.split()) <= _LONGEST_LABEL))
