"""Applies a visitor's edits before a page, or a section of one, is drawn."""

from collections.abc import Callable, Mapping
from contextvars import ContextVar
from dataclasses import replace
from functools import wraps
from typing import Any, ParamSpec

import streamlit as st

from costlib.core.errors import InputError
from costlib.text import Message
from costlib.ui.session import state
from costlib.ui.session.inbox import Control, Edit
from costlib.ui.session.streamlit_private import uninterrupted
from costlib.ui.session.visit import Visit

P = ParamSpec("P")

#: The key of the component that carries the browser's journal.
POST = "tab-post"
# The click that leaves a field must not wipe out the reason why it was refused.
_MILLISECONDS_TO_READ = 1500

_section: ContextVar[str | None] = ContextVar("section", default=None)


def listen(key: str, apply: Callable[[Edit], object]) -> Callable[[], None]:
    """Sends the control's edits to `apply`, and returns the callback to give to Streamlit.

    `apply` may run long after this, and after other edits. So it must start from the visit as it
    is then, and hold on to no table.
    """
    state.visit().inbox.register(key, Control(apply, _section.get()))

    def report() -> None:
        with uninterrupted():
            state.visit().inbox.reported.append(Edit(key, st.session_state.get(key)))

    return report


def post() -> dict[str, Any] | None:
    """The latest message from the browser's tab, or None if it has not run our scripts."""
    sent: dict[str, Any] | None = st.session_state.get(POST, {}).get("post")
    return sent


def apply_waiting() -> None:
    """Applies the pending edits. A newer rerun waits for this, so that none is left half done."""
    sent, visit = post(), state.visit()
    journal = sent["edits"] if sent else [] if visit.tab else None
    with uninterrupted(), visit.inbox.lock:
        for edit in visit.inbox.take(journal):
            if control := visit.inbox.controls.get(edit.key):
                _apply(edit, control, visit)
            elif edit.is_upload:
                visit.refusal = Message("keep.upload_lost")


def apply_those_before_the_journal(first_post: Mapping[str, Any]) -> None:
    """Applies edits made while our scripts were loading, which the first journal lacks."""
    visit, journalled = state.visit(), {entry["key"] for entry in first_post["edits"]}
    with uninterrupted(), visit.inbox.lock:
        for edit in visit.inbox.take(None):
            if edit.key not in journalled and (control := visit.inbox.controls.get(edit.key)):
                _apply(edit, control, visit)


def _apply(edit: Edit, control: Control, visit: Visit) -> None:
    earlier, visit.refusal, visit.inbox.current = visit.refusal, None, edit
    visit.inbox.count += 1
    try:
        control.apply(edit)
    except InputError as error:
        visit.refusal = error.message
    finally:
        visit.inbox.current = None
    if visit.notice and visit.notice.has_been_read and visit.is_kept:
        visit.notice = None
    if visit.refusal:
        visit.refused_edit, visit.refused_in = replace(edit, value=None), control.section
    elif earlier and _follows_closely(edit, visit.refused_edit):
        visit.refusal = earlier
    else:
        visit.refused_edit = visit.refused_in = None


def _follows_closely(edit: Edit, refused: Edit | None) -> bool:
    if not (refused and refused.serial and edit.serial) or edit.key == refused.key:
        return False
    return edit.serial - refused.serial < _MILLISECONDS_TO_READ


def section(draw: Callable[P, None]) -> Callable[P, None]:
    """Wraps `st.fragment` so that pending edits are applied when the fragment reruns alone."""
    return st.fragment(as_section(draw))  # noqa: TID251


def as_section(draw: Callable[P, None]) -> Callable[P, None]:
    """Makes `draw` apply pending edits first. Use it for whatever reruns alone, like a dialog."""

    @wraps(draw)
    def run(*args: P.args, **kwargs: P.kwargs) -> None:
        apply_waiting()
        token = _section.set(" ".join([draw.__name__, *(a for a in args if isinstance(a, str))]))
        try:
            draw(*args, **kwargs)
        finally:
            _section.reset(token)

    return run


def current_section() -> str | None:
    return _section.get()
