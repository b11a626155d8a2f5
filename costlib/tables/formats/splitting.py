"""Cuts text into cells. Unlike a CSV library, it keeps ragged rows and every row's line."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from costlib.tables.arrays import Integers, Strings, joined, lengths
from costlib.tables.cells.formulas import unguarded
from costlib.tables.formats.quotes import quoted_spans
from costlib.tables.grid import Grid, row_extents

SEPARATORS = (",", ";", "\t", "|", " ")
USUAL_SEPARATOR = {".": ",", ",": ";"}  # Beside each decimal mark.
BLOCK_BYTES = 1 << 19
_LINE_FEED, _SPACE = ord("\n"), ord(" ")


@dataclass(frozen=True)
class Block:
    """Some whole rows, without their trailing empty cells. They end at byte `end` of the text."""

    cells: Strings
    widths: Integers
    extents: Integers
    heights: Integers
    end: int


def split_blocks(text: bytes, separator: str | None) -> Iterator[Block]:
    """A block at a time, so that the working arrays stay small. No separator gives one column."""
    text = text if text.endswith(b"\n") else text + b"\n"
    delimiters = b" \t\n" if separator == " " else (separator or "").encode() + b"\n"
    start = 0
    while start < len(text):
        end = text.find(b"\n", start + BLOCK_BYTES) + 1 or len(text)
        opens, closes = quoted_spans(text, start, end, delimiters)
        while len(closes) and start + closes[-1] >= end:
            end = text.find(b"\n", start + int(closes[-1])) + 1
            opens, closes = quoted_spans(text, start, end, delimiters)
        yield _split(text[start:end], delimiters, opens, closes, end)
        start = end


def join_blocks(blocks: Iterable[Block]) -> Grid:
    shapes = []

    def cells_of(block: Block) -> Strings:
        shapes.append((block.widths, block.extents, block.heights))
        return block.cells

    cells = joined(map(cells_of, blocks))
    widths, extents, heights = map(np.concatenate, zip(*shapes, strict=True))
    next_lines = np.cumsum(heights, dtype=np.int32) + 1
    return Grid(
        cells=cells,
        starts=np.cumsum(extents, dtype=np.int32) - extents,
        widths=widths,
        extents=extents,
        lines=next_lines - heights,
        last_line=int(next_lines[-1]) - 1,
    )


def _split(text: bytes, delimiters: bytes, opens: Integers, closes: Integers, end: int) -> Block:
    codes = np.frombuffer(text, np.uint8).copy()
    line_feeds = codes == _LINE_FEED
    cuts = np.logical_or.reduce([codes == delimiter for delimiter in delimiters])
    if len(opens):
        quotes = np.zeros(len(codes), np.bool_)
        quotes[opens] = quotes[closes] = True
        cuts &= ~np.logical_xor.accumulate(quotes)
    places = np.flatnonzero(cuts)
    row_ends = np.flatnonzero(line_feeds[places])
    heights = np.diff(np.searchsorted(np.flatnonzero(line_feeds), places[row_ends]), prepend=-1)

    # Delimiters and enclosing quotes become spaces, which the trimming then removes.
    codes[places] = codes[opens] = codes[closes] = _SPACE
    offsets = np.append(0, places + 1).astype(np.int32)
    cells = pa.StringArray.from_buffers(len(places), pa.py_buffer(offsets), pa.py_buffer(codes))
    starts = np.append(0, row_ends + 1)
    if _SPACE in delimiters:
        kept = np.diff(offsets) > 1
        cells, starts = cells.filter(kept), np.append(0, np.cumsum(kept))[starts]
    cells = (pc.ascii_trim_whitespace if text.isascii() else pc.utf8_trim_whitespace)(cells)
    if len(opens) and b'""' in text:
        cells = pc.replace_substring(cells, '""', '"')
    if b"'" in text:
        cells = unguarded(cells)
    widths, extents = np.diff(starts).astype(np.int32), row_extents(lengths(cells), starts)
    if (extents < widths).any():
        cells = cells.filter(np.arange(len(cells)) < np.repeat(starts[:-1] + extents, widths))
    return Block(cells, widths, extents, heights.astype(np.int32), end)
