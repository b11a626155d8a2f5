"""The bare cost's contours over two weights, and the penalty's diamond or circle."""

from dataclasses import replace

import numpy as np

from costlib.core.fitting.penalty import outline
from costlib.core.landscape.landscape import bare_landscape
from costlib.text import Translator
from costlib.views.panels.landscape import contour_panel
from costlib.views.panels.style import key
from costlib.views.tracks import Track
from costlib.views.wire import Json, numbers, plot_text, shown_numbers
from costlib.views.wording.names import with_unit


def has_a_shape(track: Track) -> bool:
    problem = track.objective.problem
    return bool(
        problem.family.is_linear
        and problem.penalty
        and problem.family.is_weight.sum() >= 2
        and track.best
    )


def shape_panel(track: Track, t: Translator) -> Json:
    """The other parameters stay as they are at the minimum."""
    assert track.best
    problem, best, axes = track.objective.problem, track.best.params, track.land.plane.axes
    if not axes or not problem.family.is_weight[list(axes)].all():
        axes = tuple(np.flatnonzero(problem.family.is_weight)[:2].tolist())
    land = bare_landscape(track.objective, best, axes)
    panel, shape = (
        contour_panel([replace(track, land=land)], t, True),
        outline(problem.penalty, best[list(axes)]),
    )
    bands, *stars = panel["figure"]["data"]
    bands["colorbar"]["title"]["text"] = plot_text(with_unit(t("axis.cost"), track.objective, t))
    x, y = numbers(shape.T, 5)
    style = {"line": {"color": "@ink", "width": 2.5}, "meta": "ahead"}
    panel["figure"]["data"] = [
        bands,
        {"type": "scatter", "mode": "lines", "x": x, "y": y, **style},
        *stars,
    ]
    for side in ("xaxis", "yaxis"):
        panel["figure"]["layout"][side] |= {"zeroline": True, "zerolinecolor": "@soft"}
    u, v = shown_numbers(land.plane.project(track.path).T)
    legend = [key(t("shape.outline"), "ink"), key(t("legend.path"), track.colour)]
    return panel | {
        "layers": [{"type": "path", "track": track.index, "series": {"u": u, "v": v}}],
        "legend": legend + [each for each in panel["legend"] if each["mark"] == "star"],
    }
