"""Gives a cell that is merged down several rows to each of them."""

from dataclasses import replace
from typing import TypeAlias

import numpy as np

from costlib.core.errors import InputError
from costlib.tables.arrays import Integers, lengths
from costlib.tables.cells.numerals import find_numerals
from costlib.tables.grid import Grid, row_extents
from costlib.tables.limits import MAX_MERGED_BYTES, MAX_SHEET_CELLS, MEGABYTE
from costlib.tables.notes import LISTED, Note, remark, warning

#: The row and column of the first cell, and of the last, counted from 0.
Merge: TypeAlias = tuple[tuple[int, int], tuple[int, int]]


def fill_merges(grid: Grid, merges: list[Merge]) -> tuple[Grid, list[Note]]:
    """Never across columns, where a title would pass for a row of names. Nor into a row with
    nothing else in it, which only makes the row above look taller."""
    if not merges or grid.stored is None or not len(grid.filled_rows):
        return grid, []
    width, sizes = int(grid.widths[0]), lengths(grid.cells)
    sources, targets = _covered_cells(merges, len(grid.lines), width)
    wanted = (sizes[sources] > 0) & (sizes[targets] == 0) & (grid.extents[targets // width] > 0)
    sources, targets = sources[wanted], targets[wanted]
    if not len(sources):
        return grid, []
    if sizes[sources].sum(dtype=np.int64) > MAX_MERGED_BYTES:
        raise InputError("table.error.too_much_merged", limit=MAX_MERGED_BYTES // MEGABYTE)
    places = np.arange(len(sizes), dtype=np.int32)
    places[targets] = sources
    cells = grid.cells.take(places)
    extents = row_extents(lengths(cells), np.append(grid.starts, len(cells)))
    filled = replace(grid, cells=cells, extents=extents, stored=grid.stored[places])
    return filled, _notes(grid, np.unique(sources))


def _covered_cells(merges: list[Merge], height: int, width: int) -> tuple[Integers, Integers]:
    """The place in the grid of each cell under a merge's first, after the place of that first."""
    tops, lefts, bottoms, _ = np.array(merges, np.int64).reshape(-1, 4).T
    counts = np.maximum(np.minimum(bottoms, height - 1) - tops, 0) * (lefts < width)
    # Only merges that overlap can cover more cells than a sheet has.
    if counts.sum() > min(2 * height * width, MAX_SHEET_CELLS):
        raise InputError("table.error.broken_workbook")
    sources = np.repeat(tops * width + lefts, counts)
    below = np.arange(1, len(sources) + 1) - np.repeat(np.cumsum(counts) - counts, counts)
    return sources, sources + below * width


def _notes(grid: Grid, sources: Integers) -> list[Note]:
    """A number may be a group's total, which repeating would count several times."""
    numbers = find_numerals(grid.cells.take(sources)).valid
    notes = []
    if not numbers.all():
        labels = grid.cells.take(sources[~numbers]).unique()[:LISTED].to_pylist()
        notes.append(remark("merged_down", labels=labels))
    if numbers.any():
        lines = np.unique(grid.lines[sources[numbers] // grid.widths[0]])[:LISTED].tolist()
        notes.append(warning("merged_numbers", count=int(numbers.sum()), lines=lines))
    return notes
