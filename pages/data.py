"""The data in use: how it was read, what is left out, and a grid in which to edit it."""

from functools import partial
from html import escape
from pathlib import PurePath

import streamlit as st

from costlib.export.saved.file import writing_turn
from costlib.export.table_csv import table_csv
from costlib.ui import shell
from costlib.ui.controls import data_controls
from costlib.ui.controls.refusal import show_refusal
from costlib.ui.controls.widgets import action
from costlib.ui.data import refused_file, report
from costlib.ui.data.grid import page_style, table_grid
from costlib.ui.data.overrides import reading_controls, refused_file_panel
from costlib.ui.data.paging import paging_controls
from costlib.ui.data.pasting import paste_button, paste_dialog
from costlib.ui.data.uploads import data_drop_zone
from costlib.ui.keeping import erasing
from costlib.ui.session import state

t = shell.enter()
workspace = state.visit().workspace
source, title = workspace.source, data_controls.source_title(workspace, t)
refused = refused_file.current()
shelf_key = state.visit().shelf.key_of(source) or ""
remove_key = f"remove-{shelf_key}"


def spreadsheet() -> bytes:
    with writing_turn(source, spelled=True):
        return table_csv(source, t)


def hint() -> str:
    if source.table.frame.empty:
        return "empty"
    return "reread" if source.table.edited and source.content else "edit"


def show_table() -> None:
    with st.container(
        horizontal=True, vertical_alignment="center", horizontal_alignment="distribute"
    ):
        size = report.size_in_words(workspace, t)
        heading = f'<div class="cs-data-title"><h1>{escape(title)}</h1><p>{size}</p></div>'
        st.html(heading, width="content")
        with st.container(horizontal=True, gap="xsmall", width="content", key="data-actions"):
            paste_button(t)
            st.download_button(
                t("data.download"),
                spreadsheet,
                file_name=f"{PurePath(source.name).stem if source.kind == 'upload' else title}.csv",
                mime="text/csv",
                icon=":material/download:",
                key="download-table",
                on_click="ignore",
                disabled=source.table.frame.empty,
            )
            if not source.is_shared:
                with st.popover(t("data.remove.button"), icon=":material/delete:", key=remove_key):
                    st.markdown(t("data.remove.ask"))
                    remove = partial(erasing.remove_for_good, shelf_key)
                    action(t("data.remove.confirm"), f"do-{remove_key}", remove)
            explore = partial(state.go_to, "explorer")
            action(
                t("data.explore"), "explore", explore, type="primary", icon=":material/play_arrow:"
            )

    # One slot for all that comes and goes, so that the grid below it is never mounted anew.
    with st.container(key="data-notices"):
        if refused and state.visit().refusal == refused.reason:
            state.visit().refusal = None
        show_refusal(t)
        if refused:
            refused_file_panel(refused, t)
        else:
            report.warnings(workspace, t)
            reading_controls(source, t)
        st.caption(t(f"data.hint.{hint()}"))

    table_grid(workspace, t)
    paging_controls(source, t)

    with st.container(key="data-report"):
        report.left_out(workspace, t)
        report.remarks(workspace, t)
        if source.translated and t.has(credit := f"sample.{source.name}.credit"):
            st.caption(t(credit))

    paste_dialog(t)


page_style()

with st.sidebar:
    data_controls.source_menu(t)
    data_drop_zone(t)
    data_controls.draw_buttons(t)
    data_controls.column_controls(t)

if workspace.settings.uses_data:
    show_table()
else:
    st.title(title, anchor=False)
    show_refusal(t)
    st.info(t("data.no_data"))
