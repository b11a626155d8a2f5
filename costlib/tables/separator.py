"""Guesses the separator: the one that leaves the most text in cells that are numbers or dates."""

import re
from dataclasses import dataclass

import numpy as np

from costlib.tables.arrays import lengths, matches
from costlib.tables.grid import Grid
from costlib.tables.limits import MARGIN_ROWS
from costlib.tables.notes import Note, warning
from costlib.tables.numerals import find_numerals
from costlib.tables.splitting import join_blocks, split_blocks
from costlib.tables.words import DATE

_DECLARATION = re.compile(rb'"?sep=([^\n"])"?[,;\t]*(?=\n|$)', re.IGNORECASE)
_OPENING = re.compile(rb"(?:\n*+[^\n]++){0,%d}" % (2 * MARGIN_ROWS))
_SAMPLE_BYTES = 1 << 18
# Commas and spaces come last in a tie, since they also occur within numbers and names.
_BY_PREFERENCE = ("\t", ";", "|", ",", " ")


@dataclass(frozen=True)
class _Trial:
    separator: str | None
    grid: Grid
    recognised: int  # Bytes in cells that are numbers or dates.
    regularity: float  # The share of rows that have the commonest width.


def take_declaration(text: bytes) -> tuple[bytes, str | None]:
    """Excel's `sep=;` line, if any, and the text with that line left blank."""
    found = _DECLARATION.match(text)
    return (text[found.end() :], found[1].decode()) if found else (text, None)


def guess_separator(text: bytes) -> tuple[str | None, list[Note]]:
    """None means that the text is one column."""
    opening = _OPENING.match(text, 0, _SAMPLE_BYTES)
    sample = opening[0] if opening else b""
    whole = _try(sample, None)
    trials = [_try(sample, mark) for mark in _BY_PREFERENCE if mark.encode() in sample]
    trials = [trial for trial in trials if _is_plausible(trial, trials)]
    if not trials:
        return None, []
    best = max(trials, key=lambda trial: (trial.recognised * trial.regularity, trial.regularity))
    if whole.recognised > best.recognised:
        return _split_or_whole(whole.grid, best)
    return best.separator, []


def _try(sample: bytes, separator: str | None) -> _Trial:
    grid = join_blocks(list(split_blocks(sample, separator)))
    known = find_numerals(grid.cells).valid | matches(grid.cells, DATE)
    widths = grid.widths[grid.filled_rows]
    if separator:
        known &= np.repeat(grid.widths > 1, grid.widths)
    commonest = np.bincount(widths[widths > 1], minlength=1).max()
    recognised = int(lengths(grid.cells)[known].sum())
    return _Trial(separator, grid, recognised, commonest / max(len(widths), 1))


def _is_plausible(trial: _Trial, rivals: list[_Trial]) -> bool:
    if trial.separator != " ":
        return trial.regularity > (0 if trial.recognised else 0.5)
    # Any sentence splits at its spaces, so they must give rows at least as even as any rival's.
    if not trial.recognised:
        return trial.regularity == 1
    return all(trial.regularity >= rival.regularity for rival in rivals if rival.recognised)


def _split_or_whole(whole: Grid, split: _Trial) -> tuple[str | None, list[Note]]:
    """Whole lines read as numbers: is `1,5` one number, or two?"""
    numbers = find_numerals(whole.cells).valid
    if (
        not numbers.any()
        or split.separator not in (",", " ")
        or len(numbers) != len(split.grid.lines)
    ):
        return None, []
    first = int(numbers.argmax())
    names = whole.filled_rows[whole.filled_rows < first]
    widths = split.grid.widths
    even = (widths[numbers] == widths[first]).all() and widths[first] > 1
    if len(names) and widths[first] > 1 and widths[names[-1]] == widths[first]:
        if split.separator == "," or not matches(whole.cells, r".*\d 0\d\d.*").any():
            return split.separator, []
    if not even or matches(whole.cells, r".*\d[, ]0\d.*|.*[$%].*").any():
        return None, []
    example = whole.texts(first)[0]
    if len(names):
        return None, [warning("one_column", example=example)]
    return split.separator, [warning("several_columns", example=example)]
