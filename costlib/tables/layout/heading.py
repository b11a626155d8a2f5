"""Finds the row of names, and where the data begins. Positions here are within the survey."""

from dataclasses import dataclass

import numpy as np

from costlib.core.errors import InputError
from costlib.tables.arrays import matches
from costlib.tables.cells.words import ABSENCE, DATE, is_unit
from costlib.tables.grid import Grid
from costlib.tables.layout.numeric_names import judge_first_row
from costlib.tables.layout.survey import Survey

_MOST_FACTS = 10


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
    if (labelled := _labelled_names(grid, survey)) is not None:
        return _under(grid, survey, labelled)
    numeric = survey.full & ~survey.annotated & (survey.numbers > 0)
    mostly = numeric & (survey.numbers >= survey.words)
    first = int((mostly if mostly.any() else numeric).argmax())
    above = _candidates(grid, survey, first)
    named = bool(above) and survey.filled[above].max() >= survey.usual_filled
    if (later := _later_names(grid, survey, first, above)) is not None:
        return _under(grid, survey, later, doubtful=True)
    verdict = judge_first_row(grid, survey, first, named)
    if verdict.is_names:
        return _under(grid, survey, first, verdict.doubtful)
    if above:
        return _best(grid, survey, above)
    gappy_data = (survey.numbers + survey.gap_marks > 0) & (survey.words == 0) & ~survey.annotated
    gappy_data |= survey.excused
    while first and gappy_data[first - 1]:
        first -= 1
    return Heading(None, int(survey.rows[first]), verdict.doubtful)


def _labelled_names(grid: Grid, survey: Survey) -> int | None:
    """A line like `Data: y x` over nothing but numbers, after any amount of prose and figures."""
    width = grid.widths[survey.rows[-1]]
    is_plain = (grid.widths[survey.rows] == width) & (survey.numbers == width)
    place = int(np.flatnonzero(~is_plain).max(initial=0))
    first, *names = grid.texts(survey.rows[place])
    is_labelled = first.endswith(":") and len(names) == width and not survey.numbers[place]
    return place if is_labelled and place < len(survey.rows) - 2 else None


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
        if survey.words[place] and not (
            is_title or is_units or _is_data(grid, survey, place, found)
        ):
            found.append(place)
    return found


def _is_data(grid: Grid, survey: Survey, place: int, above: list[int]) -> bool:
    """An excused row is, under a full row of names. With none, `name;absent;sick` is the names."""
    if not survey.excused[place]:
        return False
    if any(survey.filled[above] >= survey.usual_filled):
        return True
    cells = grid.row(survey.rows[place])
    absences = cells.filter(matches(cells, ABSENCE))
    return len(absences.unique()) < len(absences)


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
        upper, lower = survey.rows[best - 1], survey.rows[best]
        if lower - upper > 1 or _is_sentence(grid, upper) > _is_sentence(grid, lower):
            break
        best -= 1
    doubtful = best != last or not survey.full[best] or survey.numbers[best] > 0
    return _under(grid, survey, best, bool(doubtful))


def _is_sentence(grid: Grid, row: int) -> bool:
    """A title with a comma in it can be as wide as the names below it."""
    return len(grid.texts(row)[0].split()) > 2


def _under(grid: Grid, survey: Survey, names: int, doubtful: bool = False) -> Heading:
    below = names + 1
    has_units = below < len(survey.rows) - 1 and (
        _is_units(grid, survey, below)
        or (survey.words[below] > 1 and not survey.numbers[below] and not survey.excused[below])
    )
    last = below if has_units else names
    return Heading(int(survey.rows[names]), int(survey.rows[last]) + 1, doubtful)


def _is_units(grid: Grid, survey: Survey, place: int) -> bool:
    if survey.numbers[place]:
        return False
    if not survey.words[place]:
        # Dashes say that a column has no unit, or rule off the names.
        return bool(matches(grid.row(survey.rows[place]), r"[-:]*").all())
    cells = zip(grid.texts(survey.rows[place]), survey.number_columns, strict=False)
    units = [is_unit(cell) for cell, numeric in cells if cell and numeric]
    return sum(units) * 2 > len(units)


def _later_names(grid: Grid, survey: Survey, first: int, above: list[int]) -> int | None:
    """A row of words under a few facts about the file that happen to be numbers."""
    wordy = (survey.words == survey.number_columns.sum()) & (survey.filled >= survey.usual_filled)
    wordy &= ~survey.excused
    earlier = [grid.texts(survey.rows[place]) for place in above]
    for place in range(first + 1, min(first + _MOST_FACTS, len(survey.rows))):
        if not wordy[place] or survey.solid[place:].sum() < 2 * survey.solid[:place].sum():
            continue
        row = survey.rows[place]
        previous = survey.rows[place - 1]
        apart = row - previous > 1 or grid.widths[previous] != grid.widths[row]
        stands_out = apart or (survey.words[place] > 1 and not above)
        if stands_out and grid.texts(row) not in earlier and not _is_units(grid, survey, place):
            return place
    return None
