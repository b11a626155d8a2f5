"""Opens the link in the address, and then keeps the address true to what is on screen."""

import zlib

import streamlit as st

from costlib.export.saved import read_link, write_link
from costlib.export.saved.document import goes_by_name
from costlib.export.saved.link import PARAMETERS
from costlib.ui.session import state
from costlib.ui.session.streamlit_private import uninterrupted
from costlib.ui.session.visit import LinkTrail, Visit
from costlib.workspace import Workspace

_MOST_SEEN = 200


def open_link() -> None:
    """Opens a link once. After that a reload brings back the visitor's changes to it too."""
    _open(_current_query())


def reopen_link(query: dict[str, str], navigated: bool) -> None:
    """Opens the link after a visit is restored. A link that the visitor followed replaces the work,
    unless it encodes that work. After a reload, a link seen before is not reopened."""
    trail = state.visit().trail
    if navigated:
        trail.seen = [_checksum(trail.query)] if trail.workspace else []
    _open(query)


def follow_from_now(visit: Visit) -> None:
    visit.trail.source = visit.workspace.source
    _follow(visit.trail, visit.workspace)


def update_address() -> None:
    visit, query = state.visit(), _current_query()
    trail = visit.trail
    if trail.workspace and trail.workspace != visit.workspace:
        _follow(trail, visit.workspace)
    if trail.workspace and query != trail.query:
        st.query_params.update(trail.query)
    elif not trail.workspace and "w" in query:
        for name in query:
            del st.query_params[name]


def _open(query: dict[str, str]) -> None:
    visit = state.visit()
    trail = visit.trail
    # Where reruns overlap, as on Community Cloud, a later one must wait until the link is open.
    with uninterrupted(), visit.inbox.lock:
        if "w" not in query or _checksum(query) in trail.seen:
            return
        trail.seen.append(_checksum(query))
        trail.first_query = query
        if state.open_saved(lambda: read_link(query)):
            trail.workspace, trail.query = visit.workspace, query
            trail.source = trail.workspace.source


def _checksum(query: dict[str, str]) -> int:
    return zlib.crc32(query["w"].encode(errors="replace"))


def _current_query() -> dict[str, str]:
    return {name: st.query_params[name] for name in PARAMETERS if name in st.query_params}


def _follow(trail: LinkTrail, workspace: Workspace) -> None:
    """Updates the trail's link. The visitor's own data never enters an address unasked."""
    public = workspace.source is trail.source or goes_by_name(workspace.source)
    if query := write_link(workspace) if public else None:
        trail.workspace, trail.query = workspace, query
        trail.seen = [*trail.seen[-_MOST_SEEN:], _checksum(query)]
    else:
        trail.workspace = trail.source = None
