"""A field for a formula. Text that is refused stays in it, over the last run that worked."""

from collections.abc import Callable, Hashable, Iterable
from dataclasses import dataclass
from functools import partial

import streamlit as st

from costlib.core.errors import InputError
from costlib.core.expressions.parser import FormulaError, tidy
from costlib.core.limits import MAX_FORMULA_LENGTH
from costlib.text import Message, Translator
from costlib.text.translator import code_span
from costlib.ui.controls.widgets import action, steady_place, text
from costlib.ui.session import state

_AROUND = 12


@dataclass(frozen=True)
class _Draft:
    over: Hashable
    text: str
    reason: Message
    place: int | None


def formula_field(
    label: str,
    key: str,
    formula: str,
    current: Callable[[], Hashable],
    retype: Callable[[str], object],
    t: Translator,
    help: str,
) -> None:
    """`current` gives what the formula belongs to. A mistake is shown until that changes."""

    def typed(written: str) -> None:
        visit, old, place = state.visit(), current(), None
        try:
            retype(written)
            reason, visit.refusal = visit.refusal, None
        except InputError as error:
            reason, place = error.message, place_of(error)
        kept = written[: 2 * MAX_FORMULA_LENGTH]
        visit.set_own(f"draft of {key}", reason and _Draft(old, kept, reason, place))

    draft: _Draft | None = state.visit().own(f"draft of {key}", lambda: None)
    if draft and draft.over != current():
        state.visit().set_own(f"draft of {key}", draft := None)
    text(label, key, draft.text if draft else formula, typed, help=help)
    with steady_place():
        if draft:
            show_mistake(draft.reason, draft.text, draft.place, t)


def ready_buttons(
    key: str, names: Iterable[str], pick: Callable[[str], object], t: Translator
) -> None:
    def picked(name: str) -> None:
        state.visit().set_own(f"draft of {key}", None)
        pick(name)

    with st.container(horizontal=True, gap="xsmall", key=f"ready-{key}"):
        for name in names:
            action(t(f"ready.{name}"), f"{key}-{name}", partial(picked, name))


def place_of(error: InputError) -> int | None:
    return error.place if isinstance(error, FormulaError) else None


def show_mistake(reason: Message, formula: str, place: int | None, t: Translator) -> None:
    words = t.markdown(reason)
    if place is not None:
        written = " ".join(tidy(formula).splitlines())
        before, after = written[max(place - _AROUND, 0) : place], written[place : place + _AROUND]
        words += f"  \n{code_span(f'{before}▸{after}')}"
    st.error(words)
