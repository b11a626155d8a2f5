"""Mounts the stage in a page, and hands its edits to a callback."""

from collections.abc import Callable, Collection
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import streamlit as st

from costlib import views
from costlib.ui.controls.widgets import editor
from costlib.ui.session import state
from costlib.ui.session.scripts import served, source_text
from costlib.views.wire import Json, split_off_grids, to_json

_FOLDER = Path(views.__file__).parent / "stage"
_PLOTLY = "plotly.min.js"
_PATHS = "rate-paths"


def stage(
    name: str,
    scene: Json | str,
    on_edit: Callable[[dict[str, Any]], object] = lambda _: None,
    lineage: Callable[[], str] = str,
    frame: Json | None = None,
    timeless: Collection[str] = (),
    grids: str = "",
) -> None:
    """`on_edit` gets the value that the user changed, under its name. `frame` is laid over the
    scene in the browser, so that a cached scene need not be written again."""
    data = {
        "name": name,
        "scene": scene if isinstance(scene, str) else to_json(scene),
        "frame": frame or {},
        "grids": grids,
        "urls": {
            "plotly": f"{served(_plotly_folder(), _PLOTLY)}/{_PLOTLY}",
            "folder": served(_FOLDER),
            "modules": _modules(),
        },
        "failure": state.translator()("shell.stage_failed"),
    }
    editor(_component(), f"stage-{name}", data, lineage, on_edit, timeless)


def send_grids(scene: str) -> tuple[str, str]:
    """Sends the scene's landscapes in a message of their own, which Streamlit does not repeat while
    it stays the same. Returns the rest of the scene, and the name of those `grids`."""
    rest, grids = split_off_grids(scene)
    name = str(hash(tuple(grids)))
    _component()(key="stage-grids", data={"arrays": grids, "grids": name})
    return rest, name


def wanted_rate_preview() -> str:
    """The name of the run whose slider the visitor last reached for."""
    return str(st.session_state.get(_PATHS, {}).get("wanted", ""))


def send_rate_preview(preview: str | None, run: str) -> None:
    """It travels apart from the scene and after it, so that the first paint does not wait."""
    data = {"ratePreview": preview, "run": preview and run}
    _component()(key=_PATHS, data=data, on_wanted_change=lambda: None)


def _component() -> Callable[..., object]:
    adapter = source_text(_FOLDER / "streamlit_adapter.js")
    return st.components.v2.component("costscape_stage", js=adapter, isolate_styles=False)


@cache
def _modules() -> list[str]:
    modules = {file.relative_to(_FOLDER).as_posix() for file in _FOLDER.rglob("*.js")}
    return sorted(modules - {"streamlit_adapter.js", "types.js"})


@cache
def _plotly_folder() -> Path:
    spec = find_spec("plotly")
    assert spec
    assert spec.origin
    return Path(spec.origin).parent / "package_data"
