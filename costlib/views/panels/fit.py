"""The data with the moving model: a line, a sigmoid, regions, or how predictions compare."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from costlib.core.arrays import Array
from costlib.core.descent.run import Run
from costlib.text import Translator
from costlib.text.translator import shorten, shorten_apart
from costlib.views.palette import class_colour
from costlib.views.panels.data_axis import data_axis, with_its_unit
from costlib.views.panels.plotted import plotted
from costlib.views.panels.style import axis, flat_figure, key
from costlib.views.tracks import Track
from costlib.views.wire import Json, numbers, plot_text
from costlib.workspace.sketch import MOST_POINTS, Sketch, padded, showing_the_start, sketch_of

_MOST_INPUTS_SENT = 4_000
_MOST_KEYS = 8
_PROBABILITY_TICKS = {"tickvals": [0, 0.25, 0.5, 0.75, 1]}


@dataclass(frozen=True, eq=False)
class Fit:
    panel: Json
    #: The scene's values that the panel's layers read.
    values: Json = field(default_factory=dict)
    #: The training rows that it plots, with −1 for each held-out one. None where it plots none.
    shown: Array | None = None


def fit_panel(tracks: Sequence[Track], t: Translator, sketch: Sketch | None = None) -> Fit:
    """`sketch` takes the place of the first run's own data, as a drawing's does."""
    if tracks and not tracks[0].objective.family.uses_data:
        return Fit({})
    if sketch is None:
        examples = plotted(tracks[0].run)
        sketch = sketch_of(examples.data, tracks[0].objective.problem.cost.task, examples.rows)
        sketch = sketch and showing_the_start(sketch, tracks[0].run)
    if sketch is not None:
        return _on_a_plane(tracks, t, sketch)
    return confusion_panel(tracks[0], t) if tracks[0].is_classifier else predicted_panel(tracks, t)


def drawing_tool(sketch: Sketch, t: Translator, armed: bool) -> Json:
    """`armed` starts with the pen in hand."""
    return {
        "type": "draw",
        "armed": armed,
        "classes": list(sketch.classes),
        "levels": [1 - sketch.positive, sketch.positive] if sketch.shape == "levels" else None,
        "most": MOST_POINTS,
        "full": t("draw.full", limit=MOST_POINTS),
    }


def hand_tool(track: Track) -> Json | None:
    """What lets a line, or a class boundary, be dragged. None for any other model."""
    problem = track.objective.problem
    if (
        not problem.family.is_linear
        or problem.family.outputs > 1
        or len(track.objective.data.features) > 1
    ):
        return None
    tilts, lifts = np.append(problem.is_free, False)[:2].tolist()
    return {"tilts": tilts, "lifts": lifts, "ofScore": _has_a_margin(track)}


def _panel(title: str, figure: Json, layers: list[Json], legend: list[Json]) -> Json:
    spec = {"id": "fit", "kind": "fit", "title": title}
    return {**spec, "figure": figure, "layers": layers, "legend": legend}


def _on_a_plane(tracks: Sequence[Track], t: Translator, sketch: Sketch) -> Fit:
    sketch = _holding_the_case(sketch, tracks[0].run) if tracks else sketch
    figure = flat_figure(t, *_plane_axes(tracks, t, sketch))
    draw = _region_layers if sketch.shape == "regions" else _curve_layers
    layers = [layer for track in tracks for layer in draw(track, sketch)]
    layers += [{"type": "points", "bleeds": True}, {"type": "worst", "bleeds": True}]
    layers += [layer for track in tracks for layer in _case_layers(track, sketch)]
    if tracks and sketch.shape == "levels":
        layers.append({"type": "level", "ofScore": _shows_scores(tracks)})
    if not tracks:
        layers.append({"type": "hint", "words": t("draw.here")})
    present = [] if sketch.slots is None else np.unique(sketch.slots).tolist()
    legend = [
        key(shorten_apart(sketch.classes, 18)[k], class_colour(k), k) for k in present[:_MOST_KEYS]
    ]
    if tracks and not tracks[0].label and sketch.shape != "rugs":
        legend += _model_keys(tracks[0], sketch, t)
    if tracks and tracks[0].run.settings.case:
        legend.append(key(t("case.legend"), "accent", 3))
    slots = None if sketch.slots is None else sketch.slots.tolist()
    points = {"x": sketch.x.tolist(), "y": sketch.y.tolist(), "classes": slots}
    panel, values = _panel(t("panel.fit"), figure, layers, legend), dict[str, object](points=points)
    if not tracks:
        return Fit(panel, values)
    examples = plotted(tracks[0].run)
    if tracks[0].run.held_out:
        values["heldOut"] = examples.held
        legend += _held_out_keys(tracks[0], "data", t)
    return Fit(panel, values, examples.training)


def _case_layers(track: Track, sketch: Sketch) -> list[Json]:
    if (case := track.run.settings.case) is None:
        return []
    layer = {"type": "newCase", "track": track.index, "inputs": list(case), "bleeds": True}
    curves = (
        [each for each in _curve_layers(track, sketch) if each["type"] == "curve"]
        if len(case) == 1
        else []
    )
    return [each | layer for each in curves if "params" not in each] or [layer]


def _holding_the_case(sketch: Sketch, run: Run) -> Sketch:
    """With a window that reaches the new case."""
    if run.settings.case is None:
        return sketch
    place, window = list(run.settings.case), list(sketch.window)
    if sketch.shape == "line" and not run.diverged:
        with np.errstate(all="ignore"):
            place.append(float(run.model.predict([place])[0]))
    for side, value in enumerate(place):
        low, high = window[2 * side : 2 * side + 2]
        if np.isfinite(value) and not low <= value <= high:
            window[2 * side : 2 * side + 2] = padded(np.array([low, high, value]), 0.04)
    left, right, bottom, top = window
    return replace(sketch, window=(left, right, bottom, top))


def _held_out_keys(track: Track, colour: str, t: Translator) -> list[Json]:
    return [key(t("legend.held_out_row"), colour, "hollow")] if track.run.held_out else []


def on_which_rows(title: str, track: Track, t: Translator) -> str:
    return t("panel.on_held_out", title=title) if track.run.held_out else title


def _plane_axes(tracks: Sequence[Track], t: Translator, sketch: Sketch) -> tuple[Json, Json]:
    data = tracks[0].objective.data if tracks else None
    origins, units = (data.origins, data.units) if data else ({}, {})
    across = data_axis(sketch.names[0], sketch.window[:2], origins, units, t)
    if sketch.shape in ("line", "regions"):
        return across, data_axis(sketch.names[1], sketch.window[2:], origins, units, t)
    if _shows_scores(tracks):
        scores = {"tickvals": [0, 0.5, 1], "ticktext": [t.number(z) for z in (-1, 0, 1)]}
        return across, axis(t("axis.score"), sketch.window[2:], **scores)
    name = t("axis.probability")
    if sketch.shape == "levels":
        label = shorten_apart(sketch.classes, 14)[sketch.positive]
        name = f"P({shorten(sketch.names[1], 18)} = {label})"
    return across, axis(name, sketch.window[2:], **_PROBABILITY_TICKS)


def _shows_scores(tracks: Sequence[Track]) -> bool:
    return bool(tracks) and all(map(_has_a_margin, tracks))


def _has_a_margin(track: Track) -> bool:
    return track.is_classifier and not track.objective.problem.cost.gives_probabilities


def _best_layer(track: Track, layer: Json) -> list[Json]:
    if track.label or not track.best or not track.best.is_landmark:
        return []
    # Plain powers of years cannot hold the best fit, and would draw their rounding errors.
    if track.objective.value(track.best.params) > track.best.cost + 1e-2 * track.run.verdict.span:
        return []
    return [{**layer, "params": track.best.params.tolist(), "colour": "minimum"}]


def _curve_layers(track: Track, sketch: Sketch) -> list[Json]:
    curve: Json = {"type": "curve", "track": track.index}
    if sketch.shape == "rugs":
        colours = [track.colour if track.label else class_colour(k) for k in range(30)]
        return [{**curve, "output": k, "colour": colours[k]} for k in range(len(sketch.classes))]
    if track.objective.family.outputs > 1:
        curve["output"] = track.objective.data.classes.labels.index(sketch.classes[sketch.positive])
    if _has_a_margin(track):
        # The classes' two levels stand for the scores −1 and 1.
        curve["ofScore"] = True
        supports = (
            [] if track.label else [{"type": "supports", "track": track.index, "bleeds": True}]
        )
        return [*supports, curve, *_best_layer(track, curve)]
    squares = track.objective.problem.cost.quadratic and not track.is_classifier
    residuals = [] if track.label else [{**curve, "type": "residuals", "squares": squares}]
    return [*residuals, curve, *_best_layer(track, curve)]


def _region_layers(track: Track, sketch: Sketch) -> list[Json]:
    classes = track.objective.data.classes
    borders: Json = {"type": "regions", "track": track.index}
    if classes.positive is not None:
        # Whose score the threshold is added to. A single score is set against a 0 that comes first.
        borders["negative"] = (1 - classes.positive) * (track.objective.family.outputs > 1)
    if track.label:
        return [borders]
    # Against the rest, "the rest" is no class of a drawing's: it takes the last colour.
    slots = [sketch.classes.index(name) if name in sketch.classes else 8 for name in classes.labels]
    if track.objective.family.outputs == 1 and classes.positive == 0:
        slots.reverse()
    layers = [{**borders, "slots": slots}, *_best_layer(track, borders)]
    if _has_a_margin(track):
        layers += [{**borders, "at": edge, "colour": "soft"} for edge in (-1, 1)]
        layers.append({**borders, "type": "supports", "positive": slots[1], "bleeds": True})
    return layers


def _model_keys(track: Track, sketch: Sketch, t: Translator) -> list[Json]:
    keys = [key(t("legend.border" if sketch.shape == "regions" else "legend.model"), track.colour)]
    if _has_a_margin(track):
        if sketch.shape == "regions":
            keys.append(key(t("legend.margin"), "soft", "dash"))
        keys.append(key(t("legend.supports"), "ink", "ring"))
    return keys + [key(t("legend.best"), "minimum", "dash") for _ in _best_layer(track, {})]


def predicted_panel(tracks: Sequence[Track], t: Translator) -> Fit:
    most = int(np.clip(_MOST_INPUTS_SENT // tracks[0].objective.data.inputs, 100, MOST_POINTS))
    examples = plotted(tracks[0].run, most)
    data, shown = examples.data, examples.rows
    bounds, target = padded(data.y), with_its_unit(data.target, data.units, 22)
    dashes = {"color": "@soft", "width": 1.2, "dash": "dot"}
    diagonal = {"type": "scatter", "mode": "lines", "x": bounds, "y": bounds, "line": dashes}
    figure = flat_figure(
        t,
        axis(t("axis.actual", target=target), bounds),
        axis(t("axis.predicted"), padded(data.y, 0.2)),
        [diagonal],
    )
    layers: list[Json] = [{"type": "predicted", "track": k.index, "bleeds": True} for k in tracks]
    layers.append({"type": "worst", "predicted": True})
    rows = {"inputs": numbers(data.x[shown, : data.inputs], 13), "y": numbers(data.y[shown], 13)}
    rows["held"] = examples.held
    legend = [
        key(t("legend.perfect"), "soft", "dash"),
        *_held_out_keys(tracks[0], tracks[0].colour, t),
    ]
    panel = _panel(t("panel.predicted"), figure, layers, legend)
    return Fit(panel, {"rows": rows}, examples.training)


def residuals_panel(tracks: Sequence[Track], t: Translator) -> Fit:
    """Each row's error against its prediction. A good fit leaves no pattern."""
    fit = predicted_panel(tracks, t)
    run = min((k.run for k in tracks), key=lambda run: run.diverged)
    data, rows = run.objective.data, fit.values["rows"]
    examples = plotted(run)
    with np.errstate(all="ignore"):
        guesses = run.model.predict(examples.data.x[examples.rows])
        errors = np.nan_to_num(guesses - examples.data.y[examples.rows])
    reach = min(2 * float(np.ptp(data.y)), 1.25 * float(np.abs(errors).max())) or 1.0
    up = axis(t("axis.residual"), (-reach, reach), zerolinecolor="@soft")
    near = np.nan_to_num(guesses, nan=data.y[0]).clip(data.y.min() - reach, data.y.max() + reach)
    figure = flat_figure(t, axis(t("axis.predicted"), padded(np.append(rows["y"], near))), up)
    layers = [layer | {"asErrors": True} for layer in fit.panel["layers"][: len(tracks)]]
    return replace(fit, panel=_panel(t("view.residuals"), figure, layers, fit.panel["legend"][1:]))


def confusion_panel(track: Track, t: Translator) -> Fit:
    labels = track.objective.data.classes.labels
    ticks = {
        "tickvals": list(range(len(labels))),
        "ticktext": [plot_text(label, 12) for label in labels],
        "showgrid": False,
        "zeroline": False,
    }
    bounds = (-0.5, len(labels) - 0.5)
    across = axis(t("axis.predicted_class"), bounds, **ticks)
    figure = flat_figure(t, across, axis(t("axis.true_class"), bounds[::-1], **ticks))
    layers = [{"type": "confusion", "track": track.index, "counts": track.counts.tolist()}]
    layers[0]["positive"] = track.objective.data.classes.positive
    title = t("panel.confusion_of", number=track.index + 1) if track.label else t("panel.confusion")
    return Fit(_panel(on_which_rows(title, track, t), figure, layers, []))
