"""A dialog in which a table is pasted or typed."""

import streamlit as st

from costlib.text import Translator
from costlib.ui import shell, state
from costlib.ui.uploads import open_table
from costlib.ui.widgets import action

_OPEN, _TEXT = "pasting", "pasted-text"


def paste_button(t: Translator) -> None:
    action(t("data.paste.button"), "paste", _open, icon=":material/content_paste:")


def paste_dialog(t: Translator) -> None:
    if st.session_state.get(_OPEN):
        st.dialog(t("data.paste.title"), width="medium", on_dismiss=_close)(_form)(t)


def _form(t: Translator) -> None:
    text = st.text_area(
        t("data.paste.label"),
        key=_TEXT,
        height=220,
        placeholder=t("data.paste.example"),
        persist_state="session",
    )
    if upload := state.visit().shelf.large():
        st.caption(t.markdown("data.paste.replaces", name=upload.source.name))
    if st.button(t("data.paste.use"), key="use-pasted", type="primary"):
        if _use(text, t):
            _close()
            st.rerun()
        shell.show_refusal(t)


def _use(text: str, t: Translator) -> bool:
    if not text.strip():
        st.error(t("data.paste.empty"), icon=":material/error:")
        return False
    # Cells are copied as they are shown, and so in the visitor's own convention.
    usual = "," if t.decimal_mark == "," else None
    # The mark spares the reader from guessing the encoding of a few characters.
    content = text.encode("utf-8-sig", errors="replace")
    return open_table(t("data.paste.name"), content, usual_decimal=usual)


def _open() -> None:
    st.session_state[_OPEN] = True


def _close() -> None:
    st.session_state[_OPEN] = False
