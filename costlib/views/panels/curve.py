"""Cost against step, with the minimum as a floor."""

import math
from collections.abc import Sequence

import numpy as np

from costlib.text import Translator
from costlib.views.panels.style import axis, flat_figure, key
from costlib.views.tracks import Track
from costlib.views.wire import Json, numbers
from costlib.views.wording.names import height_title

# A logarithmic axis shows no more than this many powers of ten below the first cost.
_DEEPEST = 1e-12


def curve_panel(tracks: Sequence[Track], t: Translator) -> Json:
    titles = {height_title(track.objective, t) for track in tracks}
    title = titles.pop() if len(titles) == 1 else t("axis.cost_own_unit")
    last = max(max(len(track.run.costs) for track in tracks) - 1, 1)
    floors = {track.best.cost: track for track in reversed(tracks) if track.best}
    traces = [_whole_curve(track) for track in tracks]
    traces += [_floor(cost, last) for cost in floors]
    across = axis(t("axis.step"), (-0.015 * last, 1.015 * last), zeroline=False)
    if last < 8:
        across["dtick"] = 1
    logarithmic = axis(title, _log_range(tracks, list(floors)), type="log", nticks=6, minexponent=3)
    return {
        "id": "curve",
        "kind": "curve",
        "title": t("panel.curve"),
        "figure": flat_figure(t, across, axis(title, _linear_range(tracks), type="linear"), traces),
        "layers": [{"type": "costs", "track": track.index, "bleeds": True} for track in tracks],
        "tool": {"type": "scrub"},
        "toggle": {
            "label": t("panel.log_scale"),
            "help": t("panel.log_scale_help"),
            "value": "log",
            "layout": {"yaxis": logarithmic},
        },
        "legend": [key(_floor_name(list(floors.values()), t), "minimum", "dash")] if floors else [],
    }


def wants_log_scale(tracks: Sequence[Track]) -> bool:
    return all(track.run.diverged for track in tracks)


def _whole_curve(track: Track) -> Json:
    line = {"color": f"@{track.colour}", "width": 1.2}
    points = {"x": track.steps.tolist(), "y": numbers(track.run.costs[track.steps], 5)}
    faint = {"line": line, "opacity": 0.22, "meta": "ahead"}
    return {"type": "scatter", "mode": "lines", **points, **faint}


def _floor(cost: float, last: int) -> Json:
    line = {"color": "@minimum", "width": 1.6, "dash": "5px,5px"}
    return {"type": "scatter", "mode": "lines", "x": [0, last], "y": [cost, cost], "line": line}


def _floor_name(tracks: Sequence[Track], t: Translator) -> str:
    best = tracks[0].best
    if len(tracks) > 1 or best is None:
        return t("legend.minima")
    name = "best_found" if not best.certain else "minimum" if best.attained else "infimum"
    return f"{t(f'legend.{name}')}: {t.number(best.cost)}"


def _linear_range(tracks: Sequence[Track]) -> tuple[float, float]:
    """Beside a run that behaves, one that diverges simply leaves through the top."""
    calm = [track for track in tracks if not track.run.diverged]
    top = max(float(track.run.costs.max()) for track in calm or tracks) or 1.0
    return -0.04 * top, (1.06 if len(calm) in (0, len(tracks)) else 1.6) * top


def _log_range(tracks: Sequence[Track], floors: list[float]) -> tuple[float, float]:
    costs = np.concatenate([*(track.run.costs for track in tracks), floors])
    first = max(float(track.run.costs[0]) for track in tracks)
    top = float(costs.max()) or 1.0
    if not wants_log_scale(tracks):
        top = min(top, 100 * _linear_range(tracks)[1])
    low = math.log10(max(float(costs[costs > 0].min(initial=top)), _DEEPEST * first))
    margin = 0.05 * (math.log10(top) - low) or 0.5
    return low - margin, math.log10(top) + margin
