"""The ways in which people and spreadsheets write a number."""

import math
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from costlib.tables.arrays import Floats, Mask, Strings, as_mask, matches, strings
from costlib.tables.cells.shapes import Shapes, shapes_of

DECIMALS = (".", ",")
OTHER_MARK = {".": ",", ",": "."}

_EXPONENT = r"(?:[eE][-+]?\d+)?"
_GRAMMARS = {
    ".": rf"-?(?:(?:\d+\.?\d*|\.\d+){_EXPONENT}|[1-9]\d{{0,2}}(?:,\d{{3}})+(?:\.\d*)?)",
    ",": rf"-?(?:(?:\d+|\d*,\d+){_EXPONENT}|[1-9]\d{{0,2}}(?:\.\d{{3}})+(?:,\d+)?)",
}
CURRENCY = r"(?:(?:R|r|US|U|A|C)?\$|[€£¥₹]|BRL|USD|EUR)"
UNIT = rf"(?:{CURRENCY}|%)"
_FOOTNOTE = r" ?(?:\([\da-z]\)|\[(?:\d\d?|[a-z])\]|\*{1,3})"
_DRESSED = rf"(?:{UNIT}|[-+−–‐‑\d.,()'’eE\pZ\p{{Cf}}])+(?:{_FOOTNOTE})?"
# In order: each pattern may count on what those before it have done.
_UNDRESSING = (
    (r"\p{Cf}|^'", ""),
    (r"[−–‐‑]", "-"),
    (r"[\pZ'’]+", " "),
    (rf"([\d%]){_FOOTNOTE}$", r"\1"),
    (rf"^{CURRENCY} ?-$|^- ?{CURRENCY}$", "0"),  # Excel's accounting format for zero.
    (rf"^([-+(]?) ?{CURRENCY} ?| ?{UNIT}(\)?)$", r"\1\2"),
    (r"^\( ?([\d.,][^()]*?) ?\)$|^([\d.,]*[.,]\d+)-$|^- (.*)$", r"-\1\2\3"),
    (r"^\+ ?([\d.,])", r"\1"),
)
_SPACED = r"-?[1-9]\d{0,2}(?: \d{3})+(?:[.,]\d+)?"


@dataclass(frozen=True)
class Numerals:
    """Cells without their currency or per cent signs, and which read with each decimal mark."""

    bare: Strings
    shapes: Shapes
    fits: dict[str, Mask]
    dressed: Mask

    @property
    def valid(self) -> Mask:
        return self.fits["."] | self.fits[","]

    def only(self, decimal: str) -> Mask:
        return self.fits[decimal] & ~self.fits[OTHER_MARK[decimal]]

    def ambiguous(self) -> Mask:
        """Cells like 25.461, which the two marks read a thousand times apart."""
        return self.fits["."] & self.fits[","] & self.shapes.match(r".*[.,].*")

    def values(self, decimal: str, wanted: Mask) -> Floats:
        """The wanted cells, which must fit the mark, each rounded correctly to a float."""
        digits = self.bare if wanted.all() else self.bare.filter(wanted)
        thousands = OTHER_MARK[decimal]
        if self.shapes.match(f".*[{thousands}].*").any():
            digits = pc.replace_substring(digits, thousands, "")
        return np.asarray(_with_points(digits).cast(pa.float64()))

    def rough_values(self) -> Floats:
        """Every cell by whichever mark fits it, for where `1.234` need not be settled."""
        values = np.full(len(self.bare), np.nan)
        for mark, fits in self.fits.items():
            values[fits] = self.values(mark, fits)
        return values


def _with_points(digits: Strings) -> Strings:
    _, offsets, text = digits.buffers()
    text = pa.py_buffer(text.to_pybytes().replace(b",", b"."))
    return pa.StringArray.from_buffers(len(digits), offsets, text, offset=digits.offset)


def find_numerals(cells: Strings) -> Numerals:
    shapes = shapes_of(cells)
    fits = {mark: shapes.match(grammar) for mark, grammar in _GRAMMARS.items()}
    dressed = ~(fits["."] | fits[","]) & shapes.match(_DRESSED)
    if dressed.any():
        cells = pc.replace_with_mask(cells, pa.array(dressed), _undress(cells.filter(dressed)))
        shapes = shapes_of(cells)
        fits = {mark: shapes.match(grammar) for mark, grammar in _GRAMMARS.items()}
    return Numerals(cells, shapes, fits, dressed)


def _undress(cells: Strings) -> Strings:
    encoded = cells.dictionary_encode()
    bare = encoded.dictionary
    for pattern, replacement in _UNDRESSING:
        # Looking is several times faster than replacing.
        if as_mask(pc.match_substring_regex(bare, pattern)).any():
            bare = pc.replace_substring_regex(bare, pattern, replacement)
    bare = pc.if_else(matches(bare, _SPACED), pc.replace_substring(bare, " ", ""), bare)
    return bare.take(encoded.indices)


def parse_number(text: str, decimal: str) -> float | None:
    """One typed number, or None. `decimal` settles `1.234`; `0.5` and `0,5` need no settling."""
    numerals = find_numerals(strings([text.strip().encode(errors="replace").decode()]))
    for mark in (decimal, OTHER_MARK[decimal]):
        if numerals.fits[mark][0]:
            value = float(numerals.values(mark, numerals.fits[mark])[0])
            return value if math.isfinite(value) else None
    return None
