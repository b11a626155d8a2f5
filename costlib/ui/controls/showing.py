"""The explorer's and Compare's stage, on a page, on a projector or in a course page."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

import streamlit as st

from costlib.export.saved import address
from costlib.text import Translator
from costlib.ui.controls.stage import stage
from costlib.ui.controls.widgets import action
from costlib.ui.session import screen, state
from costlib.views.wire import Json

# These mean the same whatever the data, so they outlast a change of it.
_TIMELESS = ("panels", "mode", "hidden", "rate", "cost")


def main_stage(
    page: str,
    scene: str,
    frame: Json,
    on_edit: Callable[[dict[str, Any]], object] = lambda _: None,
    lineage: Callable[[], str] = str,
) -> None:
    """`frame` is what the page adds to the scene that it has cached."""
    shown = screen.current()
    values = {**frame.get("values", {}), "hidden": shown.hides_answer}
    frame = {**frame, "mode": shown.mode, "values": values}
    if shown.mode == "embed":
        query = replace(shown, mode="").query | state.visit().trail.query
        frame["fullApp"] = address(st.context.url or "", page, query)

    def edit(values: dict[str, Any]) -> None:
        screen.edit(values)
        on_edit(values)

    stage(page, scene, edit, lineage, frame, _TIMELESS)


def present_button(t: Translator) -> None:
    enter = partial(screen.edit, {"mode": "present"})
    words = {"icon": ":material/fullscreen:", "help": t("present.help")}
    action(t("present.label"), "present", enter, type="tertiary", **words)
