"""Three tasks side by side, each with its own loss."""

import streamlit as st

from costlib.core.costs.distributions import Distribution, one_hot
from costlib.text import Translator
from costlib.ui import routes
from costlib.ui.controls.refusal import show_refusal
from costlib.ui.controls.stage import stage
from costlib.ui.lessons import controls
from costlib.ui.lessons.controls import CHANCE, kept
from costlib.ui.session.edits import section
from costlib.ui.session.kept import Kept
from costlib.views.lessons import probes, shares, working

_TRUE_NUMBER = 3.0


def family(t: Translator) -> None:
    cards = {"regression": _number, "binary": _two_classes, "cross_entropy": _many_classes}
    for column, (lesson, card) in zip(st.columns(len(cards)), cards.items(), strict=True):
        with column.container(key=f"card-{lesson}"):
            st.subheader(t(f"lesson.family.{lesson}"), anchor=False)
            card(t)
            label, icon = t(f"lesson.family.{lesson}_loss"), ":material/arrow_forward:"
            st.page_link(routes.page(lesson, t), label=label, icon=icon, icon_position="right")


@section
def _number(t: Translator) -> None:
    guess = kept("family-number", 5.0)
    scene = probes.squared_scene(_TRUE_NUMBER, guess.value, t)
    stage("family-number", scene, controls.on_number("at", guess, probes.GUESSES))
    st.latex(working.squared_loss(_TRUE_NUMBER, guess.value, t))
    controls.value_box("family-number", t("lesson.prediction_label"), guess, probes.GUESSES, t)
    show_refusal(t)


@section
def _two_classes(t: Translator) -> None:
    p = kept("family-cat", 0.5)
    scene = probes.branches_scene(1, p.value, t, alone=True)
    stage("family-cat", scene, controls.on_number("at", p, CHANCE))
    st.latex(working.binary_loss(1, p.value, t))
    controls.value_box("family-cat", t("lesson.cat.p"), p, CHANCE, t)
    show_refusal(t)


@section
def _many_classes(t: Translator) -> None:
    p: Kept[Distribution] = kept("family-flower", (0.75, 0.2, 0.05))
    scene = shares.one_panel_scene(one_hot(0, 3), p.value, t)
    stage("family-flower", scene, controls.on_shares(p=p))
    st.latex(working.surprise(p.value[0], t))
    with st.container(horizontal=True, wrap=False, gap="xsmall"):
        labels = [f"p({name})" for name in shares.SPECIES[:3]]
        controls.share_boxes("family-flower", labels, p, t, width="stretch")
    show_refusal(t)
