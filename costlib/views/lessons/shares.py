"""Scenes in which probabilities are bars that the reader drags."""

from collections.abc import Sequence
from typing import Any

from costlib.core.costs.distributions import Distribution
from costlib.core.costs.losses import loss
from costlib.text import Translator
from costlib.views.lessons import parts
from costlib.views.lessons.triangle import triangle_panel
from costlib.views.palette import class_colour
from costlib.views.panels.style import axis, flat_figure, key
from costlib.views.wire import Json

#: The data set's three species, and then other irises. Latin needs no translation.
SPECIES = ("setosa", "versicolor", "virginica", "pumila", "sibirica", "spuria")


def shares_panel(
    value: str, title: str, names: Sequence[str], t: Translator, across: str = "", **more: Any
) -> Json:
    """Bars for `value`, which is "y" or "p". Those of p stand in the outline of y."""
    up = axis(t("axis.probability"), (-0.05, 1.22), tickvals=[0, 0.5, 1])
    colours = [class_colour(k) for k in range(len(names))]
    layer = {"type": "shares", "value": value, "colours": colours, "movable": True, "bleeds": True}
    layer |= {"outline": "y" if value == "p" else None, "digits": parts.IN_FULL, **more}
    legend = [key(t("lesson.truth_y"), "ink", "dash")] if value == "p" else []
    figure = flat_figure(t, parts.bar_axis(across, names), up)
    figure["layout"]["margin"] |= {"b": 36 if across else 22}
    shown = parts.panel("shares", title, figure, [layer], legend, id=value)
    if layer["movable"]:
        shown["tool"] = {"type": "moveShare", "value": value, "sums": True}
    return shown


def flower_scene(y: Distribution, p: Distribution, t: Translator) -> Json:
    triangle = triangle_panel(y, SPECIES[:3], t("lesson.flower.triangle"), t)
    triangle["tool"] = {"type": "moveInTriangle", "value": "p"}
    triangle["legend"] = triangle_legend(t)
    return _scene(y, p, t, [shares_panel("p", t("lesson.drag_p"), SPECIES[:3], t), triangle])


def triangle_legend(t: Translator) -> list[Json]:
    return [
        key(t("lesson.prediction_p"), "current", 0),
        key(t("lesson.truth_y"), "minimum", "star"),
    ]


def soft_scene(y: Distribution, p: Distribution, t: Translator) -> Json:
    panels = [shares_panel(name, t(f"lesson.drag_{name}"), SPECIES[: len(y)], t) for name in "yp"]
    return _scene(y, p, t, panels)


def one_panel_scene(y: Distribution, p: Distribution, t: Translator) -> Json:
    bars: Json = shares_panel("p", t("lesson.family.flower"), SPECIES[:3], t) | {"legend": []}
    return _scene(y, p, t, [bars]) | {"readouts": []}


def two_classes_scene(y: Distribution, p: Distribution, t: Translator) -> Json:
    names = [t("lesson.cat.class0"), t("lesson.cat.class1")]
    return _scene(y, p, t, [shares_panel("p", t("lesson.drag_p"), names, t)])


def flowers_scene(truths: Sequence[int], rows: Sequence[Distribution], t: Translator) -> Json:
    source = parts.loss_source("known", loss("cross_entropy", truths, rows))
    across = parts.bar_axis(t("lesson.table.flower"), _numbers(truths))
    return parts.lesson_scene(t, [parts.loss_bars(source, across, 2, t, parts.PLACES)])


def photos_scene(truths: Sequence[int], chances: Sequence[float], t: Translator) -> Json:
    source = parts.prediction_losses("binary_cross_entropy", truths, chances, "p")
    names, across = _numbers(truths), t("lesson.photos.photo")
    colours = [class_colour(truth) for truth in truths]
    bars = shares_panel("p", t("lesson.photos.panel"), names, t, across, colours=colours)
    bars["tool"]["sums"] = False
    bars["legend"] += [key(t(f"lesson.cat.class{k}"), class_colour(k), 2) for k in (1, 0)]
    losses = parts.loss_bars(source, parts.bar_axis(across, names), 3, t, parts.PLACES)
    shown = parts.lesson_scene(
        t, [bars, losses], readouts=[parts.nats_readout(t("lesson.cost_is"), source, t)]
    )
    return shown | {"values": {"y": list(truths), "p": list(chances)}}


def _numbers(rows: Sequence[object]) -> list[str]:
    return [str(index + 1) for index in range(len(rows))]


def _scene(y: Distribution, p: Distribution, t: Translator, panels: list[Json]) -> Json:
    known, model = loss("cross_entropy", [y], [p]), parts.preview_model("cross_entropy")
    source = parts.loss_source("distribution", known, ["y", "p"], model=model)
    shown = parts.lesson_scene(
        t, panels, readouts=[parts.nats_readout(t("lesson.loss_is"), source, t)]
    )
    return shown | {"values": {"y": y, "p": p}}
