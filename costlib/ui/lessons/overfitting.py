"""Sections on held-out rows, regularisation, and accuracy."""

import streamlit as st

from costlib.core.errors import InputError
from costlib.core.limits import MAX_DEGREE
from costlib.text import Translator
from costlib.ui.controls.refusal import show_refusal
from costlib.ui.controls.stage import stage
from costlib.ui.lessons import controls
from costlib.ui.lessons.controls import kept, number_box, value_box
from costlib.ui.lessons.frame import show_working
from costlib.ui.session.edits import section
from costlib.ui.session.kept import Kept
from costlib.views.lessons import overfitting as scenes
from costlib.views.tracks import Track
from costlib.views.wording.quality import quality_sentence
from costlib.workspace import Workspace

_DEGREES, _STRENGTHS = (1, MAX_DEGREE), (0.0, 100.0)


@section
def degree(t: Translator) -> None:
    chosen = kept("degree", 1)

    def choose(value: float) -> None:
        if value % 1:
            raise InputError("lesson.degree.not_whole")
        chosen.set(int(controls.within(value, _DEGREES)))

    scene = scenes.study_scene("degree", chosen.value, 0.0, t)
    stage("degree", scene, lambda edits: choose(edits["degree@0"]))
    _show_costs("degree", scenes.best_fit(chosen.value, 0.0, t), t)
    number_box("degree", t("control.degree.label"), chosen.value, _DEGREES, choose, t, width=160)
    show_refusal(t)


@section
def tame(t: Translator) -> None:
    strength = _strength()
    scene = scenes.study_scene("penalty", MAX_DEGREE, strength.value, t)
    stage("tame", scene, controls.on_number("l2@0", strength, _STRENGTHS))
    _show_costs("tame", scenes.best_fit(MAX_DEGREE, strength.value, t), t)
    value_box("tame", "λ", strength, _STRENGTHS, t)
    show_refusal(t)


@section
def accuracy(t: Translator) -> None:
    hours = kept("border", 8.0)
    on_edit = controls.on_number("border", hours, scenes.HOURS)
    stage("accuracy", scenes.border_scene(hours.value, t), on_edit)
    run = scenes.sigmoid_at(hours.value, t).run
    cost = rf"J = \mathbf{{{t.latex(run.costs[0], places=4)}}}"
    show_working("accuracy", {t("lesson.accuracy.cost_axis"): cost})
    st.text(quality_sentence(run, t))
    value_box("border", t("lesson.accuracy.hours"), hours, scenes.HOURS, t)
    show_refusal(t)


def set_up() -> Workspace:
    return scenes.wave_workspace(MAX_DEGREE, _strength().value)


def _strength() -> Kept[float]:
    return kept("tame", 0.0)


def _show_costs(name: str, track: Track, t: Translator) -> None:
    run = track.run
    assert run.held_out
    costs = {"training": run.objective.data, "held_out": run.held_out.data}
    steps = {
        t(
            f"lesson.degree.{rows}", count=len(data)
        ): rf"J = \mathbf{{{t.latex(run.costs_on(data)[0])}}}"
        for rows, data in costs.items()
    }
    show_working(name, steps)
