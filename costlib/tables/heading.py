"""Finds the row of names, and where the data begins. Positions here are within the survey."""

from dataclasses import dataclass

import numpy as np

from costlib.core.errors import InputError
from costlib.tables.arrays import matches
from costlib.tables.grid import Grid
from costlib.tables.numerals import parse_number
from costlib.tables.survey import Survey
from costlib.tables.words import DATE, is_unit

_YEARS = range(1800, 2101)
_LOOKAHEAD = 30


@dataclass(frozen=True)
class Heading:
    """Rows of the grid. Between `names` and `body` there is at most a row of units."""

    names: int | None
    body: int
    doubtful: bool = False


def given_heading(grid: Grid, survey: Survey, line: int) -> Heading:
    if line == 0:
        return Heading(None, 0)
    row = int(np.searchsorted(grid.lines, line, side="right")) - 1
    if not 0 < line <= grid.last_line or not grid.extents[row]:
        raise InputError("table.error.no_such_header", line=line)
    if row not in survey.rows:
        return Heading(row, row + 1)
    return _under(grid, survey, int(np.searchsorted(survey.rows, row)))


def guess_heading(grid: Grid, survey: Survey) -> Heading:
    if not survey.number_columns.any():
        return _among_words(grid, survey)
    first = int((survey.full & ~survey.annotated & (survey.numbers > 0)).argmax())
    above = _candidates(grid, survey, first)
    named = bool(above) and survey.filled[above].max() >= survey.filled[first]
    if (doubtful := _numbers_as_names(grid, survey, first, named)) is not None:
        return _under(grid, survey, first, doubtful)
    if above:
        return _best(grid, survey, above)
    if (later := _later_names(survey, first)) is not None:
        return _under(grid, survey, later, doubtful=True)
    gappy_data = (survey.numbers + survey.gap_marks > 0) & (survey.words == 0) & ~survey.annotated
    while first and gappy_data[first - 1]:
        first -= 1
    return Heading(None, int(survey.rows[first]))


def _among_words(grid: Grid, survey: Survey) -> Heading:
    """With no numbers to go by, the first full row is names unless its cells recur below."""
    first = int(survey.solid.argmax())
    row, below = int(survey.rows[first]), survey.rows[first + 1 :]
    cells = grid.texts(row)
    recurring = sum(cell in grid.column(i, below).to_pylist() for i, cell in enumerate(cells))
    if recurring * 2 > len(cells) or matches(grid.row(row), DATE).any():
        return Heading(None, row, doubtful=True)
    return Heading(row, row + 1)


def _candidates(grid: Grid, survey: Survey, first: int) -> list[int]:
    """The rows above the first numbers that could be names."""
    found: list[int] = []
    for place in range(first):
        alone = survey.filled[place] == 1 and grid.extents[survey.rows[place]] == 1
        is_title = alone and grid.extents[survey.rows[first]] > 1
        is_units = place - 1 in found and survey.full[place - 1] and _is_units(grid, survey, place)
        if survey.words[place] and not is_title and not is_units:
            found.append(place)
    return found


def _best(grid: Grid, survey: Survey, candidates: list[int]) -> Heading:
    width = int(np.median(grid.extents[survey.rows[survey.solid]])) if survey.solid.any() else 1

    def fit(place: int) -> tuple[int, bool, int]:
        row = survey.rows[place]
        # The cell over a column of row names is often empty.
        names = survey.filled[place] + (grid.texts(row)[0] == "")
        return min(names, width), not survey.annotated[place], -abs(grid.extents[row] - width)

    scores = {place: fit(place) for place in candidates}
    best = max(reversed(candidates), key=scores.__getitem__)
    last = best
    # Of like rows that touch, the first is names, and the rest are units or data with stray words.
    while width > 1 and scores.get(best - 1) == scores[best] and not survey.annotated[best]:
        if survey.rows[best] - survey.rows[best - 1] > 1:
            break
        best -= 1
    return _under(grid, survey, best, doubtful=best != last or not survey.full[best])


def _under(grid: Grid, survey: Survey, names: int, doubtful: bool = False) -> Heading:
    below = names + 1
    has_units = below < len(survey.rows) - 1 and (
        _is_units(grid, survey, below) or (survey.words[below] > 1 and not survey.numbers[below])
    )
    last = below if has_units else names
    return Heading(int(survey.rows[names]), int(survey.rows[last]) + 1, doubtful)


def _is_units(grid: Grid, survey: Survey, place: int) -> bool:
    if survey.numbers[place] or not survey.words[place]:
        return False
    cells = zip(grid.texts(survey.rows[place]), survey.number_columns, strict=False)
    units = [is_unit(cell) for cell, numeric in cells if cell and numeric]
    return sum(units) * 2 > len(units)


def _numbers_as_names(grid: Grid, survey: Survey, first: int, named: bool) -> bool | None:
    """None where the first row with numbers is data. Otherwise, whether that is in doubt."""
    below = survey.rows[first + 1 : first + _LOOKAHEAD]
    if not len(below):
        return None
    cells = grid.texts(survey.rows[first])
    numbers = {
        position: value
        for position, cell in enumerate(cells[:_LOOKAHEAD])
        if survey.number_columns[position] and (value := parse_number(cell, ".")) is not None
    }
    values = list(numbers.values())
    under = [
        value
        for position in list(numbers)[:3]
        for cell in grid.column(position, below).to_pylist()
        if (value := parse_number(cell, ".")) is not None
    ]
    steps = np.diff(values)
    if values and all(cells[i].isdigit() and value in _YEARS for i, value in numbers.items()):
        ordered = (steps >= 0).all() or (steps <= 0).all()
        alike = sum(value in _YEARS for value in under) * 2 > len(under)
        if ordered and not alike and (len(values) > 2 or not named):
            return len(values) < 2 or len(values) == len(cells)
    if named:
        return None
    counting = len(values) > 1 and (steps == 1).all() and values[0] in (0, 1)
    # pandas names columns 0, 1, 2, and leaves the index unnamed.
    from_pandas = not cells[0] or (len(values) > 2 and any(value % 1 for value in under))
    if counting and (survey.words[first] or (from_pandas and values[0] == 0)):
        return True
    return True if survey.words[first] >= max(survey.numbers[first], 1) else None


def _later_names(survey: Survey, first: int) -> int | None:
    """A row of words under a few facts about the file that happen to be numbers."""
    wordy = (survey.words == survey.number_columns.sum()) & (survey.filled >= survey.usual_filled)
    for place in range(first + 1, min(first + _LOOKAHEAD, len(survey.rows) // 2)):
        after_blank = survey.rows[place] - survey.rows[place - 1] > 1
        if wordy[place] and (after_blank or survey.words[place] > 1):
            return place
    return None
