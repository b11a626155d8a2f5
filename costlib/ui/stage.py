"""Mounts the stage in a page, and hands its edits to a callback."""

import hashlib
from collections.abc import Callable
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import streamlit as st
from streamlit.components.v1 import declare_component

from costlib import views
from costlib.ui import state
from costlib.views.wire import Json, to_json

_FOLDER = Path(views.__file__).parent / "stage"


def stage(
    name: str,
    scene: Json | str,
    on_edit: Callable[[dict[str, Any]], None] | None = None,
    lineage: str = "",
) -> None:
    """`on_edit` gets the values that the user changed, before the page runs again.

    Edits made under another `lineage` are dropped: they were meant for other data.
    """
    key, receipt_key = f"stage-{name}", f"receipt-{name}"

    def receive() -> None:
        edit, receipt = st.session_state[key].get("edit"), st.session_state[receipt_key]
        if not edit or (
            edit["client"] == receipt.get("client") and edit["serial"] <= receipt["serial"]
        ):
            return
        if on_edit and edit["lineage"] == receipt["lineage"]:
            on_edit(edit["values"])
        receipt.update(client=edit["client"], serial=edit["serial"])

    receipt = st.session_state.setdefault(receipt_key, {})
    receipt["lineage"] = lineage
    data = {
        "name": name,
        "scene": scene if isinstance(scene, str) else to_json(scene),
        "receipt": receipt,
        "urls": {
            "plotly": _served(_plotly_folder()) + "/plotly.min.js",
            "folder": _served(_FOLDER),
        },
        "failure": state.translator()("shell.stage_failed"),
    }
    mount = st.components.v2.component("costscape_stage", js=_adapter(), isolate_styles=False)
    mount(key=key, data=data, on_edit_change=receive)


def _served(folder: Path) -> str:
    """A v1 component that is never mounted: it only makes Streamlit serve the folder's files."""
    return f"component/{declare_component(_fingerprint(folder), path=folder).name}"


@cache
def _fingerprint(folder: Path) -> str:
    """Browsers cache these files, so the address changes with their content."""
    digest = hashlib.sha256()
    for file in sorted(folder.rglob("*")):
        if file.suffix in (".js", ".css"):
            digest.update(file.read_bytes())
    return f"{folder.name}_{digest.hexdigest()[:10]}"


@cache
def _plotly_folder() -> Path:
    spec = find_spec("plotly")
    assert spec
    assert spec.origin
    return Path(spec.origin).parent / "package_data"


@cache
def _adapter() -> str:
    return (_FOLDER / "streamlit_adapter.js").read_text(encoding="utf-8")
