"""One point that the reader drags away, and what it does to the best line under two costs."""

from functools import cache

import numpy as np

from costlib.core.minimum.minimum import Minimum
from costlib.text import ENGLISH, Translator
from costlib.views.lessons.data import ORDERLY, Points, landscape_of, objective_of
from costlib.views.lessons.parts import lesson_scene, still_track
from costlib.views.panels.fit import fit_panel
from costlib.views.panels.landscape import contour_panel
from costlib.views.panels.style import key
from costlib.views.tracks import Track
from costlib.views.wire import Json

HEIGHTS = (0.0, 20.0)
COLOURS = {"mse": "run1", "mae": "run2"}
_X = 8


def with_outlier(height: float) -> Points:
    return ORDERLY.with_point(_X, height)


def best_line(points: Points, cost: str) -> Minimum:
    return objective_of(points, cost, ENGLISH).minimum()


def outlier_scene(height: float, t: Translator) -> Json:
    points, tracks = with_outlier(height), list[Track]()
    for index, (cost, colour) in enumerate(COLOURS.items()):
        objective, land = objective_of(points, cost, t), landscape_of(points, cost, t)
        tracks.append(still_track(objective, best_line(points, cost).params, land, index, colour))
    fit, names = fit_panel([], t, ORDERLY.sketch(t)), [t(f"cost.{cost}.short") for cost in COLOURS]
    lines = [{"type": "bestLine", "track": track.index} for track in tracks]
    dragged = fit.panel | {
        "title": t("lesson.outlier.panel"),
        "layers": [*lines, {"type": "points"}, {"type": "outlier", "x": _X, "bleeds": True}],
        "legend": [key(t("lesson.outlier.best", cost=names[k.index]), k.colour) for k in tracks],
        "tool": {"type": "liftOutlier", "value": "outlier", "x": _X},
    }
    slope = {"type": "bestParam", "param": 0}
    readouts = [
        {**slope, "track": k.index, "colour": k.colour, "label": f"{names[k.index]}: w ="}
        for k in tracks
    ]
    panels = [dragged, *(_landscape(track, t) for track in tracks)]
    shown = lesson_scene(t, panels, tracks, fit, readouts=readouts)
    for described in shown["tracks"]:
        described["follows"] = "best"
    shown["values"] |= {"outlier": height, "solved": [*_stops(), _solved(height)]}
    return shown


def _landscape(track: Track, t: Translator) -> Json:
    cost, contour = track.objective.problem.cost.name, contour_panel([track], t)
    # The star follows the drag, so a layer draws it in the figure's stead.
    del contour["figure"]["data"][1:]
    without = best_line(ORDERLY, cost).params.tolist()
    return contour | {
        "title": t("lesson.outlier.landscape", cost=t(f"cost.{cost}.short")),
        "layers": [{"type": "bestStar", "track": track.index, "without": without}],
        "legend": [
            key(t("legend.minimum"), "minimum", "star"),
            key(t("lesson.outlier.without"), "ink", 0),
        ],
    }


def _solved(height: float) -> Json:
    best = [best_line(with_outlier(height), cost).params.round(10).tolist() for cost in COLOURS]
    return {"height": height, "best": best}


@cache
def _stops() -> list[Json]:
    return [_solved(height) for height in np.linspace(*HEIGHTS, 41).tolist()]
