"""A run as tables: one row for each step, or one for each example."""

import numpy as np
import pandas as pd

from costlib.core.arrays import Array
from costlib.core.descent.examples import examine
from costlib.core.descent.run import Run
from costlib.core.objective import Objective
from costlib.text import Translator
from costlib.views.wording.names import height_title, with_unit

#: Pairs and not a dictionary, since a user's column may have the name of one of ours.
Columns = list[tuple[str, Array]]


def trajectory_frame(run: Run, t: Translator) -> pd.DataFrame:
    names = _whole_parameter_names(run.objective)
    if run.objective.standardize:
        names = [t("axis.standardised", name="{}").format(name) for name in names]
    gradient = t("share.sheet.batch_gradient" if run.plan.batch_size else "share.sheet.gradient")
    columns: Columns = [
        (t("axis.step"), np.arange(len(run.costs))),
        *zip(names, run.params.T, strict=True),
        (height_title(run.objective, t), run.costs),
        *zip([f"{gradient} {name}" for name in names], run.gradients.T, strict=True),
    ]
    if run.decay != 1:
        columns.append((t("share.sheet.rate"), run.rates))
    return frame_of(columns)


def examples_frame(run: Run, t: Translator, lines: Array | None = None) -> pd.DataFrame:
    """`lines` numbers the rows of the user's table. Without it they count from 1."""
    objective, data = run.objective, run.objective.data
    examples = examine(objective, run.params[-1])
    columns: Columns = [
        (t("inspect.row"), data.rows + 1 if lines is None else lines[data.rows]),
        *zip(data.features[: data.inputs], data.x.T, strict=False),
    ]
    if run.model.task == "regression":
        columns += [(data.target, data.y), (t("share.sheet.prediction"), examples.predictions[0])]
    else:
        columns += _class_columns(objective, examples.predictions, t)
    return frame_of([*columns, (with_unit(t("inspect.loss"), objective, t), examples.losses)])


def frame_of(columns: Columns) -> pd.DataFrame:
    frame = pd.DataFrame({at: values for at, (_, values) in enumerate(columns)}, copy=False)
    return frame.set_axis([name for name, _ in columns], axis="columns")


def _class_columns(objective: Objective, chances: Array, t: Translator) -> Columns:
    data, classes = objective.data, objective.data.classes
    labels = np.array(classes.labels, dtype=object)
    if len(chances) == 1:
        positive = classes.positive or 0
        border = objective.problem.cost.link(np.zeros(1)).value
        foretold, picked = [labels[positive]], np.where(chances[0] > border, positive, 1 - positive)
    else:
        foretold, picked = list(labels), chances.argmax(axis=0)
    symbol = "P" if objective.problem.cost.gives_probabilities else "z"
    # Classes such as −1 and 1 are numbers still, and must not be marked as text.
    if data.labels is None and not labels[0].startswith("≠"):
        labels = labels.astype(float)
    return [
        (data.target, labels[classes.codes]),
        *zip([f"{symbol}({label})" for label in foretold], chances, strict=True),
        (t("axis.predicted_class"), labels[picked]),
    ]


def _whole_parameter_names(objective: Objective) -> list[str]:
    """The screen's names are cut short, and two of them could then be the same."""
    data = objective.data
    if objective.problem.family.outputs == 1:
        return [*(f"w[{feature}]" for feature in data.features), "b"]
    return [
        name
        for label in data.classes.labels
        for name in (*(f"w[{label}: {feature}]" for feature in data.features), f"b[{label}]")
    ]
