"""The cost along one parameter, with its tangent: what a slope, or a partial derivative, is."""

from collections.abc import Sequence

import numpy as np

from costlib.core.arrays import Array
from costlib.core.descent.steps import whole_pull
from costlib.core.landscape.cuts import cuts
from costlib.core.landscape.framing import ceiling, framed_paths
from costlib.text import Translator
from costlib.views.panels.style import axis, flat_figure, key
from costlib.views.tracks import Track
from costlib.views.wire import Json, numbers, shown_numbers, with_gaps
from costlib.views.wording.names import (
    height_title,
    parameter_names,
    parameter_order,
    parameter_title,
)
from costlib.workspace.sketch import padded

_PLACES, _PLACES_OF_A_CUT = 201, 41
# What the cuts of all the frames together may send, and may cost to work out.
_MOST_CUTS, _MOST_WORK = 210, 1e9


def slope_panel(tracks: Sequence[Track], along: int | None, around: int, t: Translator) -> Json:
    """`tracks` share one landscape. With several free parameters it cuts along one of them."""
    lead, objective = tracks[0], tracks[0].objective
    free = [place for place in parameter_order(objective) if objective.problem.is_free[place]]
    position = along if along in free else min(free)
    assert position is not None
    names = parameter_names(objective, t)
    if len(free) == 1:
        places, traces, heights = _whole_curve(lead)
        layers = [_tangent(track, position, t) for track in tracks]
    else:
        places, traces = _places_of_a_cut(tracks, position), []
        drawn = [_cuts(track, position, places, around) for track in tracks]
        heights = np.concatenate([own.ravel() for _, own in drawn])
        layers = [
            _tangent(track, position, t)
            | {
                "frames": frames.tolist(),
                "places": numbers(places, 6),
                "cuts": list(map(with_gaps, own)),
            }
            | {"series": {"at": shown_numbers(track.path[:, position])}}
            for track, (frames, own) in zip(tracks, drawn, strict=True)
        ]
    across = axis(parameter_title(objective, position, t), places[[0, -1]].tolist())
    up = axis(height_title(objective, t), _heights_in_view(tracks, heights))
    legend = [key(t("slope.tangent"), "ink"), key(t("slope.step"), "accent")]
    if len(traces) > 1:
        legend.append(
            key(
                t("legend.minimum" if lead.best and lead.best.certain else "legend.best_found"),
                "minimum",
                "star",
            )
        )
    title = t("slope.title" if len(free) == 1 else "slope.cut", name=names[position])
    options = [{"name": str(place), "title": names[place]} for place in free]
    return {
        "id": f"slope{lead.index}",
        "kind": "slope",
        "title": title,
        "figure": flat_figure(t, across, up, traces),
        "layers": layers,
        "legend": [] if lead.label else legend,
        "choices": [
            {
                "value": "along",
                "title": t("slope.along"),
                "options": options,
                "shown": str(position),
            }
        ]
        * (len(free) > 1),
        "asksForStep": any(
            len(layer.get("frames", lead.steps)) < len(lead.steps) for layer in layers
        ),
        "along": position,
    }


def slide_tool(track: Track, position: int) -> Json:
    """Lets the pointer move the start along one parameter."""
    start, along = track.run.params[0], np.eye(track.objective.problem.size)[position]
    plane = [(start * (1 - along)).tolist(), along.tolist(), (0 * along).tolist()]
    at = [float(start[position]), float(track.run.costs[0])]
    return {"type": "start", "value": "start", "plane": plane, "from": at, "onCurve": True}


def _whole_curve(track: Track) -> tuple[Array, list[Json], Array]:
    problem, land = track.objective.problem, track.land
    position = int(problem.is_free.argmax())
    places, heights = land.u, land.costs[0]
    if len(places) < _PLACES and _PLACES * problem.work < _MOST_WORK:
        places = np.linspace(land.u[0], land.u[-1], _PLACES)
        (heights,) = cuts(problem, track.run.params[:1], position, places)
    line = {"color": "@data", "width": 2.2}
    traces = [
        {
            "type": "scatter",
            "mode": "lines",
            "x": numbers(places),
            "y": with_gaps(heights),
            "line": line,
        }
    ]
    if track.best and track.best.is_landmark:
        star = {"symbol": "star", "size": 17, "color": "@minimum"}
        at = {"x": [float(track.best.params[position])], "y": [track.best.cost]}
        traces.append({"type": "scatter", "mode": "markers", **at, "marker": star})
    return places, traces, heights


def _places_of_a_cut(tracks: Sequence[Track], position: int) -> Array:
    seen = np.vstack(framed_paths([track.run for track in tracks]))[:, position]
    if (best := tracks[0].best) and best.is_landmark:
        seen = np.append(seen, best.params[position])
    return np.linspace(*padded(seen, 0.5), _PLACES_OF_A_CUT)


def _cuts(track: Track, position: int, places: Array, around: int) -> tuple[Array, Array]:
    """The frames that get a cut, and their heights. On large data only a few do."""
    problem, count = track.objective.problem, len(track.steps)
    most = int(np.clip(_MOST_WORK / len(places) / problem.work, 1, _MOST_CUTS))
    frames = np.arange(count)
    if most < count:
        asked = min(int(np.searchsorted(track.steps, around)), count - 1)
        early = np.arange(most) + np.round((count - most) * np.linspace(0, 1, most) ** 3)
        frames = np.union1d(early.astype(int), [asked])
    return frames, cuts(problem, track.path[frames], position, places)


def _tangent(track: Track, position: int, t: Translator) -> Json:
    run, problem = track.run, track.objective.problem
    slopes = whole_pull(problem, run.settings, track.path, run.gradients[track.steps])
    if run.settings.batch_size:
        # The tangent belongs to the cost over every row, and not to the step's batch.
        slopes = np.array([problem.value_and_gradient(point)[1] for point in track.path])
    following = run.params[np.minimum(track.steps + 1, len(run.params) - 1), position]
    is_textbook = (
        run.settings.rule.is_plain
        and run.is_steady
        and not (run.settings.batch_size or problem.penalty.l1)
    )
    own = t.section("slope")
    words = {"slope": own["is"], "step": own["plain_step" if is_textbook else "other_step"]}
    layer = {"type": "tangent", "track": track.index, "along": position, "words": words}
    layer["moves"] = shown_numbers(following - track.path[:, position])
    return layer | {"slopes": shown_numbers(slopes[:, position]), "next": numbers(following)}


def _heights_in_view(tracks: Sequence[Track], heights: Array) -> tuple[float, float]:
    """Steep walls are cut off, so that the floor shows."""
    known = heights[np.isfinite(heights)]
    first = [float(track.run.costs[0]) for track in tracks]
    low = float(min(known.min(initial=first[0]), *first))
    top = max(min(ceiling(track.run), track.run.costs.max()) for track in tracks)
    top = max(top + 0.5 * (top - low), float(np.quantile(np.append(known, top), 0.6)))
    bottom, high = padded(np.array([low, top]), 0.06)
    return bottom - 0.1 * (high - bottom), high
