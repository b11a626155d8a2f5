"""A section's state, and the controls that change it. Whatever is dragged can also be typed."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any, Generic, TypeVar

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from costlib.core.costs.distributions import Distribution, normalised, with_share
from costlib.core.errors import InputError
from costlib.core.landscape.landscape import Range
from costlib.tables import parse_number
from costlib.text import Translator
from costlib.ui.controls.widgets import segments, text, write_number
from costlib.ui.session import state

T = TypeVar("T")

CHANCE = (0.0, 1.0)


@dataclass
class Kept(Generic[T]):
    value: T

    def set(self, value: T) -> None:
        self.value = value


def kept(name: str, first: T) -> Kept[T]:
    """Lasts the visit, through changes of page and of language."""
    return state.visit().own(f"lesson-{name}", lambda: Kept(first))


def control_row() -> DeltaGenerator:
    return st.container(horizontal=True, vertical_alignment="bottom")


def within(value: float, bounds: Range) -> float:
    return min(max(float(value), bounds[0]), bounds[1])


def read_decimal(written: str, t: Translator) -> float | None:
    """No lesson reaches the thousands, so 1.204 and 1,204 are one number in any language."""
    return parse_number(re.sub("[.,]", t.decimal_mark, written), t.decimal_mark)


def typed(
    name: str,
    label: str,
    value: float,
    bounds: Range,
    on_change: Callable[[float], object],
    t: Translator,
    **more: Any,
) -> None:
    """Anything but a number within `bounds` is refused, and the old value comes back."""

    def read(written: str) -> None:
        number = read_decimal(written, t)
        if number is None or not bounds[0] <= number <= bounds[1]:
            raise InputError("lesson.out_of_range", low=bounds[0], high=bounds[1])
        # No more digits than a formula shows, or it could read −ln(1 − 1) = 11.5.
        on_change(round(float(f"{number:.4g}"), 6) + 0.0)

    text(label, f"lesson-{name}", write_number(value, t), read, **{"width": 108, **more})


def typed_value(name: str, label: str, held: Kept[float], bounds: Range, t: Translator) -> None:
    typed(name, label, held.value, bounds, held.set, t)


def typed_pair(
    name: str, held: Kept[tuple[float, float]], bounds: tuple[Range, Range], t: Translator
) -> None:
    """The w and b that a descent starts from."""
    w, b = held.value
    typed(f"{name}-w", t("lesson.start_w"), w, bounds[0], lambda v: held.set((v, held.value[1])), t)
    typed(f"{name}-b", t("lesson.start_b"), b, bounds[1], lambda v: held.set((held.value[0], v)), t)


def typed_shares(
    name: str, labels: Sequence[str], held: Kept[Distribution], t: Translator, **more: Any
) -> None:
    """One box for each of the leading entries that has a label."""

    def change(index: int, share: float) -> None:
        if index < len(held.value):
            held.set(with_share(held.value, index, share))

    for index, (label, share) in enumerate(zip(labels, held.value, strict=False)):
        typed(f"{name}-{index}", label, share, CHANCE, partial(change, index), t, **more)


def pick(name: str, label: str, options: dict[T, str], held: Kept[T]) -> None:
    segments(label, f"lesson-{name}", list(options), held.value, options.__getitem__, held.set)


def on_number(value: str, held: Kept[float], bounds: Range) -> Callable[[dict[str, Any]], None]:
    """What a stage's edit of `value` does."""
    return lambda edits: held.set(within(edits[value], bounds))


def on_start(
    held: Kept[tuple[float, float]], bounds: tuple[Range, Range]
) -> Callable[[dict[str, Any]], None]:
    def edit(edits: dict[str, Any]) -> None:
        w, b = edits["start"]["params"]
        held.set((within(w, bounds[0]), within(b, bounds[1])))

    return edit


def on_shares(**held: Kept[Distribution]) -> Callable[[dict[str, Any]], None]:
    def edit(edits: dict[str, Any]) -> None:
        for name, shares in edits.items():
            # A class may have been added or removed while the drag was on its way.
            if len(shares) == len(held[name].value):
                held[name].set(normalised([within(share, CHANCE) for share in shares]))

    return edit
