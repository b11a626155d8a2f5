"""Every control of the app. Each shows a value and reports edits, and keeps no state of its own.

An `on_change` runs when its edit's turn comes, which may be after other edits and after its
control has left the page. So it must start from the visit as it is then: see `edits.listen`.
"""

from collections.abc import Callable, Collection, Sequence
from contextlib import nullcontext
from typing import Any, Literal, TypeVar

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from costlib.text import Message, Translator, numbers
from costlib.ui.session import edits, state, streamlit_private
from costlib.ui.session.inbox import Edit
from costlib.ui.session.notices import Notice
from costlib.workspace.editing.typed_start import parse_fraction

T = TypeVar("T")

_MOST_LABELS = 3_000
#: The name of the page state that holds the groups which were open when the visit resumed.
REOPENED = "groups open on resuming"


def steady_place() -> DeltaGenerator:
    """For controls that come and go. Those after them would otherwise be built anew in the
    browser, which closes a menu that is open and drops what is being typed."""
    return st.container()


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
    """A drop-down, whose words are under `control.<name>`."""
    if t.has(help := f"control.{name}.help"):
        more = {"help": t(help), **more}
    drop_down(t(f"control.{name}.label"), key or name, options, value, label_of, on_change, **more)


def drop_down(
    label: str,
    key: str,
    options: Sequence[T],
    value: T,
    label_of: Callable[[T], str],
    on_change: Callable[[T], object],
    **more: Any,
) -> None:
    """Its options are shown literally."""
    # A short list needs no search, and on a phone a search opens the keyboard.
    more = {"filter_mode": "fuzzy" if len(options) > 25 else None, **more}
    st.selectbox(label, options, **_one_of(key, options, value, label_of, on_change), **more)


def segments(
    label: str,
    key: str,
    options: Sequence[T],
    value: T,
    label_of: Callable[[T], str],
    on_change: Callable[[T], object],
    **more: Any,
) -> None:
    bound = _one_of(key, options, value, label_of, on_change)
    st.segmented_control(label, options, required=True, **bound, **more)


def slider(
    label: str,
    key: str,
    options: Sequence[T],
    value: T,
    label_of: Callable[[T], str],
    on_change: Callable[[T], object],
    **more: Any,
) -> None:
    st.select_slider(label, options, **_one_of(key, options, value, label_of, on_change), **more)


def several(
    label: str,
    key: str,
    options: Sequence[T],
    value: Sequence[T],
    label_of: Callable[[T], str],
    on_change: Callable[[list[T], list[T]], object],
    **more: Any,
) -> None:
    """`on_change` gets what was added and what was removed, since the list on screen may be old."""
    labels = {option: label_of(option) for option in options}
    meanings, shown = _meanings(key, labels), list(value)

    def apply(edit: Edit) -> None:
        before, after = shown, edit.value
        if edit.serial:
            lists = edit.before or [], edit.value
            before, after = ([meanings[x] for x in each if x in meanings] for each in lists)
        on_change([x for x in after if x not in before], [x for x in before if x not in after])

    bound = _bind(key, shown, apply, [labels.get(each) for each in value])
    st.multiselect(label, options, format_func=labels.__getitem__, **bound, **more)


def switch(
    label: str, key: str, value: bool, on_change: Callable[[bool], object], **more: Any
) -> None:
    st.toggle(label, **_bind(key, value, lambda edit: on_change(edit.value)), **more)


def tick_box(label: str, key: str, value: bool, on_change: Callable[[bool], object]) -> None:
    st.checkbox(label, **_bind(key, value, lambda edit: on_change(edit.value)))


def pages(key: str, count: int, index: int, on_change: Callable[[int], object]) -> None:
    """Streamlit warns of any page that is assigned, so each page gets a control of its own."""
    key = f"{key}-{index}-of-{count}"
    turned = edits.listen(key, lambda edit: on_change(edit.value - 1))
    st.pagination(count, default=index + 1, key=key, on_change=turned)


def text(label: str, key: str, value: str, on_change: Callable[[str], object], **more: Any) -> None:
    bound = _bind(key, value, lambda edit: on_change(edit.value or ""))
    st.text_input(label, autocomplete="off", **bound, **more)


def long_text(
    label: str, key: str, value: str, on_change: Callable[[str], object], **more: Any
) -> None:
    st.text_area(label, **_bind(key, value, lambda edit: on_change(edit.value or "")), **more)


def number(
    name: str,
    t: Translator,
    value: float | None,
    on_change: Callable[[float | None], object],
    *,
    key: str = "",
    signed: bool = False,
    **more: Any,
) -> None:
    """A typed number, with either decimal mark, or a fraction."""

    def typed(written: str) -> None:
        on_change(typed_number(written, t))

    shown = "" if value is None else write_number(value, t)
    more = {"help": t(f"control.{name}.help"), **more}
    with nullcontext() if signed else keypad(key or name):
        text(t(f"control.{name}.label"), key or name, shown, typed, **more)


def keypad(key: str, width: int | Literal["stretch"] = "stretch") -> DeltaGenerator:
    """`fields.js` gives the field in it a phone's numeric keypad, which has no minus sign."""
    return st.container(key=f"keypad-{key}", width=width)


def write_number(value: float, t: Translator) -> str:
    return numbers.write_number(value, t.decimal_mark)


def typed_number(written: str, t: Translator) -> float | None:
    """None for an empty field."""
    return parse_fraction(written, t.decimal_mark) if written.strip() else None


def folded(title: str, summary: str, key: str) -> DeltaGenerator:
    """A group of controls, which says what it holds and stays as the visitor left it."""
    visit = state.visit()
    # The browser ignores `expanded` for a group that it drew before the visit was resumed.
    own_key = f"{key}-reopened" if key in visit.own(REOPENED, frozenset[str]) else key

    def fold(edit: Edit) -> None:
        own = state.visit().unfolded
        (own.add if edit.value else own.discard)(key)

    # Streamlit would report it, but then build it anew whenever its summary changes, and drop what
    # is being typed in it. So our own script reports it.
    edits.listen(own_key, fold)
    label = f"**{title}** {summary}".strip() if title else summary
    return st.expander(label, key in visit.unfolded, key=own_key)


def is_in_sight(group: str) -> bool:
    """Whether the controls in a `folded` group must be drawn. Until our script has come, nothing
    says when a group opens. And the journal can be replayed only on controls that were drawn."""
    visit = state.visit()
    return group in visit.unfolded or not (visit.tab and visit.inbox.is_ready)


def action(label: str, key: str, on_click: Callable[[], object], **more: Any) -> None:
    """A button. A press can arrive late, so its `key` must tell it from any that does otherwise."""
    st.button(label, key=key, on_click=edits.listen(key, lambda _: on_click()), **more)


def editor(
    component: Callable[..., object],
    key: str,
    data: dict[str, Any],
    lineage: Callable[[], str],
    on_edit: Callable[[Any], object],
    timeless: Collection[str] = (),
) -> None:
    """Mounts a component of our own, which shows each edit at once and until its receipt comes.
    An edit made under another `lineage` was meant for other data, and is dropped unless its
    value is among the `timeless`."""
    receipts: dict[str, dict[str, Any]] = state.visit().own("receipts", dict)

    def apply(edit: Edit) -> None:
        if sent := edit.value.get("edit"):
            receipt = {"client": sent["client"], "serial": sent["serial"]}
            state.visit().own("receipts", dict[str, Any])[key] = receipt
            if sent["lineage"] == lineage() or (timeless and {*sent["values"]} <= {*timeless}):
                on_edit(sent["values"])
            else:
                state.visit().notice = Notice(Message("keep.edit_too_late"))

    receipt = {**receipts.get(key, {}), "lineage": lineage()}
    component(key=key, data={**data, "receipt": receipt}, on_edit_change=edits.listen(key, apply))


def _one_of(
    key: str,
    options: Sequence[T],
    value: T,
    label_of: Callable[[T], str],
    on_change: Callable[[T], object],
) -> dict[str, Any]:
    labels = {option: label_of(option) for option in options}
    meanings = _meanings(key, labels)

    def apply(edit: Edit) -> None:
        if not edit.serial:
            if edit.value in labels:
                on_change(edit.value)
            return
        label = next(iter(edit.value), None) if isinstance(edit.value, list) else edit.value
        if label in meanings:
            on_change(meanings[label])

    def shown(option: T) -> str:
        return labels.get(option, str(option))

    return {"format_func": shown, **_bind(key, value, apply, labels.get(value))}


def _meanings(key: str, labels: dict[T, str]) -> dict[str, T]:
    """The browser names a choice by its label, which may be one that is no longer on offer."""
    known: dict[str, T] = state.visit().own(f"labels of {_in_language(key)}", dict)
    if len(known) > _MOST_LABELS:
        known.clear()
    known.update({label: option for option, label in labels.items()})
    return known


def _in_language(key: str) -> str:
    """Labels change with the language."""
    return f"{key}:{state.visit().language}"


def _bind(
    name: str, value: object, apply: Callable[[Edit], object], label: object = None
) -> dict[str, Any]:
    key = _in_language(name)
    # The browser hears of a value only when it is assigned. It must hear again on another page,
    # and when the value's `label` changes.
    shown = streamlit_private.page_identity(), label
    # Streamlit copies every key of the session for each field, so these share one.
    told = st.session_state.setdefault("values that the browser was told", {})
    if told.get(key) != shown or st.session_state.get(key, told) != value:
        st.session_state[key], told[key] = value, shown
    return {"key": key, "on_change": edits.listen(key, apply)}
