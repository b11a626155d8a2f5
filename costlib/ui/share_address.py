"""Opens the link in the address, and then keeps the address true to what is on screen."""

from dataclasses import dataclass, field

import streamlit as st

from costlib.export.saved import read_link, write_link
from costlib.export.saved.document import goes_by_name
from costlib.export.saved.link import PARAMETERS
from costlib.ui import state
from costlib.workspace import Source, Workspace


@dataclass
class _Trail:
    #: Hashes of the links that were opened or written. A browser may send an old one again.
    seen: set[int] = field(default_factory=set)
    #: The data that came in a link, and so may stay in the address.
    source: Source | None = None
    #: What the address stands for. None where it is not being kept up.
    workspace: Workspace | None = None
    query: dict[str, str] = field(default_factory=dict)


def open_link() -> None:
    """Opens a link once. After that a reload brings back the visitor's changes to it too."""
    trail, query = _trail(), _in_the_address()
    if "w" in query and hash(query["w"]) not in trail.seen:
        trail.seen.add(hash(query["w"]))
        if state.open_anew(lambda: read_link(query)):
            trail.workspace, trail.query = state.visit().workspace, query
            trail.source = trail.workspace.source
    update_address()


def update_address() -> None:
    trail, query = _trail(), _in_the_address()
    if trail.workspace and trail.workspace != state.visit().workspace:
        _follow(trail, state.visit().workspace)
    if trail.workspace and query != trail.query:
        st.query_params.update(trail.query)
    elif not trail.workspace and "w" in query:
        for name in query:
            del st.query_params[name]


def _trail() -> _Trail:
    trail: _Trail = st.session_state.setdefault("link-trail", _Trail())
    return trail


def _in_the_address() -> dict[str, str]:
    return {name: st.query_params[name] for name in PARAMETERS if name in st.query_params}


def _follow(trail: _Trail, workspace: Workspace) -> None:
    """The visitor's own data never enters an address unasked."""
    public = workspace.source is trail.source or goes_by_name(workspace.source)
    if query := write_link(workspace) if public else None:
        trail.workspace, trail.query = workspace, query
        trail.seen.add(hash(query["w"]))
    else:
        trail.workspace = trail.source = None
        warning = state.translator()("share.link.left_behind")
        st.toast(warning, icon=":material/link_off:", duration="long")
