"""The "Present" button and the "Share and export" control."""

import json
from pathlib import Path

import streamlit as st

from costlib.text import Translator
from costlib.ui import routes
from costlib.ui.controls.showing import present_button
from costlib.ui.data.uploads import drop_zone, open_workspace_file
from costlib.ui.session.scripts import source_text
from costlib.ui.sharing.address import update_address
from costlib.ui.sharing.downloads import run_downloads, workspace_download
from costlib.ui.sharing.link import link_section
from costlib.workspace.results.results import Results

_STYLE = Path(__file__).with_suffix(".css")
_WORDS = ("drop", "browse")


def share_control(results: Results, page: str) -> None:
    """Shows the control, whose link reopens `page`. It computes nothing while it is closed."""
    # A page may have changed the workspace since the shell last looked.
    update_address()
    t = results.t
    row = st.container(
        horizontal=True, horizontal_alignment="right", wrap=False, key="share-corner"
    )
    with row:
        if page in routes.STAGES:
            present_button(t)
    control = row.popover(t("share.label"), icon=":material/share:", key="share", on_change="rerun")
    with control:
        st.html(f"<style>{source_text(_STYLE)}{_words_for_style(t)}</style>")
        if not control.open:
            return
        with st.container(key="share-panel"):
            link, export, file = st.tabs([t(f"share.tab.{n}") for n in ("link", "export", "file")])
        with link:
            link_section(results, page)
        with export:
            run_downloads(results, page)
        with file:
            st.caption(t("share.file.about"))
            workspace_download(results, "share-save")
            drop_zone("workspace", t("share.file.open"), _open_file)


def _open_file(name: str, content: bytes) -> None:
    # An open popover would hide the new workspace, or the reason why there is none.
    st.session_state["share"] = False
    open_workspace_file(name, content)


def _words_for_style(t: Translator) -> str:
    words = (f"--cs-{n}: {json.dumps(t(f'share.file.{n}'), ensure_ascii=False)};" for n in _WORDS)
    return f".st-key-share-panel {{ {' '.join(words)} }}"
