"""Sections on binary cross-entropy: is there a cat in the photo?"""

import math
from typing import Any

import streamlit as st

from costlib.core.costs.distributions import Distribution, one_hot, with_share
from costlib.core.costs.losses import cost, loss
from costlib.text import Translator
from costlib.ui.controls.refusal import show_refusal
from costlib.ui.controls.stage import stage
from costlib.ui.lessons import controls
from costlib.ui.lessons.controls import CHANCE, control_row, kept, value_box
from costlib.ui.lessons.flowers import explain_zeros
from costlib.ui.lessons.frame import prose, show_working
from costlib.ui.lessons.table import example, example_table
from costlib.ui.session.edits import section
from costlib.ui.session.kept import Kept
from costlib.views.lessons import descents, probes, shares, working
from costlib.views.lessons.probes import BINARY
from costlib.views.wording.formulas import cost_formula
from costlib.workspace import Workspace


@section
def cat(t: Translator) -> None:
    truth, p = kept("cat", 1), kept("cat-p", 0.5)
    controls.pick("cat", t("lesson.cat.truth"), _answers(t), truth)
    y = truth.value
    stage("cat", probes.branches_scene(y, p.value, t), controls.on_number("at", p, CHANCE))
    bits = working.in_unit(cost(BINARY, [y], [p.value], 2), t, 2)
    steps = {
        t(f"lesson.cat.working{y}"): f"{working.binary_loss(y, p.value, t)} = {bits}",
        t("lesson.cat.both"): working.both_branches(y, p.value, t),
    }
    show_working("cat", steps)
    value_box("cat-p", t("lesson.cat.p"), p, CHANCE, t)
    show_refusal(t)
    explain_zeros(one_hot(y, 2), (1 - p.value, p.value), t)


@section
def confidence(t: Translator) -> None:
    p, bounds = kept("sure", 0.01), probes.SMALL_CHANCES
    stage("sure", probes.confidence_scene(p.value, t), controls.on_number("at", p, bounds))
    squared = working.fixed(cost("sigmoid_mse", [1], [p.value]), t)
    steps = {
        t(f"lesson.sure.{BINARY}"): working.surprise(p.value, t),
        t(
            "lesson.sure.sigmoid_mse"
        ): rf"({working.given(p.value, t)} - 1)^2 = \mathbf{{{squared}}}",
    }
    show_working("sure", steps)
    value_box("sure", t("lesson.cat.p"), p, bounds, t)
    show_refusal(t)


@section
def photos(t: Translator) -> None:
    first = [example(y, p, 1 - p) for y, p in ((1, 0.9), (1, 0.75), (0, 0.2), (0, 0.7))]
    examples = kept("photos", first).value
    truths, chances = (
        [each.truth.value for each in examples],
        [each.p.value[0] for each in examples],
    )

    def edit(values: dict[str, Any]) -> None:
        for each, dragged in zip(examples, values["p"], strict=False):
            each.p.set(with_share(each.p.value, 0, controls.within(dragged, CHANCE)))

    stage("photos", shares.photos_scene(truths, chances, t), edit)
    mean = working.mean_of_entropies(BINARY, truths, chances, t)
    show_working("photos", {t("lesson.table.mean"): (cost_formula(BINARY, t), mean)})
    losses, columns = loss(BINARY, truths, chances), [t("lesson.cat.p")]
    example_table("photos", examples, _answers(t), columns, losses, lambda: example(1, 0.5, 0.5), t)
    if math.isinf(losses.max()):
        st.info(t("lesson.infinite"), icon=":material/all_inclusive:")


@section
def two_classes(t: Translator) -> None:
    truth = kept("pair", 1)
    p: Kept[Distribution] = kept("pair-p", (0.2, 0.8))
    controls.pick("pair", t("lesson.cat.truth"), _answers(t), truth)
    y = one_hot(truth.value, 2)
    stage("pair", shares.two_classes_scene(y, p.value, t), controls.on_shares(p=p))
    steps = {
        t("lesson.pair.binary"): working.both_branches(truth.value, p.value[1], t),
        t("lesson.pair.vectors"): working.weighted_logs(y, p.value, t),
    }
    show_working("pair", steps)
    with control_row():
        controls.share_boxes("pair-p", [f"p({t(f'lesson.cat.class{k}')})" for k in (0, 1)], p, t)
    show_refusal(t)
    explain_zeros(y, p.value, t)


@section
def plateau(t: Translator) -> None:
    start, in_relief, bounds = _start(), _in_relief(), (descents.PLATEAU_RANGE,) * 2
    runs = descents.plateau_runs(start.value, t)
    scene = descents.plateau_scene(runs, in_relief.value, t)
    stage("plateau", scene, controls.on_start(start, bounds))
    steps = {}
    for run in runs:
        first, last = (working.fixed(each, t) for each in run.costs[[0, -1]])
        slope = t.latex(math.hypot(*run.gradients[0]), 2)
        name = t(f"lesson.plateau.{run.objective.cost}")
        caption = t("lesson.plateau.after", cost=name, steps=len(run.costs) - 1)
        steps[caption] = (
            rf"\lVert\nabla J\rVert = {slope} \qquad J\colon {first} \to \mathbf{{{last}}}"
        )
    show_working("plateau", steps)
    with control_row():
        controls.start_boxes("plateau", start, bounds, t)
        names = {name: t(f"lesson.plateau.{name}") for name in descents.RIVALS}
        controls.pick("relief", t("lesson.plateau.choose"), names, in_relief)
    show_refusal(t)
    prose("plateau-moral", t("lesson.plateau.moral"))


def plateau_set_up() -> Workspace:
    return descents.plateau_workspace(_in_relief().value, _start().value)


def _answers(t: Translator) -> dict[int, str]:
    return {y: t(f"lesson.cat.answer{y}") for y in (1, 0)}


def _start() -> Kept[descents.Start]:
    return kept("plateau", (-8.0, -8.0))


def _in_relief() -> Kept[str]:
    return kept("relief", "sigmoid_mse")
