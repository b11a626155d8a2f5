"""Finds the rows that summarise the others: totals, means, extremes and spreads."""

import re
from collections.abc import Callable, Sequence
from functools import partial
from itertools import product
from typing import Any

import numpy as np
import pandas as pd
import pyarrow.compute as pc

from costlib.tables.arrays import Floats, Integers, Mask, Strings, as_mask, matches

_SUM = r"(?:(?:sub[- ]?)?tota(?:l|is|ls)|soma(?:t[oó]ri[oa])?|sum|insgesamt|summe|Σ|∑)"
_SUBTOTAL = r"(?i:(.*[^a-zà-ÿ])?sub[- ]?tota(l|is|ls)([^a-zà-ÿ].*)?)"
TOTAL = rf"(?i:(grand )?tota(l|is|ls)( geral| general)?:?)|{_SUBTOTAL}"
# These are ordinary labels too (Total Recall, Max), so their numbers must agree.
_MAYBE_SUM = rf"(?i:{_SUM}([^a-zà-ÿ].*)?|.*[^a-zà-ÿ]{_SUM}:?)"
_PLAIN_SUM = rf"(?i:{_SUM}( (d[aeo]s?|geral|final|general)\b.*| ?[(=].*|\b.*:)?)"
#: What a label may call a statistic, and the ways in which a spreadsheet works it out.
_STATISTICS: dict[str, tuple[Callable[[Floats], Any], ...]] = {
    r"m[eé]dias?|mean|average|avg": (np.mean,),
    r"mediana?|50%": (np.median,),
    r"m[aá]x(im[ou]m?|ima)?|maior|highest": (np.max,),
    r"m[ií]n(im[ou]m?|ima)?|menor|lowest": (np.min,),
    r"st(an)?d(ard|e?v)?|sd|dp|desv(io|pad)?": (np.std, partial(np.std, ddof=1)),
    r"var(i[aâ]nc(e|ia))?": (np.var, partial(np.var, ddof=1)),
    r"count|contagem|n": (len,),
    r"range|amplitude": (np.ptp,),
}
_AROUND_GROUP = re.compile(rf"^{_SUM}\W+(?:(?:d[aeo]s?|of|for) )?|\W+{_SUM}:?$|:$", re.IGNORECASE)
_MOST_STATISTICS = 10
_MOST_GROUPS = 2_000
LABEL_COLUMNS = 3


def summary_rows(labels: Sequence[Strings], frame: pd.DataFrame) -> Mask:
    """`labels` are the cells, as written, of the first few columns of `frame`."""
    found = np.zeros(len(frame), np.bool_)
    for cells in labels:
        found |= _labelled_sums(cells, frame, cells is labels[0])
    for cells in labels if len(frame) > 3 else ():
        found |= _closing_statistics(cells, frame, found)
    if found.any():
        # A total must be the sum of the rows alone, without their mean or their maximum.
        rest = np.flatnonzero(~found)
        for cells in labels if found[-1] and len(rest) else ():
            found[rest] |= _labelled_sums(cells.take(rest), frame.iloc[rest], cells is labels[0])
    return found if found.any() else _summed_totals(frame)


def _labelled_sums(cells: Strings, frame: pd.DataFrame, is_first_column: bool) -> Mask:
    found = np.zeros(len(cells), np.bool_)
    rows = np.flatnonzero(_may_be_labelled(cells))
    rows = rows[matches(cells.take(rows), f"{TOTAL}|{_MAYBE_SUM}")] if len(rows) else rows
    # A label that half the rows have is a class.
    if not len(rows) or matches(cells.take(rows), r"(?i:total)").sum() * 2 >= max(len(cells), 3):
        return found
    labels = cells.take(rows)
    # A total of rates is no sum, so its name must do. Only at an end, since Total is a firm too.
    is_at_an_end = (rows == len(cells) - 1) | (rows == 0)
    is_named = matches(labels, f"{TOTAL}|{_PLAIN_SUM}" if is_first_column else TOTAL)
    is_total = matches(labels, TOTAL)
    recurs = is_total & (is_total.sum() > 1)
    sure = (is_named & is_at_an_end) | recurs | matches(labels, _SUBTOTAL)
    found[rows[sure | _add_up(frame, rows) | _name_their_group(cells, rows)]] = True
    return found


def _closing_statistics(cells: Strings, frame: pd.DataFrame, sums: Mask) -> Mask:
    """Finds the first or last rows that hold the statistic that their label names. The data may
    end at any of them, since the last student may be called Max."""
    first = max(len(cells) - _MOST_STATISTICS, 3)
    named = {
        row: ways
        for row in (0, *range(first, len(cells)))
        for pattern, ways in _STATISTICS.items()
        if re.search(rf"(?i)(?<![a-zà-ÿ])({pattern})(?![a-zà-ÿ])", cells[row].as_py())
    }
    columns, best = _number_columns(frame) if named else [], list[int]()
    for start, end in product((0, 1) if 0 in named else (0,), {*named, len(cells)} - {0}):
        data = [values[start:end][~sums[start:end]] for values in columns]
        outside = (row for row in named if not start <= row < end)
        own = [row for row in outside if _agrees(columns, row, data, named[row])]
        best = max(best, own, key=len)
    # Max may well share the top mark.
    if len(best) == len(columns) == 1 and cells[best[0]].as_py().lower() in ("max", "min"):
        best = []
    return np.isin(np.arange(len(cells)), best)


def _agrees(
    columns: list[Floats], row: int, data: list[Floats], ways: Sequence[Callable[[Floats], Any]]
) -> bool:
    """Whether most of a row's numbers are a statistic of the data, to the digits written."""
    votes = []
    with np.errstate(all="ignore"):
        for own, others in zip((float(values[row]) for values in columns), data, strict=True):
            if not np.isnan(own) and len(others := others[~np.isnan(others)]) > 1:
                places = len(f"{own:.10g}".partition(".")[2])
                rounding = min(0.51 * 10.0**-places, 0.3 * others.std()) + 1e-9 * abs(own)
                votes.append(any(abs(way(others) - own) <= rounding for way in ways))
    return sum(votes) * 2 > len(votes)


def _may_be_labelled(cells: Strings) -> Mask:
    # Most cells are numbers, which a look at their two ends rules out.
    worded = ~as_mask(pc.less(cells, "A")) | as_mask(pc.ends_with(cells, "otal"))
    words = cells if worded.all() else cells.filter(worded)
    worded[worded] = as_mask(pc.match_substring_regex(words, f"(?i){_SUM}"))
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


def _number_columns(frame: pd.DataFrame) -> list[Floats]:
    return [cells.to_numpy() for _, cells in frame.items() if cells.dtype == np.float64]


def _summed_totals(frame: pd.DataFrame) -> Mask:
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
            # Among plain numbers, one that happens to be a sum is more likely an outlier.
            has_a_label = len(columns) < min(3, frame.shape[1])
            needed = 1 if has_a_label or frame.iloc[end].isna().any() else 2
            found[end] = telling >= needed and all(
                abs(own[i]) >= np.nanmax(np.abs(columns[i])) for i in agreeing
            )
    return found
