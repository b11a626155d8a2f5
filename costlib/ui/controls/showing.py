"""The explorer's and Compare's stage, on a page, on a projector or in a course page."""

from collections.abc import Callable, Hashable
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
import streamlit as st

from costlib.core.costs.registry import COSTS
from costlib.core.descent.rate_paths import rate_paths
from costlib.core.descent.run import Run
from costlib.export.saved import address, write_link
from costlib.export.saved.document import goes_by_name
from costlib.text import Translator
from costlib.ui.controls.data_controls import what_to_watch
from costlib.ui.controls.stage import send_grids, send_rate_preview, stage, wanted_rate_preview
from costlib.ui.controls.waiting import giving_way
from costlib.ui.controls.widgets import action, typed_number
from costlib.ui.session import screen, state
from costlib.ui.session.page_queue import PAGE_QUEUE
from costlib.views.rate import rate_json, tidy_rates
from costlib.views.rate_preview import can_preview, rate_preview
from costlib.views.tracks import Track
from costlib.views.wire import Json, to_json
from costlib.views.wording.names import cost_name
from costlib.workspace import Settings
from costlib.workspace.results.results import Results

# These mean the same whatever the data, so they outlast a change of it.
_LOOKING = ("around", "along", "row", "weight")
_TIMELESS = (
    "panels",
    "mode",
    "hidden",
    "rate",
    "cost",
    "run",
    "threshold",
    "undo",
    "digits",
    *_LOOKING,
)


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
    if shown.mode:
        frame["note"] = what_to_watch(state.translator(), page)
    if shown.mode == "embed":
        visit = state.visit()
        is_a_set_up = visit.has_work and goes_by_name(visit.workspace.source)
        link = write_link(visit.workspace) if is_a_set_up else None
        language = {"lang": visit.chosen_language} if visit.chosen_language else {}
        query = replace(shown, mode="").query | (link or visit.trail.query) | language
        frame["fullApp"] = address(st.context.url or "", page, query)

    def edit(values: dict[str, Any]) -> None:
        screen.edit(values)
        asked = {name: max(int(values[name]), 0) for name in _LOOKING if name in values}
        state.visit().looking = replace(state.visit().looking, **asked)
        on_edit(values)

    scene, grids = send_grids(scene)
    stage(page, scene, edit, lineage, frame, _TIMELESS, grids)


def run_frame(results: Results, settings: Settings, track: Track | None) -> Json:
    """A run's controls on the stage: its rate and, for when the side menu is away, its cost."""
    t, regression = results.t, settings.task == "regression"
    names = [name for name, cost in COSTS.items() if (cost.task == "regression") == regression]
    titles = {name: t(f"cost.{name}.name") for name in names}
    if settings.loss.is_typed:
        # Its editor is away, so leaving it here would leave no way back to it.
        titles = {settings.loss.name: cost_name(settings.cost, t, short=True)}
    costs = offer("cost", t("control.cost.label"), titles)
    return {
        "rate": track
        and rate_json(track.run, t) | {"run": _name_of_paths(results, settings, track)},
        "choices": [costs] if settings.uses_data else [],
        "values": {"cost": settings.loss.name},
    }


def prepare_rate_drag(results: Results, settings: Settings, track: Track) -> None:
    """Sends the paths for dragging α, once the visitor has reached for this run's slider. A page
    does this last."""
    name, preview = _name_of_paths(results, settings, track), None
    is_unwanted = screen.current().hides_answer or PAGE_QUEUE.is_crowded
    if name and name == wanted_rate_preview() and not is_unwanted:
        memo, rates = results.workspace.source.memo, tidy_rates(track.run)

        def projected() -> str:
            key = "rate paths", _problem_key(results, settings, track.run)
            paths = memo.get(key, lambda: rate_paths(track.run, rates))
            return to_json(rate_preview(track, rates, paths))

        with giving_way():
            preview = memo.get(("rate preview", name), projected)
    send_rate_preview(preview, name)


def _problem_key(results: Results, settings: Settings, run: Run) -> Hashable:
    """It is equal for runs that differ only in their rate."""
    return results.run_key(replace(settings, learning_rate=None)), tidy_rates(run)[0]


def _name_of_paths(results: Results, settings: Settings, track: Track) -> str:
    """The browser holds on to the paths, and must use them for no other problem or plane. The name
    is empty for a run that gets none."""
    if not can_preview(track.run):
        return ""
    land = track.land
    plane = land.plane.directions.tobytes(), land.plane.lift(np.zeros(2)).tobytes()
    problem = results.workspace.source, _problem_key(results, settings, track.run)
    return str(hash((problem, plane, track.index)))


def offer(value: str, title: str, titles: dict[str, str]) -> Json:
    options = [{"name": name, "title": words} for name, words in titles.items()]
    return {"value": value, "title": title, "options": options}


def edit_run(values: dict[str, Any], apply: Callable[..., object]) -> None:
    """Takes what was done with the controls of `run_frame`, or chosen on a plot."""
    if "rate" in values:
        rate, t = values["rate"], state.translator()
        apply(learning_rate=typed_number(rate, t) if isinstance(rate, str) else rate)
    if "cost" in values and state.settings().uses_data:
        apply(cost=values["cost"])
    if "digits" in values:
        state.change_every_run(digits=int(values["digits"]) if values["digits"] else None)
    if "threshold" in values:
        state.change_every_run(threshold=values["threshold"])
    for name, value in values.items():
        if (setting := name.partition("@")[0]) in ("degree", "l1", "l2"):
            apply(**{setting: value})


def present_button(t: Translator) -> None:
    enter = partial(screen.edit, {"mode": "present"})
    words = {"icon": ":material/fullscreen:", "help": t("present.help")}
    action(t("present.label"), "present", enter, type="tertiary", **words)
