"""The lines of a file that take no part in the fit, by reason."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np

from costlib.tables import Note
from costlib.tables.arrays import Mask
from costlib.text import Message, Translator
from costlib.workspace.results.examples import gaps_of
from costlib.workspace.workspace import Workspace

MOST_RANGES = 60


@dataclass(frozen=True)
class LeftOut:
    reason: Message
    count: int
    #: The first and last line of each stretch, for the first `MOST_RANGES` stretches.
    ranges: list[tuple[int, int]]

    @property
    def unlisted(self) -> int:
        return self.count - sum(last - first + 1 for first, last in self.ranges)


def lines_with_gaps(workspace: Workspace, t: Translator) -> list[LeftOut]:
    """By chosen column, so a line with two gaps is there twice."""
    source, found = workspace.source, []
    for name, gaps in _gaps(workspace).items():
        lines = source.table.lines[gaps]
        breaks = np.flatnonzero(np.diff(lines) > 1)
        firsts = lines[np.append(0, breaks + 1)[:MOST_RANGES]].tolist()
        lasts = lines[np.append(breaks, -1)[:MOST_RANGES]].tolist()
        reason = Message("data.left_out.gap", {"column": source.shown_name(name, t)})
        found.append(LeftOut(reason, len(lines), list(zip(firsts, lasts, strict=True))))
    return found


def count_with_gaps(workspace: Workspace) -> int:
    return int(np.logical_or.reduce(list(_gaps(workspace).values())).sum())


def _gaps(workspace: Workspace) -> dict[str, Mask]:
    """For the chosen columns that have any."""
    source, target = workspace.source, workspace.target
    columns = map(source.table.column, (*workspace.features, target))
    doubtful = (column.name for column in columns if column.gaps or column.kind == "date")
    is_data = source.table.is_data
    found = {name: gaps_of(source, name, name != target) & is_data for name in doubtful}
    return {name: gaps for name, gaps in found.items() if gaps.any()}


def skipped_lines(workspace: Workspace) -> list[LeftOut]:
    """Those that the reader passed over, and those that the user dropped."""

    def gather() -> list[LeftOut]:
        counts, ranges = Counter[str](), dict[str, list[tuple[int, int]]]()
        for lines in workspace.source.table.skipped:
            counts[lines.reason.key] += lines.last - lines.first + 1
            if len(listed := ranges.setdefault(lines.reason.key, [])) < MOST_RANGES:
                listed.append((lines.first, lines.last))
        return [LeftOut(Message(key), count, ranges[key]) for key, count in counts.items()]

    return workspace.source.memo.get("skipped lines", gather)


def has_whole_totals(workspace: Workspace) -> bool:
    """A total often has a gap in a chosen column, and is then left out whatever the user says."""
    table = workspace.source.table
    if not table.total_rows:
        return False
    totals = table.frame.iloc[list(table.total_rows)][[*workspace.features, workspace.target]]
    return bool(totals.notna().all(axis=1).any())


def notes_that_apply(workspace: Workspace) -> list[Note]:
    notes = (*workspace.source.table.notes, *_unread_dates(workspace))
    return [note for note in notes if ".totals" not in note.key or has_whole_totals(workspace)]


def notes_on_the_fit(workspace: Workspace) -> list[Note]:
    """The important ones, but for those on the cells of columns that take no part."""
    table, used = workspace.source.table, {*workspace.features, workspace.target}

    def matters(note: Note) -> bool:
        values: Any = note.values
        named = [values["column"]] if "column" in values else values.get("columns", used)
        # A note on a text column may be why it is not among the numbers.
        columns = [column for column in table.columns if column.name in named]
        return any(
            each.name in used or not (each.numeric or each.kind == "date") for each in columns
        )

    return [note for note in notes_that_apply(workspace) if note.important and matters(note)]


def _unread_dates(workspace: Workspace) -> Iterator[Note]:
    table = workspace.source.table
    for name, gaps in _gaps(workspace).items():
        if table.column(name).kind == "date" and gaps.sum() > table.column(name).gaps:
            unread = table.frame[name][gaps].dropna()
            values = {"column": name, "count": len(unread), "example": unread.iloc[0]}
            yield Note("date.unread", values, important=True)
