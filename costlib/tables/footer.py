"""Finds where the data ends and the footnotes begin."""

import numpy as np

from costlib.tables.grid import Grid
from costlib.tables.survey import Survey
from costlib.tables.words import opens_footnotes


def find_footer(grid: Grid, survey: Survey, body: int) -> int:
    """The first row of the grid after the data that begins at row `body`."""
    solid = survey.solid & (survey.rows >= body)
    if not solid.any():
        return len(grid.lines)
    end = _declared_footer(grid, survey, int(solid.argmax()))
    place = int(np.flatnonzero(solid[:end])[-1]) + 1
    if place < end and grid.extents[survey.rows[place - 1] + 1 : survey.rows[place]].any():
        # The last sure row is at the far end, so the rows that were not surveyed are gappy data.
        place += 1
    while place < end and _is_gappy_data(survey, place):
        place += 1
    return int(survey.rows[place]) if place < len(survey.rows) else len(grid.lines)


def _declared_footer(grid: Grid, survey: Survey, first: int) -> int:
    """A line like `Fonte: IBGE` ends the data, even where a legend below it holds a number."""
    solid = survey.solid
    for place in np.flatnonzero(survey.filled == 1):
        if place > first and solid[place:].mean() < 0.3:
            if opens_footnotes(grid.texts(survey.rows[place])[0]):
                return int(place)
    return len(survey.rows)


def _is_gappy_data(survey: Survey, place: int) -> bool:
    if survey.annotated[place]:
        return False
    if survey.numbers[place]:
        return bool(survey.full[place] or survey.numbers[place] >= survey.words[place])
    if not survey.words[place]:
        return bool(survey.gap_marks[place] or survey.filled[place] > 1)
    touches = survey.rows[place] - survey.rows[place - 1] == 1
    return bool(touches and survey.filled[place] >= max(survey.usual_filled, 2))
