"""The Compare page's controls: the ready comparisons, and the editor of one run."""

from collections.abc import Callable
from functools import partial
from typing import Any

import streamlit as st

from costlib.core.function import Function
from costlib.core.limits import MAX_COMPARED
from costlib.text import Translator
from costlib.ui.controls.settings.run_controls import RunControls
from costlib.ui.controls.showing import edit_run, main_stage, offer, run_frame
from costlib.ui.controls.widgets import action, segments
from costlib.ui.session import screen, state
from costlib.views.tracks import Track
from costlib.views.wire import Json
from costlib.views.wording.run_labels import numbered_runs
from costlib.workspace import Settings, Workspace
from costlib.workspace.choosing.following import becomes_a_curve, following, with_x_first
from costlib.workspace.choosing.presets import (
    LISTED_REASONS,
    PRESETS,
    Runs,
    point_of,
    preset,
    why_not,
)
from costlib.workspace.results.results import Results

OPENING_PRESET = "rates"


def set_up_if_empty() -> None:
    if not state.visit().workspace.comparison:
        state.change(_with_runs)


def preset_picker(results: Results) -> None:
    t, current = results.t, results.workspace.preset
    with st.container(horizontal=True, gap="xsmall", key="presets"):
        for name in PRESETS:
            reason = why_not(name, results)
            if reason and reason not in LISTED_REASONS:
                continue
            label = t(f"preset.{name}.name")
            action(
                # A finger cannot hover, so the reason is in the label too.
                t(f"{reason}_short", name=label) if reason else label,
                f"preset-{name}",
                partial(state.change, partial(_with_preset, name)),
                type="primary" if name == current else "secondary",
                disabled=bool(reason),
                help=t(reason) if reason else None,
            )
    if not screen.current().hides_answer:
        st.markdown(t(point_of(current, results) if current else "compare.own"))


def edited_run(runs: Runs) -> int:
    return min(state.visit().edited_run, len(runs) - 1)


def run_editor(results: Results) -> None:
    t, runs = results.t, results.workspace.comparison
    index = edited_run(runs)
    segments(
        t("compare.edit"),
        "edited-run",
        range(len(runs)),
        index,
        lambda number: str(number + 1),
        _select,
        help=t("compare.edit_help"),
        wrap=False,
        width="stretch",
    )
    _add_and_remove(t, len(runs))
    controls = RunControls(t, runs[index], _change_run, _edited_settings, "compared")
    run = results.run(runs[index])
    controls.cost()
    controls.rate(run)
    controls.model(run)
    controls.training(run)


def compare_stage(results: Results, scene: str, tracks: list[Track]) -> None:
    """Where the side menu is away, the run being edited has its controls on the stage."""
    t, runs = results.t, results.workspace.comparison
    index = edited_run(runs)
    frame: Json = {"chosen": index}
    if screen.current().mode:
        frame |= run_frame(results, runs[index], tracks[index])
        names = {str(track.index): numbered_runs([track.index], t) for track in tracks}
        frame["choices"].insert(0, offer("run", t("compare.edit"), names))
        frame["values"]["run"] = str(index)
        verdict, *others = results.findings(runs[index])
        frame["verdict"] = t(
            next((f for f in others if f.kind == "explains_little"), verdict).message
        )
    main_stage("compare", scene, frame, _edit_on_stage)


def _edit_on_stage(values: dict[str, Any]) -> None:
    for run in (values.get("run"), *(name.partition("@")[2] for name in values)):
        if run in [str(index) for index in range(MAX_COMPARED)]:
            _select(int(run))
    edit_run(values, _change_run)


def _add_and_remove(t: Translator, count: int) -> None:
    with st.container(horizontal=True, gap="xsmall", wrap=False):
        action(
            t("compare.add"),
            "add-run",
            partial(_edit, lambda runs, at: ((*runs, runs[at]), len(runs))),
            icon=":material/add:",
            disabled=count >= MAX_COMPARED,
            width="stretch",
        )
        action(
            t("compare.remove"),
            "remove-run",
            partial(_edit, lambda runs, at: (runs[:at] + runs[at + 1 :] or runs, max(at - 1, 0))),
            icon=":material/remove:",
            disabled=count == 1,
            width="stretch",
        )


def _select(index: int) -> None:
    state.visit().edited_run = index


def _edited_settings() -> Settings:
    workspace = state.visit().workspace
    runs = workspace.comparison or (workspace.settings,)
    return runs[edited_run(runs)]


def _change_run(**changes: Any) -> None:
    def edited(workspace: Workspace) -> Workspace:
        runs, t = workspace.comparison, state.translator()
        at = edited_run(runs)
        if isinstance(changes.get("family"), Function):
            # A function takes the place of the data, which all the runs share.
            changed = tuple(run.changed(**changes) for run in runs)
            return workspace.with_settings(**changes).with_adapted_comparison(changed, workspace)
        if (new := runs[at].changed(**changes)) == runs[at]:
            return workspace
        if all(becomes_a_curve(run, new) for run in (workspace.settings, *runs)):
            # The other runs still need all the features, and a curve takes the first.
            features = with_x_first(workspace, t)
            if features != workspace.features:
                workspace = workspace.with_comparison(runs).with_features(features)
        runs, new = workspace.comparison, following(workspace, runs[at], new, t)
        return workspace.with_comparison((*runs[:at], new, *runs[at + 1 :]))

    set_up_if_empty()
    if state.visit().workspace.comparison:
        state.change(edited)


def _edit(edit: Callable[[Runs, int], tuple[Runs, int]]) -> None:
    """`edit` takes the runs and the index of the one being edited, and gives both anew."""
    set_up_if_empty()
    if runs := state.visit().workspace.comparison:
        edited, index = edit(runs, edited_run(runs))
        if edited == runs or state.change(lambda old: old.with_comparison(edited)):
            _select(index)


def _with_runs(workspace: Workspace) -> Workspace:
    """The ready comparison that was last on show, if it suits these columns."""
    name, results = workspace.preset, Results(workspace, state.translator())
    opening = "starts" if not why_not("starts", results) else OPENING_PRESET
    return _with_preset(name if name and not why_not(name, results) else opening, workspace)


def _with_preset(name: str, workspace: Workspace) -> Workspace:
    results = Results(workspace, state.translator(), together=MAX_COMPARED)
    with results.turn([workspace.settings]):
        return workspace.with_comparison(preset(name, results), name)
