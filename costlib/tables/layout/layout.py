"""Decides which rows of a grid are data and what its columns are called."""

from dataclasses import dataclass
from enum import IntEnum

import numpy as np
import pyarrow.compute as pc

from costlib.core.errors import InputError
from costlib.tables.arrays import Integers, as_mask, equal_to, matches
from costlib.tables.cells.numerals import find_numerals
from costlib.tables.grid import Grid
from costlib.tables.layout.footer import find_footer
from costlib.tables.layout.heading import Heading, given_heading, guess_heading
from costlib.tables.layout.survey import Survey, survey_grid
from costlib.tables.layout.wordy_rows import find_wordy_rows
from costlib.tables.limits import check_shape
from costlib.tables.names import INDEX_NAME
from costlib.tables.notes import LISTED, Note, Skipped, remark, warning
from costlib.text import Message


class Role(IntEnum):
    DATA = 0
    NAMES = 1
    BLANK = 2
    TITLE = 3
    UNITS = 4
    FOOTER = 5
    COMMENT = 6
    REPEATED_NAMES = 7
    TOO_LONG = 8
    TOO_SHORT = 9
    WORDS = 10


@dataclass(frozen=True)
class Layout:
    """`names` are as written: one for each column, but maybe empty or repeated."""

    names: list[str]
    header: int
    rows: Integers
    skipped: tuple[Skipped, ...]
    notes: list[Note]


def find_layout(grid: Grid, header: int | None, separator: str | None) -> Layout:
    if not len(grid.filled_rows):
        raise InputError("table.error.empty")
    if grid.named:
        return _stated_layout(grid)
    survey = survey_grid(grid)
    heading = guess_heading(grid, survey) if header is None else given_heading(grid, survey, header)
    roles = _roles(grid, survey, heading)
    rows = np.flatnonzero(roles == Role.DATA)
    if not len(rows):
        raise InputError("table.error.no_rows")
    names, notes = _names(grid, heading, rows, separator)
    notes += _mark_ragged(grid, roles, rows, names, separator)
    notes += _mark_wordy(grid, survey, roles)
    rows = np.flatnonzero(roles == Role.DATA)
    width = max(len(names), int(grid.extents[rows].max()))
    check_shape(len(rows), width)
    line = 0 if heading.names is None else int(grid.lines[heading.names])
    if header is None:
        notes += _heading_notes(heading, line)
    notes += _margin_notes(grid, survey, roles)
    return Layout(names + [""] * (width - len(names)), line, rows, _skipped(grid, roles), notes)


def _stated_layout(grid: Grid) -> Layout:
    roles = np.where(grid.extents, Role.DATA, Role.BLANK)
    roles[0] = Role.NAMES
    rows = np.flatnonzero(roles == Role.DATA)
    if not len(rows):
        raise InputError("table.error.no_rows")
    names = grid.cells[: grid.widths[0]].to_pylist()
    return Layout(names, 0, rows, _skipped(grid, roles), [])


def _roles(grid: Grid, survey: Survey, heading: Heading) -> Integers:
    roles = np.full(len(grid.lines), Role.DATA, np.int8)
    roles[: heading.body] = Role.TITLE
    roles[find_footer(grid, survey, heading.body) :] = Role.FOOTER
    if heading.names is not None:
        roles[heading.names : heading.body] = Role.UNITS
        roles[heading.names] = Role.NAMES
    roles[grid.extents == 0] = Role.BLANK
    rows = np.flatnonzero(roles == Role.DATA)
    if survey.usual_filled > 1:
        lone = rows[grid.widths[rows] == 1]
        roles[lone[~find_numerals(grid.column(0, lone)).valid]] = Role.COMMENT
        hashed = rows[as_mask(pc.starts_with(grid.column(0, rows), "#"))]
        hashed = hashed[matches(grid.column(0, hashed), r"#( .*)?")]
        if len(hashed) * 2 < len(rows):
            roles[hashed] = Role.COMMENT
    if heading.names is not None and survey.number_columns.any():
        for position, name in enumerate(grid.texts(heading.names)):
            rows = rows[equal_to(grid.column(position, rows), name)] if len(rows) else rows
        if not find_numerals(grid.row(heading.names)).valid.all():
            roles[rows] = Role.REPEATED_NAMES
    return roles


def _names(
    grid: Grid, heading: Heading, rows: Integers, separator: str | None
) -> tuple[list[str], list[Note]]:
    if heading.names is None:
        return [], []
    names = grid.texts(heading.names)
    usual = _commonest(grid.widths[rows])
    # NumPy writes its names as a comment, and NIST after the label `Data:`.
    if (names[0] == "#" or names[0].endswith(":")) and separator == " " and len(names) > usual:
        return names[1:], []
    if names[0].startswith("# ") and not names[0].startswith(("# of ", "# de ")):
        names[0] = names[0][2:]
    one_short = grid.widths[heading.names] == usual - 1 == _commonest(grid.extents[rows]) - 1
    # R's write.table gives row names no cell in the header.
    if one_short and len(grid.column(0, rows).unique()) == len(rows):
        say = remark if separator == " " else warning
        return [INDEX_NAME, *names], [say("row_names", name=INDEX_NAME)]
    names += [""] * int(grid.widths[heading.names] - len(names))
    if heading.names and grid.widths[heading.names - 1] > 1:
        # In a header of two rows, the upper one names the columns that the lower leaves empty.
        upper = grid.texts(heading.names - 1)
        if sum(map(bool, upper)) > 1:
            names[: len(upper)] = [own or over for own, over in zip(names, upper, strict=False)]
    return names, []


def _mark_ragged(
    grid: Grid, roles: Integers, rows: Integers, names: list[str], separator: str | None
) -> list[Note]:
    """Leaves out rows whose cells cannot be matched to columns, and points out doubtful ones."""
    widths = grid.widths[rows]
    usual = _commonest(widths)
    width = len(names) or usual
    long = grid.extents[rows] > width
    # Runs of spaces cannot show which cell is missing.
    short = (widths < width) & (separator == " ")
    if (long | short).mean() > 0.5:
        first = rows[(long | short).argmax()]
        raise InputError(
            "table.error.ragged",
            line=int(grid.lines[first]),
            cells=int(grid.extents[first]),
            columns=width,
        )
    roles[rows[long]], roles[rows[short]] = Role.TOO_LONG, Role.TOO_SHORT
    named = max((place + 1 for place, name in enumerate(names) if name), default=usual)
    uneven = ((widths < named) | (widths > max(width, usual))) & ~long & ~short
    return [
        warning(name, count=int(found.sum()), lines=grid.lines[rows[found][:LISTED]].tolist())
        for name, found in (("ragged", long | short), ("uneven", uneven))
        if found.any()
    ]


def _mark_wordy(grid: Grid, survey: Survey, roles: Integers) -> list[Note]:
    rows, words = find_wordy_rows(grid, np.flatnonzero(roles == Role.DATA), survey.number_columns)
    if not len(rows):
        return []
    roles[rows] = Role.WORDS
    lines = grid.lines[rows[:LISTED]].tolist()
    return [warning("wordy_rows", count=len(rows), lines=lines, words=words[:LISTED])]


def _commonest(counts: Integers) -> int:
    """The larger in a tie."""
    tally = np.bincount(counts)
    return len(tally) - 1 - int(tally[::-1].argmax())


def _heading_notes(heading: Heading, line: int) -> list[Note]:
    say = warning if heading.doubtful else remark
    if not line:
        return [say("no_header")]
    return [say("header", line=line)] if heading.doubtful or line > 1 else []


def _margin_notes(grid: Grid, survey: Survey, roles: Integers) -> list[Note]:
    left_out = (roles >= Role.TITLE) & (roles <= Role.REPEATED_NAMES)
    if not left_out.any():
        return []
    # What has numbers where the data has them may have been data.
    like_data = (survey.numbers > 0) & (survey.full | (survey.words == 0)) & ~survey.annotated
    say = warning if left_out[survey.rows[like_data]].any() else remark
    return [
        say("left_out", count=int(left_out.sum()), lines=grid.lines[left_out][:LISTED].tolist())
    ]


def _skipped(grid: Grid, roles: Integers) -> tuple[Skipped, ...]:
    starts = np.flatnonzero(np.diff(roles, prepend=-1))
    firsts = grid.lines[starts]
    lasts = np.append(firsts[1:] - 1, grid.last_line)
    reasons = [Message(f"table.skipped.{role.name.lower()}") for role in Role]
    left_out = roles[starts] > Role.NAMES
    ranges = (part[left_out].tolist() for part in (firsts, lasts, roles[starts]))
    return tuple(
        Skipped(first, last, reasons[role]) for first, last, role in zip(*ranges, strict=True)
    )
