"""Sends the browser a copy of the visit, and warns the visitor when it cannot be stored."""

import json
from collections.abc import Mapping
from typing import Any

import streamlit as st

from costlib.export.saved.visit_copy import SavedVisit, write_copy
from costlib.text import Message, Translator
from costlib.ui.controls.data_controls import source_title
from costlib.ui.controls.widgets import action
from costlib.ui.keeping import erasing, resuming
from costlib.ui.session import state, streamlit_private
from costlib.ui.session.notices import Notice
from costlib.ui.sharing.downloads import workspace_download
from costlib.workspace.memory import NoRoom
from costlib.workspace.results.results import Results


def offer(post: Mapping[str, Any] | None) -> dict[str, Any] | None:
    """The copy for the browser to store: a manifest, and a path for each part that it lacks."""
    visit = state.visit()
    if not post or not visit.is_kept:
        return None  # The browser leaves its copy as it is.
    if not (visit.has_work or visit.chosen_language or visit.values.changed()):
        return {"manifest": "", "marks": "", "parts": {}}  # The browser erases its copy.
    shelf, steps = tuple(visit.shelf.kept.values()), tuple(visit.history.past)
    stored_parts = post["has"]
    try:
        copy = write_copy(SavedVisit(visit.workspace, shelf, steps, visit.chosen_language))
        parts = {
            part.name: None
            if part.name in stored_parts
            else streamlit_private.serve(part.text(), part.name)
            for part in copy.parts
        }
    except NoRoom:
        _notify_once(Message("keep.behind"), None)
        return {"behind": True}  # The browser keeps its old copy, and its journal of edits since.
    for omitted in copy.left_out:
        title = source_title(omitted, state.translator())
        _notify_once(Message("keep.too_large", {"name": title}), visit.shelf.key_of(omitted.source))
    if post["refused"] and (visit.shelf.kept or visit.workspace.has_own_comparison):
        _notify_once(Message("keep.refused"), visit.shelf.key_of(visit.workspace.source) or "")
    marks = json.dumps(resuming.session_marks(visit))
    return {"manifest": copy.manifest, "marks": marks, "parts": parts}


def _notify_once(message: Message, offers: str | None) -> None:
    visit = state.visit()
    shown: set[tuple[str, str]] = visit.own("notices shown", set)
    if (subject := (message.key, str(message.values))) not in shown:
        shown.add(subject)
        visit.notice = Notice(message, offers)


def show_notice(t: Translator) -> None:
    """Shows the notice as a floating card, so that the plot does not move during a drawing."""
    visit = state.visit()
    if not (notice := visit.notice):
        return
    with st.container(key="keep-notice"):
        st.warning(t.markdown(notice.message), icon=":material/save:")
        with st.container(horizontal=True, horizontal_alignment="right", gap="xsmall"):
            if notice.offers is not None:
                offered = visit.shelf.kept.get(notice.offers, visit.workspace)
                workspace_download(Results(offered, t), "keep-save")
            action(t("keep.dismiss"), "keep-dismiss", _dismiss)


def _dismiss() -> None:
    state.visit().notice = None


def start_over_control(t: Translator) -> None:
    """Shows "Start over" once there is something to erase. It asks for confirmation."""
    visit = state.visit()
    if visit.has_work or visit.values.changed() or not visit.is_kept:
        icon = ":material/restart_alt:"
        with st.popover(t("keep.start_over"), type="tertiary", icon=icon, key="start-over"):
            st.markdown(t("keep.start_over_erases"))
            action(t("keep.start_over_confirm"), "erase", _start_over, type="primary")


def _start_over() -> None:
    erasing.start_over()
    resuming.register(state.visit())
