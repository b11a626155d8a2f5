"""The workspace file: JSON, with a large table's cells packed."""

import io
import json
import re
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager
from dataclasses import replace

from costlib.core.errors import InputError
from costlib.export.saved.cells import MAX_BLOCK_BYTES, Allowance
from costlib.export.saved.document import VERSION, check_version, read_document, write_document
from costlib.export.saved.reading import Damaged, expect, parse, require, unpack
from costlib.tables import Table, reading_memory, with_file_spellings
from costlib.tables.limits import MEGABYTE, check_shape
from costlib.workspace import Source, Workspace
from costlib.workspace.memory import BUDGET

FORMAT = "costscape-workspace"
#: The server's limit on uploads, in `.streamlit/config.toml`.
MAX_FILE_BYTES = 120 * 1000 * 1000
_MOST_PLAIN_BYTES = 200_000
_MOST_PARTS, _BYTES_A_PART = 1_000_000, 100
# One block of cells, as Python objects.
_BLOCK_BYTES = 10_000_000
# Only short numbers make a table larger than this, and they shrink when written.
_MOST_WRITTEN_BYTES = 140_000_000


def write_file(workspace: Workspace) -> bytes:
    source = workspace.source
    with writing_turn(source, spelled=True):
        if source.content is not None:
            table = with_file_spellings(source.table, source.content)
            workspace = replace(workspace, source=replace(source, table=table))
        fields = write_document(workspace, packed=is_large(workspace.source.table))
        document = {"format": FORMAT, "version": VERSION, **fields}
        file = io.BytesIO()
        pieces = json.JSONEncoder(indent=1, allow_nan=False).iterencode(document)
        file.writelines(piece.encode() for piece in pieces)
        content = file.getvalue()
    _check_size(content)
    return content


def is_workspace_file(content: bytes) -> bool:
    """Its first key says so. A table may hold the same words in a cell."""
    return bool(re.match(rb'\W*\{\s*"format"\s*:\s*"%b"' % FORMAT.encode(), content[:200]))


def read_file(content: bytes) -> Workspace:
    if FORMAT.encode() not in content:
        raise InputError("share.error.not_a_workspace")
    with reading_turn(content) as make_room_for:
        document = parse(content)
        if not isinstance(document, dict):
            raise Damaged
        require(document.pop("format", None) == FORMAT)
        check_version(document.pop("version", None))
        source = document.get("source")
        make_room_for(source.get("table") if isinstance(source, dict) else None)
        return read_document(document)


def is_large(table: Table) -> bool:
    return table_bytes(table) > _MOST_PLAIN_BYTES


def table_bytes(table: Table) -> int:
    spellings = sum(each.nbytes for each in table.spellings.values())
    return int(table.frame.memory_usage(deep=True).sum()) + spellings


def writing_turn(source: Source, spelled: bool) -> AbstractContextManager[None]:
    """Room to write a table down. For its spellings, its file is split again."""
    size = table_bytes(source.table)
    needs = _BLOCK_BYTES + min(2 * size, _MOST_WRITTEN_BYTES)
    if spelled and (content := source.content):
        # Reading held the cells and the table together, and the table is now there already.
        reading = source.memo.get("reading memory", lambda: reading_memory(content))
        needs = max(needs, reading - size)
    return BUDGET.turn(needs)


@contextmanager
def reading_turn(content: bytes) -> Iterator[Callable[[object], None]]:
    """Room to parse `content`. What it yields makes room for a table in it, before any is built."""
    parsing = 3 * len(content) + _BYTES_A_PART * _check_size(content)
    with ExitStack() as turns:
        turns.enter_context(BUDGET.turn(parsing))

        def make_room_for(table: object) -> None:
            turns.enter_context(BUDGET.turn(parsing + _unpacked_memory(table)))

        yield make_room_for


def _unpacked_memory(table: object) -> int:
    """A few kilobytes of packed cells can stand for hundreds of megabytes."""
    if not isinstance(table, dict):
        return 0
    rows, columns = expect(table.get("rows"), int), expect(table.get("columns"), list)
    check_shape(rows, len(columns))
    allowance, text_bytes = Allowance(), 0
    for column in (expect(each, dict) for each in columns):
        for holder in (column if column.get("type") == "text" else None, column.get("spellings")):
            cells = holder.get("cells") if isinstance(holder, dict) else None
            for block in expect(cells.get("packed"), list) if isinstance(cells, dict) else ():
                text_bytes += len(allowance.spend(unpack(expect(block, str), MAX_BLOCK_BYTES)))
    return _BLOCK_BYTES + 8 * max(rows, 0) * (len(columns) + 6) + 3 * text_bytes


def _check_size(content: bytes) -> int:
    """Returns how many values there are, at most.

    Parsed, each value takes tens of bytes, and one emoji makes every character take four.
    """
    parts = sum(content.count(mark) for mark in b",[{")
    widens = len(content) > 10 * MEGABYTE and not content.isascii()
    if len(content) > MAX_FILE_BYTES or parts > _MOST_PARTS or widens:
        raise InputError("share.error.too_large")
    return parts
