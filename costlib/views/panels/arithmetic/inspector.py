"""The sheet inside a step: its arithmetic, and the words around it."""

from dataclasses import asdict, replace

import numpy as np

from costlib.core.arrays import Array
from costlib.core.checking.paper import Paper, Pass
from costlib.core.checking.ways import RIGHT
from costlib.core.descent.arithmetic import Arithmetic, arithmetic
from costlib.core.descent.descend import step_work
from costlib.core.descent.steps import is_proximal
from costlib.text import Translator
from costlib.text.translator import shorten_apart
from costlib.views.tracks import Track
from costlib.views.wire import Json, shown_numbers
from costlib.views.wording.names import (
    feature_names,
    parameter_names,
    parameter_order,
    prediction_name,
    unit,
)
from costlib.views.wording.working import Working
from costlib.workspace.sketch import sketch_of

_MOST_EXAMPLES, _FEWEST_EXAMPLES = 30, 6
_MOST_ROWS_SENT = 6_100
_MOST_WORK = 3e7
_MOST_PARAMETERS = 15
_MOST_FEATURES, _MOST_SUMS = 3, 4
_NO_BRACES = str.maketrans("{}", "()")
# A setting such as β₂ = 0.99999 must not read 1.
_SETTING_DIGITS = 12

#: A quantity's label, and its value for each parameter.
Row = tuple[str, Array]


def frames_to_work_out(track: Track, step: int) -> range:
    """All of them or, where that would keep the visitor waiting, the one that shows `step`."""
    problem = track.objective.problem
    each = max(problem.rows.work, step_work(problem, replace(track.run.settings, batch_size=None)))
    if each * len(track.steps) <= _MOST_WORK:
        return range(len(track.steps))
    frame = int(np.searchsorted(track.steps[1:], step, side="right"))
    return range(frame, frame + 1)


def inspector(track: Track, lines: Array, t: Translator, wanted: range | None = None) -> Json:
    """`lines` numbers the examples as the user's table does. Frames not `wanted` are None."""
    wanted = wanted or range(len(track.steps))
    listed = int(np.clip(_MOST_ROWS_SENT // len(wanted), _FEWEST_EXAMPLES, _MOST_EXAMPLES))
    numbers = track.steps[wanted]
    steps = list(arithmetic(track.run, numbers, listed))
    rows = np.unique([step.losses.worst for step in steps if step.losses])
    places = _places(track, rows).tolist() if len(rows) else []
    names = parameter_names(track.objective, t)
    updates = [_update_rows(*at, track, t) for at in zip(steps, numbers.tolist(), strict=True)]
    worked = zip(steps, numbers.tolist(), updates, strict=True)
    frames = {frame: _frame(*at, track, lines) for frame, at in zip(wanted, worked, strict=True)}
    working = Working(Paper(track.run), t)
    for frame, step, number in zip(frames.values(), steps, numbers.tolist(), strict=True):
        frame["slopes"] = _sums(working, track.run.params[number], step.batch)
    return {
        "frames": [frames.get(frame) for frame in range(len(track.steps))],
        "rows": {
            str(row): {"cells": _cells(track, row, lines, t), "at": at}
            for row, at in zip(rows.tolist(), places, strict=True)
        },
        "quantities": [label for label, _ in updates[0]],
        "losses": _losses_part(track, listed, t) if track.objective.family.uses_data else None,
        "update": _update_part(track, names, t),
    }


def _sums(working: Working, params: Array, batch: Array | None) -> list[str]:
    """The gradient's sums, written out for the first few parameters."""
    here = Pass(working.paper, RIGHT.steps, params, None if batch is None else np.sort(batch))
    if working.paper.problem.family.has_many_minima:
        return []
    with np.errstate(all="ignore"):
        return [str(working.slope(here, place)) for place in working.places[:_MOST_SUMS]]


def _update_rows(worked: Arithmetic, step: int, track: Track, t: Translator) -> list[Row]:
    """From the parameters to the next ones, each row following from those above it."""
    params, rule = track.run.params[step], f"inspect.rule.{track.run.optimizer}"
    rows = [(t("inspect.now"), params), (t("inspect.g"), worked.gradient)]
    rows += [(t("inspect.old", symbol=name), old) for name, old in worked.old_memory.items()]
    derived = worked.memory | worked.intermediates
    rows += [(t(f"{rule}.{name}"), values) for name, values in derived.items()]
    if worked.inverse_hessian is not None and len(params) <= _MOST_PARAMETERS:
        matrix = enumerate(worked.inverse_hessian[_listed(track)], 1)
        rows += [(t("inspect.inverse_hessian", number=number), row) for number, row in matrix]
    # Under some rules the direction is a row that is there already.
    if t.has(f"{rule}.direction"):
        rows.append((t(f"{rule}.direction"), worked.direction))
    rows.append((t("inspect.move"), worked.move))
    if worked.shrinkage is None:
        return [*rows, (t("inspect.next"), params + worked.move)]
    shrunk = params + worked.move + worked.shrinkage
    return [*rows, (t("inspect.shrinkage"), worked.shrinkage), (t("inspect.next"), shrunk)]


def _frame(worked: Arithmetic, step: int, update: list[Row], track: Track, lines: Array) -> Json:
    batch = np.sort(lines[worked.batch]).tolist() if _names_its_batches(track) else []
    sums = {
        "step": step,
        "update": step + 1,
        "objective": track.run.costs[step],
        "rate": worked.rate,
    }
    worst, examples = [], []
    if own := worked.losses:
        sums |= {"others": own.others, "total": own.total, "mean": own.mean, "penalty": own.penalty}
        worst = own.worst.tolist()
        examples = shown_numbers(np.column_stack([own.predictions, own.losses, own.slopes]))
    return {
        "worst": worst,
        "examples": examples,
        "update": shown_numbers([values[_listed(track)] for _, values in update]),
        "batch": batch,
        "sums": dict(zip(sums, shown_numbers(list(sums.values())), strict=True)),
    }


def _listed(track: Track) -> list[int]:
    return parameter_order(track.objective)[:_MOST_PARAMETERS]


def _names_its_batches(track: Track) -> bool:
    return 0 < (track.run.settings.batch_size or 0) <= _MOST_EXAMPLES


def _cells(track: Track, row: int, lines: Array, t: Translator) -> list[str]:
    objective, data = track.objective, track.objective.data
    problem = objective.problem
    seen = problem.rows.design[: _features_listed(track), row]
    if objective.family.outputs > 1:
        truth = shorten_apart(data.classes.labels, 14)[data.classes.codes[row]]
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
    changing = ("step", "update", "others", "total", "mean", "penalty", "objective", "rate")
    return t(f"inspect.{key}", **known, **{name: f"{{{name}}}" for name in (*changing, "batch")})


def _losses_part(track: Track, listed: int, t: Translator) -> Json:
    objective, data = track.objective, track.objective.data
    features = feature_names(data, 21)[: _features_listed(track)]
    if objective.standardize:
        features = [t(f"axis.{_scaling_of(track)}", name=name) for name in features]
    cost = objective.problem.cost
    units = unit(objective.problem.cost, objective.settings.log_base, t)
    task = "score" if cost.task == "binary" and not cost.gives_probabilities else cost.task
    lines = [
        _template(
            "sum" if track.run.is_a_sum else "mean",
            t,
            count=len(data),
            unit=f" {units}" if units else "",
        )
    ]
    if len(data) > listed:
        lines.insert(0, _template("others", t, count=len(data) - listed))
    if objective.class_weights is not None:
        pairs = zip(shorten_apart(data.classes.labels, 14), objective.class_weights, strict=True)
        weights = "; ".join(f"{label} × {t.number(c, 5)}" for label, c in pairs)
        # The stage would take braces in a label for a placeholder.
        lines.insert(
            0, t("inspect.class_weights", weights="…").replace("…", weights.translate(_NO_BRACES))
        )
    if objective.problem.penalty:
        lines.append(_template("penalty", t))
    predicted, own = t(f"inspect.predicted.{task}"), prediction_name(objective.settings)
    heads = [
        t("inspect.row"),
        *features,
        "y",
        own if len(predicted) == 1 and task != "score" else predicted,
    ]
    heads += [t("inspect.loss"), t(f"inspect.slope.{_slope_kind(track)}").replace("ŷ", own)]
    title = _template("losses" if len(data) > listed else "losses_in_order", t)
    return {"title": title, "heads": heads, "lines": lines, "inOrder": len(data) <= listed}


def _scaling_of(track: Track) -> str:
    return "orth" if track.objective.settings.has_orthogonal_terms else "std"


def _slope_kind(track: Track) -> str:
    """Slopes are taken with respect to the score, which only a plain regression calls ŷ."""
    problem = track.objective.problem
    if problem.family.outputs > 1:
        return "softmax"
    return "score" if problem.is_classifier or problem.cost.link.saturates else "prediction"


def _update_part(track: Track, names: list[str], t: Translator) -> Json:
    run, objective = track.run, track.objective
    optimizer, lines = run.settings.rule, []
    if t.has(f"inspect.rule.{run.optimizer}.note"):
        settings = asdict(optimizer) | {"epsilon": run.epsilon}
        written = {name: t.number(value, _SETTING_DIGITS) for name, value in settings.items()}
        lines.append(_template(f"rule.{run.optimizer}.note", t, **written))
    own = "_typed" if objective.problem.cost.is_typed and _slope_kind(track) == "softmax" else ""
    family = objective.family
    rule = t(f"inspect.gradient.{_slope_kind(track) + own if family.is_linear else family.kind}")
    lines.append(rule.replace("ŷ", prediction_name(objective.settings)))
    if run.is_a_sum:
        lines.append(t("inspect.summed"))
    if run.settings.batch_size:
        key = "batch_rows" if _names_its_batches(track) else "batch"
        lines.append(_template(key, t, size=run.settings.batch_size))
    if objective.settings.l2:
        lines.append(
            t(
                "inspect.gradient_penalty",
                l2=t.number(objective.problem.penalty.l2, _SETTING_DIGITS),
            )
        )
    if objective.settings.l1:
        key = "proximal" if is_proximal(objective.problem, run.settings) else "gradient_l1"
        lines.append(
            t(f"inspect.{key}", l1=t.number(objective.problem.penalty.l1, _SETTING_DIGITS))
        )
    if len(names) > _MOST_PARAMETERS:
        lines.append(t("inspect.some_parameters", shown=_MOST_PARAMETERS, size=len(names)))
    if objective.settings.applying.get("centre_powers"):
        lines.append(t(f"inspect.terms.{_scaling_of(track)}"))
    if objective.problem.unit != 1 and not run.settings.rule.follows_scale:
        lines.append(t("inspect.scaled_epsilon"))
    theta = t(f"axis.{_scaling_of(track)}", name="θ") if objective.standardize else "θ"
    title = _template("update", t, rule=t(f"optimizer.{run.optimizer}.plain"))
    return {"title": title, "heads": [theta, *(names[at] for at in _listed(track))], "lines": lines}
