"""A row for each step, with the parameters, the cost and the gradient, to the digits asked for."""

import math
from functools import partial

import numpy as np

from costlib.core.arrays import Array
from costlib.core.courses import course_named
from costlib.core.limits import MAX_DIGITS
from costlib.text import Translator
from costlib.views.tracks import Track
from costlib.views.wire import Json
from costlib.views.wording.equation import for_a_sheet
from costlib.views.wording.names import (
    height_letter,
    height_symbol,
    parameter_names,
    parameter_order,
)

_MOST_CELLS, _MOST_PARAMETERS, _FEWEST_ROWS = 1_500, 8, 40


def steps_panel(track: Track, around: int, t: Translator) -> Json:
    run, digits = track.run, track.run.settings.digits
    columns = _columns(track, t)
    steps = _shown_steps(len(run.costs), max(_MOST_CELLS // len(columns), _FEWEST_ROWS), around)
    write = partial(for_a_sheet, t=t) if digits is None else partial(t.number, places=digits)
    counts = _counts(track, steps, t)
    cells = [
        *counts.values(),
        *([write(v) for v in values[steps].tolist()] for _, values in columns),
    ]
    table = {
        "heads": [*counts, *(name for name, _ in columns)],
        "rows": list(map(list, zip(*cells, strict=True))),
        "steps": steps.tolist(),
    }
    if run.params.shape[1] > _MOST_PARAMETERS or len(steps) < len(run.costs):
        table["remark"] = t("steps_view.partial")
    decimals = [
        {"name": str(n), "title": t("steps_view.decimals", count=n)} for n in range(MAX_DIGITS + 1)
    ]
    options = [{"name": "", "title": t("steps_view.automatic")}, *decimals]
    choice = {"value": "digits", "title": t("control.digits.label"), "options": options}
    return {
        "figure": None,
        "layers": [],
        "tables": [table],
        "copies": True,
        "choices": [choice | {"shown": "" if digits is None else str(digits)}],
        "asksForStep": len(steps) < len(run.costs),
    }


def _columns(track: Track, t: Translator) -> list[tuple[str, Array]]:
    run, objective = track.run, track.objective
    names, order = parameter_names(objective, t), parameter_order(objective)[:_MOST_PARAMETERS]
    heads = [t("axis.std", name=name) for name in names] if objective.standardize else names
    # What is left of a sum that cancels is 0 on paper.
    gradients = np.where(
        np.abs(run.gradients) > 1e-13 * np.abs(run.gradients[0]).max(), run.gradients, 0
    )
    letter = height_letter(objective)
    columns = [(heads[at], run.params[:, at]) for at in order]
    columns.append((height_symbol(objective, t).removesuffix(" ="), run.costs))
    columns += [
        (f"∂{letter}/∂{names[at]}", gradients[:, at])
        for at in order
        if objective.problem.is_free[at]
    ]
    if not run.is_steady:
        columns.append(("α", run.rates))
    if objective.standardize and objective.family.is_linear:
        own = objective.in_own_units(run.params)
        columns += [(t("steps_view.own_units", name=names[at]), own[:, at]) for at in order]
    return columns


def _counts(track: Track, steps: Array, t: Translator) -> dict[str, list[str]]:
    settings = track.run.settings
    counts = {t("axis.step"): steps}
    if first := course_named(settings.course).first_iteration:
        counts[t("steps_view.iteration")] = steps + first
    written = {
        name: [str(n) if n >= 0 else "" for n in own.tolist()] for name, own in counts.items()
    }
    if settings.batch_size:
        each_epoch = math.ceil(len(track.objective.data) / settings.batch_size)
        written[t("readout.epoch")] = [t.number(step / each_epoch, 5) for step in steps.tolist()]
    return written


def _shown_steps(count: int, most: int, around: int) -> Array:
    """All of them, or the first, some round ones, those near the step on screen, and the last."""
    if count <= most:
        return np.arange(count)
    every = 10 ** math.ceil(math.log10(count / (most / 2)))
    near = np.arange(around - most // 8, around + most // 8).clip(0, count - 1)
    return np.unique(
        np.concatenate([np.arange(most // 4), np.arange(0, count, every), near, [count - 1]])
    )
