"""Tracks which rows and columns of a large table are in view."""

import math
from dataclasses import dataclass

import numpy as np
import streamlit as st

from costlib.tables import Table, parse_number
from costlib.text import Message, Translator
from costlib.text.translator import shorten
from costlib.ui.controls.widgets import action, choice, pages, text
from costlib.ui.session import state
from costlib.workspace import Source

ROWS, COLUMNS = 100, 25


@dataclass
class View:
    #: Identifies the table, and stays the same when its cells are edited.
    subject: object
    page: int = 0
    column_page: int = 0
    #: The line that the cursor was last sent to, and how many times it has been sent.
    cursor: tuple[int, int] = (0, 0)
    #: Why the last thing typed was refused, and that cell's line and place.
    problem: Message | None = None
    problem_at: tuple[int, int] = (0, 0)
    lineage: str = ""

    def rows(self, table: Table) -> range:
        return range(len(table.frame))[self.page * ROWS :][:ROWS]

    def places(self, table: Table) -> range:
        return range(len(table.columns))[self.column_page * COLUMNS :][:COLUMNS]

    def go_to(self, table: Table, line: int) -> None:
        """Moves to the first row at or after `line`, or else to the blank row at the end."""
        row = int(np.searchsorted(table.lines, line))
        found = int(table.lines[row]) if row < len(table.lines) else table.next_line
        self.page, self.cursor = min(row // ROWS, last_page(table)), (found, self.cursor[1] + 1)


def last_page(table: Table) -> int:
    return max(math.ceil(len(table.frame) / ROWS) - 1, 0)


def current_view() -> View:
    source = state.visit().workspace.source
    subject = source.name, tuple(source.table.frame.columns)
    visit = state.visit()
    view = visit.own("table view", lambda: View(subject))
    if view.subject != subject:
        visit.set_own("table view", view := View(subject))
    if view.lineage != visit.lineages["grid"]:
        view.lineage, view.problem = visit.lineages["grid"], None
    view.page = min(view.page, last_page(source.table))
    return view


def paging_controls(source: Source, t: Translator) -> None:
    table, view = source.table, current_view()
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall", key="paging"):
        action(t("data.grid.add"), "add-row", _to_the_end, icon=":material/add:")
        if last_page(table):
            _row_pages(table, view, t)
        if len(table.columns) > COLUMNS:
            _column_pages(source, view, t)


def _to_the_end() -> None:
    table = state.visit().workspace.source.table
    current_view().go_to(table, table.next_line)


def _row_pages(table: Table, view: View, t: Translator) -> None:
    def turn(page: int) -> None:
        current_view().page, current_view().problem = page, None

    def go(typed: str) -> None:
        now, shown = state.visit().workspace.source.table, current_view()
        if (line := parse_number(typed, t.decimal_mark)) is not None:
            shown.go_to(now, int(min(max(line, 0), now.next_line)))
        shown.problem = Message("data.error.not_a_line") if typed and line is None else None

    pages("row-page", last_page(table) + 1, view.page, turn)
    label = t("data.grid.go_to")
    text(label, "go-to", "", go, placeholder=label, label_visibility="collapsed", width=130)


def _column_pages(source: Source, view: View, t: Translator) -> None:
    columns = source.table.columns

    def title(page: int) -> str:
        first, last = page * COLUMNS, min((page + 1) * COLUMNS, len(columns))
        name = shorten(source.shown_name(columns[first].name, t), 20)
        return t("data.grid.columns", first=first + 1, last=last, name=name)

    def turn(page: int) -> None:
        current_view().column_page = page

    choice(
        "column_page",
        t,
        range(math.ceil(len(columns) / COLUMNS)),
        view.column_page,
        title,
        turn,
        label_visibility="collapsed",
        width=270,
    )
