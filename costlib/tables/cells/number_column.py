"""Reads a column as numbers, where most of its cells are."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from costlib.tables.arrays import Floats, Integers, Mask, Strings, lengths, matches
from costlib.tables.cells.decimals import Evidence, mark_name
from costlib.tables.cells.measures import Measures, find_measures, written_units
from costlib.tables.cells.numerals import DECIMALS, OTHER_MARK, Numerals, find_numerals
from costlib.tables.cells.totals import TOTAL
from costlib.tables.cells.units import Units, is_multiplier, tally_units
from costlib.tables.cells.words import DASH, DATE, NUMBER_GAP
from costlib.tables.notes import LISTED, Note, remark, warning

_INFINITY = r"(?i:[-+−]?(inf|infinity|∞))"
_MEASURE = r"[-−]?\d[\d.,]*(?: ?(?:[KMB]|[kcm]?[gml][23²³]?|[°º][CF]|mil|mi|bi)| \pL{1,8})"
# Numbers with no unit are in another one where they are this many times the rest, as 175 to 1.75 m.
_UNLIKE = 50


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
    def _parts(self) -> tuple[Measures | None, Numerals]:
        stored = self._is_stored
        written = pc.if_else(stored, "", self.cells) if stored.any() else self.cells
        numerals = find_numerals(written)
        if self._is_stored.sum() * 2 > len(written):
            return None, numerals
        measures = find_measures(self.name, written, numerals)
        return measures, find_numerals(measures.numbers) if measures else numerals

    @property
    def _measures(self) -> Measures | None:
        return self._parts[0]

    @property
    def _numerals(self) -> Numerals:
        return self._parts[1]

    @cached_property
    def _units(self) -> Units:
        if not self._measures and not (self._numerals.dressed & self._numerals.valid).any():
            return Units([], np.zeros(len(self.cells), np.bool_))
        measures = self._measures or Measures(self.cells, pa.repeat("", len(self.cells)))
        return tally_units(written_units(measures, self._numerals))

    @property
    def _unit(self) -> str | None:
        return next(iter(self._units.names), None)

    def unit(self) -> str | None:
        """One stray % does not make a column of percentages."""
        return self._unit if self._units.usual.sum() * 2 >= self._numbers.sum() else None

    @cached_property
    def _other_units(self) -> Mask:
        """The numbers that cannot be taken to have the column's unit."""
        others = self._numbers & ~self._units.usual
        if self._unit is None or not others.any():
            return np.zeros_like(others)
        if len(self._units.names) > 1:
            return others
        if not self._measures:
            return np.zeros_like(others)
        sizes = np.abs(self._numerals.rough_values())
        if self.stored is not None:
            sizes[self._is_stored] = np.abs(self.stored[self._is_stored])
        # Zero is the same in any unit.
        others &= sizes > 0
        if is_multiplier(self._unit):
            return others
        # A gap code has no unit, and is meant to be unlike the rest.
        others &= ~matches(self.cells, r"-?99+([.,]9+)?|-\d00+")
        usual = sizes[self._units.usual & (sizes > 0)]
        if not others.any() or not len(usual):
            return np.zeros_like(others)
        unlike = abs(np.log(np.median(sizes[others])) - np.log(np.median(usual))) > np.log(_UNLIKE)
        return others if unlike else np.zeros_like(others)

    @cached_property
    def _numbers(self) -> Mask:
        return self._is_stored | self._numerals.valid

    @cached_property
    def _words(self) -> Mask:
        words, not_a_word = ~self._numbers, f"{NUMBER_GAP}|{_INFINITY}"
        # Filtering would copy nearly all of a column of prose.
        if words.sum() * 2 > len(words):
            return words & ~matches(self.cells, not_a_word)
        words[words] = ~matches(self.cells.filter(words), not_a_word)
        return words

    def is_all_numbers(self) -> bool:
        """But for its gaps, and all in one unit."""
        return not self._words.any() and not self._other_units.any()

    def holds_numbers(self) -> bool:
        return self._is_mostly_numbers() and not self._other_units.any()

    def _is_mostly_numbers(self) -> bool:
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
        if self._measures or not numbers.any() or self._numerals.dressed[numbers].any():
            return False
        if not shapes.match(r"\d{3,}")[numbers].all():
            return False
        sizes = lengths(self.cells)[numbers]
        return bool(shapes.match(r"0\d+").any() or 16 < sizes.min() == sizes.max() < 50)

    def why_not_numbers(self) -> list[Note]:
        numbers, words = self._numbers.sum(), self._words.sum()
        if words <= numbers and (odd := self._other_units).any():
            usual, lines = self._examples(self._units.usual)[0], self.lines[odd][:LISTED].tolist()
            said = {"usual": usual, "others": self._examples(odd)[:3], "lines": lines}
            return [warning("mixed_units", column=self.name, count=int(odd.sum()), **said)]
        if words * 4 <= numbers:
            return [remark("codes", column=self.name)]
        if words <= numbers * 4:
            return [warning("kept_as_text", column=self.name, words=self._examples(self._words))]
        return self._suffix_notes()

    def _suffix_notes(self) -> list[Note]:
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
        return values, notes + self._gap_notes(values) + self._unit_notes() + self._doubts()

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

    def _unit_notes(self) -> list[Note]:
        # A price with no currency sign leaves no doubt.
        if self._unit is None or not (self._measures or self._unit == "%"):
            return []
        example = self.cells[int(self._units.usual.argmax())].as_py()
        if (bare := self._numbers & ~self._units.usual).any():
            return [warning("unitless", column=self.name, usual=example, bare=self._examples(bare))]
        if not self._measures:
            return [remark("percent", columns=[self.name])]
        if self._measures.could_be_dates:
            return [warning("scores_or_dates", column=self.name, example=example)]
        if self._unit[1:].isdigit() and self._unit[0] == "/":
            return [remark("scores", column=self.name, total=int(self._unit[1:]))]
        return [remark("unit", column=self.name, unit=self._unit)]

    def _doubts(self) -> list[Note]:
        notes = []
        # A spreadsheet that took 1.234 for a thousand leaves 1.5 beside it as text.
        if self._is_stored.any() and self._numerals.valid.any():
            examples = self._examples(self._numerals.valid)
            notes.append(warning("partly_text", column=self.name, words=examples))
        return notes

    def _examples(self, wanted: Mask) -> list[str]:
        return list(self.cells.filter(wanted).unique()[:LISTED].to_pylist())
