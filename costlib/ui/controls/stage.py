"""Mounts the stage in a page, and hands its edits to a callback."""

from collections.abc import Callable, Collection
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import streamlit as st

from costlib import views
from costlib.ui.controls.widgets import editor
from costlib.ui.scripts import served, source_text
from costlib.ui.session import state
from costlib.views.wire import Json, to_json

_FOLDER = Path(views.__file__).parent / "stage"


def stage(
    name: str,
    scene: Json | str,
    on_edit: Callable[[dict[str, Any]], object] = lambda _: None,
    lineage: Callable[[], str] = str,
    frame: Json | None = None,
    timeless: Collection[str] = (),
) -> None:
    """`on_edit` gets the value that the user changed, under its name. `frame` is laid over the
    scene in the browser, so that a cached scene need not be written again."""
    data = {
        "name": name,
        "scene": scene if isinstance(scene, str) else to_json(scene),
        "frame": frame or {},
        "urls": {"plotly": served(_plotly_folder()) + "/plotly.min.js", "folder": served(_FOLDER)},
        "failure": state.translator()("shell.stage_failed"),
    }
    adapter = source_text(_FOLDER / "streamlit_adapter.js")
    component = st.components.v2.component("costscape_stage", js=adapter, isolate_styles=False)
    editor(component, f"stage-{name}", data, lineage, on_edit, timeless)


@cache
def _plotly_folder() -> Path:
    spec = find_spec("plotly")
    assert spec
    assert spec.origin
    return Path(spec.origin).parent / "package_data"
