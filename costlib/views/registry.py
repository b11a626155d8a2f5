"""Every view that a panel can show. A new one is an entry in `VIEWS`, and a title under `view`."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial

from costlib.core.evaluation.decisions import has_two_classes
from costlib.core.evaluation.studies import Study
from costlib.core.families.network import Network
from costlib.text import Translator
from costlib.views.panels.arithmetic.backprop import backprop_panel
from costlib.views.panels.arithmetic.steps import steps_panel
from costlib.views.panels.compared import titled_for
from costlib.views.panels.curve import curve_panel
from costlib.views.panels.fit import (
    Fit,
    confusion_panel,
    drawing_tool,
    hand_tool,
    on_which_rows,
    predicted_panel,
    residuals_panel,
)
from costlib.views.panels.landscape import contour_panel, start_tool, surface_panel
from costlib.views.panels.loss import loss_panel
from costlib.views.panels.network import network_panel
from costlib.views.panels.penalty_shape import has_a_shape, shape_panel
from costlib.views.panels.slope import slide_tool, slope_panel
from costlib.views.panels.studies import chosen_value, costs_panel, value_name, weights_panel
from costlib.views.panels.threshold import roc_panel, threshold_panel
from costlib.views.tracks import Track
from costlib.views.wire import Json
from costlib.workspace.sketch import Sketch

MOST_PANELS = 4
#: By a run's index and the kind of study. None stands for one that is not ready yet.
Studies = Mapping[tuple[int, str], Study | None]


@dataclass(frozen=True, eq=False)
class Editing:
    """What the explorer adds to a run's scene, so that the user can act on it."""

    sketch: Sketch | None = None
    armed: bool = False
    equal_scale: bool = False
    #: Examples to ring on the fit panel.
    flagged: Sequence[int] = ()


@dataclass(frozen=True)
class Looking:
    """Where the user has asked some views to look more closely."""

    #: The step at which playback was paused.
    around: int = 0
    #: The parameter that the slope's view cuts along, and the row and weight of backpropagation.
    along: int | None = None
    row: int = 0
    weight: int = 0


@dataclass(frozen=True, eq=False)
class Subject:
    """What the views are of: one run, or several that play together."""

    tracks: Sequence[Track]
    t: Translator
    #: Always made, since the readouts use its examples.
    fit: Fit
    editing: Editing | None = None
    #: The scene's values. A view adds those that its layers read.
    values: Json = field(default_factory=dict)
    studies: Studies = field(default_factory=dict)
    looking: Looking = Looking()

    @property
    def by_landscape(self) -> list[list[Track]]:
        groups: dict[int, list[Track]] = {}
        for track in self.tracks:
            groups.setdefault(id(track.land), []).append(track)
        return list(groups.values())

    @property
    def on_a_landscape(self) -> list[list[Track]]:
        """The groups that have more than one free parameter."""
        return [group for group in self.by_landscape if group[0].land.freedom > 1]

    @property
    def with_two_classes(self) -> list[Track]:
        """The first run and those like it, or none."""
        alike = [track for track in self.tracks if has_two_classes(track.objective)]
        return alike if self.tracks[0] in alike else []

    @property
    def is_on_a_plane(self) -> bool:
        return "points" in self.fit.values


@dataclass(frozen=True)
class View:
    panels: Callable[[Subject], list[Json]]
    applies: Callable[[Subject], bool] = lambda _: True
    #: The kind of study that it draws, if any.
    study: str = ""
    needs_data: bool = True


def _fit(of: Subject) -> list[Json]:
    if not of.is_on_a_plane and of.tracks[0].is_classifier:
        return _confusion(of, "fit")
    panel, editing, data = of.fit.panel, of.editing, of.tracks[0].objective.data
    if editing and editing.sketch:
        panel["tool"] = drawing_tool(editing.sketch, of.t, editing.armed)
    if editing and (hand := hand_tool(of.tracks[0])):
        panel["tool"] = panel.get("tool", {"type": "byHand"}) | {"hand": hand}
    if editing and editing.flagged and of.is_on_a_plane:
        at = [[data.x[row, 0], data.y[row]] for row in editing.flagged[:50]]
        panel["layers"].append({"type": "flagged", "at": at, "bleeds": True, "tells": True})
    return [panel]


def _pending(name: str, of: Subject) -> list[Json]:
    waiting: Json = {"figure": None, "layers": [], "message": of.t("panel.waiting")}
    return [_named(name, waiting, of.tracks[0], of)] if of.tracks[0].land.is_pending else []


def _surface(of: Subject) -> list[Json]:
    return _pending("surface", of) or [surface_panel(of.tracks, of.t)]


def _networks(of: Subject) -> list[Track]:
    return [track for track in of.tracks if isinstance(track.objective.family, Network)]


def _network(of: Subject) -> list[Json]:
    return [
        _named("network", network_panel(k, of.t), k, of, len(of.tracks) > 1) for k in _networks(of)
    ]


def _contour(of: Subject) -> list[Json]:
    t, groups, editing = of.t, of.on_a_landscape, of.editing
    if waiting := _pending("contour", of):
        return waiting
    panels = [contour_panel(group, t, bool(editing and editing.equal_scale)) for group in groups]
    for panel, group in zip(panels, groups, strict=True):
        if len(of.by_landscape) > 1:
            panel["title"] = titled_for(group, panel["title"], t)
        if editing:
            panel["tool"] = start_tool(group[0])
            panel["toggle"] = {
                "label": "1:1",
                "help": t("panel.equal_scale_help"),
                "value": "equal",
            }
        if editing and not group[0].land.is_slice:
            panel["hint"] = t("panel.contour_pick")
    # A run with one parameter has no contours, and must not go missing.
    return panels + [each | {"kind": "contour"} for each in _slope(of, only_curves=True)]


def _slope(of: Subject, only_curves: bool = False) -> list[Json]:
    panels = []
    for group in of.by_landscape:
        if only_curves and group[0].land.freedom > 1:
            continue
        panel = slope_panel(group, of.looking.along, of.looking.around, of.t)
        if len(of.by_landscape) > 1:
            panel["title"] = titled_for(group, panel["title"], of.t)
        if of.editing:
            panel["tool"] = slide_tool(group[0], panel["along"])
        if of.editing and not panel["choices"]:
            panel["hint"] = of.t("slope.drag")
        panels.append(panel | {"id": f"{'contour' if only_curves else 'slope'}{group[0].index}"})
    return _pending("slope", of) or panels


def _steps(of: Subject) -> list[Json]:
    return [
        _named("steps", steps_panel(k, of.looking.around, of.t), k, of, len(of.tracks) > 1)
        for k in of.tracks
    ]


def _backprop(of: Subject) -> list[Json]:
    at = of.looking.around, of.looking.row, of.looking.weight
    return [
        _named("backprop", backprop_panel(k, *at, of.t), k, of, len(of.tracks) > 1)
        for k in _networks(of)
    ]


def _predicted(of: Subject) -> list[Json]:
    drawn = predicted_panel([track for track in of.tracks if not track.is_classifier], of.t)
    of.values.update(drawn.values)
    # The step's sheet places its worst rows by their feature, which this view does not show.
    layers = [layer for layer in drawn.panel["layers"] if layer["type"] != "worst"]
    return [drawn.panel | {"id": "predicted", "kind": "predicted", "layers": layers}]


def _residuals(of: Subject) -> list[Json]:
    drawn = residuals_panel([track for track in of.tracks if not track.is_classifier], of.t)
    of.values.update(drawn.values)
    return [drawn.panel | {"id": "residuals", "kind": "residuals"}]


def _named(name: str, panel: Json, track: Track, of: Subject, one_of_many: bool = False) -> Json:
    title = of.t(f"view.{name}")
    title = titled_for([track], title, of.t) if one_of_many else title
    return panel | {"id": f"{name}{track.index}", "kind": name, "title": title}


def _studied(name: str, kind: str, draw: Callable[[Study, Track, Translator], Json]) -> View:
    def panel(study: Study | None, track: Track, of: Subject) -> Json:
        if not study or not study.values:
            words = of.t("study.empty" if study else "study.waiting")
            return {"figure": None, "layers": [], "message": words}
        of.values[value_name(study, track)] = chosen_value(study, track)
        return draw(study, track, of.t)

    def panels(of: Subject) -> list[Json]:
        own = [(study, of.tracks[index]) for (index, k), study in of.studies.items() if k == kind]
        return [_named(name, panel(*each, of), each[1], of, len(of.tracks) > 1) for each in own]

    def suits(track: Track) -> bool:
        # A fixed position would be another parameter at each degree.
        is_pinned = kind == "degree" and bool(track.objective.problem.fixed)
        return track.objective.family.is_linear and not is_pinned

    return View(panels, lambda of: any(map(suits, of.tracks)), kind)


def _shape(of: Subject) -> list[Json]:
    shaped = [group[0] for group in of.by_landscape if has_a_shape(group[0])]
    return [_named("shape", shape_panel(k, of.t), k, of, len(of.tracks) > 1) for k in shaped]


def _decisions(name: str, of: Subject) -> list[Json]:
    tracks, t = of.with_two_classes, of.t
    drawn = roc_panel(tracks, t) if name == "roc" else threshold_panel(tracks[0], t)
    panel = _named(name, drawn, tracks[0], of, name != "roc" and len(of.tracks) > 1)
    return [panel | {"title": on_which_rows(panel["title"], tracks[0], t)}]


def _loss(of: Subject) -> list[Json]:
    panel, values = loss_panel(of.tracks, of.t)
    of.values.update(values)
    return [panel]


def _confusion(of: Subject, kind: str = "confusion") -> list[Json]:
    return [
        confusion_panel(track, of.t).panel | {"id": f"{kind}{track.index or ''}", "kind": kind}
        for track in of.tracks
        if track.is_classifier
    ]


#: The first four that apply are the default. Where the data has no plane, `fit` is itself the
#: predictions or the confusion matrix.
VIEWS = {
    "fit": View(_fit),
    "surface": View(
        _surface, lambda of: len(of.by_landscape) == 1 == len(of.on_a_landscape), needs_data=False
    ),
    "curve": View(lambda of: [curve_panel(of.tracks, of.t)], needs_data=False),
    "contour": View(_contour, lambda of: bool(of.on_a_landscape), needs_data=False),
    "slope": View(_slope, needs_data=False),
    "steps": View(_steps, needs_data=False),
    "network": View(_network, lambda of: bool(_networks(of))),
    "backprop": View(_backprop, lambda of: bool(_networks(of))),
    "loss": View(_loss),
    "predicted": View(_predicted, lambda of: of.is_on_a_plane and not of.tracks[0].is_classifier),
    "confusion": View(_confusion, lambda of: of.is_on_a_plane and of.tracks[0].is_classifier),
    "residuals": View(_residuals, lambda of: not of.tracks[0].is_classifier),
    "threshold": View(partial(_decisions, "threshold"), lambda of: bool(of.with_two_classes)),
    "roc": View(partial(_decisions, "roc"), lambda of: bool(of.with_two_classes)),
    "degree": _studied("degree", "degree", costs_panel),
    "penalty": _studied("penalty", "penalty", costs_panel),
    "weights": _studied("weights", "penalty", weights_panel),
    "shape": View(_shape, lambda of: any(map(has_a_shape, of.tracks))),
}
DEFAULT_PANELS = tuple(VIEWS)[:MOST_PANELS]
NETWORK_PANELS = ("fit", "network", "curve", "contour")


def on_show(wanted: Sequence[str], offered: Sequence[str]) -> list[str]:
    """A view that does not apply gives its place to a default one, if any is left."""
    usual = DEFAULT_PANELS
    if "contour" not in offered:
        # With one free parameter the landscape is a curve.
        wanted = list(dict.fromkeys("slope" if n in ("surface", "contour") else n for n in wanted))
        usual = ("fit", "slope", "curve")
    spare = [name for name in usual if name in offered and name not in wanted]
    return [
        name if name in offered else spare.pop(0) for name in wanted if name in offered or spare
    ]


def applying(of: Subject) -> list[str]:
    has_data = of.tracks[0].objective.family.uses_data
    return [
        name
        for name, view in VIEWS.items()
        if (has_data or not view.needs_data) and view.applies(of)
    ]
