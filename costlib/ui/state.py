"""One visitor's state. Pages read the workspace; controls replace it, through `change`."""

import secrets
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any, Literal, get_args

import streamlit as st

from costlib.core.errors import InputError
from costlib.text import Message, Translator
from costlib.workspace import Workspace
from costlib.workspace.results import Incomplete, Results
from costlib.workspace.shelf import Shelf

OPENING_SAMPLE = "line"

#: Where a visitor changes the data by hand.
Editor = Literal["stage", "grid"]


def _new_lineages(but: Editor | None = None) -> dict[Editor, str]:
    return {editor: secrets.token_hex(4) for editor in get_args(Editor) if editor != but}


@dataclass
class Visit:
    workspace: Workspace = field(default_factory=lambda: Workspace.of_sample(OPENING_SAMPLE))
    language: str = "en"
    shelf: Shelf = field(default_factory=Shelf)
    #: What was on screen before a lesson put its own set-up there.
    way_back: Workspace | None = None
    #: An editor gets a new lineage when the data is changed from elsewhere. That makes its own
    #: history, and its edits still on their way, obsolete.
    lineages: dict[Editor, str] = field(default_factory=_new_lineages)
    #: Why the last change was refused. It is shown once.
    refusal: Message | None = None
    inspecting: bool = False
    equal_scale: bool = False


def visit() -> Visit:
    if "visit" not in st.session_state:
        st.session_state["visit"] = Visit()
    current: Visit = st.session_state["visit"]
    return current


def translator() -> Translator:
    return Translator(visit().language)


def results() -> Results:
    return Results(visit().workspace, translator())


def change(
    make: Callable[[Workspace], Workspace], *, by: Editor | None = None, anew: bool = False
) -> bool:
    """Replaces the workspace with what `make` turns it into. If that cannot run, the old one
    stays and the visitor is told why. What is made `anew` leaves the old data on the shelf."""
    current = visit()
    old = current.workspace
    try:
        new = make(old)
        _check(new)
    except InputError as error:
        current.refusal = error.message
        return False
    if _plotted(new) != _plotted(old):
        current.lineages |= _new_lineages(but=by)
    if new.source.name != old.source.name:
        current.way_back = None
    if old.source is not new.source and old.source.kind != "sample":
        old.source.memo.clear()
    current.workspace, current.refusal = new, None
    current.shelf.put(new, None if anew else old.source)
    return True


def open_anew(make: Callable[[], Workspace]) -> bool:
    return change(lambda _: make(), anew=True)


def change_settings(**changes: Any) -> bool:
    return change(lambda workspace: workspace.with_settings(**changes))


def borrow(workspace: Workspace) -> None:
    """Puts a lesson's set-up in the explorer, and keeps a way back to what was there."""
    before = visit().way_back or visit().workspace
    if open_anew(lambda: workspace):
        visit().way_back = before


def go_back(workspace: Workspace) -> None:
    if open_anew(lambda: workspace):
        visit().way_back = None


def _check(workspace: Workspace) -> None:
    with suppress(Incomplete):
        Results(workspace, translator()).check()


def _plotted(workspace: Workspace) -> tuple[object, ...]:
    regression = workspace.settings.task == "regression"
    return workspace.source, workspace.features, workspace.target, workspace.positive, regression
