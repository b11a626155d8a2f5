"""Finds the numbers that stand for a gap, such as −999. A false alarm deletes real data, so a
number that is only suspect is pointed out and kept."""

import re
from collections.abc import Collection, Mapping
from typing import Any

import numpy as np

from costlib.tables.arrays import Floats
from costlib.tables.notes import Note, warning

_NINES = re.compile(r"-?99+(\.9+)?|-9\.99+")
# Never positive: 1000 and 5000 are prices, doses and caps.
_ROUND = re.compile(r"-[1-9]00+|-9")
# Surveys tell "refused" from "does not know" by the codes next to 99.
_COMPANION = re.compile(r"-?(9+[678]|77+|88+)")
_MOST_AT_ONE_END = 4
_PLACEHOLDERS = (-9999.0, -999.0)
# Distances from the nearest other value, in spreads of the other values.
_FAR, _FAR_ACROSS_ZERO = 3.0, 1.5
# A long tail reaches far by itself, so a code must be this many times the largest other value.
_BEYOND_A_TAIL = 15.0
_FEW = 10


def empty_gap_codes(columns: Mapping[str, Floats], decimal: str, keep: bool) -> list[Note]:
    """Empties the codes in place, unless told to `keep` them, and says which they are."""
    own = {name: _codes(values) for name, values in columns.items()}
    shared = {code for codes, _ in own.values() for code in codes}
    found: dict[str, list[float]] = {}
    notes, count = [], 0
    for name, values in columns.items():
        codes, suspects = _codes(values, shared) if shared else own[name]
        notes += _suspect_notes(name, values, suspects, codes, decimal)
        if codes:
            found[name], cells = codes, np.isin(values, codes)
            count += int(cells.sum())
            if not keep:
                values[cells] = np.nan
    if not found:
        return notes
    every = sorted({code for codes in found.values() for code in codes})
    said: dict[str, Any] = {"codes": [_digits(code, decimal) for code in every], "cells": count}
    key = "gap_codes_kept" if keep else "gap_codes"
    return [warning(key, count=len(every), columns=list(found), **said), *notes]


def gap_code_doubts(name: str, values: Floats, decimal: str) -> list[Note]:
    """Points out a column's codes, where there is no reading again to undo emptying them."""
    codes, suspects = _codes(values)
    return _suspect_notes(name, values, codes + suspects, [], decimal)


def _suspect_notes(
    name: str, values: Floats, suspects: list[float], codes: list[float], decimal: str
) -> list[Note]:
    lowest = np.fmin.reduce(values, initial=0.0)
    if lowest in _PLACEHOLDERS and (values == lowest).sum() == (values < lowest / 2).sum():
        suspects = [*suspects, lowest]
    return [
        warning("placeholder", column=name, value=_digits(value, decimal))
        for value in sorted(set(suspects) - set(codes))
    ]


def _codes(values: Floats, elsewhere: Collection[float] = ()) -> tuple[list[float], list[float]]:
    """The column's codes, and its suspects. `elsewhere` are the codes of the file's columns."""
    ends = np.fmin.reduce(values, initial=0.0), np.fmax.reduce(values, initial=0.0)
    if not any(map(_looks_like_code, ends)):
        return [], []
    levels, counts = np.unique(values[~np.isnan(values)], return_counts=True)
    low = _far_end(levels, counts, elsewhere, -1)
    high = _far_end(levels[low:], counts[low:], elsewhere, 1)
    rest = slice(low, len(levels) - high)
    codes, suspects = [], []
    for place in (*range(low), *range(rest.stop, len(levels))):
        level = float(levels[place])
        sure = level in elsewhere or (level < 0 and _is(_NINES, level))
        # What most rows hold may be a state of its own, such as "never contacted".
        likely = counts[place] < counts[rest].sum() and not _is_list_of_choices(levels[rest])
        is_telling = counts[place] > 1 or level in elsewhere or _stands_alone(level, levels[rest])
        if is_telling and (sure or likely):
            codes.append(level)
        elif sure or _is(_NINES, level):
            suspects.append(level)
    return codes, suspects


def _stands_alone(level: float, rest: Floats) -> bool:
    """Whether once is enough. A single 99 may be a mark, 999.99 a price and −99 a loss."""
    if len(rest) < 3 or not _is(_NINES, level) or _digits(level).endswith(".99"):
        return False
    is_far = len(rest) >= 5 and (level > 900 or rest[0] - level > _FAR_ACROSS_ZERO * np.ptp(rest))
    return bool(is_far or level < -900)


def _far_end(levels: Floats, counts: Any, elsewhere: Collection[float], sign: int) -> int:
    """How many of the lowest levels (`sign` −1) or the highest (1) are codes far from the rest."""
    outward, counts = levels[::-sign], counts[::-sign]
    found = 0
    for taken in range(1, min(_MOST_AT_ONE_END, len(levels) - 2) + 1):
        code = float(outward[taken - 1])
        if code * sign <= 0 or not _looks_like_code(code):
            break
        peeled = outward[:taken]
        nines = any(_is(_NINES, level) for level in peeled)
        if not nines and not _is(_ROUND, code):
            continue
        rest = outward[taken:]
        shares = np.cumsum(counts[taken:]) / counts[taken:].sum()
        middle, far = rest[np.searchsorted(shares, [0.5, 0.9])].tolist()
        if sign > 0:
            is_far = _is_far_above(code, rest, middle, far)
        else:
            is_far = _is_far_below(code, rest, far, nines or code in elsewhere)
        found = taken if is_far else found
    return found


def _is_far_above(code: float, rest: Floats, middle: float, far: float) -> bool:
    """`rest` descends. `middle` is its median, and nine tenths of it are `far` or more."""
    edge = float(rest[0])
    # 999 is at home among 49 and 199.
    if np.mean([_digits(level).endswith("9") for level in rest[:100]]) > 0.5:
        return False
    if edge - middle > 4 * (middle - far) and middle >= 0 and edge > 2 * middle:
        return code >= _BEYOND_A_TAIL * edge
    return code - edge >= _FAR * (edge - far) and code >= 2 * edge


def _is_far_below(code: float, rest: Floats, far: float, expected: bool) -> bool:
    """`rest` ascends, and nine tenths of it are `far` or less."""
    edge = float(rest[0])
    distance, spread = edge - code, far - edge
    if expected:
        return edge >= 0 or (distance >= _FAR_ACROSS_ZERO * spread and code <= 3 * edge)
    if len(rest) < 5:
        return False
    if edge >= 0:
        return far > 0 and distance >= _FAR_ACROSS_ZERO * spread
    # A rent is round among other expenses, and a loss of 100% among other returns.
    return far > 0 and code < -100 and distance >= _FAR * spread


def _is_list_of_choices(levels: Floats) -> bool:
    """Such as the plans 10, 20 and 50, beside which any round number is one more."""
    return len(levels) <= _FEW and not (levels % 5).any()


def _looks_like_code(value: float) -> bool:
    return any(_is(pattern, value) for pattern in (_NINES, _ROUND, _COMPANION))


def _is(pattern: re.Pattern[str], value: float) -> bool:
    return bool(pattern.fullmatch(_digits(value)))


def _digits(value: float, decimal: str = ".") -> str:
    return f"{value:.15g}".replace(".", decimal)
