"""The copy of a visit that a browser keeps: a manifest of workspaces, and their tables as parts.

A part is named after its content, so the browser fetches it once. `docs/sharing.md` has the format.
"""

import hashlib
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Literal
from weakref import WeakKeyDictionary

from costlib.core.errors import InputError
from costlib.core.settings import CHOSEN
from costlib.export.saved import document
from costlib.export.saved.file import is_large, reading_turn, writing_turn
from costlib.export.saved.reading import (
    compact,
    expect,
    list_of,
    pack,
    parse,
    record,
    require,
    unpack,
)
from costlib.export.saved.table import read_table, write_table
from costlib.tables import Table, reading_memory, with_file_details, with_file_spellings
from costlib.tables.reader import OPTIONS
from costlib.text import LANGUAGES
from costlib.views.wire import Json
from costlib.workspace import Choices, Source, Workspace
from costlib.workspace.choosing.presets import PRESETS
from costlib.workspace.memory import BUDGET, NoRoom

FORMAT = "costscape-visit"
MAX_COPY_BYTES = 10_000_000
_MANIFEST_BYTES = 3_000
# Past these, hardly any table or file packs small enough, and trying takes seconds.
_MOST_CELLS, _MOST_FILE_BYTES = 5_000_000, 25_000_000

#: The table alone; the table with its file's spellings; the uploaded file itself.
Kind = Literal["table", "spelled", "file"]


@dataclass(frozen=True)
class SavedVisit:
    #: What is on screen. None in a copy that had no room for it.
    workspace: Workspace | None
    shelf: tuple[Workspace, ...]
    way_back: Workspace | None
    language: str | None
    #: The names of the tables that the copy had no room for.
    left_out: tuple[str, ...] = ()


@dataclass(frozen=True)
class Part:
    name: str
    size: int
    text: Callable[[], bytes]


@dataclass(frozen=True)
class Copy:
    manifest: str
    parts: list[Part]
    left_out: list[Workspace]


# Outlasts the cached text of a part, which is needed only until the browser has it.
_names_and_sizes: WeakKeyDictionary[Source, dict[Kind, tuple[str, int]]] = WeakKeyDictionary()


def write_copy(visit: SavedVisit) -> Copy:
    """What is on screen has the first claim to the room, and then the newest."""
    wanted = [own for own in (visit.workspace, *visit.shelf[::-1], visit.way_back) if own]
    parts = _parts_that_fit(list(dict.fromkeys(own.source for own in wanted)))
    entries = [own for own in visit.shelf if own.source in parts]

    def place(own: Workspace | None) -> int | None:
        if own is None or own.source not in parts:
            return None
        if not any(entry is own for entry in entries):
            entries.append(own)
        return next(at for at, entry in enumerate(entries) if entry is own)

    left_out = [own for own in visit.shelf if own.source not in parts]
    manifest = {
        "format": FORMAT,
        "version": document.VERSION,
        "language": visit.language,
        "menu": len(entries),
        "current": place(visit.workspace),
        "way_back": place(visit.way_back),
        "left_out": [own.source.name for own in left_out],
        "workspaces": [_write_entry(own, parts[own.source]) for own in entries],
    }
    used = {part.name: part for of_source in parts.values() for part in of_source.values()}
    return Copy(compact(manifest).decode(), list(used.values()), left_out)


def read_copy(manifest: str, parts: Mapping[str, object]) -> SavedVisit:
    fields = expect(parse(manifest.encode(errors="replace")), dict)
    require(fields.pop("format", None) == FORMAT)
    document.check_version(fields.pop("version", None))
    record(fields, "language", "menu", "current", "way_back", "left_out", "workspaces")
    entries, menu = expect(fields["workspaces"], list), expect(fields["menu"], int)
    workspaces = [_read_entry(entry, parts, at < menu) for at, entry in enumerate(entries)]

    def at(place: object) -> Workspace | None:
        require(place is None or 0 <= expect(place, int) < len(workspaces))
        return None if place is None else workspaces[expect(place, int)]

    language = fields["language"] if fields["language"] in tuple(LANGUAGES) else None
    left_out, shelf = list_of(fields["left_out"], str), tuple(workspaces[:menu])
    return SavedVisit(at(fields["current"]), shelf, at(fields["way_back"]), language, left_out)


def _parts_that_fit(sources: list[Source]) -> dict[Source, dict[str, Part]]:
    """Tables come first. Then their files, which bring back the reader's notes and choices, or
    failing that, how the files spelled their cells."""
    room, chosen = MAX_COPY_BYTES, dict[Source, dict[str, Part]]()
    for source in sources:
        if document.goes_by_name(source):
            room, chosen[source] = room - _MANIFEST_BYTES, {}
        elif (table := _part(source, "table")) and table.size + _MANIFEST_BYTES <= room:
            room, chosen[source] = room - table.size - _MANIFEST_BYTES, {"table": table}
    for source, parts in chosen.items():
        if source.content is None:
            continue
        if (file := _part(source, "file")) and file.size <= room:
            room, parts["file"] = room - file.size, file
        elif (full := _part(source, "spelled")) and full.size - parts["table"].size <= room:
            room, parts["table"] = room - full.size + parts["table"].size, full
    return chosen


def _part(source: Source, kind: Kind) -> Part | None:
    def text() -> bytes:
        return source.memo.get(("part of the copy", kind), lambda: _part_text(source, kind))

    file_bytes = len(source.content or b"")
    if source.table.frame.size > _MOST_CELLS or (kind == "file" and file_bytes > _MOST_FILE_BYTES):
        return None
    known = _names_and_sizes.setdefault(source, {})
    if kind not in known:
        try:
            written = text()
        except NoRoom:
            return None
        known[kind] = hashlib.sha256(written).hexdigest()[:24], len(written)
    name, size = known[kind]
    return Part(name, size, text) if size else None


def _part_text(source: Source, kind: Kind) -> bytes:
    """Empty for a table that the format cannot hold."""
    table, content = source.table, source.content or b""
    with writing_turn(source, spelled=kind == "spelled"):
        if kind == "file":
            return pack(content, level=1).encode()
        with suppress(InputError):
            table = with_file_spellings(table, content) if kind == "spelled" else table
            return compact(write_table(table, is_large(table)))
    return b""


def _write_entry(workspace: Workspace, parts: Mapping[str, Part]) -> Json:
    def choices(of: Choices | None) -> Json | None:
        return document.write_choices(of, brief=True) if of else None

    table, file = workspace.source.table, parts.get("file")
    return {
        "source": document.write_source(workspace.source, lambda _: parts["table"].name),
        "choices": choices(workspace.choices),
        "preset": workspace.preset,
        "earlier_comparison": choices(workspace.earlier_comparison),
        "before_new_label": choices(workspace.before_new_label),
        "edited": table.edited,
        "file": file and {"part": file.name, "options": dict(table.given)},
    }


def _read_entry(written: object, parts: Mapping[str, object], is_own: bool) -> Workspace:
    names = (
        "source",
        "choices",
        "preset",
        "earlier_comparison",
        "before_new_label",
        "edited",
        "file",
    )
    fields = record(written, *names, tuned=False)

    def table(name: object) -> Table:
        content = expect(parts.get(expect(name, str)), str).encode(errors="replace")
        with reading_turn(content) as make_room_for:
            parsed = parse(content)
            make_room_for(parsed)
            return replace(read_table(parsed), edited=expect(fields["edited"], bool))

    def choices(name: str) -> Choices | None:
        return None if fields[name] is None else document.read_choices(fields[name])

    source = document.read_source(expect(fields["source"], dict), table)
    if fields["file"] is not None:
        # A later release may read the file in another way. The table then stands without it.
        with suppress(InputError):
            source = _with_file(source, record(fields["file"], "part", "options"), parts)
    if is_own and source.is_shared:
        source = replace(source)
    BUDGET.admit(0)
    current = document.read_choices(fields["choices"])
    if expect(fields["tuned"], bool):
        # Version 2 said for all the settings at once that they were the app's choice.
        current = replace(current, settings=replace(current.settings, automatic=CHOSEN))
    return replace(
        document.with_choices(source, current),
        preset=fields["preset"] if fields["preset"] in tuple(PRESETS) else None,
        earlier_comparison=choices("earlier_comparison"),
        before_new_label=choices("before_new_label"),
    )


def _with_file(source: Source, file: Json, parts: Mapping[str, object]) -> Source:
    options = expect(file["options"], dict)
    require(all(type(value) is OPTIONS.get(name) for name, value in options.items()))
    packed = expect(parts.get(expect(file["part"], str)), str)
    # No text packs to less than a thousandth.
    with BUDGET.turn(2 * min(1_100 * len(packed), _MOST_FILE_BYTES)):
        content = unpack(packed, _MOST_FILE_BYTES)
    with BUDGET.turn(len(content) + reading_memory(content)):
        return replace(
            source, table=with_file_details(source.table, content, options), content=content
        )
