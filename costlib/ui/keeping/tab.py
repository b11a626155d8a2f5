"""The server's side of the exchange with the browser's tab. The tab's side is in `browser/`.

The tab posts its journal of edits. Each run of a page ends with a receipt for them, and a copy of
the visit that includes them.
"""

import time
from pathlib import Path
from typing import Any

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from costlib.text import Translator
from costlib.ui.keeping import browser_copy, erasing, resuming
from costlib.ui.session import edits, state, streamlit_private
from costlib.ui.session.scripts import served, source_text

_FOLDER = Path(__file__).parent / "browser"
_COPY_TIMEOUT_SECONDS = 600


def meet(t: Translator) -> DeltaGenerator:
    """Mounts the component that receives the tab's posts, and returns the container for `reply`."""
    place = st.container(key="tab-exchange")
    with place:
        _mount(edits.POST, {"words": t.section("connection")}, on_post_change=lambda: None)
    return place


def resume(place: DeltaGenerator) -> None:
    """Restores the tab's earlier visit, and waits for the browser's copy if that is needed."""
    if not (post := edits.post()):
        return
    if not state.visit().tab:
        edits.apply_those_before_the_journal(post)
    with streamlit_private.uninterrupted():
        if resumed := resuming.resume(post):
            erasing.follow_other_tabs(post)
    if resumed:
        return
    with place:
        _mount("tab-reply", {"wantsCopy": time.time()})
    # The copy comes with the next run, which ends this one. Until then the page stays as it is.
    deadline = time.monotonic() + _COPY_TIMEOUT_SECONDS
    while time.monotonic() < deadline:
        streamlit_private.give_way()
        time.sleep(0.03)
    state.visit().hold_memory(0)
    st.stop()


def reply(place: DeltaGenerator) -> None:
    """Tells the tab which edits were applied, and offers it a new copy of the visit."""
    visit, post = state.visit(), edits.post()
    visit.inbox.is_ready = True
    has_pending = post and any(edit["serial"] > visit.inbox.applied for edit in post["edits"])
    receipt = {
        "tab": visit.tab,
        "applied": visit.inbox.applied,
        # A rerun applies edits whose controls were not yet drawn, and frees a posted copy.
        "again": bool(has_pending or (post and "copy" in post)),
        "copy": browser_copy.offer(post),
        "erasures": visit.erasures,
        # Streamlit delivers a reply only if it differs from the last one.
        "at": time.time(),
    }
    with place:
        _mount("tab-reply", {"receipt": receipt})


def _mount(key: str, data: dict[str, Any], **callbacks: Any) -> None:
    adapter = source_text(_FOLDER / "streamlit_adapter.js")
    component = st.components.v2.component("costscape_tab", js=adapter, isolate_styles=False)
    component(key=key, data={"folder": served(_FOLDER), **data}, **callbacks)
