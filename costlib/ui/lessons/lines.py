"""Sections in which a line is moved: by hand, and then by gradient descent."""

from dataclasses import replace
from functools import partial
from typing import Any

from costlib.text import Translator
from costlib.ui.controls.refusal import show_refusal
from costlib.ui.controls.stage import stage
from costlib.ui.controls.widgets import action, slider, switch
from costlib.ui.lessons import controls
from costlib.ui.lessons.controls import control_row, kept, number_box, within
from costlib.ui.lessons.frame import prose, show_working
from costlib.ui.lessons.typed_numbers import write_in_full
from costlib.ui.session.edits import section
from costlib.ui.session.kept import Kept
from costlib.views.lessons import descents, lines, working
from costlib.views.lessons.data import SCATTER, SEEDLING
from costlib.views.lessons.lines import Line
from costlib.views.wire import Json
from costlib.views.wording.formulas import cost_formula
from costlib.workspace import Workspace

# A finger cannot be asked to land on the very pixel of the minimum.
_NEAR_ENOUGH = 0.05
# Close together around 0.1492, above which descent on the seedling diverges.
_RATE_STOPS = (0.001, 0.003, 0.01, 0.03, 0.1, 0.14, 0.148, 0.152, 0.2)
_RATES = (0.0001, 1.0)


@section
def losses(t: Translator) -> None:
    line = kept("losses", Line(SEEDLING, 1.0)).value
    _stage("losses", line, lines.losses_scene(line, t))
    examples, points = line.examples(t), line.points
    predicted, worst = examples.predictions[0].tolist(), int(examples.losses.argmax())
    week = points.x[worst]
    product = working.line(line.w, line.b, t, t.latex(week))
    steps = {
        t("lesson.losses.worst", week=week): (
            rf"\hat y = {product} = {working.given(predicted[worst], t)}",
            working.squared_loss(points.y[worst], predicted[worst], t),
        ),
        t("lesson.losses.mean"): (
            cost_formula("mse", t),
            working.mean_of_squares(points.y, predicted, t),
        ),
    }
    show_working("losses", steps)
    with control_row():
        _typed("losses", line, t)
    show_refusal(t)


@section
def bowl(name: str, t: Translator, lifts: bool) -> None:
    line = kept(name, Line(SEEDLING, 1.0, lifts=lifts, tries=[(1.0, 0.0)])).value
    _stage(name, line, lines.bowl_scene(line, t))
    predicted = line.examples(t).predictions[0].tolist()
    steps = {
        t("lesson.bowl.line"): rf"\hat y = {working.line(line.w, line.b, t)}",
        t("lesson.bowl.cost"): working.mean_of_squares(line.points.y, predicted, t),
    }
    show_working(name, steps)

    def forget() -> None:
        line.tries, line.revealed = [(line.w, line.b)], False

    with control_row():
        _typed(name, line, t)
        action(t("lesson.bowl.forget"), f"forget-{name}", forget)
        reveal = partial(setattr, line, "revealed")
        switch(t(f"lesson.{name}.reveal"), f"reveal-{name}", line.revealed, reveal)
    show_refusal(t)
    lowest, least = min(line.costs_tried(t)), line.best(t)[1]
    if lowest <= least + _NEAR_ENOUGH:
        prose(f"{name}-found", t(f"lesson.{name}.found", cost=lowest, least=least))
    else:
        prose(f"{name}-found", t("lesson.bowl.so_far", cost=lowest))


@section
def slope(t: Translator) -> None:
    start, rate = kept("slope", 0.0), kept("slope-rate", 0.03)
    run = descents.slope_run(start.value, rate.value, t)

    def moved(edits: dict[str, Any]) -> None:
        start.set(within(round(edits["start"]["params"][0], 2) + 0.0, SEEDLING.w))

    stage("slope", descents.slope_scene(run, t), moved)
    w, alpha, gradient = (
        working.given(each, t) for each in (start.value, rate.value, run.gradients[0, 0])
    )
    step = rf"w = {w} - {alpha} \times ({gradient}) = \mathbf{{{t.latex(run.params[1, 0])}}}"
    steps: dict[str, str | tuple[str, str]] = {
        t("lesson.nudge.measure"): working.nudged(run, 0, t),
        t("lesson.nudge.step"): step,
    }
    show_working("slope", steps)
    with control_row():
        controls.value_box("slope-w", t("lesson.start_w"), start, SEEDLING.w, t)
        controls.value_box("slope-rate", t("lesson.descent.rate"), rate, _RATES, t)
    show_refusal(t)


@section
def descent(t: Translator) -> None:
    start, rate, bounds = _start(), _rate(), (SEEDLING.w, SEEDLING.b)
    with control_row():
        stops, label = sorted({*_RATE_STOPS, rate.value}), t("lesson.descent.rate")
        written = partial(write_in_full, t=t)
        slider(label, "lesson-descent-slider", stops, rate.value, written, rate.set, width=340)
        controls.value_box("descent-rate", t("lesson.descent.type_rate"), rate, _RATES, t)
        controls.start_boxes("descent", start, bounds, t)
    show_refusal(t)
    run = descents.seedling_run(start.value, rate.value, t)
    prose("descent-verdict", descents.rate_verdict(run, t))
    stage("descent", descents.seedling_scene(run, t), controls.on_start(start, bounds))
    path, gradient = run.params.tolist(), run.gradients[0].tolist()
    end = rf"{working.fitted_line(path[-1], t)} \qquad J = \mathbf{{{t.latex(run.costs[-1])}}}"
    steps: dict[str, str | tuple[str, str]] = {
        t("lesson.descent.nudge", name="w"): working.nudged(run, 0, t),
        t("lesson.descent.nudge", name="b"): working.nudged(run, 1, t),
        t("lesson.descent.first"): working.first_step(path, gradient, run.learning_rate, t),
        t("lesson.descent.last", steps=len(path) - 1): end,
    }
    show_working("descent", steps)


def descent_set_up() -> Workspace:
    start, rate = _start().value, _rate().value
    return SEEDLING.workspace(replace(descents.SEEDLING_SETTINGS, start=start, learning_rate=rate))


@section
def squares(t: Translator) -> None:
    line = kept("squares", Line(SCATTER, 0.2, 1.5, lifts=True)).value
    _stage("squares", line, lines.squares_scene(line, t))
    predicted = line.examples(t).predictions[0].tolist()
    steps = {
        t(f"lesson.squares.mean_{cost}"): (
            cost_formula(cost, t),
            working.regression_cost(cost, SCATTER.y, predicted, t),
        )
        for cost in ("mse", "mae")
    }
    show_working("squares", steps)
    with control_row():
        _typed("squares", line, t)
    show_refusal(t)


def _start() -> Kept[descents.Start]:
    return kept("descent", (0.0, 0.0))


def _rate() -> Kept[float]:
    return kept("descent-rate", 0.1)


def _stage(name: str, line: Line, scene: Json) -> None:
    def edit(values: dict[str, Any]) -> None:
        moved = values["line"]
        for w, b, *_ in [*moved["tries"][-lines.MOST_TRIES :], moved["params"]]:
            line.move(within(w, line.points.w), within(b, line.points.b))

    stage(name, scene, edit)


def _typed(name: str, line: Line, t: Translator) -> None:
    points = line.points
    number_box(f"{name}-w", t("lesson.slope"), line.w, points.w, lambda w: line.move(w, line.b), t)
    if line.lifts:
        number_box(
            f"{name}-b", t("lesson.lift"), line.b, points.b, lambda b: line.move(line.w, b), t
        )
