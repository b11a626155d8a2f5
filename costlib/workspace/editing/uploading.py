"""Reads a file into a source, if the server's memory has room for it."""

from collections.abc import Mapping
from typing import Any

from costlib.tables import Opening, read_opening, read_table, reading_memory
from costlib.workspace.memory import BUDGET
from costlib.workspace.source import Source

# A file and its table, for each byte of an ordinary file. The real size is checked once it is read.
_HELD_PER_BYTE = 2


def uploaded_source(name: str, content: bytes, options: Mapping[str, Any]) -> Source:
    """Raises `NoRoom` before it parses anything."""
    reading = reading_memory(content, separator=options.get("separator"))
    held = _HELD_PER_BYTE * len(content)
    with BUDGET.arriving(held, max(len(content) + reading - held, 0)):
        return Source("upload", name, read_table(content, **options), content=content)


def opening_of_upload(content: bytes, sheet: str | None) -> Opening:
    with BUDGET.turn(len(content) + reading_memory(content)):
        return read_opening(content, sheet)
