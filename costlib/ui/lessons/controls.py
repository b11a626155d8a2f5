"""A section's state, and the controls that change it. Whatever is dragged can also be typed."""

from collections.abc import Callable, Sequence
from contextlib import nullcontext
from fractions import Fraction
from functools import partial
from typing import Any, TypeVar

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from costlib.core.costs.distributions import Distribution, normalised, with_share
from costlib.core.errors import InputError
from costlib.core.landscape.landscape import Range
from costlib.text import Translator
from costlib.ui.controls.widgets import keypad, segments, text
from costlib.ui.lessons.typed_numbers import read_exactly, write_in_full
from costlib.ui.session import state
from costlib.ui.session.kept import Kept

T = TypeVar("T")

CHANCE = (0.0, 1.0)
# With more, 1 − p would lose digits that its logarithm shows.
_MOST_PLACES = 10


def kept(name: str, first: T) -> Kept[T]:
    """Returns a value that lasts for the whole visit, through changes of page and of language."""
    return state.visit().values.get(f"lesson-{name}", first)


def control_row() -> DeltaGenerator:
    return st.container(horizontal=True, vertical_alignment="bottom")


def within(value: float, bounds: Range) -> float:
    return min(max(float(value), bounds[0]), bounds[1])


def number_box(
    name: str,
    label: str,
    value: float,
    bounds: Range,
    on_change: Callable[[float], object],
    t: Translator,
    **more: Any,
) -> None:
    """Shows a box whose number is taken exactly as typed. If refused, the old value comes back."""

    def read(written: str) -> None:
        number, (low, high) = read_exactly(written), (Fraction(str(end)) for end in bounds)
        if number is None or not low <= number <= high:
            raise InputError("lesson.out_of_range", low=bounds[0], high=bounds[1])
        if "/" in written:
            number = round(number, _MOST_PLACES)
        if number != round(number, _MOST_PLACES):
            raise InputError("lesson.too_many_places", places=_MOST_PLACES)
        on_change(float(number))

    more = {"width": 108, **more}
    with keypad(name, more["width"]) if bounds[0] >= 0 else nullcontext():
        text(label, f"lesson-{name}", write_in_full(value, t), read, **more)


def value_box(name: str, label: str, held: Kept[float], bounds: Range, t: Translator) -> None:
    number_box(name, label, held.value, bounds, held.set, t)


def start_boxes(
    name: str, held: Kept[tuple[float, float]], bounds: tuple[Range, Range], t: Translator
) -> None:
    """Shows boxes for the w and b that a descent starts from."""
    w, b = held.value
    number_box(
        f"{name}-w", t("lesson.start_w"), w, bounds[0], lambda v: held.set((v, held.value[1])), t
    )
    number_box(
        f"{name}-b", t("lesson.start_b"), b, bounds[1], lambda v: held.set((held.value[0], v)), t
    )


def share_boxes(
    name: str, labels: Sequence[str], held: Kept[Distribution], t: Translator, **more: Any
) -> None:
    """Shows one box for each of the leading entries that has a label."""

    def change(index: int, share: float) -> None:
        if index < len(held.value):
            held.set(with_share(held.value, index, share))

    for index, (label, share) in enumerate(zip(labels, held.value, strict=False)):
        number_box(f"{name}-{index}", label, share, CHANCE, partial(change, index), t, **more)


def pick(name: str, label: str, options: dict[T, str], held: Kept[T]) -> None:
    segments(label, f"lesson-{name}", list(options), held.value, options.__getitem__, held.set)


def on_number(value: str, held: Kept[float], bounds: Range) -> Callable[[dict[str, Any]], None]:
    """Returns a handler that stores the stage's edits of `value` in `held`."""
    return lambda edits: held.set(within(edits[value], bounds))


def on_start(
    held: Kept[tuple[float, float]], bounds: tuple[Range, Range]
) -> Callable[[dict[str, Any]], None]:
    def edit(edits: dict[str, Any]) -> None:
        # Two places are as fine as a pointer can aim, and short enough to show in full.
        w, b = (round(each, 2) + 0.0 for each in edits["start"]["params"])
        held.set((within(w, bounds[0]), within(b, bounds[1])))

    return edit


def on_shares(**held: Kept[Distribution]) -> Callable[[dict[str, Any]], None]:
    def edit(edits: dict[str, Any]) -> None:
        for name, shares in edits.items():
            # A class may have been added or removed while the drag was on its way.
            if len(shares) == len(held[name].value):
                held[name].set(normalised([within(share, CHANCE) for share in shares]))

    return edit
