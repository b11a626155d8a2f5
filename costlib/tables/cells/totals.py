"""Finds rows that sum up the others. They are only pointed out, since a guess can be wrong."""

import re

import numpy as np
import pandas as pd
import pyarrow.compute as pc

from costlib.tables.arrays import Floats, Integers, Mask, Strings, as_mask, matches

_SUM = r"(?:(?:sub[- ]?)?tota(?:l|is|ls)|soma(?:t[oó]ri[oa])?|sum|insgesamt|summe)"
_MEAN = r"(?:m[eé]dia|mean|average)"
_SUBTOTAL = r"(?i:(.*[^a-zà-ÿ])?sub[- ]?tota(l|is|ls)([^a-zà-ÿ].*)?)"
TOTAL = rf"(?i:(grand )?tota(l|is|ls)( geral| general)?:?)|{_SUBTOTAL}"
# These are ordinary labels too (média, Total Recall), so their place or their numbers must agree.
_MAYBE_SUM = rf"(?i:{_SUM}([^a-zà-ÿ].*)?|.*[^a-zà-ÿ]{_SUM}:?)"
_MAYBE_MEAN = rf"(?i:{_MEAN}\b.*)"
_SUMMARY = rf"(?i:({_SUM}|{_MEAN})( (d[aeo]s?|geral|final|general)\b.*| ?[(=].*|\b.*:)?)"
_AROUND_GROUP = re.compile(rf"^{_SUM}\W+(?:(?:d[aeo]s?|of|for) )?|\W+{_SUM}:?$|:$", re.IGNORECASE)
_LAST_ROWS = 3
_MOST_GROUPS = 2_000
LABEL_COLUMNS = 3


def labelled_totals(cells: Strings, is_first_column: bool, frame: pd.DataFrame) -> Mask:
    """`cells` are the text of one of the first columns of `frame`."""
    found = np.zeros(len(cells), np.bool_)
    rows = np.flatnonzero(_may_be_labelled(cells))
    if not len(rows):
        return found
    labels = cells.take(rows)
    sure, subtotals = matches(labels, TOTAL), matches(labels, _SUBTOTAL)
    # A label that half the rows have is a class.
    if (sure & ~subtotals).sum() * 2 >= max(len(cells), 3):
        return found
    sums, means = sure | matches(labels, _MAYBE_SUM), matches(labels, _MAYBE_MEAN)
    last = rows >= len(cells) - _LAST_ROWS
    summaries = matches(labels, _SUMMARY) & ~sure
    if is_first_column and last[summaries].all():
        sure |= summaries
    if (sums & ~sure).any():
        sure[sums] |= _add_up(frame, rows[sums]) | _name_their_group(cells, rows[sums])
    if is_first_column and (means & ~sure).any() and last[means].all():
        sure[means] |= _are_means(frame, rows[means], rows[sums | means])
    found[rows[sure]] = True
    return found


def _may_be_labelled(cells: Strings) -> Mask:
    # Most cells are numbers, which a look at their two ends rules out.
    worded = ~as_mask(pc.less(cells, "A")) | as_mask(pc.ends_with(cells, "otal"))
    words = cells if worded.all() else cells.filter(worded)
    worded[worded] = as_mask(pc.match_substring_regex(words, f"(?i){_SUM}|{_MEAN}"))
    return worded


def _add_up(frame: pd.DataFrame, rows: Integers) -> Mask:
    """Which of `rows` are, in half their numbers, the sum of the group above, of the group
    below, or of all the other rows."""
    agreeing, present = np.zeros((3, len(rows))), np.zeros(len(rows))
    starts = np.append(0, rows)
    with np.errstate(over="ignore", invalid="ignore"):
        for values in _number_columns(frame):
            own, others = values[rows], np.nan_to_num(values)
            others[rows] = 0
            groups = np.add.reduceat(others, starts)
            sums = np.array([groups[:-1], groups[1:], np.full(len(rows), others.sum())])
            telling = np.nan_to_num(own) != 0
            agreeing += np.isclose(sums, own, rtol=1e-3, atol=0) & telling
            present += telling
    # One equal number beside a single row is too easily chance.
    sizes = np.diff(np.concatenate([[-1], rows, [len(frame)]])) - 1
    several = np.array([sizes[:-1], sizes[1:], np.full(len(rows), sizes.sum())]) > 1
    return np.asarray(((agreeing * 2 >= present) & (agreeing + several > 1)).any(axis=0))


def _name_their_group(cells: Strings, rows: Integers) -> Mask:
    """`Total Norte` under or over `Norte`, whose numbers may be rates that do not add up."""
    found = np.zeros(len(rows), np.bool_)
    for place, row in enumerate(rows[:_MOST_GROUPS].tolist()):
        label = cells[row].as_py()
        group = _AROUND_GROUP.sub("", label)
        beside = cells[max(row - 1, 0) : row + 2].to_pylist()
        found[place] = group not in ("", label) and group in beside
    return found


def _are_means(frame: pd.DataFrame, rows: Integers, summaries: Integers) -> Mask:
    agreeing, present = np.zeros(len(rows)), np.zeros(len(rows))
    with np.errstate(over="ignore", invalid="ignore"):
        for values in _number_columns(frame):
            others = np.delete(values, summaries)
            if len(others := others[~np.isnan(others)]):
                agreeing += np.abs(values[rows] - others.mean()) <= 0.05 * others.std()
                present += ~np.isnan(values[rows])
    return agreeing * 2 > present


def _number_columns(frame: pd.DataFrame) -> list[Floats]:
    return [cells.to_numpy() for _, cells in frame.items() if cells.dtype == np.float64]


def summed_totals(frame: pd.DataFrame) -> Mask:
    """A first or last row that is the sum of the rest, as Brasil is above its states."""
    found = np.zeros(len(frame), np.bool_)
    columns = _number_columns(frame)
    if len(frame) < 5:
        return found
    with np.errstate(over="ignore", invalid="ignore"):
        sums = np.array([np.nansum(values) for values in columns])
        for end in (0, -1):
            own = np.array([values[end] for values in columns])
            agreeing = np.flatnonzero(np.isclose(sums, 2 * own, rtol=1e-6, atol=0) & (own != 0))
            # The sum of two or three numbers is too easily matched by chance.
            telling = sum(np.count_nonzero(columns[i] > 0) > 3 for i in agreeing)
            needed = 1 if len(columns) < 3 or frame.iloc[end].isna().any() else 2
            found[end] = telling >= needed and all(
                abs(own[i]) >= np.nanmax(np.abs(columns[i])) for i in agreeing
            )
    return found
