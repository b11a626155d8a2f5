"""Scenes on why a lower cost is not always a better model."""

from functools import lru_cache

import numpy as np

from costlib.core.arrays import Array
from costlib.core.descent.descend import descend
from costlib.core.evaluation.decisions import accuracy, confusion
from costlib.core.evaluation.studies import Study
from costlib.core.landscape.landscape import landscape
from costlib.text import Translator
from costlib.views.lessons import parts
from costlib.views.panels.fit import fit_panel
from costlib.views.panels.studies import chosen_value, costs_panel, value_name
from costlib.views.panels.style import axis, flat_figure
from costlib.views.scenes import run_readouts
from costlib.views.tracks import Track
from costlib.views.wire import Json
from costlib.workspace import Workspace
from costlib.workspace.choosing.set_ups import SET_UPS
from costlib.workspace.results.results import Results
from costlib.workspace.sketch import padded

HOURS = (0.0, 12.0)
_BORDERS = np.arange(0, 121) / 10


def wave_workspace(degree: int, l2: float = 0.0) -> Workspace:
    return SET_UPS["overfitting"].workspace().with_settings(degree=degree, l2=l2)


@lru_cache(maxsize=64)
def best_fit(degree: int, l2: float, t: Translator) -> Track:
    workspace = wave_workspace(degree, l2)
    best = Results(workspace, t).objective(workspace.settings).minimum()
    return _still(workspace, best.params, t)


def study_scene(kind: str, degree: int, l2: float, t: Translator) -> Json:
    """The best fit, beside the study in which its degree or its λ is chosen."""
    workspace, track = wave_workspace(degree, l2), best_fit(degree, l2, t)
    study: Study = Results(workspace, t).study(workspace.settings, kind)
    chooser = costs_panel(study, track, t) | {"id": kind, "kind": kind, "title": t(f"view.{kind}")}
    shown = _beside_the_fit(track, [chooser], [], t)
    shown["values"][value_name(study, track)] = chosen_value(study, track)
    return shown


@lru_cache(maxsize=64)
def sigmoid_at(hours: float, t: Translator) -> Track:
    """The best sigmoid's steepness, moved so that it crosses a half at these hours of study."""
    return _still(_exam(), _moved(np.array([hours]), t)[0], t)


def border_scene(hours: float, t: Translator) -> Json:
    track, moved = sigmoid_at(hours, t), _moved(_BORDERS, t)
    curves = {
        "cost": (track.objective.problem.value(moved), "linear"),
        "accuracy": (100 * accuracy(confusion(track.objective, moved)), "hvh"),
    }
    knob, panels = {"value": "border", "options": _BORDERS.tolist()}, []
    for name, (heights, shape) in curves.items():
        up = axis(t(f"lesson.accuracy.{name}_axis"), padded(heights, 0.2))
        line = parts.curve_trace(_BORDERS, heights, "current", shape=shape)
        figure = flat_figure(t, axis(t("lesson.accuracy.border"), (-0.4, 12.4)), up, [line])
        layers, tool = [{"type": "chosen", **knob, "bleeds": True}], {"type": "choose", **knob}
        title = t(f"lesson.accuracy.{name}")
        panels.append(parts.panel("probe", title, figure, layers, tool=tool, id=name))
    shown = _beside_the_fit(track, panels, run_readouts(track, t)[-1:], t)
    shown["values"]["border"] = hours
    return shown | {"layout": "three"}


def _exam() -> Workspace:
    return Workspace.of_sample("overlapping").with_settings(standardize=False)


def _moved(borders: Array, t: Translator) -> Array:
    w = Results(_exam(), t).objective(_exam().settings).minimum().params[0]
    return np.column_stack([np.full(len(borders), w), -w * borders])


def _still(workspace: Workspace, params: Array, t: Translator) -> Track:
    results, settings = Results(workspace, t), workspace.settings
    run = descend(
        results.objective(settings), "gd", 1.0, 0, params, held_out=results.held_out(settings)
    )
    return Track(run, landscape(run, 2), np.arange(1))


def _beside_the_fit(track: Track, panels: list[Json], readouts: list[Json], t: Translator) -> Json:
    fit = fit_panel([track], t)
    # The model is the best fit, or else is being moved by hand: no second curve is needed.
    fit.panel["layers"] = [layer for layer in fit.panel["layers"] if "params" not in layer]
    fit.panel["legend"] = [
        key for key in fit.panel["legend"] if key["mark"] not in ("dash", "line")
    ]
    return parts.lesson_scene(t, [fit.panel, *panels], [track], fit, readouts) | {"remarks": []}
