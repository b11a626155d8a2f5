"""Numbers with something after them: a unit, as in `70 kg`, or a total, as in `7 / 10`.

One cell cannot show that it is a measure, since `3 B` may be a class. Only its column can.
"""

from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from costlib.tables.arrays import Mask, Strings, lengths, matches
from costlib.tables.cells.numerals import CURRENCY, UNIT, Numerals, find_numerals
from costlib.tables.cells.scores import judge_fractions
from costlib.tables.cells.units import is_known, unit_key
from costlib.tables.cells.words import DATE, NUMBER_GAP

_NUMBER = rf"[-+−]?(?:{CURRENCY}\pZ?)?[.,]?\d(?:[\d.,]|\pZ\d{{3}})*(?:[eE][-+]?\d+)?"
_OUT_OF = r"(?:/|(?i:out of|of|de)\pZ)\pZ*"
# Not \pL, which takes far longer to compile than a small file does to read.
_WORD = r"[A-Za-zÀ-ÖØ-öø-ÿµμΩ]{1,15}[23²³]?"
_SUFFIX = (
    rf"{_OUT_OF}\d{{1,4}}(?:[.,]0+)?|[°º]\pZ?[CFcf]|°|(?i:sq\.? ){_WORD}\.?"
    rf"|(?:{_WORD})?/{_WORD}|{_WORD}\.?"
)
# For shapes, which do not tell digits apart.
MEASURE = rf"{_NUMBER}\pZ*(?:{_SUFFIX})".replace("[23", r"[\d").replace("0+", r"\d+")
_PARTS = rf"^(?P<number>{_NUMBER})\pZ*(?P<suffix>{_SUFFIX})$"
_CLOCK = r"(?i:\d\d? ?[ap]m)"
_SAMPLE = 500
_MOST_SPELLINGS = 30
# More words than these after the numbers are names, as in 11 Rondônia and 12 Acre.
_MOST_UNKNOWN = 3


@dataclass(frozen=True)
class Measures:
    """A column's cells in two parts. Those that are not measures are whole in `numbers`."""

    numbers: Strings
    suffixes: Strings
    could_be_dates: bool = False


def split_measures(cells: Strings, plain: Mask | None = None) -> Measures:
    """Takes whatever could be a unit for one. `plain` marks the cells known to be numbers."""
    if plain is None:
        # Most calls end here, at a pattern that is quick to compile.
        plain = matches(cells, r"[-+\d.,]*")
        plain = plain if plain.all() else find_numerals(cells).valid | plain
    if plain.all():
        return Measures(cells, pa.repeat("", len(cells)))
    encoded = pc.if_else(plain, "", cells).dictionary_encode()
    parts = pc.extract_regex(encoded.dictionary, _PARTS)
    numbers, suffixes = (pc.struct_field(parts, part) for part in ("number", "suffix"))
    suffixes = pc.replace_substring_regex(suffixes, rf"^{_OUT_OF}(\d+).*", r"/\1")
    return Measures(
        pc.coalesce(numbers.take(encoded.indices), cells),
        suffixes.fill_null("").take(encoded.indices),
    )


def without_suffixes(cells: Strings) -> Strings:
    return split_measures(cells).numbers


def written_units(measures: Measures, numerals: Numerals) -> Strings:
    """Each number's currency or per cent sign and its suffix. `numerals` are of the numbers."""
    units = measures.suffixes
    if numerals.dressed.any():
        found = pc.extract_regex(measures.numbers, f"(?P<sign>{UNIT})")
        signs = pc.struct_field(found, "sign").fill_null("")
        units = pc.ascii_trim_whitespace(pc.binary_join_element_wise(signs, units, " "))
    return pc.if_else(numerals.valid, units, "")


def find_measures(name: str, cells: Strings, numerals: Numerals) -> Measures | None:
    """None unless at least half of the cells are measures, in one unit or in several."""
    if numerals.valid.mean() > 0.5:
        return None
    shaped = numerals.shapes.match(MEASURE) & ~numerals.valid
    if not shaped.any() or shaped.sum() * 2 < (~numerals.shapes.match(NUMBER_GAP)).sum():
        return None
    places = np.flatnonzero(shaped)
    sample = cells.take(places[:: len(places) // _SAMPLE + 1])
    if matches(sample, f"{DATE}|{_CLOCK}").mean() > 0.5:
        return None
    parts = split_measures(sample)
    fractions = matches(parts.suffixes, r"/\d+")
    verdict = "scores"
    if fractions.mean() > 0.5:
        marks = find_numerals(parts.numbers.filter(fractions)).rough_values()
        totals = pc.utf8_ltrim(parts.suffixes.filter(fractions), "/").cast(pa.float64())
        verdict = judge_fractions(name, sample.filter(fractions), marks, np.asarray(totals))
    elif not _are_units(sample, parts):
        return None
    if verdict == "other":
        return None
    whole = split_measures(cells, ~shaped)
    return Measures(whole.numbers, whole.suffixes, verdict == "scores or dates")


def _are_units(cells: Strings, parts: Measures) -> bool:
    spellings = parts.suffixes.unique().to_pylist()
    if len(spellings) > _MOST_SPELLINGS:
        return False
    keys = np.array([unit_key(spelling) for spelling in spellings])
    cell_keys = keys[np.asarray(pc.index_in(parts.suffixes, value_set=pa.array(spellings)))]
    spaced = lengths(cells) > lengths(parts.numbers) + lengths(parts.suffixes)
    known = unknown = 0
    for key in set(keys):
        own = cell_keys == key
        numbers, suffix = parts.numbers.filter(own), parts.suffixes[int(own.argmax())].as_py()
        apart = spaced[own].any() or matches(numbers, r".*[.,$].*").any()
        # 3B is a class and 4G a network.
        is_code = not apart and len(suffix) == 1 and suffix.isupper() and lengths(numbers).max() < 2
        if is_known(suffix) and not is_code:
            known += own.sum()
        elif apart and len(numbers.unique()) > 1:
            unknown += own.sum()
    with_units = known + unknown if len(set(keys)) <= _MOST_UNKNOWN else known
    return bool(with_units * 2 > len(cells))
