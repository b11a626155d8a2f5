"""Shows the reader's notes on a table, and the lines that were left out."""

from html import escape

import streamlit as st

from costlib.tables import Note
from costlib.text import Translator
from costlib.ui.data.dates import date_button
from costlib.ui.data.gap_codes import gap_codes_button
from costlib.ui.data.totals import totals_button
from costlib.workspace import Workspace
from costlib.workspace.results.left_out import (
    LeftOut,
    count_with_gaps,
    lines_with_gaps,
    notes_that_apply,
    skipped_lines,
)

_MOST_WARNINGS, _MOST_NOTES = 4, 100


def size_in_words(workspace: Workspace, t: Translator) -> str:
    rows, columns = workspace.source.table.frame.shape
    fitted = len(workspace.source.table.body) - count_with_gaps(workspace)
    used = t("data.rows_in_use", used=fitted, rows=rows) if fitted < rows else None
    return f"{used or t('data.rows', count=rows)} · {t('data.columns', count=columns)}"


def warnings(workspace: Workspace, t: Translator) -> None:
    notes = _urgent_first(workspace)
    shown = sorted((note for note in notes[:_MOST_WARNINGS] if note.important), key=_is_of_totals)
    if lines := [t.markdown(note) for note in shown]:
        if more := sum(note.important for note in notes[_MOST_WARNINGS:]):
            lines.append(t("data.notes.more_below", count=more))
        st.warning("\n\n".join(lines), icon=":material/info:")
    totals_button(t)
    date_button(t)
    gap_codes_button(t)


def remarks(workspace: Workspace, t: Translator) -> None:
    """Shows the notes that `warnings` did not."""
    ordered = enumerate(_urgent_first(workspace))
    notes = [note for place, note in ordered if place >= _MOST_WARNINGS or not note.important]
    if notes:
        lines = [t.markdown(note) for note in notes[:_MOST_NOTES]]
        if len(notes) > _MOST_NOTES:
            lines.append(t("data.and_more", count=len(notes) - _MOST_NOTES))
        with st.expander(t("data.notes.title", count=len(notes)), expanded=True):
            st.markdown("\n".join(f"- {line}" for line in lines))


def left_out(workspace: Workspace, t: Translator) -> None:
    skipped = skipped_lines(workspace)
    if count := count_with_gaps(workspace) + sum(group.count for group in skipped):
        head = "".join(f"<th>{t(f'data.left_out.{name}')}</th>" for name in ("reason", "lines"))
        rows = "".join(_row(group, t) for group in (*lines_with_gaps(workspace, t), *skipped))
        with st.expander(t("data.left_out.title", count=count), expanded=True):
            st.html(f'<table class="cs-left-out"><tr>{head}</tr>{rows}</table>')


def _row(group: LeftOut, t: Translator) -> str:
    lines = ", ".join(f"{a}" if a == b else f"{a}–{b}" for a, b in group.ranges)
    if group.unlisted:
        lines += " " + t("data.and_more", count=group.unlisted)
    return f"<tr><td>{escape(t(group.reason))}</td><td>{lines}</td></tr>"


def _urgent_first(workspace: Workspace) -> list[Note]:
    """Sorts the notes by urgency. The one on totals is first, since its button always shows."""
    notes = notes_that_apply(workspace)
    return sorted(notes, key=lambda note: (not _is_of_totals(note), not note.important))


def _is_of_totals(note: Note) -> bool:
    return ".totals" in note.key
