"""Scenes in which the reader moves a line by hand."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from costlib.core.arrays import Array
from costlib.core.evaluation.examples import Examples, examine
from costlib.text import Translator
from costlib.views.lessons import parts
from costlib.views.lessons.data import Points, landscape_of, objective_of
from costlib.views.panels.fit import fit_panel
from costlib.views.panels.landscape import contour_panel
from costlib.views.panels.style import axis, flat_figure, key
from costlib.views.tracks import Track
from costlib.views.wire import Json

MOST_TRIES = 300


@dataclass
class Line:
    points: Points
    w: float
    b: float = 0.0
    #: Whether b can be moved too.
    lifts: bool = False
    tries: list[tuple[float, float]] = field(default_factory=list)
    revealed: bool = False

    def move(self, w: float, b: float) -> None:
        self.w, self.b = w, b
        self.tries = list(dict.fromkeys([*self.tries, (w, b)]))[-MOST_TRIES:]

    def examples(self, t: Translator, cost: str = "mse") -> Examples:
        return examine(objective_of(self.points, cost, t), np.array([self.w, self.b]))

    def costs_tried(self, t: Translator) -> list[float]:
        return list(map(objective_of(self.points, "mse", t).value, self.tries))

    def best(self, t: Translator) -> tuple[Array, float]:
        """The best parameters within the reader's reach, and their cost."""
        objective = objective_of(self.points, "mse", t)
        best = objective.changed(fixed=None if self.lifts else {1: 0.0}).minimum()
        return best.params, best.cost


def losses_scene(line: Line, t: Translator) -> Json:
    source = _losses(line, t)
    across = parts.bar_axis(line.points.names(t)[0], [t.number(x) for x in line.points.x])
    panels = [_fit(line, t, "errorLengths", source), parts.loss_bars(source, across, 40, t)]
    return _scene(line, t, panels, [parts.mean_readout(t("lesson.cost_is"), source)])


def bowl_scene(line: Line, t: Translator) -> Json:
    """The tries uncover the cost: over w or, where the line lifts, over w and b."""
    source = _losses(line, t)
    reach = _reach(line, spacing=0.25 if line.lifts else 0.05) | {"of": source}
    fit = _fit(line, t, "errorLengths", source)
    fit["tool"] |= {"spacing": reach["spacing"]}
    bowl = _over_both(line, t) if line.lifts else _over_w(line, t)
    bowl["layers"].append({**reach, "type": "tries", "bleeds": True})
    bowl["tool"] = {**reach, "type": "tryLine"}
    bowl["legend"] = [key(t("lesson.tries"), "current", 0)]
    if line.revealed:
        bowl["legend"].append(key(t("legend.minimum"), "minimum", "star"))
    return _scene(line, t, [fit, bowl], [parts.mean_readout(t("lesson.cost_is"), source)])


def squares_scene(line: Line, t: Translator) -> Json:
    panels, readouts = [], []
    for index, (cost, shape) in enumerate({"mse": "errorSquares", "mae": "errorLengths"}.items()):
        source = _losses(line, t, cost, index)
        fit = _fit(line, t, shape, source)
        fit |= {"id": cost, "title": t(f"lesson.squares.{cost}")}
        # A square's area is its loss only if a unit is as long on one axis as on the other.
        fit["figure"]["layout"]["yaxis"]["scaleanchor"] = "x"
        fit["tool"]["steps"] = [0.02, 0.1]
        panels.append(fit)
        readouts.append(parts.mean_readout(f"{t(f'cost.{cost}.short')} =", source))
    return _scene(line, t, panels, readouts, costs=("mse", "mae"))


def _track(line: Line, t: Translator, cost: str = "mse", index: int = 0) -> Track:
    objective, land = objective_of(line.points, cost, t), landscape_of(line.points, cost, t)
    return parts.still_track(objective, (line.w, line.b), land, index)


def _losses(line: Line, t: Translator, cost: str = "mse", track: int = 0) -> Json:
    return parts.loss_source("line", line.examples(t, cost).losses, ["line"], track=track)


def _reach(line: Line, spacing: float = 0) -> Json:
    """What a drag may do. Tries closer than `spacing` are one try, and 0 records none."""
    return {
        "value": "line",
        "w": line.points.w,
        "b": line.points.b if line.lifts else None,
        "steps": [0.1, 0.1],
        "lever": sum(line.points.x[-2:]) / 2,
        "spacing": spacing,
        "most": MOST_TRIES,
    }


def _fit(line: Line, t: Translator, errors: str, source: Json) -> Json:
    layers = [
        {"type": errors},
        {"type": "curve", "track": 0},
        {**_reach(line), "type": "lineHandles", "bleeds": True},
        {"type": "points"},
        {"type": "lossTags", "of": source},
    ]
    return fit_panel([], t, line.points.sketch(t)).panel | {
        "title": t("lesson.drag_both" if line.lifts else "lesson.drag_w"),
        "layers": layers,
        "legend": [key(t("lesson.your_line"), "current"), key(t("lesson.tagged"), "data", 0)],
        "tool": {**_reach(line), "type": "moveLine"},
    }


def _over_w(line: Line, t: Translator) -> Json:
    slopes = np.linspace(*line.points.w, 46)
    costs = [objective_of(line.points, "mse", t).value((w, 0)) for w in slopes]
    params, least = line.best(t)
    whole = [parts.curve_trace(slopes, costs, "soft", 1.6), parts.star_trace(params[0], least)]
    across = axis("w", (slopes[0] - 0.2, slopes[-1] + 0.2))
    up = axis(t("axis.cost"), (0, 1.08 * max(costs)))
    figure = flat_figure(t, across, up, whole if line.revealed else [])
    return parts.panel("bowl", t("lesson.bowl.panel"), figure, [])


def _over_both(line: Line, t: Translator) -> Json:
    layers = [] if line.revealed else [{"type": "fog", "bleeds": True}]
    return contour_panel([_track(line, t)], t) | {"title": t("lesson.map.panel"), "layers": layers}


def _scene(
    line: Line,
    t: Translator,
    panels: list[Json],
    readouts: list[Json],
    costs: Sequence[str] = ("mse",),
) -> Json:
    tracks = [_track(line, t, cost, index) for index, cost in enumerate(costs)]
    names = "wb" if line.lifts else "w"
    params = [
        {"type": "series", "track": 0, "param": index, "label": f"{name} ="}
        | {"digits": parts.IN_FULL}
        for index, name in enumerate(names)
    ]
    fit = fit_panel([], t, line.points.sketch(t))
    shown = parts.lesson_scene(t, panels, tracks, fit, readouts=[*readouts, *params])
    for track in shown["tracks"]:
        track["follows"] = "line"
    tries = [[*at, cost] for at, cost in zip(line.tries, line.costs_tried(t), strict=True)]
    shown["values"]["line"] = {"params": [line.w, line.b], "tries": tries}
    return shown
