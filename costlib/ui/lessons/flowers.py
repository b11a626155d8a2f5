"""Sections on cross-entropy, from one flower to a whole data set."""

import math
from typing import Any

import streamlit as st

from costlib.core.costs.distributions import Distribution, divergence, entropy, normalised, one_hot
from costlib.core.costs.losses import cost, loss
from costlib.text import Translator
from costlib.ui.controls.refusal import show_refusal
from costlib.ui.controls.stage import stage
from costlib.ui.controls.widgets import action, drop_down
from costlib.ui.lessons import controls
from costlib.ui.lessons.controls import CHANCE, control_row, kept, share_boxes
from costlib.ui.lessons.frame import prose, show_working
from costlib.ui.lessons.table import example, example_table
from costlib.ui.session.edits import section
from costlib.ui.session.kept import Kept
from costlib.views.lessons import probes, shares, working
from costlib.views.lessons.shares import SPECIES
from costlib.views.lessons.training import history, iris_track, training_scene
from costlib.views.wording.formulas import cost_formula, logarithm
from costlib.views.wording.names import unit

_OPENING: Distribution = (0.75, 0.2, 0.05)
_THREE = dict(enumerate(SPECIES[:3]))
_NEWCOMERS_SHARE = 0.1


@section
def flower(t: Translator) -> None:
    true, p = kept("species", 0), kept("flower", _OPENING)
    controls.pick("species", t("lesson.flower.species"), _THREE, true)
    y = one_hot(true.value, 3)
    stage("flower", shares.flower_scene(y, p.value, t), controls.on_shares(p=p))
    steps = {
        t("lesson.flower.vectors"): working.vectors(y, p.value, t),
        t("lesson.flower.log"): working.log_vector(p.value, t),
        t("lesson.flower.dot"): working.dot_product(y, p.value, t),
        t("lesson.flower.sign"): working.negated(y, p.value, t),
    }
    show_working("flower", steps)
    with control_row():
        share_boxes("flower", [f"p({name})" for name in _THREE.values()], p, t)
    show_refusal(t)
    explain_zeros(y, p.value, t)


def explain_zeros(y: Distribution, p: Distribution, t: Translator) -> None:
    slot = st.empty()
    if math.isinf(cost("cross_entropy", [y], [p])):
        slot.info(t("lesson.infinite"), icon=":material/all_inclusive:")
    elif 0 in p:
        slot.info(t("lesson.zero_times_log"), icon=":material/info:")


@section
def bases(t: Translator) -> None:
    chosen, p = kept("base", "2"), kept("base-p", _OPENING[0])
    units = {name: f"{name}: {unit('cross_entropy', b, t)}" for name, b in probes.BASES.items()}
    controls.pick("base", t("control.log_base.label"), units, chosen)
    base = probes.BASES[chosen.value]
    stage("base", probes.bases_scene(p.value, base, t), controls.on_number("at", p, CHANCE))
    each = {b: cost(probes.BINARY, [1], [p.value], b) for b in probes.BASES.values()}
    steps = {
        t("lesson.base.chosen"): rf"-{logarithm(base, t)} p = {working.surprise(p.value, t, base)}",
        t("lesson.base.same"): " = ".join(working.in_unit(each[b], t, b) for b in each),
    }
    show_working("base", steps)
    controls.value_box("base-p", t("lesson.base.p"), p, CHANCE, t)
    show_refusal(t)
    explain_zeros((1, 0), (p.value, 1 - p.value), t)


@section
def soft(t: Translator) -> None:
    y: Kept[Distribution] = kept("soft-y", (0.6, 0.3, 0.1))
    p = kept("soft-p", _OPENING)
    _class_buttons(y, p, t)
    stage("soft", shares.soft_scene(y.value, p.value, t), controls.on_shares(y=y, p=p))
    floor, excess = entropy(y.value), divergence(y.value, p.value)
    total = working.in_unit(cost("cross_entropy", [y.value], [p.value]), t)
    split = rf"H(y) + \mathrm{{KL}} = {working.fixed(floor, t)} + {working.fixed(excess, t)}"
    steps = {
        t("lesson.soft.sum"): working.weighted_logs(y.value, p.value, t),
        t("lesson.soft.split"): split + working.equals(total),
    }
    show_working("soft", steps)
    with st.expander(t("lesson.soft.type")):
        for symbol, held in {"y": y, "p": p}.items():
            with control_row():
                labels = [f"{symbol}({name})" for name in SPECIES[: len(held.value)]]
                share_boxes(f"soft-{symbol}", labels, held, t, width=96)
    show_refusal(t)
    explain_zeros(y.value, p.value, t)
    swapped = t.number(cost("cross_entropy", [p.value], [y.value]), places=4)
    prose("soft-swapped", t("lesson.soft.swapped", swapped=swapped))


def _class_buttons(y: Kept[Distribution], p: Kept[Distribution], t: Translator) -> None:
    def add() -> None:
        if len(y.value) < len(SPECIES):
            y.set((*y.value, 0.0))
            p.set((*normalised(p.value, 1 - _NEWCOMERS_SHARE), _NEWCOMERS_SHARE))

    def remove() -> None:
        if len(y.value) > 2:
            y.set(normalised(y.value[:-1]))
            p.set(normalised(p.value[:-1]))

    with control_row():
        full, bare = len(y.value) == len(SPECIES), len(y.value) == 2
        action(t("lesson.soft.add"), "add-class", add, icon=":material/add:", disabled=full)
        icon = ":material/remove:"
        action(t("lesson.soft.remove"), "remove-class", remove, icon=icon, disabled=bare)
        action(t("lesson.soft.match"), "match", lambda: p.set(y.value))


@section
def table(t: Translator) -> None:
    first = [example(0, *_OPENING), example(1, 0.1, 0.8, 0.1), example(2, 0.1, 0.6, 0.3)]
    examples = kept("flowers", first).value
    truths, rows = [each.truth.value for each in examples], [each.p.value for each in examples]
    losses = loss("cross_entropy", truths, rows)
    left, right = st.columns(2)
    with left:
        example_table(
            "flowers", examples, _THREE, SPECIES[:3], losses, lambda: example(0, 0.5, 0.3, 0.2), t
        )
    with right:
        stage("flowers", shares.flowers_scene(truths, rows, t))
    mean = working.mean_of_entropies("cross_entropy", truths, rows, t)
    show_working("flowers", {t("lesson.table.mean"): (cost_formula("cross_entropy", t), mean)})
    if math.isinf(losses.max()):
        st.info(t("lesson.infinite"), icon=":material/all_inclusive:")


@section
def training(t: Translator) -> None:
    chosen, data = kept("followed", 74), iris_track(t).objective.data

    def edit(values: dict[str, Any]) -> None:
        chosen.set(int(controls.within(values["example"], (0, len(data) - 1))))

    stage("training", training_scene(chosen.value, t), edit)
    past = history(chosen.value, t)
    own = past.p[:, past.y.index(1)]
    steps = {
        t("lesson.training.before"): _surprise(own[0], past.losses[0], t),
        t("lesson.training.after", steps=len(own) - 1): _surprise(own[-1], past.losses[-1], t),
    }
    show_working("training", steps)
    labels = [data.classes.labels[code] for code in data.classes.codes]
    drop_down(
        t("lesson.training.choose"),
        "lesson-followed",
        range(len(data)),
        chosen.value,
        lambda index: f"{index + 1}: {labels[index]}",
        chosen.set,
        width=220,
    )
    st.caption(t("sample.iris.credit"))


def _surprise(p: float, result: float, t: Translator) -> str:
    # With four decimals of p, a reader's calculator would not give the same last digit.
    return rf"-\ln({t.latex(p, 6)}) = {working.in_unit(result, t)}"
