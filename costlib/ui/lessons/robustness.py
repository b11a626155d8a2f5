"""Sections that set MSE against MAE, and against half of itself."""

import numpy as np

from costlib.text import Translator
from costlib.ui.controls.refusal import show_refusal
from costlib.ui.controls.stage import stage
from costlib.ui.lessons import controls
from costlib.ui.lessons.controls import control_row, kept, value_box
from costlib.ui.lessons.frame import prose, show_working
from costlib.ui.session.edits import section
from costlib.ui.session.kept import Kept
from costlib.views.lessons import descents, probes, working
from costlib.views.lessons import outlier as far
from costlib.views.wording.formulas import cost_formula
from costlib.workspace import Settings, Workspace

_SMALL_SALARIES = (1.0, 2.0, 3.0, 4.0)
_NINE_SALARIES = (1.0, 1.5, 2.0, 2.5, 3.0, 4.5, 6.0, 9.0, 15.0)
_TAUS = (0.01, 0.99)
_LARGEST_SALARIES = (4.0, 16.0)
# Short of the rate at which descent on the seedling diverges.
_RATES = (0.001, 0.14)


@section
def outlier(t: Translator) -> None:
    height = _height()
    on_edit = controls.on_number("outlier", height, far.HEIGHTS)
    stage("outlier", far.outlier_scene(height.value, t), on_edit)
    steps = {}
    for cost in far.COLOURS:
        best = far.best_line(far.with_outlier(height.value), cost)
        caption = t("lesson.outlier.equation", cost=t(f"cost.{cost}.short"))
        steps[caption] = working.fitted_line(best.params, t)
    show_working("outlier", steps)
    value_box("outlier", t("lesson.outlier.height"), height, far.HEIGHTS, t)
    show_refusal(t)


def outlier_set_up() -> Workspace:
    return far.with_outlier(_height().value).workspace(Settings())


@section
def constant(t: Translator) -> None:
    guess, largest = kept("constant", 9.0), kept("largest", 15.0)
    values = (*_SMALL_SALARIES, largest.value)
    on_edit = controls.on_number("at", guess, probes.CONSTANTS)
    stage("constant", probes.constant_scene(values, guess.value, t), on_edit)
    guesses = [guess.value] * len(values)
    steps = {
        t(f"cost.{cost}.short"): working.regression_cost(cost, values, guesses, t)
        for cost in far.COLOURS
    }
    show_working("constant", steps)
    with control_row():
        value_box("constant", t("lesson.prediction_label"), guess, probes.CONSTANTS, t)
        value_box("largest", t("lesson.constant.largest"), largest, _LARGEST_SALARIES, t)
    show_refusal(t)


@section
def quantile(t: Translator) -> None:
    guess, tau = kept("quantile-guess", 3.0), kept("tau", 0.7)
    on_edit = controls.on_number("at", guess, probes.CONSTANTS)
    stage("quantile", probes.quantile_scene(_NINE_SALARIES, guess.value, tau.value, t), on_edit)
    with control_row():
        value_box("tau", t("control.tau.label"), tau, _TAUS, t)
        value_box("quantile-guess", t("lesson.prediction_label"), guess, probes.CONSTANTS, t)
    show_refusal(t)


@section
def half(t: Translator) -> None:
    rate, factor = kept("rate", 0.1), kept("factor", 1)
    with control_row():
        value_box("rate", t("lesson.half.rate"), rate, _RATES, t)
        options = {1: t("lesson.half.same"), 2: t("lesson.half.double")}
        controls.pick("factor", t("lesson.half.factor"), options, factor)
    show_refusal(t)
    runs = descents.halves_runs(rate.value, factor.value, t)
    together = np.allclose(runs[0].params, runs[1].params)
    prose("half-verdict", t("lesson.half.together" if together else "lesson.half.apart"))
    stage("half", descents.halves_scene(runs, t))
    steps = {
        t(f"lesson.half.first_{run.objective.cost}"): (
            cost_formula(run.objective.cost, t),
            working.first_step(
                run.params.tolist(), run.gradients[0].tolist(), run.learning_rate, t
            ),
        )
        for run in runs
    }
    show_working("half", steps)


def _height() -> Kept[float]:
    return kept("outlier", 16.0)
