"""The section that takes one example through a network, forwards and backwards."""

import re
from dataclasses import replace
from functools import partial
from typing import Any

from costlib.core.errors import InputError
from costlib.core.families.network import ACTIVATIONS
from costlib.text import Translator
from costlib.ui.controls.refusal import show_refusal
from costlib.ui.controls.stage import stage
from costlib.ui.controls.widgets import action, drop_down, switch, text
from costlib.ui.lessons.controls import control_row, kept, number_box
from costlib.ui.lessons.typed_numbers import read_exactly, write_in_full
from costlib.ui.session.edits import section
from costlib.ui.session.kept import Kept
from costlib.views.lessons import backprop
from costlib.views.lessons.backprop import Example

_LARGEST = 1_000


@section
def one_example(t: Translator) -> None:
    example = _held().value

    def listed(label: str, key: str, values: tuple[float, ...], on_change: Any) -> None:
        shown = t.apart.join(write_in_full(each, t) for each in values)
        text(label, f"lesson-backprop-{key}", shown, on_change, width=170)

    def menu(name: str, label: str, titles: dict[Any, str], width: int) -> None:
        value, setter = getattr(example, name), partial(_change, name)
        drop_down(
            label,
            f"lesson-backprop-{name}",
            list(titles),
            value,
            titles.__getitem__,
            setter,
            width=width,
        )

    with control_row():
        for name, most in ("inputs", backprop.MOST_INPUTS), ("targets", backprop.MOST_OUTPUTS):
            listed(
                t(f"lesson.backprop.{name}"),
                name,
                getattr(example, name),
                partial(_set_list, name, most),
            )
        menu(
            "units",
            t("control.hidden.label"),
            {n: str(n) for n in range(1, backprop.MOST_UNITS + 1)},
            130,
        )
        menu(
            "activation",
            t("control.activation.label"),
            {n: t(f"control.activation.{n}") for n in ACTIVATIONS},
            130,
        )
        menu(
            "cost",
            t("control.cost.label"),
            {n: t(f"lesson.backprop.cost.{n}") for n in backprop.COSTS},
            190,
        )
        number_box("backprop-rate", "α", example.rate, (0.0001, 100), partial(_change, "rate"), t)
    with control_row():
        for layer, letter in ("hidden", "h"), ("outputs", "o"):
            for unit, row in enumerate(example.rows(layer)):
                label = t("lesson.backprop.weights", unit=f"{letter}{unit + 1}")
                listed(label, f"{layer}-{unit}", row, partial(_set_weights, layer, unit))
    with control_row():
        is_forced = example.cost == "binary_cross_entropy"
        label, setter = t("lesson.backprop.squashes"), partial(_change, "squashes")
        switch(
            label,
            "lesson-backprop-squashes",
            example.squashes or is_forced,
            setter,
            disabled=is_forced,
        )
        switch(
            t("lesson.backprop.biases"),
            "lesson-backprop-biases",
            example.moves_biases,
            partial(_change, "moves_biases"),
        )
        action(t("lesson.backprop.reset"), "backprop-reset", lambda: _held().set(Example()))
    show_refusal(t)
    stage("backprop", backprop.example_scene(example, t))


def _held() -> Kept[Example]:
    return kept("backprop", Example())


def _change(name: str, value: object) -> None:
    new = replace(_held().value, **{name: value})  # type: ignore[arg-type]
    if new.cost == "binary_cross_entropy" and not all(0 <= each <= 1 for each in new.targets):
        raise InputError("lesson.backprop.probabilities")
    _held().set(new)


def _set_list(name: str, most: int, written: str) -> None:
    _change(name, _numbers(written, 1, most))


def _set_weights(layer: str, unit: int, written: str) -> None:
    example = _held().value
    size, rows = len(example.rows(layer)[0]), list(getattr(example, layer))
    *weights, bias = _numbers(written, size, size)
    rows[unit] = (*weights, *rows[unit][len(weights) : -1], bias)
    _change(layer, tuple(rows))


def _numbers(written: str, fewest: int, most: int) -> tuple[float, ...]:
    parts = re.split(r"\s*;\s*|,\s+|\s+", written.strip("()[] "))
    # Where the numbers have points, a comma can only part them.
    parts = [each for part in parts for each in (part.split(",") if "." in part else [part])]
    numbers = [read_exactly(part) for part in parts]
    found = tuple(float(each) for each in numbers if each is not None and abs(each) <= _LARGEST)
    if len(found) < len(numbers) or not fewest <= len(found) <= most:
        raise InputError(
            "lesson.backprop.count" if fewest == most else "lesson.backprop.up_to",
            most=most,
            largest=_LARGEST,
        )
    return found
