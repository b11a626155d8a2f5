"""A run as tables: one row for each step, or one for each example."""

import math
from collections.abc import Iterator

import numpy as np
import pandas as pd

from costlib.core.arrays import Array
from costlib.core.descent.run import Run
from costlib.core.errors import InputError
from costlib.core.evaluation.decisions import classify, predicted_classes
from costlib.core.evaluation.examples import examine
from costlib.core.evaluation.held_out import Judged
from costlib.export.spreadsheet import PIECE_CELLS
from costlib.text import Translator
from costlib.views.wording.names import (
    height_title,
    parameter_names,
    parameter_order,
    with_scaling,
    with_unit,
)

#: Pairs and not a dictionary, since a user's column may have the name of one of ours.
Columns = list[tuple[str, Array]]


def trajectory_frame(run: Run, t: Translator) -> pd.DataFrame:
    objective, order = run.objective, parameter_order(run.objective)
    plain = [parameter_names(objective, t, in_full=True)[at] for at in order]
    names = [with_scaling(name, objective, t) for name in plain]
    gradient = t(
        "share.sheet.batch_gradient" if run.settings.batch_size else "share.sheet.gradient"
    )
    columns: Columns = [
        (t("axis.step"), np.arange(len(run.costs))),
        *zip(names, run.params.T[order], strict=True),
        (height_title(run.objective, t), run.costs),
        *zip([f"{gradient} {name}" for name in names], run.gradients.T[order], strict=True),
    ]
    if run.held_out_costs is not None:
        columns.append((t("share.sheet.held_out_cost"), run.held_out_costs))
    if not run.is_steady:
        columns.append((t("share.sheet.rate"), run.rates))
    if size := run.settings.batch_size:
        epochs = np.arange(len(run.costs)) / math.ceil(len(objective.data) / size)
        columns.append((t("readout.epoch"), epochs))
    if objective.standardize and objective.family.is_linear:
        own = objective.in_own_units(run.params).T[order]
        columns += zip([t("steps_view.own_units", name=name) for name in plain], own, strict=True)
    return frame_of(columns)


def examples_frames(run: Run, t: Translator, lines: Array | None = None) -> Iterator[pd.DataFrame]:
    """A few rows at a time, in the table's order. `lines` numbers the rows of the user's table.
    Without it they count from 1."""
    if not run.objective.family.uses_data:
        raise InputError("error.function_has_no_data")
    parts = parts_of(run)
    step = PIECE_CELLS // (run.objective.data.inputs + run.objective.family.outputs + 4)
    blank = run.objective.data.unanswered
    last = max(of.data.rows.max() for of in parts)
    for first in range(0, (blank.rows.max(initial=last) if blank else last) + 1, step):
        frames = []
        for is_held, of in enumerate(parts):
            rows = np.flatnonzero((first <= of.data.rows) & (of.data.rows < first + step))
            if len(rows):
                mark = [(t("share.sheet.held_out"), np.full(len(rows), is_held))]
                columns = _examples_of(run, of, rows, t, lines) + (mark if run.held_out else [])
                frames.append(frame_of(columns).set_axis(of.data.rows[rows]))
        if blank and (is_here := (first <= blank.rows) & (blank.rows < first + step)).any():
            rows = blank.rows[is_here]
            frames.append(
                frame_of(_unanswered(run, rows, blank.x[is_here], t, lines)).set_axis(rows)
            )
        if frames:
            yield pd.concat(frames).sort_index(kind="stable")


def parts_of(run: Run) -> list[Judged]:
    """The training rows, and then any that are held out."""
    return [run.objective, run.held_out] if run.held_out else [run.objective]


def _examples_of(run: Run, of: Judged, rows: Array, t: Translator, lines: Array | None) -> Columns:
    objective, data, examples = run.objective, of.data.take(rows), examine(of, run.params[-1], rows)
    columns = _inputs(run, data.rows, data.x, t, lines)
    if run.model.task == "regression":
        columns += [(data.target, data.y), (t("share.sheet.prediction"), examples.predictions[0])]
    else:
        picked = predicted_classes(of, run.params[-1], run.threshold, rows)
        columns.append((data.target, _labels(run)[of.data.classes.codes[rows]]))
        columns += _class_columns(run, examples.predictions, picked, t)
    columns.append((with_unit(t("inspect.loss"), objective, t), examples.losses))
    if objective.class_weights is not None:
        weights = objective.class_weights[of.data.classes.codes[rows]]
        columns.append((t("share.sheet.class_weight"), weights))
    return columns


def _unanswered(run: Run, rows: Array, x: Array, t: Translator, lines: Array | None) -> Columns:
    """Rows whose target is blank get a prediction, and blanks for whatever needs the target."""
    objective, blanks = run.objective, np.full(len(rows), np.nan)
    columns = [*_inputs(run, rows, x, t, lines), (objective.data.target, blanks)]
    with np.errstate(all="ignore"):
        scores = run.model.scores(x)
        predictions = run.model.link(scores).value
    if run.model.task == "regression":
        columns.append((t("share.sheet.prediction"), predictions[0]))
    else:
        columns += _class_columns(run, predictions, classify(objective, scores, run.threshold), t)
    columns.append((with_unit(t("inspect.loss"), objective, t), blanks))
    if objective.class_weights is not None:
        columns.append((t("share.sheet.class_weight"), blanks))
    if run.held_out:
        columns.append((t("share.sheet.held_out"), np.zeros(len(rows), int)))
    return columns


def frame_of(columns: Columns) -> pd.DataFrame:
    frame = pd.DataFrame({at: values for at, (_, values) in enumerate(columns)}, copy=False)
    return frame.set_axis([name for name, _ in columns], axis="columns")


def _inputs(run: Run, rows: Array, x: Array, t: Translator, lines: Array | None) -> Columns:
    data = run.objective.data
    numbers = rows + 1 if lines is None else lines[rows]
    return [(t("inspect.row"), numbers), *zip(data.features[: data.inputs], x.T, strict=False)]


def _labels(run: Run) -> Array:
    """Classes such as −1 and 1 are numbers still, and must not be marked as text."""
    data = run.objective.data
    are_numbers = data.labels is None and not data.classes.labels[0].startswith("≠")
    return np.array(data.classes.labels, float if are_numbers else object)


def _class_columns(run: Run, chances: Array, picked: Array, t: Translator) -> Columns:
    classes = run.objective.data.classes
    foretold = [classes.labels[classes.positive or 0]] if len(chances) == 1 else classes.labels
    symbol = "P" if run.objective.problem.cost.gives_probabilities else "z"
    return [
        *zip([f"{symbol}({label})" for label in foretold], chances, strict=True),
        (t("axis.predicted_class"), _labels(run)[picked]),
    ]
