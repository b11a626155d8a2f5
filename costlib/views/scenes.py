"""Whole scenes: panels, tracks and readouts, as `stage/types.js` describes them."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby

from costlib.core.arrays import Array
from costlib.text import Translator
from costlib.views.palette import PALETTE
from costlib.views.panels.compared import legend_entry, titled_for
from costlib.views.panels.curve import curve_panel, wants_log_scale
from costlib.views.panels.fit import Fit, drawing_tool, fit_panel
from costlib.views.panels.inspector import inspector
from costlib.views.panels.landscape import contour_panel, percent_held, start_tool, surface_panel
from costlib.views.tracks import Track, track_json
from costlib.views.wire import Json
from costlib.views.wording.names import parameter_names, unit
from costlib.workspace.sketch import Sketch


@dataclass(frozen=True, eq=False)
class Editing:
    """What the explorer adds to a run's scene, so that the user can act on it."""

    sketch: Sketch | None = None
    armed: bool = False
    equal_scale: bool = False
    #: Each example's line in the user's table. Given only while the step's sheet is open.
    inspected_lines: Array | None = None
    #: Examples to ring on the fit panel.
    flagged: Sequence[int] = ()


def scene(
    t: Translator,
    panels: Sequence[Json],
    tracks: Sequence[Track] = (),
    fit: Fit | None = None,
    *,
    layout: str = "pair",
    readouts: Sequence[Json] = (),
) -> Json:
    """`layout` is "pair" or "three" panels to a row, or "explorer" to fill the window."""
    described: Json = {
        "play": _identity(tracks),
        "layout": layout,
        "mark": t.decimal_mark,
        "words": t.section("stage"),
        "palette": PALETTE,
        "panels": list(panels),
        "tracks": [track_json(track, fit.shown if fit else None) for track in tracks],
        "readouts": list(readouts),
        "values": dict(fit.values) if fit else {},
        "remarks": _remarks(tracks, fit, t),
    }
    if tracks:
        first, last = (float(cost) for cost in tracks[0].run.costs[[0, -1]])
        summary = t("stage_summary", first=first, last=last, count=len(tracks[0].run.costs) - 1)
        described |= {"finalCost": last, "summary": summary}
    return described


def run_scene(track: Track, t: Translator, editing: Editing | None = None) -> Json:
    """The four linked panels of one run. Without `editing` it only plays."""
    fit = fit_panel([track], t, editing.sketch if editing else None)
    contour = contour_panel([track], t, bool(editing and editing.equal_scale))
    panels = [fit.panel, surface_panel([track], t), curve_panel([track], t), contour]
    shown = scene(t, panels, [track], fit, layout="explorer", readouts=run_readouts(track, t))
    shown["values"]["log"] = wants_log_scale([track])
    if editing is None:
        return shown
    shown["values"] |= {
        "equal": editing.equal_scale,
        "inspect": editing.inspected_lines is not None,
    }
    shown["tracks"][0]["follows"] = "start"
    contour["tool"] = start_tool(track)
    contour["toggle"] = {"label": "1:1", "help": t("panel.equal_scale_help"), "value": "equal"}
    if not track.land.is_slice:
        contour["title"] = t("panel.contour_pick")
    if editing.sketch:
        fit.panel["tool"] = drawing_tool(editing.sketch, t, editing.armed)
    if editing.flagged and "points" in fit.values:
        data = track.objective.data
        at = [[data.x[row, 0], data.y[row]] for row in editing.flagged[:50]]
        fit.panel["layers"].append({"type": "flagged", "at": at, "bleeds": True})
    if editing.inspected_lines is not None:
        shown["inspector"] = inspector(track, editing.inspected_lines, t)
    return shown


def waiting_scene(message: str, t: Translator, editing: Editing) -> Json:
    """The explorer before there is enough to run on."""
    panels: list[Json] = [
        {"id": name, "kind": kind, "title": t(f"panel.{kind}"), "figure": None, "layers": []}
        | {"message": message if kind in ("fit", "surface") else " "}
        for kind, name in (
            ("fit", "fit"),
            ("surface", "surface0"),
            ("curve", "curve"),
            ("contour", "contour0"),
        )
    ]
    fit = fit_panel([], t, editing.sketch) if editing.sketch else None
    if fit and editing.sketch:
        panels[0] = fit.panel | {"tool": drawing_tool(editing.sketch, t, armed=True)}
    return scene(t, panels, fit=fit, layout="explorer")


def comparison_scene(tracks: Sequence[Track], t: Translator) -> Json:
    """Runs on one landscape get all four panels; otherwise each landscape gets its contours."""
    order = {id(track.land): track.index for track in reversed(tracks)}
    by_land = sorted(tracks, key=lambda track: order[id(track.land)])
    groups = [list(group) for _, group in groupby(by_land, key=lambda track: id(track.land))]
    fit, curve = fit_panel(_with_the_same_target(tracks), t), curve_panel(tracks, t)
    contours = [contour_panel(group, t) for group in groups]
    for panel, group in zip(contours, groups, strict=True):
        if len(groups) > 1:
            panel["title"] = titled_for(group, panel["title"], t)
    middle = [surface_panel(tracks, t), curve] if len(groups) == 1 else [curve]
    readouts = [_cost_readout(track, t) | legend_entry(track, t) for track in tracks]
    panels = [fit.panel, *middle, *contours]
    shown = scene(t, panels, tracks, fit, layout="explorer", readouts=readouts)
    shown["values"]["log"] = wants_log_scale(tracks)
    return shown


def run_readouts(track: Track, t: Translator) -> list[Json]:
    objective, series = track.objective, {"type": "series", "track": track.index}
    readouts = [_cost_readout(track, t)]
    if track.land.is_slice:
        words = {"label": t("readout.slice"), "help": t("readout.slice_help")}
        readouts.append({**series, "series": "height", **words, "unit": readouts[0]["unit"]})
    else:
        names, axes = parameter_names(objective), track.land.plane.axes or (0, 1)
        if objective.standardize:
            names = [t("axis.std", name=name) for name in names]
        for param, name in zip(axes, "uv", strict=True):
            readouts.append(
                {**series, "series": name, "param": param, "label": f"{names[param]} ="}
            )
    if track.is_classifier:
        accuracy = {"series": "accuracy", "label": t("readout.accuracy"), "unit": "%", "places": 1}
        readouts.append({**series, **accuracy})
    return readouts


def _cost_readout(track: Track, t: Translator) -> Json:
    objective = track.objective
    units = unit(objective.cost, objective.log_base, t)
    whole = len(objective.data) <= 1000 and objective.data.inputs == 1 and not objective.l2
    return {
        "type": "cost",
        "track": track.index,
        "label": t("readout.objective") if objective.l2 else "J =",
        "help": t("readout.cost_help"),
        "unit": f" {units}" if units else "",
        # Only where every example is on the plot can the browser preview their mean loss.
        "previews": whole and objective.problem.family.outputs == 1,
    }


def _with_the_same_target(tracks: Sequence[Track]) -> list[Track]:
    """Runs whose predictions belong on the first run's plot."""

    def predicts(track: Track) -> tuple[str, ...]:
        return track.objective.data.classes.labels if track.is_classifier else ()

    return [track for track in tracks if predicts(track) == predicts(tracks[0])]


def _identity(tracks: Sequence[Track]) -> str:
    digest = hashlib.sha256()
    for track in tracks:
        digest.update(track.run.costs.tobytes())
    return digest.hexdigest()[:16]


def _remarks(tracks: Sequence[Track], fit: Fit | None, t: Translator) -> list[str]:
    """Whatever the pictures leave out."""
    if not tracks:
        return []
    lead, remarks = tracks[0], []
    rows = len(lead.objective.data)
    if fit and fit.shown is not None and len(fit.shown) < rows:
        remarks.append(t("remark.some_points", shown=len(fit.shown), rows=rows))
    if size := next((k.land.sample_size for k in tracks if k.land.sample_size), None):
        remarks.append(t("remark.sampled_landscape", size=size))
    if any(len(track.steps) < len(track.run.costs) for track in tracks):
        remarks.append(t("remark.some_steps"))
    if lead.land.is_slice and not lead.label:
        share = percent_held(lead.land)
        remarks.append(t("remark.slice", size=lead.run.params.shape[1], percent=share))
    return remarks
