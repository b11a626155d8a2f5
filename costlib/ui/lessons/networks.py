"""Sections on small networks."""

import streamlit as st

from costlib.text import Translator
from costlib.ui.controls.refusal import show_refusal
from costlib.ui.controls.stage import stage
from costlib.ui.lessons import controls
from costlib.ui.lessons.controls import control_row, kept, number_box
from costlib.ui.lessons.frame import show_working
from costlib.ui.session.edits import section
from costlib.ui.session.kept import Kept
from costlib.views.lessons import networks as scenes
from costlib.views.lessons.probes import BINARY
from costlib.views.wording.formulas import cost_formula
from costlib.views.wording.quality import quality_sentence
from costlib.workspace import Workspace


@section
def xor(t: Translator) -> None:
    units = _units()
    names = {count: str(count) if count else t("lesson.xor.none") for count in scenes.UNITS}
    controls.pick("units", t("control.hidden.label"), names, units)
    stage("xor", scenes.xor_scene(units.value, t))
    st.text(quality_sentence(scenes.xor_track(units.value, t).run, t))


def same_cost(t: Translator) -> None:
    stage("same", scenes.same_cost_scene(t))
    scores: dict[str, str | tuple[str, str]] = {
        t("lesson.same.line"): r"z = w \cdot x + b",
        t("lesson.same.network"): r"z = v \cdot \tanh(Wx + c) + b",
        t("lesson.same.both"): (r"p = \operatorname{sigmoid}(z)", cost_formula(BINARY, t)),
    }
    show_working("same", scores)


@section
def valleys(t: Translator) -> None:
    start, bounds = kept("valleys", (2.5, -1.0)), scenes.WEIGHTS
    runs = scenes.valley_runs(start.value, t)
    stage("valleys", scenes.valleys_scene(runs, t), controls.on_start(start, (bounds, bounds)))
    ends = {
        t(f"lesson.valleys.{name}"): r"v = {} \qquad w = {}".format(
            *(t.latex(x, places=2) for x in run.params[-1])
        )
        for name, run in zip(("yours", "other"), runs, strict=True)
    }
    show_working("valleys", ends)
    (v, w), label = start.value, t("lesson.valleys.start", name="{}")
    with control_row():
        number_box(
            "valleys-v",
            label.format("v"),
            v,
            bounds,
            lambda new: start.set((new, start.value[1])),
            t,
        )
        number_box(
            "valleys-w",
            label.format("w"),
            w,
            bounds,
            lambda new: start.set((start.value[0], new)),
            t,
        )
    show_refusal(t)


def set_up() -> Workspace:
    return scenes.xor_workspace(_units().value or scenes.UNITS[-1])


def _units() -> Kept[int]:
    return kept("units", 0)
