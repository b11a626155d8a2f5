"""Delimited text: the format of whatever is no other."""

import re
from dataclasses import replace

from costlib.core.limits import MAX_ROWS
from costlib.tables.formats.delimited import read_delimited
from costlib.tables.formats.file import MILLION, File, Split
from costlib.tables.formats.readable import decode
from costlib.tables.formats.text_size import filled_lines, text_size
from costlib.tables.formats.typed_lists import read_typed
from costlib.tables.limits import MARGIN_ROWS, MAX_TEXT_CELLS, check_shape
from costlib.tables.notes import warning

_ASCII = bytes(range(128))
_ACCENTED_WORD = re.compile(rb"\w*[\x80-\xff][\w\x80-\xff]{0,40}")


class Text(File):
    @staticmethod
    def recognises(data: bytes) -> bool:
        return True

    def memory(self, separator: str | None) -> float:
        return _memory(self.data, separator)

    def split(self, separator: str | None, sheet: str | None) -> Split:
        text, encoding = decode(self.data, self.encoding)
        if typed := separator is None and read_typed(text):
            return typed
        grid, used, notes = read_delimited(text, separator)
        split = Split(grid, notes, used, encoding)
        if text.isascii() or not (self.encoding or encoding.startswith("cp")):
            return split
        word = _ACCENTED_WORD.search(text, max(len(text) - len(text.lstrip(_ASCII)) - 20, 0))
        said = warning("encoding", example=word[0].decode(errors="ignore") if word else "")
        notes = notes if self.encoding else [*notes, said]
        return replace(split, notes=notes, options=(*split.options, "encoding"))


def _memory(content: bytes, separator: str | None) -> float:
    size = text_size(content, separator)
    if size.lines > MAX_ROWS + 3 * MARGIN_ROWS:
        # The third margin is for the lines that two blocks share, which count twice.
        check_shape(filled_lines(content), 1, spare=3 * MARGIN_ROWS)
    # Short rows are filled up to the table's width.
    cells = max(size.cells, (size.lines - size.blank_lines) * size.width)
    # Models that load on first use, and what the allocators keep, level off as files grow.
    overhead = (
        40 * MILLION + 14 * min(size.text_bytes, MILLION) + 2.9 * min(size.text_bytes, 10 * MILLION)
    )
    copies = 1.2 + (0.0 if content.isascii() else 0.4) + 3.2 * size.wrapped
    return (
        overhead
        + copies * size.text_bytes
        + 10 * min(cells, MAX_TEXT_CELLS)
        + 101 * min(size.lines, 2 * MAX_ROWS)
        + 110 * min(size.odd_lines, MAX_ROWS)
        + 2.55 * size.word_bytes
        + 7.4 * size.dressed_bytes
        + 10 * min(size.longest_line, 4 * MILLION)
    )
