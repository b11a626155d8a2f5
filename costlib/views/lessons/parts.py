"""What the lessons' scenes are put together from. `stage/lessons/` draws these."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from costlib.core.costs.losses import loss
from costlib.core.costs.registry import find_cost
from costlib.core.descent.descend import descend
from costlib.core.landscape.landscape import Landscape
from costlib.core.objective import Objective
from costlib.text import Translator
from costlib.views.panels.fit import Fit
from costlib.views.panels.style import axis, flat_figure, key
from costlib.views.scenes import scene
from costlib.views.tracks import Track, loss_json
from costlib.views.wire import Json, numbers

#: The decimals of every cross-entropy on screen.
PLACES = 4
#: Significant digits that hold whatever can be typed, and none of floating point's dust.
IN_FULL = 14


def lesson_scene(
    t: Translator,
    panels: Sequence[Json],
    tracks: Sequence[Track] = (),
    fit: Fit | None = None,
    readouts: Sequence[Json] = (),
) -> Json:
    """A lesson has a dozen plots, and a phone should not draw them all to show the first."""
    return scene(t, panels, tracks, fit, readouts=readouts) | {"lazy": True}


def panel(
    kind: str,
    title: str,
    figure: Json,
    layers: list[Json],
    legend: Sequence[Json] = (),
    **more: Any,
) -> Json:
    described = {"id": kind, "kind": kind, "title": title, "figure": figure}
    return {**described, "layers": layers, "legend": list(legend), **more}


def still_track(
    objective: Objective,
    params: ArrayLike,
    land: Landscape,
    index: int = 0,
    colour: str = "current",
) -> Track:
    """A run of no steps: a model that stays where it is put."""
    run = descend(objective, learning_rate=1.0, steps=0, start=params)
    return Track(run, land, np.arange(1), index, colour)


def loss_source(kind: str, known: ArrayLike, watches: Sequence[str] = (), **more: Any) -> Json:
    """Python's losses, and how to preview them while a value in `watches` is being dragged."""
    sent = [None if math.isinf(each) else each for each in np.ravel(known).tolist()]
    return {"type": kind, "known": sent, "watches": list(watches), **more}


def preview_model(cost: str, base: float = math.e, tau: float = 0.5) -> Json:
    return loss_json(find_cost(cost, tau=tau), base)


def prediction_losses(
    cost: str,
    truths: Sequence[float],
    predicted: ArrayLike,
    value: str,
    base: float = math.e,
    tau: float = 0.5,
) -> Json:
    """`predicted` is one number for all the examples, or one for each."""
    known = loss(cost, truths, np.broadcast_to(predicted, len(truths)), base, tau=tau)
    model = preview_model(cost, base, tau)
    return loss_source("predictions", known, [value], model=model, truths=list(truths))


def mean_readout(label: str, source: Json, **more: Any) -> Json:
    return {"type": "meanLoss", "of": source, "label": label, **more}


def nats_readout(label: str, source: Json, t: Translator) -> Json:
    return mean_readout(label, source, unit=f" {t('unit.nats')}", places=PLACES)


def bar_axis(title: str, names: Sequence[str]) -> Json:
    ticks = {"tickvals": list(range(len(names))), "ticktext": list(names)}
    return axis(title, (-0.6, len(names) - 0.4), showgrid=False, zeroline=False, **ticks)


def loss_bars(
    source: Json, across: Json, top: float, t: Translator, places: int | None = None
) -> Json:
    """The axis reaches `top`, and grows only for a loss that would not fit."""
    top = max(top, *(1.15 * each for each in source["known"] if each is not None), 0)
    figure = flat_figure(t, across, axis(t("lesson.loss"), (0, top)))
    layer = {"type": "lossBars", "of": source} | ({"places": places} if places else {})
    legend = [key(t("lesson.mean_is_cost"), "ink", "dash")]
    return panel("losses", t("lesson.each_loss"), figure, [layer], legend)


def curve_trace(x: ArrayLike, y: ArrayLike, colour: str, width: float = 2.4, **line: Any) -> Json:
    style = {"color": f"@{colour}", "width": width, **line}
    across, up = numbers(x, 6), numbers(y, 5)
    return {"type": "scatter", "mode": "lines", "x": across, "y": up, "line": style}


def star_trace(x: float, y: float) -> Json:
    star = {"symbol": "star", "size": 16, "color": "@minimum"}
    return {"type": "scatter", "mode": "markers", "x": [x], "y": [y], "marker": star}
