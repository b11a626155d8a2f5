"""Finds rows that sum up the others. They are only pointed out, since a guess can be wrong."""

import numpy as np
import pandas as pd
import pyarrow.compute as pc

from costlib.tables.arrays import Mask, Strings, as_mask, matches

TOTAL = r"(?i:(grand |sub-? ?)?tota(l|is|ls)( geral| general)?:?)"
# These are ordinary labels too (média, Total Recall), so they count only in the last rows.
_SUMMARY = r"(?i:((sub)?tota(l|is|ls)|soma|sum|m[eé]dia|mean|average|insgesamt|summe)\b.*)"
_LAST_ROWS = 3
LABEL_COLUMNS = 3


def labelled_totals(cells: Strings, is_first_column: bool) -> Mask:
    found = np.zeros(len(cells), np.bool_)
    # Most cells are numbers, which a look at one character rules out.
    worded = ~as_mask(pc.less(cells, "A"))
    words = cells if worded.all() else cells.filter(worded)
    found[worded] = matches(words, _SUMMARY) if is_first_column else False
    if found[:-_LAST_ROWS].any():
        found[:] = False
    found[worded] |= matches(words, TOTAL)
    # A label that half the rows have is a class.
    return found if found.sum() * 2 < max(len(found), 3) else np.zeros_like(found)


def summed_totals(frame: pd.DataFrame) -> Mask:
    """A first or last row that is the sum of the rest, as Brasil is above its states."""
    found = np.zeros(len(frame), np.bool_)
    columns = [cells.to_numpy() for _, cells in frame.items() if cells.dtype == np.float64]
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
