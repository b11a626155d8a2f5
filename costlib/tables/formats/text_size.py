"""How much delimited text holds, by counting its bytes and splitting a few of its lines."""

import codecs
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from costlib.tables.arrays import Integers, Mask, lengths
from costlib.tables.cells.numerals import find_numerals
from costlib.tables.formats.separator import guess_separator, take_declaration
from costlib.tables.formats.splitting import join_blocks, split_blocks
from costlib.tables.grid import Grid

_BLOCK_BYTES = 1 << 19
_SAMPLED_BYTES = 1 << 10  # Of each block, and on to the end of the line.
_LONGEST_SAMPLED = 1 << 16
_MOST_SAMPLED = 1 << 19
_MARKS = b",;\t|"
_LINE_FEED = ord("\n")


@dataclass
class TextSize:
    """Bytes are those of UTF-8. The last two fields are scaled up from a sample of lines."""

    text_bytes: int = 0
    lines: int = 0
    blank_lines: int = 0
    #: Lines that may be left out, each of which is then recorded.
    odd_lines: int = 0
    longest_line: int = 0
    cells: int = 0
    width: int = 1
    #: Whether each row seems to be whole in a single cell, and so is split twice.
    wrapped: bool = False
    word_bytes: float = 0
    #: The most bytes of cells like `R$ 5` in one column.
    dressed_bytes: float = 0


def text_size(content: bytes, separator: str | None) -> TextSize:
    size, samples = TextSize(), []
    tally: _Tally | None = None
    for block in _blocks(content):
        size.text_bytes += _utf8_size(block)
        tally = tally or _Tally(size, block, separator)
        tally.add(block)
        start = block.find(b"\n") + 1
        end = block.find(b"\n", start + _SAMPLED_BYTES, start + _LONGEST_SAMPLED) + 1
        samples.append(block[start : end or (len(block) if len(block) < _LONGEST_SAMPLED else 0)])
    if tally:
        step = sum(map(len, samples)) // _MOST_SAMPLED + 1
        sample = b"".join(samples[::step])
        _scale_up(size, sample.replace(b'"', b"") if size.wrapped else sample, tally.separator)
    return size


def filled_lines(content: bytes) -> int:
    """Those with more than separators and quotes."""
    return sum(len(block.translate(None, _MARKS + b' "').split()) for block in _blocks(content))


def _blocks(content: bytes) -> Iterator[bytes]:
    """In UTF-8 or a code page, with line feeds. A block may end within a line."""
    blocks = (content[at : at + _BLOCK_BYTES] for at in range(0, len(content), _BLOCK_BYTES))
    big_endian = content.startswith(codecs.BOM_UTF16_BE)
    if big_endian or content.startswith(codecs.BOM_UTF16_LE) or b"\n\0" in content[:_BLOCK_BYTES]:
        texts = codecs.iterdecode(blocks, "utf-16-be" if big_endian else "utf-16-le", "replace")
        blocks = (text.encode() for text in texts)
    for block in blocks:
        if b"\r" in block:
            codes = np.frombuffer(block, np.uint8)
            lone = (codes[:-1] == ord("\r")) & (codes[1:] != _LINE_FEED)
            yield block.replace(b"\r\n", b"\n").replace(b"\r", b"\n") if lone.any() else block
        else:
            yield block


def _utf8_size(block: bytes) -> int:
    if block.isascii():
        return len(block)
    # In UTF-8 an accent is a leading byte and a trailing one. Any other high byte grows.
    codes = np.frombuffer(block, np.uint8)
    high = codes >= 0x80
    paired = high[:-1] & ((codes[1:] & 0xC0) == 0x80)
    leading = np.count_nonzero((codes[:-1] >= 0xC2) & paired)
    is_utf8 = np.count_nonzero(high) <= np.count_nonzero(paired) + leading + 4
    return len(block) + (0 if is_utf8 else 2 * int(np.count_nonzero(high)))


def _split(sample: bytes, separator: str | None) -> Grid:
    text = sample.decode(errors="replace").encode()
    return join_blocks(list(split_blocks(text, separator)))


class _Tally:
    """Counts lines and cells into `size`, a block at a time."""

    def __init__(self, size: TextSize, first: bytes, separator: str | None) -> None:
        first = first.removeprefix(codecs.BOM_UTF8).replace(b"\r", b"")
        end = first.rfind(b"\n", 0, _LONGEST_SAMPLED * 4) + 1 or len(first)
        opening, declared = take_declaration(first[:end].decode(errors="replace").encode())
        self.separator = separator or declared or guess_separator(opening)[0]
        grid = _split(opening, self.separator)
        size.width = max(int(grid.extents.max()), 1)
        if size.width == 1 and len(grid.filled_rows):
            cell = grid.row(grid.filled_rows[0])
            counts = {chr(mark): cell[0].as_py().count(chr(mark)) for mark in _MARKS}
            if any(counts.values()) and not find_numerals(cell).valid.all():
                self.separator = max(counts, key=counts.__getitem__)
                size.wrapped, size.width = True, counts[self.separator] + 1
        self._size, self._open_line = size, 0

    def add(self, block: bytes) -> None:
        size, codes = self._size, np.frombuffer(block, np.uint8)
        ends = np.flatnonzero(codes == _LINE_FEED)
        starts = np.append(0, ends[ends < len(codes) - 1] + 1)
        cuts = self._cuts(block, ends)
        spans = np.diff(starts, append=len(codes))
        # A sum in bytes is several times faster, and good enough to tell widths apart.
        widths = np.add.reduceat(cuts.view(np.uint8), starts, dtype=np.uint8)
        blank = np.isin(codes[starts], list(b"\r\n"))
        empty = spans <= widths.astype(np.int32) + 2
        odd = empty | (widths != np.median(widths)) | (codes[starts] == ord("#"))
        size.lines += len(starts)
        size.blank_lines += int(np.count_nonzero(blank))
        size.odd_lines += int(np.count_nonzero(odd if self.separator else blank))
        size.cells += int(np.count_nonzero(cuts)) + len(starts) - int(np.count_nonzero(blank))
        size.longest_line = max(
            size.longest_line, int(spans.max()), self._open_line + int(spans[0])
        )
        self._open_line = int(spans[-1]) + (0 if len(ends) else self._open_line)

    def _cuts(self, block: bytes, ends: Integers) -> Mask:
        codes = np.frombuffer(block, np.uint8)
        if self.separator == " ":
            # Before each cell but the first of a line.
            spaces: Mask = (codes == ord(" ")) | (codes == ord("\t"))
            spaces[:-1] &= codes[1:] > ord(" ")
            return spaces
        cuts: Mask = codes == (self.separator or "\0").encode()[0]
        if b'"' in block and not self._size.wrapped and len(ends):
            quoted = _odd_so_far(codes == ord('"'))
            # Trusted only where every line closes its quotes. The block may begin within some.
            if (quoted[ends] == quoted[ends[0]]).all():
                cuts &= quoted == quoted[ends[0]]
        return cuts


def _odd_so_far(flags: Mask) -> Mask:
    """As `np.logical_xor.accumulate`, but eight flags at a time, which is what makes it quick."""
    packed = np.packbits(flags)
    for shift in 1, 2, 4:
        packed ^= packed >> shift
    packed[1:] ^= np.bitwise_xor.accumulate(packed[:-1] & 1) * np.uint8(255)
    return np.unpackbits(packed, count=len(flags)).view(np.bool_)


def _scale_up(size: TextSize, sample: bytes, separator: str | None) -> None:
    grid = _split(sample, separator)
    if not len(grid.cells) or size.longest_line > _LONGEST_SAMPLED:
        size.word_bytes = size.text_bytes
        return
    scale = size.text_bytes / len(sample)
    places = np.arange(len(grid.cells)) - np.repeat(grid.starts, grid.extents)
    sizes, numerals = lengths(grid.cells), find_numerals(grid.cells)
    columns = np.bincount(places, sizes)
    # A few words can keep a whole column as text.
    worded = np.bincount(places, ~numerals.valid & (sizes > 0)) * 6 > np.bincount(places)
    coded = np.bincount(places, numerals.shapes.match(r"0\d\d+|\d{17,}")) > 0
    size.word_bytes = min(scale * columns[worded | coded].sum(), size.text_bytes)
    size.dressed_bytes = scale * np.bincount(places, sizes * numerals.dressed).max()
