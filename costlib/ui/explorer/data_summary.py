"""One line on the data in use, and whatever about it the visitor must not miss."""

import streamlit as st

from costlib.text import Translator
from costlib.ui import routes
from costlib.ui.data.dates import date_button
from costlib.ui.data.gap_codes import gap_codes_button
from costlib.ui.data.overrides import reading_buttons
from costlib.ui.data.refused_file import refused_file_link
from costlib.ui.data.totals import totals_button
from costlib.ui.session import state
from costlib.workspace.results.left_out import count_with_gaps, notes_on_the_fit
from costlib.workspace.results.results import Results

_MOST_NOTES = 3


def summary_link(results: Results) -> None:
    t, workspace = results.t, results.workspace
    gaps = count_with_gaps(workspace)
    parts = [t("summary.rows", count=len(workspace.source.table.body) - gaps)]
    if gaps:
        parts.append(t("summary.left_out", count=gaps))
    label, icon = " · ".join(parts), ":material/table:"
    st.page_link(routes.page("data", t), label=label, icon=icon, help=t("summary.help"))


def important_notes(t: Translator) -> None:
    refused_file_link(t)
    visit = state.visit()
    notes = notes_on_the_fit(visit.workspace)
    # The note on totals has a button, so it must not be among those cut off.
    notes.sort(key=lambda note: ".totals" not in note.key)
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall", key="data-notes"):
        if notes:
            lines = [t.markdown(note) for note in notes[:_MOST_NOTES]]
            if len(notes) > _MOST_NOTES:
                lines.append(t("summary.more_notes", count=len(notes) - _MOST_NOTES))
            st.warning("  \n".join(lines), icon=":material/info:")
        totals_button(t)
        date_button(t)
        gap_codes_button(t)
        reading_buttons(t)
