"""Reads a column as numbers, where most of its cells are."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pyarrow.compute as pc

from costlib.tables.arrays import Floats, Integers, Mask, Strings, lengths, matches
from costlib.tables.cells.decimals import Evidence, mark_name
from costlib.tables.cells.numerals import DECIMALS, OTHER_MARK, UNIT, Numerals, find_numerals
from costlib.tables.cells.totals import TOTAL
from costlib.tables.cells.words import DASH, DATE, NUMBER_GAP
from costlib.tables.notes import LISTED, Note, remark, warning

_INFINITY = r"(?i:[-+−]?(inf|infinity|∞))"
_MEASURE = r"[-−]?\d[\d.,]*(?: ?(?:[KMB]|[kcm]?[gml][23²³]?|[°º][CF]|mil|mi|bi)| \pL{1,8})"
_PLACEHOLDERS = (-9999.0, -999.0)


@dataclass(frozen=True, eq=False)
class NumberColumn:
    """`stored` is a workbook's own numbers, and `decimal` the mark that the user insists on."""

    name: str
    cells: Strings
    lines: Integers
    stored: Floats | None
    decimal: str | None

    @cached_property
    def _is_stored(self) -> Mask:
        return (
            np.zeros(len(self.cells), np.bool_) if self.stored is None else ~np.isnan(self.stored)
        )

    @cached_property
    def _numerals(self) -> Numerals:
        written = self.cells if self.stored is None else pc.if_else(self._is_stored, "", self.cells)
        return find_numerals(written)

    @cached_property
    def _numbers(self) -> Mask:
        return self._is_stored | self._numerals.valid

    @cached_property
    def _words(self) -> Mask:
        words = ~self._numbers
        words[words] = ~matches(self.cells.filter(words), f"{NUMBER_GAP}|{_INFINITY}")
        return words

    def holds_numbers(self) -> bool:
        numbers, words = int(self._numbers.sum()), int(self._words.sum())
        if words * 4 <= numbers:
            return not self.holds_codes()
        if words > numbers:
            return False
        # Many words among a few recurring numbers are labels, as in 1, 2, 3+.
        distinct = len(self.cells.filter(self._numbers).unique())
        return words == 1 or distinct > 10 or distinct * 2 > numbers

    def holds_codes(self) -> bool:
        """Postcodes and the like, whose leading zeros or last digits a float would lose."""
        shapes, numbers = self._numerals.shapes, self._numerals.valid
        if not numbers.any() or self._numerals.dressed[numbers].any():
            return False
        if not shapes.match(r"\d{3,}")[numbers].all():
            return False
        sizes = lengths(self.cells)[numbers]
        return bool(shapes.match(r"0\d+").any() or 16 < sizes.min() == sizes.max() < 50)

    def why_not_numbers(self) -> list[Note]:
        numbers, words = self._numbers.sum(), self._words.sum()
        if words * 4 <= numbers:
            return [remark("codes", column=self.name)]
        if words <= numbers * 4:
            return [warning("kept_as_text", column=self.name, words=self._examples(self._words))]
        return self._unit_notes()

    def _unit_notes(self) -> list[Note]:
        measures = self.cells.filter(self._numerals.shapes.match(_MEASURE))
        if len(measures) * 2 <= self._words.sum() or matches(measures[:1], DATE).any():
            return []
        # Many different endings are names, as in 11 Rondônia and 12 Acre.
        if len(pc.ascii_ltrim(measures, "-0123456789., ").unique()) > 3:
            return []
        return [warning("with_units", column=self.name, example=measures[0].as_py())]

    def evidence(self) -> Evidence:
        ambiguous = self._numerals.ambiguous()
        example = self.cells[int(ambiguous.argmax())].as_py()
        votes = {mark: int(self._numerals.only(mark).sum()) for mark in DECIMALS}
        return Evidence(self.name, votes, int(ambiguous.sum()), example)

    def read(self, decimal: str) -> tuple[Floats, list[Note]]:
        numerals, other = self._numerals, OTHER_MARK[decimal]
        values = np.full(len(self.cells), np.nan) if self.stored is None else self.stored.copy()
        values[numerals.fits[decimal]] = numerals.values(decimal, numerals.fits[decimal])
        notes = []
        if (contrary := numerals.only(other)).any():
            # No reading of 2.5 has a decimal comma, so even then it is two and a half.
            values[contrary] = numerals.values(other, contrary)
            if self.decimal:
                notes.append(warning("decimal_contrary", column=self.name, mark=mark_name(other)))
        values[np.isinf(values)] = np.nan
        return values, notes + self._gap_notes(values) + self._doubts(values)

    def _gap_notes(self, values: Floats) -> list[Note]:
        gaps = np.isnan(values)
        strays, dashes = gaps.copy(), gaps.copy()
        unread = self.cells.filter(gaps)
        strays[gaps] = ~matches(unread, f"{NUMBER_GAP}|{TOTAL}")
        dashes[gaps] = matches(unread, DASH)
        notes = []
        if dashes.any():
            # Counts with dashes and never a 0 are how the statistics portals write zero.
            present = values[~gaps]
            counts = len(present) and present.min() > 0 and not (present % 1).any()
            notes.append((warning if counts else remark)("dashes", columns=[self.name]))
        if strays.any():
            lines = self.lines[strays][:LISTED].tolist()
            words, count = self._examples(strays), int(strays.sum())
            notes.append(warning("strays", column=self.name, count=count, words=words, lines=lines))
        return notes

    def _doubts(self, values: Floats) -> list[Note]:
        notes = []
        if self._numerals.dressed.any():
            found = pc.extract_regex(self.cells.filter(self._numbers), f"(?P<unit>{UNIT})")
            units = found.drop_null().field("unit").unique().to_pylist()
            if len(units) > 1 or (units == ["%"] and found.null_count):
                notes.append(warning("mixed_units", column=self.name, units=units))
            elif units == ["%"]:
                notes.append(remark("percent", columns=[self.name]))
        # A spreadsheet that took 1.234 for a thousand leaves 1.5 beside it as text.
        if self._is_stored.any() and self._numerals.valid.any():
            examples = self._examples(self._numerals.valid)
            notes.append(warning("partly_text", column=self.name, words=examples))
        for placeholder in _PLACEHOLDERS:
            if 0 < (values == placeholder).sum() == (values < placeholder / 2).sum():
                notes.append(warning("placeholder", column=self.name, value=placeholder))
        return notes

    def _examples(self, wanted: Mask) -> list[str]:
        return list(self.cells.filter(wanted).unique()[:LISTED].to_pylist())
