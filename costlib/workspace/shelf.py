"""A visitor's own data sets, each as they last left it."""

from itertools import count

from costlib.workspace.source import Source
from costlib.workspace.workspace import Workspace

MOST_KEPT = 12
_LARGE_CELLS, _LARGE_BYTES = 100_000, 1_000_000


class Shelf:
    def __init__(self) -> None:
        #: Oldest first.
        self.kept: dict[str, Workspace] = {}
        self._serials = count(1)

    def key_of(self, source: Source) -> str | None:
        return next((key for key, own in self.kept.items() if own.source is source), None)

    def large(self) -> Workspace | None:
        """There is room for one large table, and the next upload takes its place."""
        return next((own for own in self.kept.values() if _is_large(own.source)), None)

    def put(self, new: Workspace, edit_of: Source | None = None) -> None:
        """An edit replaces what was edited. Anything else gets a place of its own."""
        source = new.source
        if source.kind == "sample":
            return
        if not (key := self.key_of(source)):
            earlier = (key for key, own in self.kept.items() if _replaces(source, own, edit_of))
            key = next(earlier, None)
            needs_room = _is_large(source) or (source.kind == "upload" and not key)
            if needs_room and (large := self.large()):
                self.remove(large.source)
        self.kept[key or f"own:{next(self._serials)}"] = new
        for oldest in list(self.kept)[:-MOST_KEPT]:
            del self.kept[oldest]

    def remove(self, source: Source) -> None:
        self.kept.pop(self.key_of(source) or "", None)


def _replaces(new: Source, kept: Workspace, edit_of: Source | None) -> bool:
    old = kept.source
    same_name = (old.kind, old.name) == (new.kind, new.name)
    return same_name and (old is edit_of or old.table.frame.equals(new.table.frame))


def _is_large(source: Source) -> bool:
    return source.table.frame.size > _LARGE_CELLS or len(source.content or b"") > _LARGE_BYTES
