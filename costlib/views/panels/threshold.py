"""For two classes: where the threshold cuts their scores, and the ROC curve."""

from collections.abc import Sequence

import numpy as np

from costlib.core.costs.links import Sigmoid
from costlib.core.evaluation.decisions import THRESHOLDS, area_under_roc, roc_curve
from costlib.text import Translator
from costlib.text.translator import shorten, shorten_apart
from costlib.views.palette import class_colour
from costlib.views.panels.style import axis, flat_figure, key
from costlib.views.tracks import Track
from costlib.views.wire import Json, numbers

_KNOB = {"value": "threshold", "options": THRESHOLDS.tolist()}
_SHARES = (-0.03, 1.03)


def threshold_panel(track: Track, t: Translator) -> Json:
    """The positive class's rows stand above the axis, and the others hang below it."""
    data, in_scores = track.objective.data, not track.objective.problem.cost.gives_probabilities
    labels, positive = data.classes.labels, data.classes.positive or 0
    across = axis(f"P({shorten(data.target, 18)} = {shorten_apart(labels, 14)[positive]})", _SHARES)
    if in_scores:
        scores = np.arange(-3.0, 4)
        ticks = {
            "tickvals": Sigmoid(scores).value.tolist(),
            "ticktext": list(map(t.number, scores)),
        }
        across = axis(t("axis.score"), _SHARES, **ticks)
    up = axis(t("threshold.rows"), (-1.1, 1.45), tickvals=[0], showticklabels=False)
    slots = [1 - positive, positive]
    layers = [
        {"type": "scoreBars", "track": track.index, "colours": list(map(class_colour, slots))},
        {"type": "chosen", **_KNOB, "inScores": in_scores, "bleeds": True},
        {"type": "rates", "track": track.index, "words": t.section("threshold")["rates"]},
    ]
    return {
        "figure": flat_figure(t, across, up),
        "layers": layers,
        "tool": {"type": "choose", **_KNOB},
        "hint": t("threshold.drag"),
        "legend": [key(shorten_apart(labels, 18)[k], class_colour(k), 2) for k in reversed(slots)],
    }


def roc_panel(tracks: Sequence[Track], t: Translator) -> Json:
    dashes = {"color": "@soft", "width": 1.2, "dash": "dot"}
    guessing = {"type": "scatter", "mode": "lines", "x": [0, 1], "y": [0, 1], "line": dashes}
    across, up = axis(t("threshold.false_alarms"), _SHARES), axis(t("threshold.recall"), _SHARES)
    areas = {track: area_under_roc(track.run.judged, track.run.params[-1]) for track in tracks}
    legend = [
        key(_numbered(t("threshold.area", area=t.number(area, 3)), track), track.colour)
        for track, area in areas.items()
        if area is not None
    ]
    layers: list[Json] = [{"type": "roc", "track": k.index, "bleeds": True} for k in tracks]
    words = t.section("threshold")["rates"]
    return {
        "figure": flat_figure(t, across, up, [guessing, *map(_last_roc, tracks)]),
        "layers": [
            *layers,
            {"type": "rates", "track": tracks[0].index, "words": words, "low": True},
        ],
        "tool": {"type": "slideOnRoc", **_KNOB, "track": tracks[0].index},
        "hint": t("threshold.drag"),
        "legend": [*legend, key(t("threshold.guessing"), "soft", "dash")],
    }


def _last_roc(track: Track) -> Json:
    """The curve whose area is given. The moving one has only the thresholds that can be chosen,
    which is too few where all the probabilities are nearly equal."""
    x, y = numbers(roc_curve(track.run.judged, track.run.params[-1]), 3)
    faint = {"line": {"color": f"@{track.colour}", "width": 1.4}, "opacity": 0.4, "meta": "ahead"}
    return {"type": "scatter", "mode": "lines", "x": x, "y": y, **faint}


def _numbered(words: str, track: Track) -> str:
    return f"{track.index + 1} · {words}" if track.label else words
