"""How cells were written, where that is not the plain writing of their values."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from costlib.tables.arrays import Floats, Integers, Mask, Strings, lengths, strings, strings_of
from costlib.tables.cells.measures import without_suffixes
from costlib.tables.cells.numerals import find_numerals

# Longer runs of digits would be read back as codes.
_LARGEST_WHOLE = 1e16
# From here on, Arrow writes an exponent.
_LARGE = 1e10


@dataclass(frozen=True, eq=False)
class Spellings:
    """Of one column: the cell on `lines[i]` was written `texts[i]`. The lines ascend.

    An empty text stands for the plain writing. It marks an edit, which the file must not override.
    """

    lines: Integers = field(default_factory=lambda: np.empty(0, np.int32))
    texts: Strings = field(default_factory=lambda: strings([]))

    def __len__(self) -> int:
        return len(self.lines)

    @property
    def nbytes(self) -> int:
        return int(self.lines.nbytes + self.texts.nbytes)

    def at(self, lines: Integers) -> Strings:
        """A text for each of `lines`, empty where none is recorded."""
        if not len(self):
            return pa.repeat("", len(lines))
        places = np.minimum(np.searchsorted(self.lines, lines), len(self) - 1)
        return self.texts.take(pa.array(places, mask=self.lines[places] != lines)).fill_null("")

    def only(self, kept: Mask) -> "Spellings":
        return Spellings(self.lines[kept], self.texts.filter(kept))

    def updated(self, newer: "Spellings") -> "Spellings":
        if not len(newer):
            return self
        lines, places = np.unique(np.concatenate([newer.lines, self.lines]), return_index=True)
        return Spellings(lines, pa.concat_arrays([newer.texts, self.texts]).take(places))


def plain_texts(cells: "pd.Series[Any]", decimal: str) -> Strings:
    """Whole numbers have no `.0`, others have every digit, and a gap is empty."""
    if cells.dtype.kind != "f":
        return strings_of(cells)
    values = cells.to_numpy()
    gaps = np.isnan(values)
    whole = (values == np.floor(values)) & (np.abs(values) < _LARGEST_WHOLE)
    digits = pa.array(np.where(whole, values, 0).astype(np.int64), mask=gaps).cast(pa.string())
    if (whole | gaps).all():
        return digits.fill_null("")
    texts = pa.array(values, mask=gaps | whole).cast(pa.string())
    if (large := ~whole & (np.abs(values) >= _LARGE)).any():
        written = strings([repr(value) for value in values[large].tolist()])
        texts = pc.replace_with_mask(texts, pa.array(large), written)
    if decimal != ".":
        texts = pc.replace_substring(texts, ".", decimal)
    return pc.coalesce(texts, digits, "")


def spelt_texts(
    cells: "pd.Series[Any]", lines: Integers, spellings: Spellings | None, decimal: str
) -> Strings:
    """Each cell's own text, or else its plain one."""
    plain = plain_texts(cells, decimal)
    if not spellings:
        return plain
    own = spellings.at(lines)
    return pc.if_else(lengths(own) > 0, own, plain)


def in_mark(texts: Strings, values: Floats, decimal: str) -> Strings:
    """Numbers that need the other decimal mark are given this one, or else left to be plain."""
    gaps = np.isnan(values)
    swapped = texts
    for old, new in (".", "\0"), (",", "."), ("\0", ","):
        swapped = pc.replace_substring(swapped, old, new)
    swapped = pc.if_else(_read_as(swapped, values, decimal), swapped, "")
    return pc.if_else(gaps | _read_as(texts, values, decimal), texts, swapped)


def _read_as(texts: Strings, values: Floats, decimal: str) -> Mask:
    numerals = find_numerals(without_suffixes(texts))
    right = numerals.fits[decimal].copy()
    if right.any():
        right[right] = numerals.values(decimal, right) == values[right]
    return right
