"""Scenes of a loss against the prediction, with a knob that slides along the curve."""

import math
from collections.abc import Sequence
from functools import lru_cache
from typing import Any

import numpy as np

from costlib.core.costs.losses import best_prediction, loss
from costlib.core.costs.losses import cost as mean_loss
from costlib.text import Translator
from costlib.views.lessons import parts
from costlib.views.lessons.outlier import COLOURS
from costlib.views.panels.style import axis, flat_figure, key
from costlib.views.wire import Json
from costlib.views.wording.names import unit

BINARY = "binary_cross_entropy"
BASES = {"e": math.e, "2": 2.0, "10": 10.0}
CONSTANTS = (0.0, 16.0)
GUESSES = (0.0, 6.0)
SMALL_CHANCES = (1e-6, 1.0)
# Dense near the ends, where the logarithm climbs.
_CHANCES = 1 / (1 + np.exp(-np.linspace(-9, 9, 91)))
_CONSTANT_STOPS = np.linspace(*CONSTANTS, 161)
_CHANCE_RANGE = (-0.04, 1.04)


def squared_scene(truth: float, guess: float, t: Translator) -> Json:
    guesses = np.linspace(*GUESSES, 41)
    losses = loss("mse", np.full_like(guesses, truth), guesses)
    traces = [parts.curve_trace(guesses, losses, "soft"), parts.star_trace(truth, 0)]
    up = axis(t("lesson.loss"), (-0.8, 1.2 * losses.max()))
    figure = flat_figure(t, axis(t("lesson.prediction"), (-0.3, 6.3)), up, traces)
    source = parts.prediction_losses("mse", [truth], guess, "at")
    title = t("lesson.truth_is", truth=truth)
    return _scene(t, [_probed("probe", title, figure, source, GUESSES, 0.1)], guess)


def constant_scene(values: Sequence[float], guess: float, t: Translator) -> Json:
    shown = [_constant(cost, colour, values, guess, t) for cost, colour in COLOURS.items()]
    panels, readouts = zip(*shown, strict=True)
    return _scene(t, list(panels), guess, [_position("ŷ"), *readouts])


def quantile_scene(values: Sequence[float], guess: float, tau: float, t: Translator) -> Json:
    panel, readout = _constant("quantile", "run5", values, guess, t, tau)
    return _scene(t, [panel], guess, [_position("ŷ"), readout])


def _constant(
    cost: str, colour: str, values: Sequence[float], guess: float, t: Translator, tau: float = 0.5
) -> tuple[Json, Json]:
    """The cost of each constant prediction: its panel, and its readout."""
    costs, best = _constant_costs(cost, tuple(values), tau), best_prediction(cost, values, tau)
    dots = {"x": list(values), "y": [0] * len(values), "marker": {"color": "@data", "size": 8}}
    traces = [
        parts.curve_trace(_CONSTANT_STOPS, costs, colour),
        parts.star_trace(best, mean_loss(cost, values, [best] * len(values), tau=tau)),
        {"type": "scatter", "mode": "markers", **dots},
    ]
    name = t(f"cost.{cost}.short")
    up = axis(name, (-0.06 * max(costs), 1.16 * max(costs)))
    figure = flat_figure(t, axis(t("lesson.constant.axis"), (-0.6, 16.6)), up, traces)
    source = parts.prediction_losses(cost, values, guess, "at", tau=tau)
    legend = [
        key(t(f"lesson.constant.{cost}", value=best), "minimum", "star"),
        key(t("lesson.constant.values"), "data", 0),
    ]
    panel = _probed(cost, t("lesson.constant.panel", cost=name), figure, source, CONSTANTS, 0.1)
    return panel | {"legend": legend}, parts.mean_readout(f"{name} =", source)


def branches_scene(truth: int, p: float, t: Translator, alone: bool = False) -> Json:
    """`alone` leaves out the other class's branch and the readouts."""
    traces, legend = [], []
    for y in [truth] if alone else (1, 0):
        width, dash = (2.6, "solid") if y == truth else (1.3, "dot")
        traces.append(_chance_trace(BINARY, y, _CHANCES, f"class{y}", width=width, dash=dash))
        legend.append(
            key(t(f"lesson.cat.branch{y}"), f"class{y}", "line" if y == truth else "dash")
        )
    across = axis(t("lesson.cat.axis"), _CHANCE_RANGE)
    figure = flat_figure(t, across, axis(_loss_in(math.e, t), (-0.3, 5.4)), traces)
    source = parts.prediction_losses(BINARY, [truth], p, "at")
    title = t(f"lesson.cat.panel{truth}")
    shown = _probed("probe", title, figure, source, (0, 1), 0.01, places=parts.PLACES)
    if alone:
        return _scene(t, [shown], p)
    readouts = [_position("p"), parts.nats_readout(t("lesson.loss_is"), source, t)]
    return _scene(t, [shown | {"legend": legend}], p, readouts)


def confidence_scene(p: float, t: Translator) -> Json:
    chances, colours = np.geomspace(*SMALL_CHANCES, 61), {BINARY: "run0", "sigmoid_mse": "run1"}
    traces = [_chance_trace(cost, 1, chances, colour) for cost, colour in colours.items()]
    ticks = [1e-6, 1e-4, 1e-2, 1]
    words = [t.number(tick, places=round(-math.log10(tick))) for tick in ticks]
    across = axis(t("lesson.sure.axis"), (-6.3, 0.3), type="log", tickvals=ticks, ticktext=words)
    figure = flat_figure(t, across, axis(t("lesson.loss"), (-0.9, 16.5)), traces)
    entropy, squared = (parts.prediction_losses(cost, [1], p, "at") for cost in colours)
    title = t("lesson.cat.panel1")
    shown = _probed("probe", title, figure, entropy, SMALL_CHANCES, None, places=parts.PLACES)
    shown["layers"].insert(
        0, {**shown["layers"][0], "of": squared, "colour": "run1", "passive": True}
    )
    shown["legend"] = [key(t(f"lesson.sure.{cost}"), colour) for cost, colour in colours.items()]
    readouts = [
        _position("p"),
        parts.nats_readout("−ln p =", entropy, t) | {"colour": "run0"},
        parts.mean_readout("(p − 1)² =", squared, places=parts.PLACES, colour="run1"),
    ]
    return _scene(t, [shown], p, readouts)


def bases_scene(p: float, chosen: float, t: Translator) -> Json:
    traces, legend, readouts, layers = [], [], [_position("p")], []
    sources = {base: parts.prediction_losses(BINARY, [1], p, "at", base) for base in BASES.values()}
    for base, colour in zip(sources, ("run1", "run2", "run5"), strict=True):
        width, name = 3 if base == chosen else 1.1, unit(BINARY, base, t)
        traces.append(_chance_trace(BINARY, 1, _CHANCES, colour, base, width=width))
        legend.append(key(name, colour))
        words = {"unit": f" {name}", "places": parts.PLACES, "colour": colour}
        readouts.append(parts.mean_readout("", sources[base], **words))
        dot = {"type": "probe", "value": "at", "of": sources[base], "colour": colour}
        layers.append({**dot, "passive": True})
    across = axis(t("lesson.base.axis"), _CHANCE_RANGE)
    figure = flat_figure(t, across, axis(t("lesson.base.height"), (-0.25, 4.4)), traces)
    title, source = t("lesson.base.panel"), sources[chosen]
    shown = _probed("probe", title, figure, source, (0, 1), 0.01, places=parts.PLACES)
    return _scene(t, [shown | {"legend": legend, "layers": layers + shown["layers"]}], p, readouts)


@lru_cache(maxsize=16)
def _constant_costs(cost: str, values: tuple[float, ...], tau: float) -> list[float]:
    return [mean_loss(cost, values, [each] * len(values), tau=tau) for each in _CONSTANT_STOPS]


def _chance_trace(
    cost: str, truth: int, chances: Any, colour: str, base: float = math.e, **line: Any
) -> Json:
    losses = loss(cost, np.full_like(chances, truth), chances, base)
    return parts.curve_trace(chances, losses, colour, **line)


def _loss_in(base: float, t: Translator) -> str:
    return f"{t('lesson.loss')} ({unit(BINARY, base, t)})"


def _position(symbol: str) -> Json:
    return {"type": "value", "value": "at", "label": f"{symbol} =", "digits": parts.IN_FULL}


def _probed(
    name: str,
    title: str,
    figure: Json,
    source: Json,
    bounds: Sequence[float],
    step: float | None,
    **more: Any,
) -> Json:
    knob = {"value": "at", "of": source}
    layer = {**knob, "type": "probe", "colour": "current", "bleeds": True, **more}
    tool = {**knob, "type": "slide", "bounds": list(bounds), "step": step}
    return parts.panel("probe", title, figure, [layer], tool=tool, id=name)


def _scene(t: Translator, panels: list[Json], at: float, readouts: Sequence[Json] = ()) -> Json:
    return parts.lesson_scene(t, panels, readouts=readouts) | {"values": {"at": at}}
