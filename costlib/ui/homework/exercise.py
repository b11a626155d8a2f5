"""The controls that state the exercise."""

from typing import NamedTuple

import streamlit as st

from costlib.core.courses import COURSES
from costlib.core.descent.run import Run
from costlib.core.function import Function
from costlib.text import Message, Translator
from costlib.ui.controls.data_controls import source_title
from costlib.ui.controls.settings.run_controls import RunControls
from costlib.ui.controls.widgets import (
    action,
    folded,
    is_in_sight,
    long_text,
    segments,
    steady_place,
)
from costlib.ui.session import state
from costlib.ui.session.visit import OPENING_SAMPLE
from costlib.views.wording.formulas import family_formula
from costlib.workspace import Workspace
from costlib.workspace.editing.typed_exercise import (
    MOST_CHARACTERS,
    exercise_text,
    is_typed,
    with_exercise,
)

_DRAFT = "draft of an exercise"


class _Draft(NamedTuple):
    """Text that was refused stays in its field, for as long as the data does."""

    over: int
    text: str
    reason: Message


def has_exercise(workspace: Workspace) -> bool:
    """The sample that the app opens on is nobody's homework."""
    is_opening = workspace.source.is_shared and workspace.source.name == OPENING_SAMPLE
    return not is_opening or workspace.settings.learning_rate is not None


def exercise_controls(run: Run | None, t: Translator) -> None:
    workspace = state.visit().workspace
    settings, is_stated = workspace.settings, has_exercise(workspace)
    controls = RunControls(t, settings, state.change_settings, state.settings, "homework")
    _data_field(workspace, is_stated, t)
    with steady_place():
        if settings.uses_data:
            _course(settings.course, t)
    if not (run and is_stated):
        return
    with steady_place():
        if isinstance(settings.family, Function):
            st.container(key="understood").markdown(f"${family_formula(settings.family, t)}$")
        else:
            controls.cost_menu()
            controls.formulas(run)
    with st.container(horizontal=True, wrap=False, gap="xsmall", key="homework-numbers"):
        controls.number("learning_rate", placeholder=t.number(run.learning_rate), help=None)
        controls.number("steps", help=None)
    with steady_place():
        controls.parameters.start(run, has_reset=False)
    with folded("", t("homework.more"), "group-homework"):
        if not is_in_sight("group-homework"):
            return
        if settings.uses_data:
            _of_the_data(controls, run)
        controls.optimizer()
        controls.of_the_descent()


def _of_the_data(controls: RunControls, run: Run) -> None:
    applying = controls.settings.applying
    with steady_place():
        if "log_base" in applying:
            controls.log_base()
        for name in applying.keys() & {"delta", "tau"}:
            controls.number(name)
    controls.penalties()
    with steady_place():
        if "standardize" in applying:
            controls.switch("standardize")
    controls.of_the_problem(run)
    controls.number("batch_size", placeholder=controls.t("control.batch_size.placeholder"))


def _course(course: str | None, t: Translator) -> None:
    segments(
        t("control.course.label"),
        "homework-course",
        ["", *COURSES],
        course or "",
        lambda name: t(f"course.{name}.short" if name else "course.none.name"),
        lambda name: state.change_settings(course=name or None),
        help=t("control.course.help"),
    )


def _data_field(workspace: Workspace, is_stated: bool, t: Translator) -> None:
    draft: _Draft | None = state.visit().own(_DRAFT, lambda: None)
    draft = draft if draft and draft.over == _identity(workspace) else None
    shown = exercise_text(workspace, t) if is_stated else ""
    about = {
        "placeholder": t("homework.placeholder"),
        "help": t("homework.data_help"),
        "height": "content",
    }
    long_text(t("homework.data"), "homework-data", draft.text if draft else shown, _retype, **about)
    with steady_place():
        if draft:
            st.error(t.markdown(draft.reason))
        elif not is_stated:
            action(
                t("homework.example"),
                "homework-example",
                lambda: _retype(t("homework.example_data")),
                type="tertiary",
                icon=":material/lightbulb:",
            )
        elif not shown:
            rows = len(workspace.source.table.body)
            st.caption(t.markdown("homework.using", name=source_title(workspace, t), rows=rows))


def _retype(text: str) -> None:
    visit, t = state.visit(), state.translator()
    old = visit.workspace
    if text.strip():
        state.change(lambda own: with_exercise(own, text, t), anew=not is_typed(old))
    reason, visit.refusal = visit.refusal, None
    visit.set_own(_DRAFT, reason and _Draft(_identity(old), text[: MOST_CHARACTERS + 1], reason))


def _identity(workspace: Workspace) -> int:
    return hash((workspace.source, workspace.settings.family))
