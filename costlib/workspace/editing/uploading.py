"""Reads a file into a source, if the server's memory has room for it."""

from collections.abc import Mapping
from typing import Any

from costlib.tables import Opening, read_opening, read_table, reading_memory
from costlib.workspace.memory import BUDGET
from costlib.workspace.results.working_memory import working_memory
from costlib.workspace.source import Source
from costlib.workspace.workspace import Workspace

# A file and its table, for each byte of an ordinary file. The real size is checked once it is read.
_HELD_PER_BYTE = 2


def uploaded_source(name: str, content: bytes, options: Mapping[str, Any]) -> Source:
    """Raises `NoRoom` before it parses anything."""
    reading = reading_memory(content)
    held = _HELD_PER_BYTE * len(content)
    with BUDGET.arriving(held, max(len(content) + reading - held, 0)):
        return Source("upload", name, read_table(content, **options), content=content)


def with_features_that_fit(workspace: Workspace) -> Workspace:
    """A table of very many cells may leave no room to run on all the features that it allows."""
    room = workspace.source.memo.room
    while len(workspace.features) > 1 and working_memory(workspace, [workspace.settings]) > room:
        workspace = workspace.with_features(workspace.features[:-1])
    return workspace


def opening_of_upload(content: bytes, sheet: str | None) -> Opening:
    with BUDGET.turn(len(content) + reading_memory(content)):
        return read_opening(content, sheet)
