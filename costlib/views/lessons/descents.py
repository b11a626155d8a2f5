"""Scenes in which gradient descent does the moving."""

from collections.abc import Sequence
from functools import cache, lru_cache

from costlib.core.descent.descend import descend
from costlib.core.descent.run import Run
from costlib.core.landscape.landscape import Landscape, in_fixed_window, landscape
from costlib.text import Translator
from costlib.views.lessons.data import SEEDLING, landscape_of, objective_of
from costlib.views.lessons.parts import IN_FULL, PLACES, lesson_scene
from costlib.views.panels.curve import curve_panel, wants_log_scale
from costlib.views.panels.fit import fit_panel
from costlib.views.panels.landscape import contour_panel, start_tool, surface_panel
from costlib.views.panels.slope import slide_tool, slope_panel
from costlib.views.panels.style import key
from costlib.views.scenes import run_readouts
from costlib.views.tracks import Track, make_tracks
from costlib.views.wire import Json
from costlib.workspace import Settings, Workspace
from costlib.workspace.results.results import Results

Start = tuple[float, float]

SEEDLING_SETTINGS = Settings(standardize=False, steps=150)
HALVES = ("mse", "half_mse")
RIVALS = ("binary_cross_entropy", "sigmoid_mse")
PLATEAU_RANGE = (-12.0, 12.0)
_HALVES_STEPS, _SLOPE_STEPS = 30, 12


@lru_cache(maxsize=32)
def seedling_run(start: Start, rate: float, t: Translator) -> Run:
    return descend(objective_of(SEEDLING, "mse", t), "gd", rate, SEEDLING_SETTINGS.steps, start)


def rate_verdict(run: Run, t: Translator) -> str:
    """What the learning rate did to a run on a squared cost."""
    assert run.limit
    if run.diverged:
        return t("lesson.descent.diverged", limit=run.limit.stated)
    if run.converged_at is not None:
        return t("lesson.descent.converged", step=run.converged_at)
    # Past half the limit, each step crosses the valley.
    kind = "zigzags" if run.learning_rate > run.limit.rate / 2 else "slow"
    last, least = run.costs[-1], run.objective.minimum().cost
    return t(f"lesson.descent.{kind}", steps=run.settings.steps, cost=last, least=least)


def seedling_scene(run: Run, t: Translator) -> Json:
    (track,) = make_tracks([run], [landscape_of(SEEDLING, "mse", t)])
    fit = fit_panel([track], t, SEEDLING.sketch(t))
    contour = contour_panel([track], t) | {
        "title": t("lesson.descent.panel"),
        "tool": start_tool(track),
    }
    panels = [fit.panel, contour, curve_panel([track], t), surface_panel([track], t)]
    shown = lesson_scene(t, panels, [track], fit, readouts=run_readouts(track, t))
    shown["tracks"][0]["follows"] = "start"
    shown["values"]["log"] = wants_log_scale([track])
    return shown


@lru_cache(maxsize=32)
def slope_run(start: float, rate: float, t: Translator) -> Run:
    """On the seedling with no intercept, so that w is the only parameter."""
    objective = objective_of(SEEDLING, "mse", t).changed(intercept=False)
    return descend(objective, "gd", rate, _SLOPE_STEPS, [start])


def slope_scene(run: Run, t: Translator) -> Json:
    (track,) = make_tracks([run], [landscape(run)])
    fit = fit_panel([track], t, SEEDLING.sketch(t))
    slope = slope_panel([track], None, 0, t) | {
        "tool": slide_tool(track, 0),
        "hint": t("slope.drag"),
    }
    shown = lesson_scene(t, [fit.panel, slope], [track], fit, readouts=run_readouts(track, t))
    shown["tracks"][0]["follows"] = "start"
    return shown | {"paused": True}


@lru_cache(maxsize=32)
def halves_runs(rate: float, factor: int, t: Translator) -> list[Run]:
    """MSE at `rate`, and half of it at `factor` times that."""
    return [
        descend(objective_of(SEEDLING, cost, t), "gd", each, _HALVES_STEPS)
        for cost, each in zip(HALVES, (rate, factor * rate), strict=True)
    ]


def halves_scene(runs: Sequence[Run], t: Translator) -> Json:
    lands = [landscape_of(SEEDLING, cost, t) for cost in HALVES]
    tracks = make_tracks(runs, lands, [t(f"cost.{cost}.short") for cost in HALVES])
    panels, readouts = [], []
    for track in tracks:
        rate = t.number(track.run.learning_rate, IN_FULL)
        title = t(f"lesson.half.{track.objective.cost}", rate=rate)
        panels.append(contour_panel([track], t) | {"title": title})
        of_track = {"track": track.index, "colour": track.colour}
        readouts.append({**of_track, "type": "cost", "label": "J ="})
        for series, label in ("u", "w ="), ("v", "b ="):
            readouts.append({**of_track, "type": "series", "series": series, "label": label})
    return lesson_scene(t, panels, tracks, readouts=readouts)


def plateau_workspace(cost: str, start: Start | None = None) -> Workspace:
    """One rate for both costs: an automatic one would hide the difference."""
    sample = Workspace.of_sample("overlapping")
    return sample.with_settings(cost=cost, learning_rate=1.0, steps=150, start=start)


@lru_cache(maxsize=32)
def plateau_runs(start: Start, t: Translator) -> list[Run]:
    workspaces = [plateau_workspace(cost, start) for cost in RIVALS]
    return [Results(each, t).run(each.settings) for each in workspaces]


def plateau_scene(runs: Sequence[Run], in_relief: str, t: Translator) -> Json:
    """`in_relief` is the cost whose surface is shown."""
    names = [t(f"lesson.plateau.{cost}") for cost in RIVALS]
    tracks = make_tracks(runs, [_plateau_landscape(cost, t) for cost in RIVALS], names)
    fit, raised = fit_panel(tracks, t), tracks[RIVALS.index(in_relief)]
    fit.panel["legend"] = [key(track.label, track.colour) for track in tracks]
    surface = surface_panel([raised], t)
    surface |= {"id": "surface", "title": t("lesson.plateau.relief", cost=raised.label)}
    panels = [*(_steerable(track, t) for track in tracks), fit.panel, surface]
    readouts = [
        run_readouts(track, t)[0] | {"colour": track.colour, "places": PLACES} for track in tracks
    ]
    shown = lesson_scene(t, panels, tracks, fit, readouts=readouts)
    for described in shown["tracks"]:
        described["follows"] = "start"
    return shown


def _steerable(track: Track, t: Translator) -> Json:
    return contour_panel([track], t) | {"title": track.label, "tool": start_tool(track)}


@cache
def _plateau_landscape(cost: str, t: Translator) -> Landscape:
    workspace = plateau_workspace(cost)
    objective = Results(workspace, t).objective(workspace.settings)
    return in_fixed_window(objective, PLATEAU_RANGE, PLATEAU_RANGE, 80)
