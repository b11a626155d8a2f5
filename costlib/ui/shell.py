"""What surrounds every page: the language, the menu and the style."""

import json
from contextvars import ContextVar
from functools import cache
from pathlib import Path

import streamlit as st

from costlib.text import LANGUAGES, Translator, match_language
from costlib.ui import routes, sharing, state, uploads

_FOLDER = Path(__file__).parent
_running: ContextVar[bool] = ContextVar("shell_is_running", default=False)


def run() -> None:
    _settle_language()
    sharing.open_link()
    t = state.translator()
    current = st.navigation(routes.menu(t), position="top")
    st.set_page_config(
        page_title=f"{current.title} · Costscape",
        page_icon=str(_FOLDER / "icon.svg"),
        layout="wide",
    )
    st.logo(str(_FOLDER / "logo.svg"), icon_image=str(_FOLDER / "icon.svg"))
    st.html(f"<style>{_style()}{_words_for_style(t)}</style>")
    _language_switch(t)
    uploads.read_queued(t)
    token = _running.set(True)
    try:
        current.run()
    finally:
        _running.reset(token)


def enter() -> Translator:
    """Every page calls this first. On a server that has just started, a link straight to a page
    runs that page's file without `app.py`; the shell then takes over."""
    if not _running.get():
        run()
        st.stop()
    return state.translator()


def show_refusal(t: Translator) -> None:
    """Always takes one slot, so that the stage below it is never mounted anew."""
    slot, current = st.empty(), state.visit()
    if current.refusal:
        slot.error(t.markdown(current.refusal), icon=":material/error:")
        current.refusal = None


def _settle_language() -> None:
    """The address decides, then an earlier choice, then the browser."""
    asked = match_language(st.query_params.get("lang"))
    chosen = asked or st.session_state.get("chosen_language")
    state.visit().language = chosen or match_language(st.context.locale) or "en"
    if chosen:
        st.session_state["chosen_language"] = chosen
    if chosen and not asked:
        # A change of page empties the address, and a reload would then lose the choice.
        st.query_params["lang"] = chosen


def _language_switch(t: Translator) -> None:
    def switch() -> None:
        st.query_params["lang"] = st.session_state["language"]

    st.session_state["language"] = t.language
    with st.container(key="language-corner"):
        st.segmented_control(
            t("shell.language"),
            list(LANGUAGES),
            format_func=lambda code: code[:2].upper(),
            key="language",
            required=True,
            on_change=switch,
            label_visibility="collapsed",
        )
        # Screen readers take their voice from this, and browsers their offer to translate.
        tag = f"<script>document.documentElement.lang = {json.dumps(t.language)}</script>"
        st.html(tag, unsafe_allow_javascript=True)


@cache
def _style() -> str:
    return (_FOLDER / "shell.css").read_text(encoding="utf-8")


def _words_for_style(t: Translator) -> str:
    """Streamlit's own few words are English only, so the style sheet writes ours over them."""
    words = t.section("overlay").items()
    rules = (f"--cs-{name}: {json.dumps(text, ensure_ascii=False)};" for name, text in words)
    return f":root {{ {' '.join(rules)} }}"
