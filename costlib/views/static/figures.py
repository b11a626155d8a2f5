"""The stage's panels as figures that stand alone: what would move is drawn in, at its end."""

import base64
from collections.abc import Sequence
from typing import Any

import numpy as np

from costlib.core.arrays import Array
from costlib.core.descent.run import Run, checked_run
from costlib.core.landscape.landscape import landscape
from costlib.text import Translator
from costlib.views.palette import PALETTE
from costlib.views.panels.curve import curve_panel, wants_log_scale
from costlib.views.panels.landscape import contour_panel, surface_panel
from costlib.views.tracks import Track, make_tracks
from costlib.views.wire import Json, plot_text
from costlib.views.wording.names import height_title


def lone_track(run: Run) -> Track:
    # Nothing comes later to add the minimum, so it is waited for.
    checked_run(run).objective.minimum()
    return make_tracks([run], [landscape(run)])[0]


def plain_surface(track: Track, t: Translator) -> Json:
    panel = surface_panel([track], t)
    traces = [panel["figure"]["data"][0] | {"z": track.land.costs}]
    traces.append(_path(track, t) | {"type": "scatter3d", "z": _heights(track)})
    traces[-1]["line"]["width"], traces[-1]["marker"]["size"] = 5, 2.5
    for star in (layer for layer in panel["layers"] if layer["type"] == "star"):
        at = {axis: [value] for axis, value in zip("xyz", star["at"], strict=True)}
        marker = {"symbol": "diamond", "size": 5, "color": "@minimum"}
        name = _star_name(contour_panel([track], t))
        traces.append(
            {"type": "scatter3d", "mode": "markers", **at, "marker": marker, "name": name}
        )
    return standing_alone(panel, traces)


def plain_contour(track: Track, t: Translator, equal_scale: bool = False) -> Json:
    panel = contour_panel([track], t, equal_scale)
    bands, *stars = panel["figure"]["data"]
    # The bands are drawn from shades, which spread the levels; the pointer must report costs.
    height = plot_text(height_title(track.objective, t))
    hover = f"(%{{x:.4~g}}; %{{y:.4~g}})<br>{height} = %{{customdata:.6~g}}<extra></extra>"
    bands |= {"customdata": track.land.costs, "hovertemplate": hover, "hoverinfo": None}
    named = [star | {"mode": "markers", "name": _star_name(panel)} for star in stars]
    return standing_alone(panel, [bands, _path(track, t), *named])


def plain_curve(track: Track, t: Translator) -> Json:
    panel = curve_panel([track], t)
    whole, *marks = panel["figure"]["data"]
    floors = [mark for mark in marks if mark["mode"] == "lines"]
    costs = track.run.costs
    whole |= {"x": np.arange(len(costs)), "y": costs, "opacity": 1}
    whole |= {"name": plot_text(height_title(track.objective, t))}
    whole["line"]["width"] = 2.4
    if wants_log_scale([track]):
        panel["figure"]["layout"] |= panel["toggle"]["layout"]
    traces = [whole, *(floor | {"name": panel["legend"][0]["label"]} for floor in floors)]
    if track.run.held_out:
        line = {"color": "@held", "width": 2, "dash": "dot"}
        held = {"y": track.run.held_out_costs, "name": t("legend.held_out_cost"), "line": line}
        traces.append(whole | held)
        traces += [mark | {"name": t("legend.lowest_held_out")} for mark in marks[len(floors) :]]
    return standing_alone(panel, traces)


def standing_alone(panel: Json, traces: Sequence[Json]) -> Json:
    """With the title and legend that the stage would put around it, and free to be zoomed."""
    layout = panel["figure"]["layout"] | {
        "template": "none",
        "title": {"text": plot_text(panel["title"], 100), "x": 0.02, "font": {"color": "@ink"}},
        "paper_bgcolor": "@paper",
        "plot_bgcolor": "@paper",
        "showlegend": True,
        "legend": {"orientation": "h", "y": 0, "yref": "container", "yanchor": "bottom"},
    }
    layout["margin"] = layout["margin"] | {"t": 48}
    for name in {"xaxis", "yaxis"} & layout.keys():
        layout[name] = layout[name] | {"fixedrange": False}
    return {"data": _resolved(list(traces)), "layout": _resolved(layout)}


def _star_name(contours: Json) -> str:
    return str(next(key["label"] for key in contours["legend"] if key["mark"] == "star"))


def _path(track: Track, t: Translator) -> Json:
    u, v = track.land.plane.project(track.path).T
    height = plot_text(height_title(track.objective, t))
    hover = f"{t('axis.step')} %{{customdata[0]}}<br>{height} = %{{customdata[1]:.6~g}}"
    return {
        "type": "scatter",
        "mode": "lines+markers",
        "name": t("legend.path"),
        "x": u,
        "y": v,
        "customdata": np.column_stack([track.steps, track.run.costs[track.steps]]),
        "hovertemplate": hover + "<extra></extra>",
        "line": {"color": "@current", "width": 2},
        "marker": {"color": "@current", "size": 4},
    }


def _heights(track: Track) -> Array:
    """On a slice the path is drawn on the surface, under or over where it really is."""
    plane = track.land.plane
    if not track.land.is_slice:
        return track.run.costs[track.steps]
    with np.errstate(all="ignore"):
        return track.objective.problem.value(plane.lift(plane.project(track.path)))


def _resolved(value: Any) -> Any:
    """With light colours for the tokens, and arrays for what was packed for the browser."""
    if isinstance(value, str):
        return PALETTE[value[1:]][0] if value.startswith("@") else value
    if isinstance(value, list):
        return [_resolved(item) for item in value]
    if not isinstance(value, dict):
        return value
    if "bdata" in value:
        flat = np.frombuffer(base64.b64decode(value["bdata"]), f"<{value['dtype']}")
        return flat.reshape([int(size) for size in value["shape"].split(",")])
    return {name: _resolved(item) for name, item in value.items()}
