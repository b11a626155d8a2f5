"""Softmax trains on the Iris data, while one flower's prediction is followed."""

from dataclasses import dataclass
from functools import cache, lru_cache

import numpy as np

from costlib.core.arrays import Array
from costlib.core.costs.distributions import Distribution, one_hot
from costlib.core.evaluation.examples import examine
from costlib.text import Translator
from costlib.views.lessons.parts import PLACES, lesson_scene
from costlib.views.lessons.shares import shares_panel, triangle_legend
from costlib.views.lessons.triangle import triangle_panel
from costlib.views.panels.curve import curve_panel
from costlib.views.panels.fit import fit_panel
from costlib.views.scenes import run_readouts
from costlib.views.tracks import Track, make_tracks
from costlib.views.wire import Json, shown_numbers, to_json
from costlib.workspace import Workspace
from costlib.workspace.results.results import Results


@dataclass(frozen=True, eq=False)
class History:
    """One flower at every step."""

    species: str
    y: Distribution
    p: Array
    losses: Array


def iris_workspace() -> Workspace:
    return Workspace.of_sample("iris").with_settings(learning_rate=1.0)


@cache
def iris_track(t: Translator) -> Track:
    workspace = iris_workspace()
    results, settings = Results(workspace, t), workspace.settings
    return make_tracks([results.run(settings)], [results.landscape([settings])])[0]


def history(flower: int, t: Translator) -> History:
    classes = iris_track(t).objective.data.classes
    code, (p, losses) = int(classes.codes[flower]), _every_step(t)
    y = one_hot(code, len(classes.labels))
    return History(classes.labels[code], y, p[:, :, flower], losses[:, flower])


@lru_cache(maxsize=16)
def training_scene(flower: int, t: Translator) -> str:
    track, past = iris_track(t), history(flower, t)
    names, fit = track.objective.data.classes.labels, fit_panel([track], t)
    fit.panel["layers"].append({"type": "picked", "bleeds": True})
    title = t("lesson.training.bars", number=flower + 1, species=past.species)
    panels: list[Json] = [
        fit.panel | {"title": t("lesson.training.panel"), "tool": {"type": "pickExample"}},
        shares_panel("p", title, names, t, movable=False, places=PLACES),
        triangle_panel(past.y, names, t("lesson.training.triangle"), t)
        | {"legend": triangle_legend(t)},
        curve_panel([track], t),
    ]
    cost = run_readouts(track, t)[0] | {"label": t("lesson.cost_is"), "places": PLACES}
    own = {**cost, "type": "followedLoss", "label": t("lesson.training.loss"), "help": ""}
    shown = lesson_scene(t, panels, [track], fit, readouts=[own, cost])
    followed = {"y": past.y, "p": shown_numbers(past.p), "loss": shown_numbers(past.losses)}
    shown["values"] |= {"example": flower, "history": followed}
    # Another flower replays the run. No landscape is shown, so its remark does not apply.
    return to_json(shown | {"play": f"{shown['play']}:{flower}", "remarks": []})


@cache
def _every_step(t: Translator) -> tuple[Array, Array]:
    track = iris_track(t)
    steps = [examine(track.objective, params) for params in track.path]
    return np.array([at.predictions for at in steps]), np.array([at.losses for at in steps])
