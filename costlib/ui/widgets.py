"""Widgets that show a value and report a new one. They keep no state of their own."""

from collections.abc import Callable, Sequence
from typing import Any, TypeVar

import streamlit as st
from streamlit.runtime.scriptrunner import get_script_run_ctx

from costlib.tables import parse_number
from costlib.text import Message, Translator
from costlib.ui import state

T = TypeVar("T")


def bind(
    name: str, value: Any, on_change: Callable[[Any], object], label: str = ""
) -> dict[str, Any]:
    """The `key` and `on_change` of a widget that shows `value`."""
    # Streamlit remembers a choice by its label, and labels change with the language.
    key = f"{name}:{state.visit().language}"
    # The browser hears of a value only when it is assigned. It must hear again on another page,
    # and when the value's `label` changes, as when one upload replaces another.
    context: Any = get_script_run_ctx()
    shown = context.page_script_hash, label
    told = st.session_state.get(f"{key}:shown") == shown
    if not told or key not in st.session_state or st.session_state[key] != value:
        st.session_state[key], st.session_state[f"{key}:shown"] = value, shown
    return {"key": key, "on_change": lambda: on_change(st.session_state[key])}


def choice(
    name: str,
    t: Translator,
    options: Sequence[T],
    value: T,
    label_of: Callable[[T], str],
    on_change: Callable[[T], object],
    *,
    key: str = "",
    **more: Any,
) -> None:
    """A drop-down, whose words are under `control.<name>`. Its options are shown literally."""
    st.selectbox(
        t(f"control.{name}.label"),
        options,
        format_func=label_of,
        help=more.pop("help", None) or t(f"control.{name}.help"),
        # A short list needs no search, and on a phone a search opens the keyboard.
        filter_mode="fuzzy" if len(options) > 25 else None,
        **bind(key or name, value, on_change, label_of(value)),
        **more,
    )


def number(
    name: str,
    t: Translator,
    value: float | None,
    on_change: Callable[[float | None], object],
    *,
    key: str = "",
    **more: Any,
) -> None:
    """A typed number, with either decimal mark. Streamlit's own takes only a point."""

    def typed(text: str) -> None:
        parsed = parse_number(text, t.decimal_mark)
        if text.strip() and parsed is None:
            state.visit().refusal = Message("error.not_a_number", {"text": text})
        else:
            on_change(parsed)

    st.text_input(
        t(f"control.{name}.label"),
        help=more.pop("help", None) or t(f"control.{name}.help"),
        autocomplete="off",
        **bind(key or name, "" if value is None else write_number(value, t), typed),
        **more,
    )


def write_number(value: float, t: Translator) -> str:
    """In a form that can be edited and typed again."""
    return f"{value:.10g}".replace(".", t.decimal_mark)


def action(label: str, key: str, on_click: Callable[[], object], **more: Any) -> None:
    """A button whose work is done before the page runs again."""

    def clicked() -> None:
        on_click()

    st.button(label, key=key, on_click=clicked, **more)
