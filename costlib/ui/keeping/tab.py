"""The server's side of the exchange with the browser's tab, whose side is in `browser/`.

The tab posts its journal of edits. Each run of a page ends with a receipt for them, and a copy of
the visit that takes them into account.
"""

import time
from pathlib import Path
from typing import Any

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from costlib.text import Translator
from costlib.ui.keeping import browser_copy, resuming
from costlib.ui.session import edits, state, streamlit_private
from costlib.ui.session.scripts import served, source_text

_FOLDER = Path(__file__).parent / "browser"
_LONGEST_WAIT_FOR_COPY = 600


def meet(t: Translator) -> DeltaGenerator:
    """Takes the tab's post. Returns the place for `reply`, which is the same on every page."""
    place = st.container(key="tab-exchange")
    with place:
        _mount(edits.POST, {"words": t.section("connection")}, on_post_change=lambda: None)
    return place


def resume(place: DeltaGenerator) -> None:
    if not (post := edits.post()):
        return
    if not state.visit().tab:
        edits.apply_those_before_the_journal(post)
    with streamlit_private.uninterrupted():
        resumed = resuming.resume(post)
    if resumed:
        return
    with place:
        _mount("tab-reply", {"wantsCopy": time.time()})
    # The copy comes with the next run, which ends this one. Until then the page stays as it is.
    deadline = time.monotonic() + _LONGEST_WAIT_FOR_COPY
    while time.monotonic() < deadline:
        streamlit_private.give_way()
        time.sleep(0.03)
    state.visit().hold_memory(0)
    st.stop()


def reply(place: DeltaGenerator) -> None:
    visit, post = state.visit(), edits.post()
    visit.inbox.is_ready = True
    waiting = post and any(edit["serial"] > visit.inbox.applied for edit in post["edits"])
    receipt = {
        "tab": visit.tab,
        "applied": visit.inbox.applied,
        # Edits wait for their controls to be drawn, and a post that holds a copy is large.
        "again": bool(waiting or (post and "copy" in post)),
        "copy": browser_copy.offer(post),
        "erased": visit.erased_at,
        # The browser hears of a reply only if it differs from the last.
        "at": time.time(),
    }
    with place:
        _mount("tab-reply", {"receipt": receipt})


def _mount(key: str, data: dict[str, Any], **callbacks: Any) -> None:
    adapter = source_text(_FOLDER / "streamlit_adapter.js")
    component = st.components.v2.component("costscape_tab", js=adapter, isolate_styles=False)
    component(key=key, data={"folder": served(_FOLDER), **data}, **callbacks)
