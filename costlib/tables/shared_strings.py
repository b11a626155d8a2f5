"""The texts that a workbook stores once, for its cells to name by their index."""

from array import array
from collections.abc import Iterable, Sequence

import numpy as np

from costlib.core.errors import InputError
from costlib.tables.limits import (
    MAX_SHEET_CELLS,
)
from costlib.tables.workbook_parts import parse, refuse


class SharedStrings:
    """The length of each, in bytes."""

    def __init__(self) -> None:
        self.lengths = np.zeros(0, np.int32)
        self.longest = 0

    def add(self, xml: Iterable[bytes]) -> None:
        """Of two parts with one name the engine may take either, so the longer string counts."""
        found, inside = array("i"), False

        def opened(name: str, _: object) -> None:
            nonlocal inside
            if name == "si" or name.partition(":")[2] == "si":
                if inside:
                    refuse()
                if len(found) == MAX_SHEET_CELLS:
                    raise InputError("table.error.too_many_texts", limit=MAX_SHEET_CELLS)
                found.append(0)
                inside = True

        def closed(name: str) -> None:
            nonlocal inside
            if name == "si" or name.partition(":")[2] == "si":
                inside = False

        def text(piece: str) -> None:
            if inside:
                found[-1] += len(piece)

        parse(xml, opened, closed, text)
        lengths = np.pad(self.lengths, (0, max(len(found) - len(self.lengths), 0)))
        lengths[: len(found)] = np.maximum(lengths[: len(found)], found)
        self.lengths, self.longest = lengths, int(lengths.max(initial=0))

    def total(self, indices: Sequence[int]) -> int:
        """An index that names no string counts as the longest."""
        places = np.asarray(indices, np.int64)
        known = places[(places >= 0) & (places < len(self.lengths))]
        unknown = len(places) - len(known)
        return int(self.lengths[known].sum(dtype=np.int64)) + unknown * self.longest
