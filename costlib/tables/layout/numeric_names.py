"""Decides whether the first row with numbers is data, or names such as 2019, 2020."""

from typing import NamedTuple

import numpy as np

from costlib.core.limits import LARGEST_VALUE
from costlib.tables.arrays import Floats, Mask, Strings
from costlib.tables.cells.measures import without_suffixes
from costlib.tables.cells.numerals import find_numerals
from costlib.tables.grid import Grid
from costlib.tables.layout.survey import Survey

_ROWS_COMPARED, _COLUMNS_COMPARED = 30, 5


class Verdict(NamedTuple):
    is_names: bool
    doubtful: bool = False


def judge_first_row(grid: Grid, survey: Survey, first: int, named: bool) -> Verdict:
    """`named` says that a row above this one could name every column."""
    below = survey.rows[first + 1 : first + _ROWS_COMPARED]
    if not len(below):
        return Verdict(False)
    cells = grid.row(survey.rows[first])
    own = _values(cells)
    places = np.flatnonzero(survey.number_columns[: len(own)] & ~np.isnan(own))
    if not len(places):
        return Verdict(False)
    values, steps = own[places], np.diff(np.clip(own[places], -LARGEST_VALUE, LARGEST_VALUE))
    under = np.concatenate([_values(grid.column(i, below)) for i in places[:_COLUMNS_COMPARED]])
    under = under[~np.isnan(under)]

    years = bool(_is_year(values).all() and ((steps >= 0).all() or (steps <= 0).all()))
    years = years and all(cells[i].as_py().isdigit() for i in places)
    if years and _is_year(under).sum() * 2 <= len(under) and (len(values) > 2 or not named):
        return Verdict(True, doubtful=len(values) in (1, len(cells)))
    if named:
        return Verdict(False)
    words = survey.words[first]
    counting = len(values) > 1 and (steps == 1).all() and values[0] in (0, 1)
    unlike = _is_whole(values).all() and _is_whole(under).sum() * 2 < len(under)
    # pandas names columns 0, 1, 2, and leaves the index unnamed.
    from_pandas = values[0] == 0 and (not cells[0].as_py() or (len(values) > 2 and unlike))
    if words >= len(values) or (counting and (words or from_pandas)):
        return Verdict(True, doubtful=True)
    return Verdict(False, doubtful=bool(unlike and len(values) > 1 and (steps > 0).all()))


def _values(cells: Strings) -> Floats:
    return find_numerals(without_suffixes(cells)).rough_values()


def _is_whole(values: Floats) -> Mask:
    return np.equal(values, np.floor(values))


def _is_year(values: Floats) -> Mask:
    return _is_whole(values) & (values >= 1800) & (values <= 2100)
