"""The loss itself, with each row on it, above its slope: which rows pull, and how hard."""

from collections.abc import Sequence

import numpy as np

from costlib.core.arrays import Array
from costlib.core.costs.links import Sigmoid
from costlib.core.descent.profile import Along, Profile, along_of, positions, profiles
from costlib.text import Translator
from costlib.views.panels.style import axis, flat_figure, key
from costlib.views.tracks import Track
from costlib.views.wire import Json, numbers, with_gaps
from costlib.views.wording.names import with_unit
from costlib.workspace.sketch import padded, shown_rows

_MOST_ROWS, _MOST_INPUTS, _PLACES = 200, 2_000, 160
#: The slope's share of the panel's height.
_LOWER = 0.38


def loss_panel(tracks: Sequence[Track], t: Translator) -> tuple[Json, Json]:
    """The panel, and the values that its layers read. Runs along another axis are left out."""
    lead, data = tracks[0], tracks[0].objective.data
    along = along_of(lead.objective.problem.cost)
    tracks = [each for each in tracks if _shares_the_axis(each, lead)]
    shown = shown_rows(len(data), int(np.clip(_MOST_INPUTS // data.inputs, 20, _MOST_ROWS)))
    places = _places(tracks, along, shown)
    drawn = [(track, profiles(track.objective.problem, places)) for track in tracks]
    every = [profile for _, own in drawn for profile in own]
    heights, slopes = (_bounds([getattr(p, part) for p in every]) for part in ("losses", "slopes"))
    traces = [
        _line(places, values, track.colour, profile, name)
        for track, own in drawn
        for profile in own
        for values, name in ((profile.losses, "y"), (profile.slopes, "y2"))
    ]
    title = t("loss_view.loss") if lead.label else with_unit(t("loss_view.loss"), lead.objective, t)
    across = axis(t(f"loss_view.{along}"), places[[0, -1]].tolist(), anchor="y2")
    figure = flat_figure(t, across, axis(title, heights, domain=[_LOWER + 0.06, 1]), traces)
    by = "∂ℓ/∂ŷ" if lead.objective.problem.cost.in_target_units else "∂ℓ/∂z"
    figure["layout"]["yaxis2"] = axis(by, slopes, domain=[0, _LOWER], nticks=4)
    layers = [_rows_layer(track, own, along, places) for track, own in drawn]
    panel = {"id": "loss", "kind": "loss", "title": t("view.loss"), "figure": figure}
    rows = {
        "inputs": numbers(data.x[shown, : data.inputs], 13),
        "truths": numbers(lead.objective.problem.rows.targets[:, shown].T.astype(float), 13),
    }
    return panel | {"layers": layers, "legend": _legend(drawn, len(shown), t)}, {"lossRows": rows}


def _shares_the_axis(track: Track, lead: Track) -> bool:
    own, other = track.objective.problem, lead.objective.problem
    return along_of(own.cost) == along_of(other.cost) and own.family.outputs == other.family.outputs


def _places(tracks: Sequence[Track], along: Along, shown: Array) -> Array:
    if along == "probability":
        return Sigmoid(np.linspace(-5, 6, _PLACES)).value
    # The errors at the end must spread out. Those that begin further off come in from the edge.
    calm = [track for track in tracks if not track.run.diverged]
    ends = [
        positions(k.objective.problem, k.run.params[-bool(calm)], shown) for k in calm or tracks
    ]
    reach = 1.5 * float(np.clip(np.nan_to_num(np.abs(ends)).max(), 1e-6, 1e100))
    spread = float(tracks[0].objective.problem.rows.targets.std())
    reach = max(reach, 2.5 if along == "margin" else spread / 2)
    return np.linspace(-reach, reach, _PLACES)


def _bounds(lines: Sequence[Array]) -> tuple[float, float]:
    values = np.concatenate([*lines, [0.0]])
    return padded(values[np.abs(values) < 1e250])


def _line(places: Array, values: Array, colour: str, profile: Profile, axis_name: str) -> Json:
    line = {"color": f"@{colour}", "width": 1.6, "dash": "dot" if _is_second(profile) else "solid"}
    points = {"x": numbers(places, 5), "y": with_gaps(values), "yaxis": axis_name}
    return {"type": "scatter", "mode": "lines", **points, "line": line, "opacity": 0.6}


def _is_second(profile: Profile) -> bool:
    return profile.truth == 0


def _rows_layer(track: Track, own: list[Profile], along: Along, places: Array) -> Json:
    """A row is marked on the slope only where that curve is its own."""
    curves = {"places": numbers(places, 5), "slopes": [with_gaps(each.slopes) for each in own]}
    curves["jumps"] = not track.objective.problem.cost.smooth
    layer = {"type": "lossRows", "track": track.index, "along": along, "bleeds": True}
    return layer | (curves if own[0].has_every_slope else {})


def _legend(drawn: Sequence[tuple[Track, list[Profile]]], shown: int, t: Translator) -> list[Json]:
    lead = drawn[0][0]
    rows = len(lead.objective.data)
    words = (
        t("loss_view.rows") if shown == rows else t("loss_view.some_rows", shown=shown, rows=rows)
    )
    keys = [key(words, lead.colour, 0)]
    for track, own in drawn:
        for profile in (each for each in own if each.truth is not None):
            mark = "dash" if _is_second(profile) else "line"
            keys.append(key(t("loss_view.for_truth", truth=profile.truth), track.colour, mark))
    return keys
