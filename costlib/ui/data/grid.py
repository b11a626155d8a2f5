"""Mounts the grid in which the table is shown and edited, and applies its edits.

Streamlit's own editor speaks only English, and is hard to use with a finger.
"""

from pathlib import Path
from typing import Any

import pandas as pd
import streamlit as st

from costlib.core.data.columns import number_label
from costlib.tables import Column
from costlib.tables.edits.editing import row_at
from costlib.text import Translator
from costlib.ui.controls.widgets import editor
from costlib.ui.data.paging import current_view, last_page
from costlib.ui.data.table_changes import change_table
from costlib.ui.session import state
from costlib.ui.session.scripts import source_text
from costlib.workspace import Workspace
from costlib.workspace.editing.table_edits import with_typed, without_rows

_FOLDER = Path(__file__).parent


def page_style() -> None:
    st.html(f"<style>{source_text(_FOLDER / 'page.css')}</style>")


def table_grid(workspace: Workspace, t: Translator) -> None:
    table, view = workspace.source.table, current_view()
    rows, places = view.rows(table), view.places(table)
    shown = table.frame.iloc[rows.start : rows.stop]
    cells = shown.iloc[:, places.start : places.stop].itertuples(index=False, name=None)
    gaps = shown[[*workspace.features, workspace.target]].isna().any(axis=1)
    totals = set(table.total_rows)
    data = {
        "columns": [_heading(workspace, table.columns[at], t) | {"place": at} for at in places],
        "rows": [
            {
                "line": int(table.lines[row]),
                "cells": [_cell_text(cell, t) for cell in values],
                "flag": "total" if row in totals else "gap" if gap else "",
            }
            for row, values, gap in zip(rows, cells, gaps, strict=True)
        ],
        "nextLine": table.next_line if view.page == last_page(table) else None,
        "wholeRows": workspace.source.canvas is not None,
        "cursor": view.cursor,
        "problem": t(view.problem) if view.problem else "",
        "words": t.section("data.grid"),
    }
    script = source_text(_FOLDER / "grid.js")
    component = st.components.v2.component("costscape_grid", js=script, isolate_styles=False)
    editor(component, "table-grid", data, lambda: state.visit().lineages["grid"], _apply)


def _heading(workspace: Workspace, column: Column, t: Translator) -> dict[str, Any]:
    facts = [t(f"table.kind.{column.kind}")]
    if column.gaps:
        facts.append(t("data.gaps", count=column.gaps))
    is_feature = column.name in workspace.features
    role = "y" if column.name == workspace.target else "x" if is_feature else ""
    return {
        "name": workspace.source.shown_name(column.name, t),
        "facts": " · ".join(facts),
        "role": role,
        "numeric": column.numeric,
    }


def _cell_text(cell: Any, t: Translator) -> str:
    """Formats a cell with every digit and no grouping, so that it can be edited and read back."""
    if pd.isna(cell):
        return ""
    return cell if isinstance(cell, str) else number_label(cell).replace(".", t.decimal_mark)


def _covers(edit: dict[str, Any], place: int) -> bool:
    return "block" not in edit or 0 <= place - edit["place"] < len(edit["block"][0])


def _apply(edit: dict[str, Any]) -> None:
    visit, mark, view = state.visit(), state.translator().decimal_mark, current_view()
    # The next cell is often typed before the refusal of this one can be read.
    line, place = view.problem_at
    if line != edit["line"] or _covers(edit, place):
        view.problem = None
    is_new = edit["line"] >= visit.workspace.source.table.next_line

    def edited(old: Workspace) -> Workspace:
        if "block" in edit:
            return with_typed(old, edit["line"], edit["place"], edit["block"], mark)
        return without_rows(old, [row_at(old.source.table, edit["line"])], mark)

    if not change_table(edited, in_grid=True):
        # Show the refusal beside the cell: on a phone the top of the page is out of view.
        view.problem, visit.refusal = visit.refusal, None
        view.problem_at = edit["line"], edit.get("place", 0)
    elif is_new:
        view.page = last_page(visit.workspace.source.table)
