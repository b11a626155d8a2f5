"""A student's derivative over the true one, and a sentence on how they compare."""

import numpy as np

from costlib.core.costs.checking import Check
from costlib.text import Message, Translator
from costlib.views.panels.style import axis, flat_figure, key
from costlib.views.wire import Json, with_gaps
from costlib.workspace.sketch import padded


def check_sentence(check: Check) -> Message:
    wrong = check.is_wrong
    if not wrong.any():
        return Message("check.right")
    if check.ratio is not None:
        flipped = abs(check.ratio + 1) < 1e-6
        return Message("check.flipped" if flipped else "check.scaled", {"ratio": check.ratio})
    line = _shown_line(check)
    places = np.flatnonzero(wrong[line])
    at = places[len(places) // 2]
    values = {
        "percent": max(min(round(100 * (1 - wrong.mean())), 99), 0),
        "name": Message(f"check.along.{check.along}"),
        "truth": check.truths[line],
        "place": check.places[at],
        "true": check.true[line, at],
        "typed": check.typed[line, at],
    }
    return Message(
        "check.wrong" if np.isfinite(check.typed[line, at]) else "check.undefined", values
    )


def check_panel(check: Check, t: Translator) -> Json:
    line = _shown_line(check)
    true, typed, wrong = check.true[line], check.typed[line], check.is_wrong[line]

    def trace(values: np.ndarray, mode: str, **style: object) -> Json:
        y = with_gaps(values)
        return {"type": "scatter", "mode": mode, "x": check.places.tolist(), "y": y, **style}

    traces = [
        trace(true, "lines", line={"color": "@soft", "width": 5}, opacity=0.4),
        trace(np.where(wrong, np.nan, typed), "lines", line={"color": "@accent", "width": 2}),
        trace(np.where(wrong, typed, np.nan), "markers", marker={"color": "@current", "size": 5}),
    ]
    known = np.concatenate([true, typed, [0]])
    across = axis(t(f"check.along.{check.along}"), check.places[[0, -1]].tolist())
    figure = flat_figure(
        t, across, axis(t("check.axis"), padded(known[abs(known) < 1e250])), traces
    )
    legend = [key(t("check.true"), "soft"), key(t("check.agrees"), "accent")]
    if wrong.any():
        legend.append(key(t("check.differs"), "current", 0))
    title = t("check.title", truth=check.truths[line])
    return {
        "id": "check",
        "kind": "check",
        "title": title,
        "figure": figure,
        "layers": [],
        "legend": legend,
    }


def _shown_line(check: Check) -> int:
    """The target for which most is wrong."""
    return int(check.is_wrong.sum(axis=1).argmax())
