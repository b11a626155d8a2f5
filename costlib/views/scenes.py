"""Whole scenes: panels, tracks and readouts, as `stage/types.js` describes them."""

import hashlib
from collections.abc import Sequence

from costlib.core.evaluation.decisions import has_two_classes
from costlib.core.objective import Objective
from costlib.text import Translator
from costlib.views.palette import PALETTE
from costlib.views.panels.compared import legend_entry
from costlib.views.panels.curve import wants_log_scale
from costlib.views.panels.descriptions import description
from costlib.views.panels.fit import Fit, drawing_tool, fit_panel
from costlib.views.panels.landscape import percent_held
from costlib.views.panels.plotted import row_count
from costlib.views.registry import (
    DEFAULT_PANELS,
    VIEWS,
    Editing,
    Looking,
    Studies,
    Subject,
    applying,
    on_show,
)
from costlib.views.tracks import Track, decisions_json, track_json
from costlib.views.wire import Json
from costlib.views.wording.names import height_symbol, parameter_names, parameter_order, unit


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
    moves = any(panel["kind"] in ("loss", "residuals", "network") for panel in panels)
    described: Json = {
        "play": play_identity(tracks),
        "layout": layout,
        "mark": t.decimal_mark,
        "words": t.section("stage"),
        "palette": PALETTE,
        "panels": list(panels),
        "tracks": [track_json(track, fit.shown if fit else None, moves) for track in tracks],
        "readouts": list(readouts),
        "values": dict(fit.values) if fit else {},
        "remarks": _remarks(tracks, fit, {panel["kind"] for panel in panels}, t),
    }
    if any(panel["kind"] in ("threshold", "roc") for panel in panels):
        for track, sent in zip(tracks, described["tracks"], strict=True):
            sent["decisions"] = has_two_classes(track.objective) and decisions_json(track)
    if tracks:
        described["values"]["threshold"] = tracks[0].run.threshold
        first, last = (float(cost) for cost in tracks[0].run.costs[[0, -1]])
        summary = t("stage_summary", first=first, last=last, count=len(tracks[0].run.costs) - 1)
        described |= {"finalCost": last, "summary": summary}
    return described


def run_scene(
    track: Track,
    t: Translator,
    editing: Editing | None = None,
    panels: Sequence[str] | None = None,
    studies: Studies | None = None,
    looking: Looking | None = None,
) -> Json:
    """The linked panels of one run. Without `editing` it only plays."""
    fit = fit_panel([track], t, editing.sketch if editing else None)
    subject = Subject([track], t, fit, editing, studies=studies or {}, looking=looking or Looking())
    shown = _of_views(subject, panels, run_readouts(track, t))
    if editing is None:
        return shown
    shown["values"] |= {"equal": editing.equal_scale, "inspect": False}
    shown["tracks"][0]["follows"] = "start"
    return shown


def waiting_scene(
    message: str, t: Translator, editing: Editing, panels: Sequence[str] = DEFAULT_PANELS
) -> Json:
    """The explorer before there is enough to run on. There is always a place to draw."""
    names = on_show(panels, DEFAULT_PANELS)
    names = names if "fit" in names else ["fit", *names[1:]]
    blanks: list[Json] = [
        {"id": f"{name}0" if name in ("surface", "contour") else name, "kind": name, "layers": []}
        | {"title": t(f"view.{name}"), "figure": None}
        | {"message": message if place < 2 or name == "fit" else " "}
        for place, name in enumerate(names)
    ]
    fit = fit_panel([], t, editing.sketch) if editing.sketch else None
    if fit and editing.sketch:
        blanks[names.index("fit")] = fit.panel | {"tool": drawing_tool(editing.sketch, t, True)}
    shown = scene(t, blanks, fit=fit, layout="explorer")
    return _with_menu(shown, names, {name: t(f"view.{name}") for name in DEFAULT_PANELS})


def comparison_scene(
    tracks: Sequence[Track],
    t: Translator,
    panels: Sequence[str] | None = None,
    studies: Studies | None = None,
    looking: Looking | None = None,
) -> Json:
    """Runs on one landscape can show its surface; otherwise each landscape gets its contours."""
    readouts = [_cost_readout(track, t) | legend_entry(track, t) for track in tracks]
    fit = fit_panel(_with_the_same_target(tracks), t)
    subject = Subject(tracks, t, fit, studies=studies or {}, looking=looking or Looking())
    return _of_views(subject, panels, readouts)


def _of_views(of: Subject, wanted: Sequence[str] | None, readouts: Sequence[Json]) -> Json:
    """Where no panels are `wanted` it has the default ones, and no menu of the others."""
    offered = applying(of)
    names = on_show(wanted or DEFAULT_PANELS, offered)
    if len(names) == 3 and ("fit" not in offered or "contour" not in offered):
        # Of three panels the last is wide, which suits the curve.
        names.sort(key=lambda name: name == "curve")
    panels = [panel for name in names for panel in VIEWS[name].panels(of)]
    if len(of.tracks) == 1:
        panels = [p | {"description": description(p["kind"], of.tracks[0], of.t)} for p in panels]
    shown = scene(of.t, panels, of.tracks, of.fit, layout="explorer", readouts=readouts)
    shown["values"] |= {**of.values, "log": wants_log_scale(of.tracks)}
    if any(study and not study.is_certain for study in of.studies.values()):
        shown["remarks"].append(of.t("study.uncertain"))
    if wanted is None:
        return shown
    # Only a scene that has a server behind it can ask for the steps near another.
    shown["values"]["around"] = of.looking.around
    titles = {name: of.t(f"view.{name}") for name in offered}
    if "fit" in titles:
        titles["fit"] = of.fit.panel["title"]
    return _with_menu(shown, names, titles)


def _with_menu(shown: Json, names: list[str], titles: dict[str, str]) -> Json:
    shown["values"]["panels"] = names
    return shown | {"views": [{"name": name, "title": title} for name, title in titles.items()]}


def run_readouts(track: Track, t: Translator) -> list[Json]:
    objective, series = track.objective, {"type": "series", "track": track.index}
    readouts = [_cost_readout(track, t)]
    if track.run.held_out:
        words = {"label": t("readout.held_out"), "help": t("readout.held_out_help")}
        readouts.append({**readouts[0], "type": "heldCost", **words, "colour": "held"})
    elif track.land.is_slice:
        words = {"label": t("readout.slice"), "help": t("readout.slice_help")}
        readouts.append({**series, "series": "height", **words, "unit": readouts[0]["unit"]})
    else:
        names, axes = parameter_names(objective, t), track.land.plane.axes or (0, 1)
        if objective.standardize:
            names = [t("axis.std", name=name) for name in names]
        on_axes = dict(zip(axes, "uv", strict=False))
        for param in (place for place in parameter_order(objective) if place in on_axes):
            words = {"label": f"{names[param]} =", "help": _parameter_help(objective, param, t)}
            readouts.append({**series, "series": on_axes[param], "param": param, **words})
    if track.run.settings.batch_size:
        words = {"label": t("readout.epoch"), "help": t("readout.epoch_help")}
        readouts.append({**series, "series": "epoch", **words})
    if track.is_classifier:
        accuracy = {"series": "accuracy", "label": t("readout.accuracy"), "unit": "%", "places": 1}
        held = {"label": t("readout.held_out_accuracy")} if track.run.held_out else {}
        readouts.append({**series, **accuracy, **held})
    return readouts


def _parameter_help(objective: Objective, place: int, t: Translator) -> str:
    family, data = objective.family, objective.data
    if not family.is_linear or family.outputs > 1 or objective.standardize:
        return t("readout.parameter_help")
    kind = "weight" if family.is_weight[place] else "intercept"
    changed = data.target if objective.problem.cost.in_target_units else t("axis.score")
    return t(
        f"readout.{kind}_help",
        target=changed,
        feature=data.features[min(place, len(data.features) - 1)],
    )


def _cost_readout(track: Track, t: Translator) -> Json:
    objective = track.objective
    units = unit(objective.problem.cost, objective.settings.log_base, t)
    plain = objective.family.uses_data and not (
        objective.problem.penalty or objective.settings.class_weight or track.run.held_out
    )
    whole = len(objective.data) <= 1000 and objective.data.inputs == 1 and plain
    return {
        "type": "cost",
        "track": track.index,
        "label": height_symbol(objective, t),
        "help": t("readout.cost_help" if objective.family.uses_data else "readout.function_help"),
        "times": objective.problem.count,
        "unit": f" {units}" if units else "",
        # Only where every example is on the plot can the browser preview their mean loss.
        "previews": whole and objective.family.outputs == 1,
    }


def _with_the_same_target(tracks: Sequence[Track]) -> list[Track]:
    """Runs whose predictions belong on the first run's plot."""

    def predicts(track: Track) -> tuple[str, ...]:
        cost, data = track.objective.problem.cost, track.objective.data
        if not track.is_classifier:
            return ()
        # Against one feature, a score and a probability cannot share the height.
        return (*data.classes.labels, str(data.inputs > 1 or cost.gives_probabilities))

    return [track for track in tracks if predicts(track) == predicts(tracks[0])]


def play_identity(tracks: Sequence[Track]) -> str:
    digest = hashlib.sha256()
    for track in tracks:
        digest.update(track.run.costs.tobytes())
    return digest.hexdigest()[:16]


def _remarks(tracks: Sequence[Track], fit: Fit | None, kinds: set[str], t: Translator) -> list[str]:
    """Whatever the pictures leave out."""
    if not tracks:
        return []
    lead, remarks = tracks[0], []
    rows = row_count(lead.run)
    if fit and fit.shown is not None and len(fit.shown) < rows:
        remarks.append(t("remark.some_points", shown=len(fit.shown), rows=rows))
    if size := next((k.land.sample_size for k in tracks if k.land.sample_size), None):
        remarks.append(t("remark.sampled_landscape", size=size))
    if any(track.land.has_holes for track in tracks):
        remarks.append(t("remark.undefined"))
    if any(len(track.steps) < len(track.run.costs) for track in tracks):
        remarks.append(t("remark.some_steps"))
    if lead.land.is_slice and not lead.label and kinds & {"surface", "contour"}:
        share = percent_held(lead.land)
        remarks.append(t("remark.slice", size=lead.land.freedom, percent=share))
    if lead.run.held_out and lead.run.is_a_sum:
        remarks.append(t("remark.scaled_sum"))
    return remarks
