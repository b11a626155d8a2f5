"""The best fit at each degree or strength of the penalty. A click chooses that value."""

from collections.abc import Sequence

import numpy as np

from costlib.core.arrays import Array
from costlib.core.evaluation.studies import Study
from costlib.text import Translator
from costlib.views.palette import class_colour
from costlib.views.panels.style import axis, flat_figure, key
from costlib.views.tracks import Track
from costlib.views.wire import Json, with_gaps
from costlib.views.wording.names import parameter_names, with_unit
from costlib.workspace.sketch import padded

_MOST_WEIGHTS = 10


def costs_panel(study: Study, track: Track, t: Translator) -> Json:
    lines = [(study.training, t("study.training"), track.colour, "solid")]
    if study.held_out is not None:
        lines.append((study.held_out, t("study.held_out"), "held", "dot"))
    traces = [_line(study, costs, colour, dash) for costs, _, colour, dash in lines]
    # Which value does best on the held-out rows is what a class is asked to guess.
    traces[1:] = [trace | {"meta": "ahead"} for trace in traces[1:]]
    legend = [
        key(name, colour, "line" if dash == "solid" else "dash") for _, name, colour, dash in lines
    ]
    if study.held_out is not None and np.isfinite(study.held_out).any():
        at = int(np.nanargmin(study.held_out))
        star = {"symbol": "star", "size": 15, "color": "@held"}
        place = {"x": [study.values[at]], "y": [float(study.held_out[at])], "meta": "ahead"}
        traces.append({"type": "scatter", "mode": "markers", **place, "marker": star})
        legend.append(key(t("legend.lowest_held_out"), "held", "star"))
    title = with_unit(t("axis.cost"), track.objective, t)
    up = _cost_axis(title, np.concatenate([costs for costs, *_ in lines]))
    panel = _panel(study, track, t, up, traces, legend)
    return panel if study.held_out is not None else panel | {"hint": t("study.hold_out")}


def weights_panel(study: Study, track: Track, t: Translator) -> Json:
    names, paths = parameter_names(track.objective, t), np.array(study.params).T
    weights = np.flatnonzero(track.objective.family.is_weight)
    shown = np.sort(weights[np.argsort(-np.abs(paths[weights]).max(axis=1))][:_MOST_WEIGHTS])
    traces = [_line(study, paths[j], class_colour(k), "solid") for k, j in enumerate(shown)]
    legend = [key(names[j], class_colour(k)) for k, j in enumerate(shown)]
    title = t("study.weight")
    title = t("axis.std", name=title) if track.objective.standardize else title
    up = axis(title, _above_the_knob(np.append(paths[shown], 0)), zerolinecolor="@soft")
    panel = _panel(study, track, t, up, traces, legend)
    if len(shown) < len(weights):
        panel["hint"] = t("study.some_weights", shown=len(shown), count=len(weights))
    return panel


def value_name(study: Study, track: Track) -> str:
    """The scene's value that a click sets: the setting, and whose it is."""
    return f"{study.setting}@{track.index}"


def chosen_value(study: Study, track: Track) -> float:
    objective = track.objective
    return {
        "degree": objective.data.degree,
        "l1": objective.settings.l1,
        "l2": objective.settings.l2,
    }[study.setting]


def _panel(
    study: Study, track: Track, t: Translator, up: Json, traces: Sequence[Json], legend: list[Json]
) -> Json:
    title, ends = t(f"study.axis.{study.setting}"), np.array(study.values)[[0, -1]]
    if study.setting == "degree":
        across = axis(title, (ends[0] - 0.5, ends[1] + 0.5), dtick=1, zeroline=False)
    else:
        across = axis(title, padded(np.log10(ends), 0.03), type="log", dtick=1)
    knob = {"value": value_name(study, track), "options": study.values}
    return {
        "figure": flat_figure(t, across, up, traces),
        "layers": [{"type": "chosen", **knob, "bleeds": True}],
        "tool": {"type": "choose", **knob},
        "legend": legend,
        "hint": t("study.pick"),
    }


def _line(study: Study, values: Array, colour: str, dash: str) -> Json:
    style = {"line": {"color": f"@{colour}", "width": 2, "dash": dash}, "marker": {"size": 5}}
    points = {"x": study.values, "y": with_gaps(values)}
    return {"type": "scatter", "mode": "lines+markers", **points, **style}


def _cost_axis(title: str, costs: Array) -> Json:
    """Logarithmic where the costs spread over decades."""
    costs = np.append(costs[np.abs(costs) < 1e250], [] if np.isfinite(costs).any() else [0])
    if costs.min() < 0 or costs.max() <= 20 * costs.min() or not costs.any():
        return axis(title, _above_the_knob(costs))
    heights = np.log10(np.maximum(costs, 1e-4 * np.median(costs[costs > 0])))
    return axis(
        title, _above_the_knob(heights), type="log", minexponent=3, dtick=np.ptp(heights) // 5 + 1
    )


def _above_the_knob(heights: Array) -> tuple[float, float]:
    return padded(heights, 0.25)[0], padded(heights)[1]
