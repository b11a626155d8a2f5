"""Cost against step, with the minimum as a floor."""

import math
from collections.abc import Hashable, Sequence

import numpy as np

from costlib.core.arrays import Array
from costlib.core.function import Function
from costlib.core.landscape.framing import behaved, ceiling
from costlib.core.objective import Objective
from costlib.text import Translator
from costlib.views.panels.style import axis, flat_figure, key
from costlib.views.tracks import Track
from costlib.views.wire import Json, numbers
from costlib.views.wording.names import height_title
from costlib.workspace.sketch import padded

# A logarithmic axis shows no more than this many powers of ten below the first cost.
_DEEPEST = 1e-12
_HIGHEST = 1e300

#: What each run's costs are multiplied by, to give their heights on the axis.
Scales = dict[Track, float]


def curve_panel(tracks: Sequence[Track], t: Translator) -> Json:
    """Costs in different units are each drawn as a percentage of their own first value."""
    relative = len({_unit_of(track.objective) for track in tracks}) > 1
    scales = {track: _to_percent(track) if relative else 1.0 for track in tracks}
    title = t("compare.relative_cost") if relative else _title(tracks, t)
    last = max(max(len(track.run.costs) for track in tracks) - 1, 1)
    floors = {scales[track] * track.best.cost: track for track in reversed(tracks) if track.best}
    traces = [_whole_curve(track, scale) for track, scale in scales.items()]
    traces += [_floor(cost, last) for cost in floors]
    traces += [trace for track, scale in scales.items() for trace in _lowest_held_out(track, scale)]
    across = axis(t("axis.step"), (-0.015 * last, 1.015 * last), zeroline=False)
    if last < 8:
        across["dtick"] = 1
    linear = axis(title, _linear_range(scales, list(floors)), type="linear")
    legend = _floor_keys(tracks if relative else list(floors.values()), t) if floors else []
    return {
        "id": "curve",
        "kind": "curve",
        "title": t(
            "panel.curve" if tracks[0].objective.family.uses_data else "panel.function_curve"
        ),
        "figure": flat_figure(t, across, linear, traces),
        "unrevealing": _before_the_run(scales, title, t),
        "layers": _layers(scales),
        "tool": {"type": "scrub"},
        "toggle": None if _is_negative(tracks) else _log_toggle(scales, list(floors), title, t),
        "legend": legend + _held_out_keys(tracks[0], t),
        **_jump(tracks[0], t),
    }


def _held_colour(track: Track) -> str:
    return track.colour if track.label else "held"


def _lowest_held_out(track: Track, scale: float) -> list[Json]:
    step, costs = track.run.lowest_held_out_step, track.run.held_out_costs
    if step is None or costs is None:
        return []
    marker = {"symbol": "diamond", "size": 11, "color": f"@{_held_colour(track)}"}
    place = {"x": [step], "y": numbers([scale * costs[step]]), "meta": "ahead"}
    return [{"type": "scatter", "mode": "markers", **place, "marker": marker}]


def _held_out_keys(track: Track, t: Translator) -> list[Json]:
    colour = "soft" if track.label else "held"
    keys = [
        key(t("legend.held_out_cost"), colour, "dash"),
        key(t("legend.lowest_held_out"), colour, 3),
    ]
    return keys if track.run.held_out else []


def _jump(track: Track, t: Translator) -> Json:
    if track.label or (step := track.run.lowest_held_out_step) is None:
        return {}
    words = {"label": t("panel.to_lowest", step=step), "help": t("panel.to_lowest_help")}
    return {"jump": {**words, "step": step}}


def _held_heights(scales: Scales) -> Array:
    """Of the runs that do not diverge."""
    curves = [
        scale * track.run.held_out_costs
        for track, scale in scales.items()
        if track.run.held_out_costs is not None and not track.run.diverged
    ]
    heights: Array = np.concatenate([*curves, []])
    return heights[np.abs(heights) < _HIGHEST]


def _log_toggle(scales: Scales, floors: list[float], title: str, t: Translator) -> Json:
    low, high = _log_range(scales, floors)
    logarithmic = axis(title, (low, high), type="log", nticks=6, minexponent=3)
    if 2 < high - low < 5:
        # Plotly would put a 2 and a 5 between these powers, and they crowd a small panel.
        logarithmic["dtick"] = 1
    words = {"label": t("panel.log_scale"), "help": t("panel.log_scale_help")}
    return {**words, "value": "log", "layout": {"yaxis": logarithmic}}


def _is_negative(tracks: Sequence[Track]) -> bool:
    """A typed loss may be."""
    return any(k.run.costs.min() < 0 or (k.best and k.best.cost < 0) for k in tracks)


def _before_the_run(scales: Scales, title: str, t: Translator) -> Json:
    """Axes from what is known at the start alone."""
    steps = max(track.run.settings.steps for track in scales) or 1
    first = max(scale * float(track.run.costs[0]) for track, scale in scales.items()) or 1.0
    across = axis(t("axis.step"), (-0.015 * steps, 1.015 * steps), zeroline=False)
    bottom = -2 if _is_negative(list(scales)) else -0.04
    bounds = bottom * abs(first), 2 * abs(first)
    return {"xaxis": across, "yaxis": axis(title, bounds, type="linear")}


def wants_log_scale(tracks: Sequence[Track]) -> bool:
    return all(track.run.diverged for track in tracks) and not _is_negative(tracks)


def _unit_of(objective: Objective) -> Hashable:
    """Equal for costs whose values can be read on one axis."""
    cost = objective.problem.cost
    if isinstance(objective, Function):
        return objective.formula
    if cost.logarithmic:
        return "logarithm", objective.settings.log_base
    if cost.quadratic:
        return "square"
    return (
        cost.name,
        cost.expression,
        *cost.constants.items(),
        cost.takes_base and objective.settings.log_base,
    )


def _to_percent(track: Track) -> float:
    return 100 / max(abs(float(track.run.costs[0])) or 1.0, 1 / _HIGHEST)


def _title(tracks: Sequence[Track], t: Translator) -> str:
    titles = {height_title(track.objective, t) for track in tracks}
    return titles.pop() if len(titles) == 1 else t("axis.cost_own_unit")


def _heights(track: Track, scale: float) -> Array:
    most = _HIGHEST / max(scale, 1.0)
    return np.asarray(scale * track.run.costs.clip(-most, most))


def _layers(scales: Scales) -> list[Json]:
    runs = [{"track": track.index, "scale": scale} for track, scale in scales.items()]
    layers: list[Json] = [{"type": "costs", **run, "bleeds": True} for run in runs]
    layers += [
        {"type": "heldCosts", **run, "colour": _held_colour(track)}
        for track, run in zip(scales, runs, strict=True)
        if track.run.held_out
    ]
    if any(track.label for track in scales):
        layers.append({"type": "costBadges", "runs": runs, "bleeds": True})
    return layers


def _whole_curve(track: Track, scale: float) -> Json:
    line = {"color": f"@{track.colour}", "width": 1.2}
    points = {"x": track.steps.tolist(), "y": numbers(_heights(track, scale)[track.steps], 5)}
    faint = {"line": line, "opacity": 0.1 if track.is_wild else 0.22, "meta": "ahead"}
    return {"type": "scatter", "mode": "lines", **points, **faint}


def _floor(cost: float, last: int) -> Json:
    line = {"color": "@minimum", "width": 1.6, "dash": "5px,5px"}
    return {"type": "scatter", "mode": "lines", "x": [0, last], "y": [cost, cost], "line": line}


def _floor_keys(tracks: Sequence[Track], t: Translator) -> list[Json]:
    best = tracks[0].best
    if len(tracks) > 1 or best is None:
        certain = all(track.best.certain for track in tracks if track.best)
        return [key(t("legend.minima" if certain else "legend.lowest_found"), "minimum", "dash")]
    name = "best_found" if not best.certain else "minimum" if best.attained else "infimum"
    return [key(f"{t(f'legend.{name}')}: {t.number(best.cost)}", "minimum", "dash")]


def _linear_range(scales: Scales, floors: list[float]) -> tuple[float, float]:
    """Beside a run that behaves, a wild one simply leaves through the top."""
    if _is_negative(list(scales)):
        followed = behaved([track.run for track in scales])
        curves = [_heights(k, scale) for k, scale in scales.items() if k.run in followed]
        return padded(np.concatenate([*curves, floors, _held_heights(scales)]), 0.05)
    peak = max(float(_heights(track, scale).max()) for track, scale in scales.items())
    top = peak
    if len(scales) > 1 and not wants_log_scale(list(scales)):
        followed = behaved([track.run for track in scales])
        top = max(
            scale * min(float(run.costs.max()), max(ceiling(run), float(run.costs[-1])))
            for track, scale in scales.items()
            if (run := track.run) in followed
        )
    top = min(top, peak) or 1.0
    top = max(top, min(float(_held_heights(scales).max(initial=0)), 3 * top))
    return -0.04 * top, (1.3 if peak > 1.06 * top else 1.06) * top


def _log_range(scales: Scales, floors: list[float]) -> tuple[float, float]:
    curves = [_heights(track, scale) for track, scale in scales.items()]
    costs = np.concatenate([*curves, floors, _held_heights(scales)])
    first = max(float(curve[0]) for curve in curves)
    top = float(costs.max()) or 1.0
    if not wants_log_scale(list(scales)):
        top = min(top, 100 * _linear_range(scales, floors)[1])
    low = math.log10(max(float(costs[costs > 0].min(initial=top)), _DEEPEST * first))
    margin = 0.05 * (math.log10(top) - low) or 0.5
    return low - margin, math.log10(top) + margin
