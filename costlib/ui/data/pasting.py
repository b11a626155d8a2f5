"""A dialog in which a table is pasted or typed."""

from dataclasses import dataclass
from functools import partial

import streamlit as st

from costlib.core.errors import InputError
from costlib.text import Translator
from costlib.ui.controls.refusal import show_refusal
from costlib.ui.controls.widgets import action, long_text
from costlib.ui.data.uploads import open_table
from costlib.ui.session import edits, state


@dataclass
class _Draft:
    is_open: bool = False
    text: str = ""


def paste_button(t: Translator) -> None:
    action(t("data.paste.button"), "paste", partial(_show, True), icon=":material/content_paste:")


def paste_dialog(t: Translator) -> None:
    if _draft().is_open:
        dialog = st.dialog(t("data.paste.title"), width="medium", on_dismiss=partial(_show, False))
        dialog(edits.as_section(_form))(t)


def _form(t: Translator) -> None:
    if not _draft().is_open:
        st.rerun()
    example = t("data.paste.example")
    long_text(
        t("data.paste.label"), "pasted-text", _draft().text, _type, height=220, placeholder=example
    )
    action(t("data.paste.use"), "use-pasted", partial(_use, t), type="primary")
    show_refusal(t)


def _use(t: Translator) -> None:
    text = _draft().text
    if not text.strip():
        raise InputError("data.paste.empty")
    # Cells are copied as they are shown, and so in the visitor's own convention.
    usual = "," if t.decimal_mark == "," else None
    # The byte order mark spares the reader from guessing the encoding of a few characters.
    content = text.encode("utf-8-sig", errors="replace")
    if open_table(t("data.paste.name"), content, usual_decimal=usual):
        _show(False)


def _draft() -> _Draft:
    return state.visit().own("pasted table", _Draft)


def _type(text: str) -> None:
    _draft().text = text


def _show(is_open: bool) -> None:
    _draft().is_open = is_open
