"""What surrounds every page: the visitor's edits and copy, the language, the menu and the style."""

import json
from contextlib import ExitStack
from contextvars import ContextVar
from functools import partial
from pathlib import Path

import streamlit as st
from streamlit.delta_generator import DeltaGenerator
from streamlit.navigation.page import StreamlitPage

from costlib.text import LANGUAGES, Translator, match_language
from costlib.ui import routes
from costlib.ui.controls import data_controls
from costlib.ui.controls.waiting import reserve_bar, showing_progress
from costlib.ui.controls.widgets import action, segments
from costlib.ui.keeping import browser_copy, tab
from costlib.ui.session import edits, host, screen, state, streamlit_private
from costlib.ui.session.page_queue import PAGE_QUEUE
from costlib.ui.session.scripts import source_text
from costlib.ui.session.updates import restart_if_updated
from costlib.ui.sharing import address
from costlib.workspace.memory import NoRoom

_FOLDER = Path(__file__).parent
_MESSAGES = "large messages of the last run"
_running: ContextVar[bool] = ContextVar("shell_is_running", default=False)


@PAGE_QUEUE.in_order()
def run() -> None:
    host.prepare()
    used = st.session_state.get(_MESSAGES, ())
    st.session_state[_MESSAGES] = streamlit_private.refer_only_to_fresh_messages(used)
    _settle_language()
    t = state.translator()
    page = st.navigation(routes.menu(t), position="top")
    st.set_page_config(
        page_title=f"{page.title} · Costscape", page_icon=str(_FOLDER / "icon.svg"), layout="wide"
    )
    st.logo(str(_FOLDER / "logo.svg"), icon_image=str(_FOLDER / "icon.svg"))
    st.html(f"<style>{source_text(_FOLDER / 'shell.css')}{_words_for_style(t)}</style>")
    exchange, name = tab.meet(t), page.url_path or "explorer"
    screen.read_address()
    reserve_bar()
    with ExitStack() as turn:
        with showing_progress(t):
            _turn_to(name)
            address.open_link()
            tab.resume(exchange)
            data_controls.open_set_up_in_the_address()
            data_controls.choose_course_in_the_address()
            edits.apply_waiting()
            _follow_edits(t)
            refusal = _take_turn(name, turn)
        _language_switch(t)
        _undo_buttons(t)
        _style_for_mode(name in routes.STAGES and not refusal)
        floating = st.container(key="keep-corner")
        try:
            _show_no_room(refusal, t) if refusal else _draw(page)
        except Exception:
            # A page may have been updated a moment ago, before the server has noticed.
            if streamlit_private.is_served():
                restart_if_updated()
            # Even a page that fails must let the visitor go on, or start over.
            _finish(name, exchange, floating, t)
            raise
    _finish(name, exchange, floating, t)


def enter() -> Translator:
    """Every page calls this first. On a server that has just started, a link straight to a page
    runs that page's file without `app.py`; the shell then takes over."""
    if not _running.get():
        run()
        st.stop()
    return state.translator()


def _turn_to(name: str) -> None:
    visit = state.visit()
    if visit.page not in (None, name):
        visit.refusal = visit.refused_in = None
    visit.page = name


def _follow_edits(t: Translator) -> None:
    """An edit may have asked for another page or another language."""
    visit = state.visit()
    address.update_address()
    screen.write_address()
    _settle_language()
    if destination := visit.destination:
        visit.destination = None
        st.switch_page(routes.page(destination, t))
    if visit.language != t.language:
        st.rerun()


def _take_turn(name: str, turn: ExitStack) -> NoRoom | None:
    """Reserves the memory that the page's runs need, until it is drawn."""
    results = state.results()
    workspace = results.workspace
    runs = (name == "compare" and workspace.comparison) or (workspace.settings,)
    try:
        turn.enter_context(results.turn(runs if name in (*routes.TOOLS, "homework") else ()))
    except NoRoom as refusal:
        return refusal
    return None


def _draw(page: StreamlitPage) -> None:
    token = _running.set(True)
    try:
        page.run()
    finally:
        _running.reset(token)


def _show_no_room(refusal: NoRoom, t: Translator) -> None:
    with st.sidebar:
        data_controls.source_menu(t)
    st.error(t.markdown(refusal.message), icon=":material/error:")


def _finish(name: str, exchange: DeltaGenerator, floating: DeltaGenerator, t: Translator) -> None:
    if name in routes.TOOLS:
        with st.sidebar:
            browser_copy.start_over_control(t)
    tab.reply(exchange)
    with floating:
        browser_copy.show_notice(t)


def _settle_language() -> None:
    """The address decides when it changes, then an earlier choice, then the browser."""
    visit, asked = state.visit(), match_language(st.query_params.get("lang"))
    # After a switch, the browser may still send the address from before it.
    if asked and asked not in (seen := st.session_state.setdefault("addressed-languages", set())):
        seen.add(asked)
        visit.chosen_language = asked
    visit.language = visit.chosen_language or match_language(st.context.locale) or "en"
    if visit.chosen_language and asked != visit.chosen_language:
        st.session_state.setdefault("addressed-languages", set()).add(visit.chosen_language)
        st.query_params["lang"] = visit.chosen_language


def _language_switch(t: Translator) -> None:
    def choose(language: str) -> None:
        state.visit().chosen_language = language

    with st.container(key="language-corner"):
        segments(
            t("shell.language"),
            "language",
            list(LANGUAGES),
            t.language,
            lambda code: code[:2].upper(),
            choose,
            label_visibility="collapsed",
        )
        # Screen readers take their voice from this, and browsers their offer to translate.
        tag = f"<script>document.documentElement.lang = {json.dumps(t.language)}</script>"
        st.html(tag, unsafe_allow_javascript=True)


def _undo_buttons(t: Translator) -> None:
    """The style sheet hides each while it is disabled. `shortcuts.js` presses them."""
    history = state.visit().history
    with st.container(key="undo-corner", horizontal=True, gap=None, wrap=False):
        for name, steps in ("redo", history.undone), ("undo", history.past):
            go = partial(state.undo, forwards=name == "redo")
            icon = f":material/{name}:"
            action(t(f"shell.{name}"), name, go, icon=icon, type="tertiary", disabled=not steps)


def _style_for_mode(has_stage: bool) -> None:
    alone = has_stage and screen.current().mode
    rules = source_text(_FOLDER / "alone.css") if alone else ":root {}"
    st.html(f"<style>{rules}</style>")


def _words_for_style(t: Translator) -> str:
    """Streamlit's own few words are English only, so the style sheet writes ours over them."""
    words = t.section("overlay").items()
    rules = (f"--cs-{name}: {json.dumps(text, ensure_ascii=False)};" for name, text in words)
    return f":root {{ {' '.join(rules)} }}"
