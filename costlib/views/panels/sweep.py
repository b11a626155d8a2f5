"""Final cost against learning rate."""

from collections.abc import Sequence

import numpy as np

from costlib.core.descent.run import Run
from costlib.core.descent.stopping import early_stop
from costlib.core.descent.sweep import Sweep
from costlib.text import Translator
from costlib.views.panels.style import axis, flat_figure, key
from costlib.views.tracks import Track
from costlib.views.wire import Json
from costlib.views.wording.names import with_unit
from costlib.workspace.sketch import padded


def sweep_panel(swept: Sweep, tracks: Sequence[Track], t: Translator) -> Json:
    """The sweep of the first track's settings. `tracks` differ from it only in their rates."""
    lead = tracks[0]
    floor, first = lead.run.verdict.best.cost, float(lead.run.costs[0])
    is_negative = min(floor, first, float(swept.costs.min())) < 0
    if is_negative:
        bottom, top = padded(np.array([max(floor, lead.run.costs.min() - abs(first)), first]), 0.3)
    else:
        top = 30 * (max(first, lead.objective.constant_cost) or 1.0)
        bottom = max(min(floor or np.inf, float(swept.costs.min()), top / 30), 1e-12 * top) / 1.6
    costs = np.clip(swept.costs, bottom, top)
    rates = [swept.rates[0] / 1.2, swept.rates[-1] * 1.2]
    marker = {"size": 7, "symbol": np.where(costs < top, "circle", "triangle-up").tolist()}
    traces = [
        _trace(swept.rates.tolist(), costs.tolist(), "data", mode="lines+markers", marker=marker)
    ]
    legend = [key(t("sweep.final", count=swept.steps), "data"), key(t("sweep.beyond"), "data", 1)]
    if floor > bottom:
        traces.append(_trace(rates, [floor, floor], "minimum", dash="5px,5px"))
        name = "minimum" if lead.run.verdict.best.certain else "best_found"
        legend.append(key(t(f"legend.{name}"), "minimum", "dash"))
    if lead.run.limit:
        limit = lead.run.limit.stated
        traces.append(_trace([limit, limit], [bottom, top * 2], "ink", dash="2px,4px"))
        name = "limit" if lead.run.limit.is_sharp else "safe"
        legend.append(key(t(f"sweep.{name}", rate=limit), "ink", "dash"))
    marks = [
        {"colour": track.colour, "badge": str(track.index + 1)}
        | {"at": [track.run.learning_rate, _height(track.run, bottom, top)]}
        for track in tracks
        if track.run.settings.steps == swept.steps
    ]
    layers = [{"type": "fixedBadges", "marks": marks, "bleeds": True}]
    across = axis(t("sweep.rate"), np.log10(rates).tolist(), type="log", dtick=1)
    title = with_unit(t("sweep.cost"), lead.objective, t)
    if is_negative:
        up = axis(title, padded(np.array([bottom, top])))
    else:
        up = axis(title, np.log10([bottom, top * 1.6]).tolist(), type="log", nticks=6)
    spec = {"id": "sweep", "kind": "curve", "title": t("sweep.title", run=lead.index + 1)}
    figure = flat_figure(t, across, up, traces)
    return {**spec, "figure": figure, "layers": layers, "legend": legend}


def _height(run: Run, bottom: float, top: float) -> float:
    """A run that was stopped is off the scale, whatever the last cost that it recorded."""
    return (
        top
        if early_stop(run) and run.costs[-1] > bottom
        else float(np.clip(run.costs[-1], bottom, top))
    )


def _trace(
    x: list[float], y: list[float], colour: str, dash: str = "solid", **more: object
) -> Json:
    line = {"color": f"@{colour}", "width": 1.6, "dash": dash}
    return {"type": "scatter", "mode": "lines", "x": x, "y": y, "line": line, **more}
