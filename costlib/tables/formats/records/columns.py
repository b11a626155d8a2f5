"""Named columns of typed values, as a grid."""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from costlib.core.errors import InputError
from costlib.tables.arrays import (
    Floats,
    Integers,
    Strings,
    joined,
    lengths,
    release_memory,
    strings,
)
from costlib.tables.formats.file import Split
from costlib.tables.grid import Grid, row_extents
from costlib.tables.limits import MAX_SHEET_CELLS, check_shape
from costlib.tables.notes import Note, warning

#: Whole numbers beyond this stay digits, so that an ID keeps its last ones.
LARGEST_EXACT = 2**53
_BLOCK_BYTES = 4_000_000
_DEPENDS_ON_MARK = r"^\D*\d{1,3}[.,]\d{3}\D*$"


class Cells(NamedTuple):
    """A column's texts, which are empty for gaps, and the values of those that are numbers."""

    name: str
    texts: Strings
    stored: Floats | None = None
    is_category: bool = False


def check_records(rows: int, columns: int) -> None:
    check_shape(rows, columns, MAX_SHEET_CELLS)


def text_cells(name: str, texts: Any) -> Cells:
    return Cells(name, pc.utf8_trim_whitespace(texts.cast(pa.string()).fill_null("")))


def number_cells(name: str, values: Floats) -> Cells:
    return Cells(name, pa.array(values, from_pandas=True).cast(pa.string()).fill_null(""), values)


def date_cells(name: str, moments: Any) -> Cells:
    """In ISO form, without the fractions of a second or the time of day where those are all 0."""
    texts = moments.cast(pa.string())
    for nothing in r"\.0+$", r" 00:00:00$":
        if pc.all(pc.match_substring_regex(texts, nothing)).as_py():
            texts = pc.replace_substring_regex(texts, nothing, "")
    return text_cells(name, texts)


def split_of(
    columns: list[Cells], lines: Integers, nested: Sequence[str] = (), notes: Sequence[Note] = ()
) -> Split:
    """Empties `columns`, to free their memory. `nested` names those that were left out."""
    loss = InputError("table.error.nested", columns=nested) if nested else None
    if not columns:
        raise loss or InputError("table.error.empty")
    # Only a number written as text is open to a choice of decimal mark.
    marked = any(map(_depends_on_mark, columns))
    said = [*notes, *([warning("nested", columns=nested)] if nested else [])]
    return Split(_grid(columns, lines), said, options=("decimal",) if marked else (), loss=loss)


def _depends_on_mark(column: Cells) -> bool:
    texts = column.texts if column.stored is None else column.texts.filter(np.isnan(column.stored))
    return bool(pc.any(pc.match_substring_regex(texts, _DEPENDS_ON_MARK)).as_py())


def _grid(columns: list[Cells], lines: Integers) -> Grid:
    height, width = len(lines) + 1, len(columns)
    stored = np.full((height, width), np.nan)
    for place, column in enumerate(columns):
        if column.stored is not None:
            stored[1:, place] = column.stored
    cells = joined(_row_by_row(columns))
    categories = frozenset(place for place, column in enumerate(columns) if column.is_category)
    columns.clear()
    release_memory(cells.nbytes)
    starts = np.arange(height + 1) * width
    extents, lines = row_extents(lengths(cells), starts), np.append(0, lines)
    shape = starts[:-1], np.diff(starts), extents
    return Grid(cells, *shape, lines, int(lines[-1]), stored.ravel(), True, categories)


def _row_by_row(columns: list[Cells]) -> Iterator[Strings]:
    """The names and then the cells, in blocks that stay small however long the texts are."""
    yield strings([column.name for column in columns])
    rows, width = len(columns[0].texts), len(columns)
    step = rows // (sum(column.texts.nbytes for column in columns) // _BLOCK_BYTES + 1) + 1
    for at in range(0, rows, step):
        by_column = pa.concat_arrays([column.texts[at : at + step] for column in columns])
        yield by_column.take(np.arange(len(by_column)).reshape(width, -1).T.ravel())
