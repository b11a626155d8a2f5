"""Turns a table whose variables run across its rows, as `x 1 2 3` over `y 2 4 5` does."""

import re
from dataclasses import replace

import numpy as np
import pyarrow as pa

from costlib.core.errors import InputError
from costlib.core.limits import MAX_COLUMNS
from costlib.tables.arrays import Integers, Strings, matches, strings
from costlib.tables.cells.numerals import find_numerals
from costlib.tables.cells.words import DATE, MONTH, NUMBER_GAP
from costlib.tables.formats.file import Split
from costlib.tables.formats.records.columns import Cells, check_records, split_of
from costlib.tables.grid import Grid
from costlib.tables.layout.layout import find_layout
from costlib.tables.limits import MARGIN_ROWS
from costlib.tables.notes import remark, warning
from costlib.tables.vocabulary import TIMES, words_of

# So few rows would be of no use as examples, unless they are variables.
_MOST_VARIABLES, _MOST_UNNAMED = 3, 5


def upright(split: Split, header: int | None, transpose: bool | None) -> Split:
    """Transposes the table if asked to, or if `transpose` is None and it runs across."""
    grid = split.grid
    if len(grid.filled_rows) <= MAX_COLUMNS:
        split = replace(split, options=(*split.options, "transpose"))
    is_in_doubt = transpose is None and not grid.named and len(grid.filled_rows) < MARGIN_ROWS / 5
    if not (transpose or is_in_doubt) or grid.extents.max(initial=0) <= (0 if transpose else 3):
        return split
    try:
        layout = find_layout(grid, header, split.separator)
    except InputError:
        if transpose:
            raise
        return split
    names = [0] if grid.named else np.flatnonzero(grid.lines == layout.header)
    rows = np.concatenate([names, layout.rows]).astype(int)
    # The cells before the first number of any row are labels.
    numbers = (find_numerals(grid.row(row)).valid for row in rows[-_MOST_VARIABLES:])
    labels = min((int(own.argmax()) for own in numbers if own.any()), default=1)
    if not transpose and not _runs_across(grid, rows, labels):
        return split
    note = (remark if transpose else warning)("transposed")
    return replace(
        split, grid=_transposed(grid, rows, labels), as_written=grid, notes=[*split.notes, note]
    )


def _runs_across(grid: Grid, rows: Integers, labels: int) -> bool:
    def are_values(cells: Strings) -> bool:
        return bool(
            (find_numerals(cells).valid | matches(cells, f"{DATE}|(?i:{MONTH})|{NUMBER_GAP}")).all()
        )

    count = int(grid.extents[rows].min()) - labels
    is_algebra = all(re.fullmatch(r"[A-Za-z]\d*", grid.texts(row)[0]) for row in rows)
    is_algebra = is_algebra and grid.texts(rows[-1])[0].lower() == "y"
    is_short = len(rows) <= _MOST_VARIABLES and count > (len(rows) if labels else _MOST_UNNAMED)
    is_short = is_short and not (labels and matches(grid.row(rows[-1])[:1], DATE).all())
    is_even = len(set(grid.extents[rows].tolist())) == 1
    return (
        (is_algebra or is_short)
        and count > 2
        and is_even
        and all(are_values(grid.row(r)[labels:]) for r in rows)
    )


def _transposed(grid: Grid, rows: Integers, labels: int) -> Grid:
    """The last of each row's `labels` names its column. Rows are numbered as the columns were."""
    places = np.arange(labels, int(grid.extents[rows].max()))
    check_records(len(places), len(rows))
    columns = []
    for row in rows:
        padded = pa.concat_arrays(
            [grid.row(row), strings([""] * (places[-1] + 1 - grid.extents[row]))]
        )
        name = padded[labels - 1].as_py() if labels else ""
        stored = None if grid.stored is None else grid.stored[grid.starts[row] + places]
        columns.append(Cells(name, padded[labels:], stored))
    # Over a row of dates stands the name of the rows below it, such as `Country`.
    is_dated = matches(columns[0].texts, rf"{DATE}|(19|20)\d\d").all()
    if is_dated and len(columns[0].name) > 1 and TIMES.isdisjoint(words_of(columns[0].name)):
        columns[0] = columns[0]._replace(name="t")
    return split_of(columns, places + 1).grid
