"""Scenes on small networks: what they can separate, and the valleys that they walk in."""

from collections.abc import Sequence
from functools import cache, lru_cache

from costlib.core.descent.run import Run
from costlib.core.families.network import Network
from costlib.core.landscape.landscape import Landscape, in_fixed_window
from costlib.text import Translator
from costlib.views.lessons.parts import PLACES, lesson_scene
from costlib.views.panels.curve import curve_panel
from costlib.views.panels.fit import fit_panel
from costlib.views.panels.landscape import contour_panel, start_tool
from costlib.views.panels.loss import loss_panel
from costlib.views.panels.network import network_panel
from costlib.views.scenes import run_readouts
from costlib.views.tracks import Track, make_tracks
from costlib.views.wire import Json, to_json
from costlib.workspace import Workspace
from costlib.workspace.choosing.set_ups import SET_UPS
from costlib.workspace.results.results import Results

UNITS = (0, 1, 2, 4, 8)
WEIGHTS = (-3.0, 3.0)


def xor_workspace(units: int) -> Workspace:
    """With no hidden units it is logistic regression."""
    family = Network((units,)) if units else None
    return Workspace.of_sample("xor").with_settings(family=family, learning_rate=0.05, steps=300)


@cache
def xor_track(units: int, t: Translator) -> Track:
    workspace = xor_workspace(units)
    results, settings = Results(workspace, t), workspace.settings
    # No landscape is shown, so the one that only holds its place will do.
    return make_tracks(
        [results.run(settings)], [results.landscape([settings], with_minimum=False)]
    )[0]


@cache
def xor_scene(units: int, t: Translator) -> str:
    track = xor_track(units, t)
    fit, beside = fit_panel([track], t), curve_panel([track], t)
    if units:
        beside = network_panel(track, t) | {
            "id": "network",
            "kind": "network",
            "title": t("view.network"),
        }
    cost, *_, accuracy = run_readouts(track, t)
    return to_json(
        lesson_scene(t, [fit.panel, beside], [track], fit, [cost | {"places": PLACES}, accuracy])
    )


@cache
def same_cost_scene(t: Translator) -> str:
    track = xor_track(UNITS[-1], t)
    (panel, values), cost = loss_panel([track], t), run_readouts(track, t)[0] | {"places": PLACES}
    shown = lesson_scene(t, [panel, curve_panel([track], t)], [track], readouts=[cost])
    shown["values"] |= values
    return to_json(shown)


def valleys_workspace(start: Sequence[float]) -> Workspace:
    return SET_UPS["two_valleys"].workspace().with_settings(start=start)


@lru_cache(maxsize=32)
def valley_runs(start: tuple[float, float], t: Translator) -> list[Run]:
    """From the reader's start, and from one that stays put."""
    workspaces = [valleys_workspace(each) for each in (start, (-2.5, 1.0))]
    return [Results(each, t).run(each.settings) for each in workspaces]


def valleys_scene(runs: Sequence[Run], t: Translator) -> Json:
    names = [t("lesson.valleys.yours"), t("lesson.valleys.other")]
    tracks = make_tracks(runs, [_valleys(t)] * len(runs), names)
    fit, contours = fit_panel(tracks, t), contour_panel(tracks, t) | {"tool": start_tool(tracks[0])}
    readouts = [
        run_readouts(track, t)[0]
        | {"colour": track.colour, "label": f"{track.label}: J =", "places": PLACES}
        for track in tracks
    ]
    shown = lesson_scene(t, [contours, fit.panel], tracks, fit, readouts)
    shown["tracks"][0]["follows"] = "start"
    return shown


@cache
def _valleys(t: Translator) -> Landscape:
    workspace = SET_UPS["two_valleys"].workspace()
    return in_fixed_window(
        Results(workspace, t).objective(workspace.settings), WEIGHTS, WEIGHTS, 80
    )
