"""A visitor's own data sets, each as they last left it. Nothing leaves unless they remove it."""

from collections.abc import Mapping
from dataclasses import replace
from itertools import count
from typing import Any

from costlib.workspace.source import Source
from costlib.workspace.workspace import Workspace


class Shelf:
    def __init__(self) -> None:
        #: Oldest first.
        self.kept: dict[str, Workspace] = {}
        self._serials = count(1)

    def key_of(self, source: Source) -> str | None:
        return next((key for key, own in self.kept.items() if own.source is source), None)

    def find_upload(
        self, name: str, content: bytes, options: Mapping[str, Any]
    ) -> Workspace | None:
        """The same file, read in the same way and not edited since."""
        given = {option: value for option, value in options.items() if value is not None}
        for own in self.kept.values():
            source, table = own.source, own.source.table
            if (source.name, table.edited, table.given, source.content) == (
                name,
                False,
                given,
                content,
            ):
                return own
        return None

    def find_sheet(self, content: bytes, sheet: str | None) -> Workspace | None:
        """The latest of this workbook's tables to be read from that sheet. None is the guess."""
        for own in reversed(self.kept.values()):
            table = own.source.table
            read_from = table.dialect.sheet if sheet else table.given.get("sheet")
            if read_from == sheet and own.source.content == content:
                return own
        return None

    def put(self, new: Workspace, edit_of: Source | None = None) -> None:
        """An edit replaces what was edited. Anything else gets a place of its own."""
        if new.source.is_shared:
            return
        earlier = (key for key, own in self.kept.items() if _replaces(new, own, edit_of))
        key = self.key_of(new.source) or next(earlier, None)
        self.kept[key or f"own:{next(self._serials)}"] = new

    def set_aside(self, workspace: Workspace) -> None:
        """Gives a sample a place too, if its settings are the visitor's own."""
        if workspace.source.is_shared and not is_untouched_sample(workspace):
            self.put(replace(workspace, source=replace(workspace.source)))

    @property
    def sources(self) -> set[Source]:
        return {own.source for own in self.kept.values()}

    def remove(self, source: Source) -> None:
        self.kept.pop(self.key_of(source) or "", None)


def is_untouched_sample(workspace: Workspace) -> bool:
    if not workspace.source.is_shared:
        return False
    opening = Workspace.of_sample(workspace.source.name)
    return not workspace.has_own_comparison and replace(workspace, comparison=()) == opening


def _replaces(new: Workspace, kept: Workspace, edit_of: Source | None) -> bool:
    old, frame = kept.source, kept.source.table.frame
    if (old.name, old.table.dialect.sheet) != (new.source.name, new.source.table.dialect.sheet):
        return False
    nothing_to_lose = old.kind == new.source.kind and (frame.empty or _chosen(kept) == _chosen(new))
    return old is edit_of or (nothing_to_lose and frame.equals(new.source.table.frame))


def _chosen(workspace: Workspace) -> object:
    """A ready comparison is nobody's work."""
    own = workspace if workspace.has_own_comparison else replace(workspace, comparison=())
    return own.choices
