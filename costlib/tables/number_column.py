"""Reads a column as numbers, where most of its cells are."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pyarrow.compute as pc

from costlib.tables.arrays import Floats, Integers, Mask, Strings, lengths, matches
from costlib.tables.decimals import Evidence, mark_name
from costlib.tables.layout import LISTED
from costlib.tables.notes import Note, remark, warning
from costlib.tables.numerals import DECIMALS, OTHER_MARK, UNIT, Numerals, find_numerals
from costlib.tables.words import DASH, NUMBER_GAP

_INFINITY = r"(?i:[-+−]?(inf|infinity|∞))"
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
        sizes = lengths(self.cells)[self._numerals.valid]
        if (
            not len(sizes)
            or sizes.min() < 3
            or not (self._numerals.fits["."] | ~self._numbers).all()
        ):
            return False
        codes = self.cells.filter(self._numerals.valid)
        too_long = 16 < sizes.min() == sizes.max() < 50
        return bool((too_long or matches(codes, r"0\d+").any()) and matches(codes, r"\d+").all())

    def why_not_numbers(self) -> list[Note]:
        if self._numbers.sum() * 4 < self._words.sum() or not self._numbers.any():
            return []
        if not self._words.any():
            return [remark("codes", column=self.name)]
        return [warning("kept_as_text", column=self.name, words=self._examples(self._words))]

    def evidence(self) -> Evidence:
        ambiguous = self._numerals.ambiguous()
        example = self.cells[int(ambiguous.argmax())].as_py() if ambiguous.any() else None
        votes = {mark: int(self._numerals.only(mark).sum()) for mark in DECIMALS}
        return Evidence(self.name, votes, example)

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
        strays[gaps], dashes[gaps] = ~matches(unread, NUMBER_GAP), matches(unread, DASH)
        notes = [remark("dashes", columns=[self.name])] if dashes.any() else []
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
            if (values == placeholder).any() and (values < placeholder / 2).sum() == (
                values == placeholder
            ).sum():
                notes.append(warning("placeholder", column=self.name, value=placeholder))
        return notes

    def _examples(self, wanted: Mask) -> list[str]:
        return list(self.cells.filter(wanted).unique()[:LISTED].to_pylist())
