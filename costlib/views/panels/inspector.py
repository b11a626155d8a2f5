"""The sheet inside a step: every frame's arithmetic, and the words around it."""

import numpy as np

from costlib.core.arrays import Array
from costlib.core.costs.registry import COSTS
from costlib.core.descent.arithmetic import Arithmetic, arithmetic
from costlib.text import Translator
from costlib.text.translator import shorten
from costlib.views.tracks import Track
from costlib.views.wire import Json, shown_numbers
from costlib.views.wording.names import feature_names, parameter_names, unit
from costlib.workspace.sketch import sketch_of

_MOST_EXAMPLES, _FEWEST_EXAMPLES = 30, 6
_MOST_ROWS_SENT = 6_100
_MOST_PARAMETERS = 15
_MOST_FEATURES = 3


def inspector(track: Track, lines: Array, t: Translator) -> Json:
    """`lines` numbers the examples as the user's table does."""
    listed = int(np.clip(_MOST_ROWS_SENT // len(track.steps), _FEWEST_EXAMPLES, _MOST_EXAMPLES))
    steps = list(arithmetic(track.run, track.steps, listed))
    rows = np.unique([step.worst for step in steps])
    names = parameter_names(track.objective)
    return {
        "frames": [_frame(*at, track) for at in zip(steps, track.steps.tolist(), strict=True)],
        "rows": {
            row: {"cells": _cells(track, row, lines, t), "at": at}
            for row, at in zip(rows.tolist(), _places(track, rows).tolist(), strict=True)
        },
        "names": names[:_MOST_PARAMETERS],
        "losses": _losses_part(track, listed, t),
        "update": _update_part(track, len(names), t),
    }


def _frame(worked: Arithmetic, step: int, track: Track) -> Json:
    params = track.run.params[step]
    examples = [worked.predictions, worked.losses, worked.slopes]
    update = [params, worked.gradient, *worked.memory, worked.move, params + worked.move]
    sums = {
        "step": step,
        "others": worked.other_losses,
        "total": worked.total_loss,
        "mean": worked.mean_loss,
        "penalty": worked.penalty,
        "objective": track.run.costs[step],
        "rate": worked.rate,
    }
    return {
        "worst": worked.worst.tolist(),
        "examples": shown_numbers(np.column_stack(examples)),
        "update": shown_numbers(np.column_stack(update)[:_MOST_PARAMETERS]),
        "sums": dict(zip(sums, shown_numbers(list(sums.values())), strict=True)),
    }


def _cells(track: Track, row: int, lines: Array, t: Translator) -> list[str]:
    objective, data = track.objective, track.objective.data
    problem = objective.problem
    seen = problem.rows.design[: _features_listed(track), row]
    if objective.problem.family.outputs > 1:
        truth = shorten(data.classes.labels[data.classes.codes[row]], 14)
    else:
        truth = t.number(problem.rows.targets[0, row], 6)
    return [str(lines[row]), *(t.number(value, 5) for value in seen), truth]


def _features_listed(track: Track) -> int:
    count = len(track.objective.data.features)
    return count if count <= _MOST_FEATURES else 0


def _places(track: Track, rows: Array) -> Array:
    """Where the fit panel draws these examples."""
    data = track.objective.data
    sketch = sketch_of(data, track.objective.problem.cost.task, rows)
    return np.column_stack([sketch.x, sketch.y] if sketch else [data.y[rows]])


def _template(key: str, t: Translator, **known: object) -> str:
    """Fills what is known now, and leaves the stage the placeholders that change with the step."""
    changing = ("step", "others", "total", "mean", "penalty", "objective", "rate")
    return t(f"inspect.{key}", **known, **{name: f"{{{name}}}" for name in changing})


def _losses_part(track: Track, listed: int, t: Translator) -> Json:
    objective, data = track.objective, track.objective.data
    features = feature_names(data, 21)[: _features_listed(track)]
    if objective.standardize:
        features = [t("axis.std", name=name) for name in features]
    task, units = COSTS[objective.cost].task, unit(objective.cost, objective.log_base, t)
    lines = [_template("mean", t, count=len(data), unit=f" {units}" if units else "")]
    if len(data) > listed:
        lines.insert(0, _template("others", t, count=len(data) - listed))
    if objective.l2:
        lines.append(_template("penalty", t))
    heads = [t("inspect.row"), *features, "y", t(f"inspect.predicted.{task}"), t("inspect.loss")]
    slope = t("inspect.slope_true" if task == "multiclass" else "inspect.slope")
    return {"title": _template("losses", t), "heads": [*heads, slope], "lines": lines}


def _update_part(track: Track, size: int, t: Translator) -> Json:
    run, objective = track.run, track.objective
    lines = [
        t(
            "inspect.gradient_softmax"
            if objective.problem.family.outputs > 1
            else "inspect.gradient"
        )
    ]
    if run.plan.batch_size:
        lines.append(t("inspect.batch", size=run.plan.batch_size))
    if objective.l2:
        lines.append(t("inspect.gradient_penalty", l2=objective.l2))
    if size > _MOST_PARAMETERS:
        lines.append(t("inspect.some_parameters", shown=_MOST_PARAMETERS, size=size))
    theta = t("axis.std", name="θ") if objective.standardize else "θ"
    heads = [theta, t("inspect.now"), t("inspect.g"), *run.plan.optimizer.memory]
    title = _template("update", t, rule=t(f"optimizer.{run.optimizer}.plain"))
    return {"title": title, "heads": [*heads, t("inspect.move"), t("inspect.next")], "lines": lines}
