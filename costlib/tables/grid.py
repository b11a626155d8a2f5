"""The cells of a file or sheet, as text, before anything is known of their meaning."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pyarrow as pa

from costlib.tables.arrays import Floats, Integers, Strings, joined

_PIECE_BYTES = 1 << 23


@dataclass(frozen=True, eq=False)
class Grid:
    """Row `i` begins at `cells[starts[i]]`, and on source line `lines[i]`.

    `widths[i]` counts its cells as written, and `extents[i]` leaves out the empty ones at its
    end, so is 0 for a blank row. Where a format has types, `stored` holds the value of each cell
    that is a number already, and NaN elsewhere. A `named` grid has its names in row 0, and only
    data below.
    """

    cells: Strings
    starts: Integers
    widths: Integers
    extents: Integers
    lines: Integers
    last_line: int
    stored: Floats | None = None
    named: bool = False
    #: The positions of the columns that the file declares to be categories.
    categories: frozenset[int] = frozenset()

    @cached_property
    def filled_rows(self) -> Integers:
        return np.flatnonzero(self.extents)

    def row(self, index: int) -> Strings:
        return self.cells.slice(self.starts[index], self.extents[index])

    def texts(self, index: int) -> list[str]:
        return list(self.row(index).to_pylist())

    def column(self, position: int, rows: Integers) -> Strings:
        """A large one is taken in pieces, since Arrow doubles its buffer as that fills."""
        if len(rows) < 2 or (count := self.cells.get_total_buffer_size() // _PIECE_BYTES) < 2:
            return self._taken(position, rows)
        return joined(self._taken(position, some) for some in np.array_split(rows, count))

    def _taken(self, position: int, rows: Integers) -> Strings:
        absent = self.extents[rows] <= position
        places = pa.array(self.starts[rows] + position, mask=absent if absent.any() else None)
        cells = self.cells.take(places)
        return cells.fill_null("") if cells.null_count else cells

    def stored_column(self, position: int, rows: Integers) -> Floats | None:
        return None if self.stored is None else self.stored[self.starts[rows] + position]


def row_extents(cell_lengths: Integers, starts: Integers) -> Integers:
    filled = np.concatenate([[-1], np.flatnonzero(cell_lengths)])
    last_filled = filled[np.searchsorted(filled, starts[1:]) - 1]
    return np.asarray(np.maximum(last_filled + 1 - starts[:-1], 0), np.int32)
