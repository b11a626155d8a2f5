"""The data with the last step's model, as a figure that stands alone."""

import numpy as np

from costlib.core.arrays import Array
from costlib.core.descent.examples import confusion, examine
from costlib.core.fitting.model import Model
from costlib.text import Translator
from costlib.views.palette import SHAPES, class_colour
from costlib.views.panels.fit import fit_panel
from costlib.views.static.figures import standing_alone
from costlib.views.tracks import Track
from costlib.views.wire import Json, plot_text
from costlib.workspace.sketch import Sketch, sketch_of

_NODES = 160


def plain_fit(track: Track, t: Translator) -> Json:
    fit, data = fit_panel([track], t), track.objective.data
    sketch = sketch_of(data, track.run.model.task)
    if sketch and sketch.shape == "regions":
        traces = [*_regions(track, sketch), *_points(sketch, t)]
    elif sketch:
        traces = [*_points(sketch, t), *_curves(track, sketch, t)]
    elif fit.shown is None:
        traces = [_confusion(track)]
    else:
        predicted = examine(track.objective, track.run.params[-1], fit.shown).predictions[0]
        diagonal = fit.panel["figure"]["data"][0] | {"name": t("legend.perfect")}
        name = t("share.figure.examples")
        traces = [diagonal, _markers(data.y[fit.shown], predicted, name, "current")]
    if fit.shown is not None and len(fit.shown) < len(data):
        sampled = t("share.figure.sampled", shown=len(fit.shown), rows=len(data))
        fit.panel["title"] += f" ({sampled})"
    return standing_alone(fit.panel, traces)


def _markers(x: Array, y: Array, name: str, colour: str, slot: int = 0) -> Json:
    marker = {"color": f"@{colour}", "symbol": SHAPES[slot % len(SHAPES)], "size": 7}
    return {"type": "scatter", "mode": "markers", "x": x, "y": y, "name": name, "marker": marker}


def _points(sketch: Sketch, t: Translator) -> list[Json]:
    if sketch.slots is None:
        return [_markers(sketch.x, sketch.y, t("share.figure.examples"), "data")]
    masks = [sketch.slots == slot for slot in range(len(sketch.classes))]
    return [
        _markers(sketch.x[own], sketch.y[own], plot_text(label), class_colour(slot), slot)
        for slot, (label, own) in enumerate(zip(sketch.classes, masks, strict=True))
    ]


def _predictions(track: Track, model: Model, inputs: Array) -> Array:
    """(places, outputs). For a classifier there is an output for each class."""
    data = track.objective.data
    terms = inputs if data.powers is None else np.prod(inputs[:, None] ** data.powers, axis=2)
    predicted = model.predict(terms).reshape(len(inputs), -1)
    if model.task != "binary":
        return predicted
    # A score's −1 and 1 are drawn at the levels of the two classes.
    predicted = predicted if model.link.saturates else (predicted + 1) / 2
    both = np.hstack([1 - predicted, predicted])
    return both if data.classes.positive else both[:, ::-1]


def _curves(track: Track, sketch: Sketch, t: Translator) -> list[Json]:
    x = np.linspace(sketch.window[0], sketch.window[1], _NODES)

    def line(model: Model, output: int, name: str, **style: object) -> Json:
        y = _predictions(track, model, x[:, None])[:, output]
        return {"type": "scatter", "mode": "lines", "x": x, "y": y, "name": name, "line": style}

    if sketch.shape == "rugs":
        return [
            line(track.run.model, k, f"P({plot_text(label)})", color=f"@{class_colour(k)}")
            for k, label in enumerate(sketch.classes)
        ]
    output = sketch.positive if sketch.shape == "levels" else 0
    lines = [line(track.run.model, output, t("share.figure.model"), color="@current", width=2.6)]
    if (best := track.best) and best.attained:
        lines.append(line(best.model, output, t("legend.best"), color="@minimum", dash="dash"))
    return lines


def _regions(track: Track, sketch: Sketch) -> list[Json]:
    """Each class's region is where it leads every other class."""
    left, right, bottom, top = sketch.window
    x, y = np.linspace(left, right, _NODES), np.linspace(bottom, top, _NODES)
    places = np.column_stack([grid.ravel() for grid in np.meshgrid(x, y)])
    chances = _predictions(track, track.run.model, places).reshape(_NODES, _NODES, -1)
    regions = []
    for slot, label in enumerate(sketch.classes):
        lead = chances[..., slot] - np.delete(chances, slot, axis=2).max(axis=2)
        grid = {"type": "contour", "x": x, "y": y, "z": lead, "hoverinfo": "skip"}
        regions.append(
            grid
            | {"contours": {"type": "constraint", "operation": "<", "value": 0}}
            | {"fillcolor": f"@{class_colour(slot)}", "line": {"color": "@current", "width": 3}}
            | {"name": plot_text(label), "opacity": 0.22, "showlegend": False}
        )
    return regions


def _confusion(track: Track) -> Json:
    return {
        "type": "heatmap",
        "z": confusion(track.objective, track.run.params[-1:])[0],
        "colorscale": [[0, "@paper"], [1, "@accent"]],
        "texttemplate": "%{z}",
        "hoverinfo": "z",
        "showscale": False,
    }
