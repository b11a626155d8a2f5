"""Which part of a large table is in view."""

import math
from dataclasses import dataclass

import numpy as np
import streamlit as st

from costlib.tables import Table, parse_number
from costlib.text import Message, Translator
from costlib.text.translator import shorten
from costlib.ui import state
from costlib.ui.widgets import action, bind, choice
from costlib.workspace import Source

ROWS, COLUMNS = 100, 25


@dataclass
class View:
    #: Tells one table from another, but not from its edited self.
    subject: object
    page: int = 0
    column_page: int = 0
    #: The line that the cursor was last sent to, and how many times it has been sent.
    cursor: tuple[int, int] = (0, 0)
    #: Why the last thing typed was refused.
    problem: Message | None = None

    def rows(self, table: Table) -> range:
        return range(len(table.frame))[self.page * ROWS :][:ROWS]

    def places(self, table: Table) -> range:
        return range(len(table.columns))[self.column_page * COLUMNS :][:COLUMNS]

    def go_to(self, table: Table, line: int) -> None:
        """To the first row at or after `line`, or else to the blank row at the end."""
        row = int(np.searchsorted(table.lines, line))
        found = int(table.lines[row]) if row < len(table.lines) else table.next_line
        self.page, self.cursor = min(row // ROWS, last_page(table)), (found, self.cursor[1] + 1)


def last_page(table: Table) -> int:
    return max(math.ceil(len(table.frame) / ROWS) - 1, 0)


def current_view() -> View:
    source = state.visit().workspace.source
    subject = source.name, tuple(source.table.frame.columns)
    view: View | None = st.session_state.get("table-view")
    if view is None or view.subject != subject:
        view = st.session_state["table-view"] = View(subject)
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
    key = f"page-{view.page}-of-{last_page(table)}"

    def turn() -> None:
        view.page, view.problem = st.session_state[key] - 1, None

    def go(text: str) -> None:
        if (line := parse_number(text, t.decimal_mark)) is not None:
            view.go_to(table, int(min(max(line, 0), table.next_line)))
        view.problem = Message("data.error.not_a_line") if text and line is None else None

    st.pagination(last_page(table) + 1, default=view.page + 1, key=key, on_change=turn)
    label = t("data.grid.go_to")
    st.text_input(
        label,
        placeholder=label,
        label_visibility="collapsed",
        autocomplete="off",
        width=130,
        **bind("go-to", "", go),
    )


def _column_pages(source: Source, view: View, t: Translator) -> None:
    columns = source.table.columns

    def title(page: int) -> str:
        first, last = page * COLUMNS, min((page + 1) * COLUMNS, len(columns))
        name = shorten(source.shown_name(columns[first].name, t), 20)
        return t("data.grid.columns", first=first + 1, last=last, name=name)

    def turn(page: int) -> None:
        view.column_page = page

    pages = range(math.ceil(len(columns) / COLUMNS))
    choice(
        "column_page",
        t,
        pages,
        view.column_page,
        title,
        turn,
        label_visibility="collapsed",
        width=270,
    )
