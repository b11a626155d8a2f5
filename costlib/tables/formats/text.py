"""Delimited text: the format of whatever is no other."""

import re
from dataclasses import replace

from costlib.tables.formats.delimited import read_delimited
from costlib.tables.formats.file import ROW_BYTES, File, Split
from costlib.tables.formats.readable import decode
from costlib.tables.formats.typed_lists import read_typed
from costlib.tables.notes import warning

_ASCII = bytes(range(128))
_ACCENTED_WORD = re.compile(rb"\w*[\x80-\xff][\w\x80-\xff]{0,40}")


class Text(File):
    @staticmethod
    def recognises(data: bytes) -> bool:
        return True

    def __init__(self, data: bytes) -> None:
        super().__init__(data)
        self.expanded_bytes += ROW_BYTES * max(data.count(b"\n"), data.count(b"\r"))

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
