"""Guesses the separator: the one that leaves the most text in cells that are numbers or dates."""

import re
from dataclasses import dataclass

import numpy as np
import pyarrow.compute as pc

from costlib.tables.arrays import lengths, matches
from costlib.tables.cells.measures import without_suffixes
from costlib.tables.cells.numerals import find_numerals
from costlib.tables.cells.words import DATE
from costlib.tables.formats.splitting import join_blocks, split_blocks
from costlib.tables.grid import Grid
from costlib.tables.limits import MARGIN_ROWS
from costlib.tables.notes import Note, warning

_DECLARATION = re.compile(rb'"?sep=([^\n"])"?[,;\t]*(?=\n|$)', re.IGNORECASE)
_OPENING = re.compile(rb"(?:\n*+[^\n]++){0,%d}" % (2 * MARGIN_ROWS))
_RUN_OF_NUMBERS = r'.*\d[.%]?"? +"?[-+.]?\d.*'
_SAMPLE_BYTES = 1 << 18
# Commas and spaces come last in a tie, since they also occur within numbers and names.
_BY_PREFERENCE = ("\t", ";", "|", ",", " ")


@dataclass(frozen=True)
class _Trial:
    separator: str | None
    grid: Grid
    recognised: int  # Bytes in cells that are numbers or dates.
    regularity: float  # The share of rows that have the commonest width.
    crowded: bool  # Whether cells still hold several numbers with spaces between.
    torn: int  # Cells with half a pair of quotes.


def take_declaration(text: bytes) -> tuple[bytes, str | None]:
    """Excel's `sep=;` line, if any, and the text with that line left blank."""
    found = _DECLARATION.match(text)
    return (text[found.end() :], found[1].decode()) if found else (text, None)


def guess_separator(text: bytes) -> tuple[str | None, list[Note]]:
    """None means that the text is one column."""
    sample = _opening(text)
    whole = _try(sample, None)
    trials = [_try(sample, mark) for mark in _BY_PREFERENCE if mark.encode() in sample]
    for trial in trials:
        # A separator that only ever ends a line is padding, and the line is one cell.
        widest = trial.grid.extents.max()
        if trial.separator != " " and (widest == 0 or (widest == 1 and trial.regularity == 1)):
            return trial.separator, []
    trials = [trial for trial in trials if _is_plausible(trial, trials)]
    if not trials:
        return None, []
    best = max(trials, key=lambda trial: (trial.recognised * trial.regularity, trial.regularity))
    if whole.recognised > best.recognised and best.separator in (",", " "):
        return _split_or_whole(whole.grid, best)
    return best.separator, []


def _opening(text: bytes) -> bytes:
    """The first lines, whole."""
    end = text.find(b"\n", _SAMPLE_BYTES) + 1 or len(text)
    found = _OPENING.match(text, 0, end)
    return found[0] if found else b""


def _try(sample: bytes, separator: str | None) -> _Trial:
    grid = join_blocks(split_blocks(sample, separator))
    dates, runs = matches(grid.cells, DATE), matches(grid.cells, _RUN_OF_NUMBERS)
    cells = grid.cells
    if separator not in (None, " "):
        # Otherwise only a split at its space would find the number in 70 kg.
        cells = pc.if_else(dates | runs, cells, without_suffixes(cells))
    known = find_numerals(cells).valid | dates
    widths = grid.widths[grid.filled_rows]
    if separator:
        known &= np.repeat(grid.widths > 1, grid.extents)
    commonest = np.bincount(widths[widths > 1], minlength=1).max()
    recognised = int(lengths(cells)[known].sum())
    crowded = (runs & ~known).sum() * 2 >= commonest
    torn = int(matches(grid.cells, r'"[^"]*|[^"]*"[,;|].*|.*[,;|]"[^"]*').sum())
    return _Trial(separator, grid, recognised, commonest / max(len(widths), 1), bool(crowded), torn)


def _is_plausible(trial: _Trial, rivals: list[_Trial]) -> bool:
    if trial.separator != " ":
        return trial.regularity > (0 if trial.recognised else 0.5)
    # Any sentence splits at its spaces, so they must give rows at least as even as any rival's.
    if not trial.recognised:
        return trial.regularity == 1
    return not any(_beats_spaces(rival, trial) for rival in rivals if rival is not trial)


def _beats_spaces(rival: _Trial, spaces: _Trial) -> bool:
    if spaces.torn and not rival.torn and rival.regularity > 0.5:
        return True
    if rival.crowded:
        return False
    if rival.separator != "," and rival.regularity > 0.5:
        return True
    return rival.regularity > spaces.regularity and (rival.recognised > 0 or rival.regularity == 1)


def _split_or_whole(whole: Grid, split: _Trial) -> tuple[str | None, list[Note]]:
    """Whole lines read as numbers: is `1,5` one number, or two?"""
    lines = whole.column(0, np.arange(len(whole.lines)))
    numbers, widths = find_numerals(lines).valid, split.grid.widths
    if len(numbers) != len(widths):
        return split.separator, []
    if not numbers.any():
        return None, []
    first = int(numbers.argmax())
    names = whole.filled_rows[whole.filled_rows < first]
    # Nobody writes a number of its own as 05, or with its currency sign in another cell.
    joined = matches(lines.filter(numbers), r".*\d[, ]0\d.*|.*[$%].*").any()
    named = len(names) and widths[names[-1]] == widths[first] > 1
    if named and (split.separator == "," or not joined):
        return split.separator, []
    if joined or widths[first] == 1 or (widths[numbers] != widths[first]).any():
        return None, []
    example = whole.texts(first)[0]
    if len(names):
        return None, [warning("one_column", example=example)]
    return split.separator, [warning("several_columns", example=example)]
