"""Pages read the visit's workspace; controls replace it, through `change`."""

from collections.abc import Callable
from contextlib import suppress
from typing import Any

import streamlit as st

from costlib.core.errors import InputError
from costlib.text import ENGLISH, Translator
from costlib.ui.session.visit import Editor, Visit
from costlib.workspace import Settings, Workspace
from costlib.workspace.choosing.following import after_changes
from costlib.workspace.history import Step
from costlib.workspace.results.results import Incomplete, Results


def visit() -> Visit:
    current: Visit | None = st.session_state.get("visit")
    if current is None:
        current = st.session_state["visit"] = Visit()
    return current


def replace_visit(new: Visit) -> None:
    st.session_state["visit"] = new


def translator() -> Translator:
    return Translator(visit().language)


def settings() -> Settings:
    return visit().workspace.settings


def results() -> Results:
    return Results(visit().workspace, translator())


def change(
    make: Callable[[Workspace], Workspace], *, by: Editor | None = None, anew: bool = False
) -> bool:
    """Replaces the workspace with `make(workspace)`. If the result cannot run, the old one stays
    and the visitor is told why. With `anew`, the old data stays on the shelf."""
    current, t = visit(), translator()
    old, edit = current.workspace, current.inbox.current
    try:
        new = _runnable(make(old), None if anew else old, t)
    except InputError as error:
        current.refusal = error.message
        return False
    if _plotted_data(new) != _plotted_data(old):
        current.renew_lineages(but=by)
    if anew and old.has_own_comparison:
        current.shelf.set_aside(old)
    current.workspace = new
    current.shelf.put(new, None if anew else old.source)
    # What a page sets up by itself, such as a ready comparison, is no step of the visitor's.
    if new != old and (edit or anew):
        cause = current.inbox.count if edit else None
        current.history.record(Step(old, anew), cause, current.shelf.sources)
    return True


def undo(forwards: bool = False) -> None:
    """Goes one step back in the history, or one step `forwards` again."""
    current = visit()
    old = current.workspace
    if not (step := current.history.move(old, forwards)):
        return
    new = step.workspace
    try:
        check(new, translator())
    except InputError:
        current.history.move(new, not forwards)
        raise
    # Lines keep their numbers, so what is typed or drawn right after undoing an edit still applies.
    if step.opens_other_data or _plotted_data(new)[1:] != _plotted_data(old)[1:]:
        current.renew_lineages()
    current.workspace = new
    current.shelf.put(new, None if step.opens_other_data else old.source)
    if not step.opens_other_data and new.source is not old.source:
        current.shelf.remove(old.source)


def open_anew(make: Callable[[], Workspace]) -> bool:
    return change(lambda _: make(), anew=True)


def open_saved(make: Callable[[], Workspace]) -> bool:
    """Opens a link or a file. It has its own settings, so the visitor's work goes to the shelf."""
    old = visit().workspace
    if opened := open_anew(make):
        visit().shelf.set_aside(old)
    return opened


def change_settings(**changes: Any) -> bool:
    return change(lambda workspace: after_changes(workspace, translator(), **changes))


def apply_cure(**changes: Any) -> bool:
    """A cure was tried with the other settings as they are, so nothing is chosen again."""
    return change(lambda workspace: workspace.with_settings(**changes))


def change_every_run(**changes: Any) -> bool:
    return change(lambda workspace: workspace.with_every_run(**changes))


def go_to(page: str) -> None:
    visit().destination = page


def check(workspace: Workspace, t: Translator = ENGLISH) -> None:
    with suppress(Incomplete):
        Results(workspace, t).check()


def _runnable(new: Workspace, old: Workspace | None, t: Translator) -> Workspace:
    """Checks `new`, and drops its comparison if that alone cannot run on the new columns."""
    try:
        check(new, t)
    except InputError:
        if not old or not new.comparison or _plotted_data(new) == _plotted_data(old):
            raise
        new = new.with_adapted_comparison((), old)
        check(new, t)
    return new


def _plotted_data(workspace: Workspace) -> tuple[object, ...]:
    regression = workspace.settings.task == "regression"
    return workspace.source, workspace.features, workspace.target, workspace.positive, regression
