"""The copy of a visit that a browser keeps: a manifest of workspaces, and their tables as parts.

A part is named after its content, so the browser fetches it once. `docs/sharing.md` has the format.
"""

import hashlib
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import pairwise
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
from costlib.workspace import Source, Workspace
from costlib.workspace.choosing.presets import PRESETS
from costlib.workspace.history import Step
from costlib.workspace.memory import BUDGET, NoRoom

FORMAT = "costscape-visit"
MAX_COPY_BYTES = 10_000_000
_MANIFEST_BYTES = 3_000
# The manifest is written on every rerun, so it holds only the latest steps.
_MOST_STEPS = 20
_FIELDS_OF_AN_ENTRY = ("source", "choices", "preset", "edited", "file")
# Version 2 had no history. It kept some choices to come back to, and one flag for `automatic`.
_OF_VERSION_2 = {"earlier_comparison": None, "before_new_label": None, "tuned": False}
# Past these, hardly any table or file packs small enough, and trying takes seconds.
_MOST_CELLS, _MOST_FILE_BYTES = 5_000_000, 25_000_000

#: The table alone; the table with its file's spellings; the uploaded file itself.
Kind = Literal["table", "spelled", "file"]


@dataclass(frozen=True)
class SavedVisit:
    #: What is on screen. None in a copy that had no room for it.
    workspace: Workspace | None
    shelf: tuple[Workspace, ...]
    #: The steps that can be undone, the latest last.
    history: tuple[Step, ...]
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
    steps = visit.history[-_MOST_STEPS:]
    earlier = (step.workspace for step in reversed(steps))
    wanted = [own for own in (visit.workspace, *visit.shelf[::-1], *earlier) if own]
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
        "history": [[place(step.workspace), step.opens_other_data] for step in steps],
        "left_out": [own.source.name for own in left_out],
        "workspaces": [_write_entry(own, parts[own.source]) for own in entries],
    }
    used = {part.name: part for of_source in parts.values() for part in of_source.values()}
    return Copy(compact(manifest).decode(), list(used.values()), left_out)


def read_copy(manifest: str, parts: Mapping[str, object]) -> SavedVisit:
    fields = expect(parse(manifest.encode(errors="replace")), dict)
    require(fields.pop("format", None) == FORMAT)
    document.check_version(fields.pop("version", None))
    names = "language", "menu", "current", "left_out", "workspaces"
    fields = record(fields, *names, history=[], way_back=None)
    entries, menu = expect(fields["workspaces"], list), expect(fields["menu"], int)
    reader = _EntryReader(parts)
    # The browser puts null in the place of an entry whose table was erased.
    workspaces = [entry and reader.read(entry, at < menu) for at, entry in enumerate(entries)]

    def at(place: object) -> Workspace | None:
        require(place is None or 0 <= expect(place, int) < len(workspaces))
        return None if place is None else workspaces[expect(place, int)] or None

    steps = [expect(step, list) for step in expect(fields["history"], list)]
    require(all(len(step) == 2 for step in steps))
    earlier = [(at(fields["way_back"]), True), *((own, True) for own in reader.to_come_back_to)]
    earlier += [(at(place), expect(opens, bool)) for place, opens in steps]
    # A step that follows a missing one is not sure to be on the same data.
    history = tuple(
        Step(own, opens or following is None)
        for (own, opens), (following, _) in pairwise([*earlier, (at(fields["current"]), True)])
        if own
    )
    language = fields["language"] if fields["language"] in tuple(LANGUAGES) else None
    left_out, shelf = list_of(fields["left_out"], str), tuple(filter(None, workspaces[:menu]))
    return SavedVisit(at(fields["current"]), shelf, history, language, left_out)


def part_names(source: Source) -> list[str]:
    """The names under which copies may hold this table or its file."""
    if document.goes_by_name(source):
        return []
    kinds: tuple[Kind, ...] = ("table", "spelled", "file") if source.content else ("table",)
    return [part.name for kind in kinds if (part := _part(source, kind))]


def table_names(source: Source) -> list[str]:
    """The same, without the file, which other versions of the table share."""
    return part_names(source)[: 2 if source.content else 1]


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
    table, file = workspace.source.table, parts.get("file")
    return {
        "source": document.write_source(workspace.source, lambda _: parts["table"].name),
        "choices": document.write_choices(workspace.choices, brief=True),
        "preset": workspace.preset,
        "edited": table.edited,
        "file": file and {"part": file.name, "options": dict(table.given)},
    }


class _EntryReader:
    """Reads each table once, however many steps of the history were taken on it."""

    def __init__(self, parts: Mapping[str, object]) -> None:
        self._parts = parts
        self._sources: dict[bytes, Source] = {}
        self.to_come_back_to: list[Workspace] = []

    def read(self, written: object, is_in_the_menu: bool) -> Workspace:
        fields = record(written, *_FIELDS_OF_AN_ENTRY, **_OF_VERSION_2)
        identity = compact([fields[name] for name in ("source", "edited", "file")])
        # Each entry of the menu is a table of its own.
        if is_in_the_menu or not (source := self._sources.get(identity)):
            source = self._source(fields)
            if is_in_the_menu and source.is_shared:
                source = replace(source)
            else:
                self._sources[identity] = source
        for earlier in filter(None, (fields["earlier_comparison"], fields["before_new_label"])):
            self.to_come_back_to.append(
                document.with_choices(source, document.read_choices(earlier))
            )
        choices = document.read_choices(fields["choices"])
        if expect(fields["tuned"], bool):
            choices = replace(choices, settings=replace(choices.settings, automatic=CHOSEN))
        preset = fields["preset"] if fields["preset"] in tuple(PRESETS) else None
        return replace(document.with_choices(source, choices), preset=preset)

    def _source(self, fields: Json) -> Source:
        def table(name: object) -> Table:
            content = expect(self._parts.get(expect(name, str)), str).encode(errors="replace")
            with reading_turn(content) as make_room_for:
                parsed = parse(content)
                make_room_for(parsed)
                return replace(read_table(parsed), edited=expect(fields["edited"], bool))

        source = document.read_source(expect(fields["source"], dict), table)
        if fields["file"] is not None:
            # A later release may read the file in another way. The table then stands without it.
            with suppress(InputError):
                source = _with_file(source, record(fields["file"], "part", "options"), self._parts)
        BUDGET.admit(0)
        return source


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
