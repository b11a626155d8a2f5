"""The link and its QR code."""

from dataclasses import replace
from functools import partial
from html import escape
from pathlib import Path
from urllib.parse import urlsplit
from weakref import ref

import segno
import streamlit as st

from costlib.export.saved import address, write_link
from costlib.export.saved.document import goes_by_name
from costlib.export.saved.link import without_unused_columns
from costlib.text import Translator
from costlib.ui.controls.widgets import action, tick_box
from costlib.ui.session import screen, state
from costlib.ui.session.scripts import source_text
from costlib.ui.sharing.downloads import file_name, workspace_download
from costlib.workspace import Workspace
from costlib.workspace.results.held_out import depends_on_every_column
from costlib.workspace.results.results import Results
from costlib.workspace.workspace import Homework

# 125 modules a side. A denser code is valid, but too fine to scan from a screen.
MAX_CODE_LENGTH = 1_450
_ONLY_USED, _CONSENT = "only the columns in use", "consent to a link"
_THIS_COMPUTER = ("localhost", "127.0.0.1", "::1", "0.0.0.0")


def link_section(results: Results, page: str) -> None:
    t, workspace = results.t, results.workspace
    st.caption(t("share.link.about"))
    shared = workspace if goes_by_name(workspace.source) else _with_consent(workspace, t)
    if shared is None:
        return
    # A student's answers travel only in a link to the page that shows them.
    query = write_link(shared if page == "homework" else replace(shared, homework=Homework()))
    here, shown = st.context.url or "", replace(screen.current(), mode="")
    link = address(here, page, shown.query | query) if query else ""
    fits_a_code = 0 < len(link) <= MAX_CODE_LENGTH
    if urlsplit(link).hostname in _THIS_COMPUTER:
        st.caption(t("share.link.local"))
    if query:
        # Community Cloud lets an app into a frame only with `embed`.
        framed = {"embed": "true", **replace(shown, mode="embed").query, **query}
        _link_box(link, _iframe(address(here, page, framed), t), fits_a_code, t)
    if not fits_a_code:
        st.info(t("share.link.too_large_for_code" if link else "share.link.too_large"))
        workspace_download(Results(shared, t), "share-instead")


def _with_consent(workspace: Workspace, t: Translator) -> Workspace | None:
    """Asks before data goes into a link. Returns None until the visitor agrees to this version."""
    source = workspace.source
    spare = source.table.frame.shape[1] > len(workspace.features) + 1 and not source.canvas
    visit, whole = state.visit(), workspace
    only_used = visit.own(_ONLY_USED, bool)
    if spare and depends_on_every_column(workspace):
        spare = False
        st.caption(t("share.link.all_needed"))
    if spare:
        choose = partial(visit.set_own, _ONLY_USED)
        tick_box(t("share.link.only_used"), "share-only-used", only_used, choose)
    if spare and only_used:
        workspace = without_unused_columns(workspace)
    rows, count = workspace.source.table.frame.shape
    kind = "drawing" if source.canvas else "table"
    st.markdown(t(f"share.link.carries_{kind}", rows=rows, count=count))
    shown = ref(whole), only_used
    if visit.own(_CONSENT, tuple[object, ...]) == shown:
        return workspace
    consent = partial(visit.set_own, _CONSENT, shown)
    action(t("share.link.create"), "share-create", consent, type="primary", width="stretch")
    return None


def _iframe(link: str, t: Translator) -> str:
    size = 'width="800" height="600" style="max-width: 100%; border: 0"'
    return f'<iframe src="{escape(link)}" title="{t("share.link.frame_title")}" {size}></iframe>'


def _link_box(link: str, iframe: str, with_code: bool, t: Translator) -> None:
    """Shows the link in our own component, since Streamlit's buttons are only in English."""
    data = {"link": link, "words": t.section("share.link"), "name": file_name("code", "png", t)}
    data["iframe"] = iframe
    if with_code:
        data["code"] = segno.make(link, error="L", micro=False).png_data_uri(scale=12)
    script, style = (source_text(Path(__file__).with_suffix(kind)) for kind in (".js", ".css"))
    box = st.components.v2.component("costscape_link", js=script, css=style)
    box(key="share-link", data=data)
