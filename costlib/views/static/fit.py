"""The data with the last step's model, as a figure that stands alone."""

import numpy as np

from costlib.core.arrays import Array
from costlib.core.errors import InputError
from costlib.core.evaluation.decisions import border
from costlib.core.fitting.model import Model
from costlib.text import Translator
from costlib.views.palette import SHAPES, class_colour
from costlib.views.panels.fit import fit_panel
from costlib.views.panels.plotted import plotted, row_count
from costlib.views.static.figures import standing_alone
from costlib.views.tracks import Track
from costlib.views.wire import Json, plot_text
from costlib.workspace.sketch import Sketch, sketch_of

_NODES = 160


def plain_fit(track: Track, t: Translator) -> Json:
    if not track.objective.family.uses_data:
        raise InputError("error.function_has_no_data")
    fit, run, examples = fit_panel([track], t), track.run, plotted(track.run)
    data, is_held = examples.data, examples.training < 0
    sketch = sketch_of(data, run.model.task, examples.rows)
    if sketch and sketch.shape == "regions":
        traces = [*_regions(track, sketch), *_points(sketch, is_held, t)]
    elif sketch:
        traces = [*_points(sketch, is_held, t), *_curves(track, sketch, t)]
    elif fit.shown is None:
        traces = [_confusion(track)]
    else:
        examples = plotted(run, len(fit.shown))
        data, rows, name = examples.data, examples.rows, t("share.figure.examples")
        diagonal = fit.panel["figure"]["data"][0] | {"name": t("legend.perfect")}
        predicted = run.model.predict(data.x[rows])
        traces = [
            diagonal,
            _markers(data.y[rows], predicted, examples.training < 0, name, "current"),
        ]
    if fit.shown is not None and len(fit.shown) < row_count(run):
        sampled = t("share.figure.sampled", shown=len(fit.shown), rows=row_count(run))
        fit.panel["title"] += f" ({sampled})"
    return standing_alone(fit.panel, traces)


def _markers(x: Array, y: Array, is_held: Array, name: str, colour: str, slot: int = 0) -> Json:
    shape = SHAPES[slot % len(SHAPES)]
    symbol = [f"{shape}-open" if held else shape for held in is_held] if is_held.any() else shape
    marker = {"color": f"@{colour}", "symbol": symbol, "size": 7}
    return {"type": "scatter", "mode": "markers", "x": x, "y": y, "name": name, "marker": marker}


def _points(sketch: Sketch, is_held: Array, t: Translator) -> list[Json]:
    if sketch.slots is None:
        return [_markers(sketch.x, sketch.y, is_held, t("share.figure.examples"), "data")]
    masks = [sketch.slots == slot for slot in range(len(sketch.classes))]
    return [
        _markers(
            sketch.x[own], sketch.y[own], is_held[own], plot_text(label), class_colour(slot), slot
        )
        for slot, (label, own) in enumerate(zip(sketch.classes, masks, strict=True))
    ]


def _predictions(track: Track, model: Model, inputs: Array) -> Array:
    """(places, outputs). For a classifier there is an output for each class."""
    data = track.objective.data
    predicted = model.predict(inputs).reshape(len(inputs), -1)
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
    if (best := track.best) and best.is_landmark:
        lines.append(line(best.model, output, t("legend.best"), color="@minimum", dash="dash"))
    return lines


def _regions(track: Track, sketch: Sketch) -> list[Json]:
    """Each class's region is where it leads every other class."""
    left, right, bottom, top = sketch.window
    x, y = np.linspace(left, right, _NODES), np.linspace(bottom, top, _NODES)
    places = np.column_stack([grid.ravel() for grid in np.meshgrid(x, y)])
    chances = _predictions(track, track.run.model, places).reshape(_NODES, _NODES, -1)
    if (positive := track.objective.data.classes.positive) is not None:
        threshold = track.run.threshold
        level = threshold if track.run.model.link.saturates else (border(threshold) + 1) / 2
        chances[..., 1 - positive] = level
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
        "z": track.counts[-1],
        "colorscale": [[0, "@paper"], [1, "@accent"]],
        "texttemplate": "%{z}",
        "hoverinfo": "z",
        "showscale": False,
    }
