"""Up to six runs on the current data, played together."""

import streamlit as st

from costlib.ui import routes, shell
from costlib.ui.compare import editor
from costlib.ui.compare.results import (
    compared_scene,
    compared_tracks,
    show_table,
    sweep_scene,
)
from costlib.ui.controls import data_controls
from costlib.ui.controls.refusal import show_refusal
from costlib.ui.controls.showing import prepare_rate_drag
from costlib.ui.controls.stage import stage
from costlib.ui.controls.studies import finish_studies
from costlib.ui.controls.waiting import showing_progress
from costlib.ui.session import screen, state
from costlib.ui.sharing.control import share_control
from costlib.views.tracks import Track
from costlib.workspace.results.results import Incomplete, Results

t = shell.enter()


def show_comparison() -> None:
    with showing_progress(t):
        workspace = state.visit().workspace
        results = Results(workspace, t, together=len(workspace.comparison))
        tracks = compared_tracks(results, state.visit().looking.around)
        scene = compared_scene(results, tracks, state.visit().looking)

    with st.sidebar:
        editor.run_editor(results)

    with st.container(horizontal=True, vertical_alignment="center", key="headline"):
        st.title(t("compare.title"), anchor=False)
        share_control(results, "compare")
    with st.container(key="above-stage"):
        editor.preset_picker(results)
    with st.container(key="notices"):
        show_refusal(t)
        data_controls.set_up_sentence(t, "compare")

    editor.compare_stage(results, scene, tracks)
    finish_studies(results, workspace.comparison, t)
    with st.container(key="below-stage"):
        if not screen.current().hides_answer and not screen.current().mode:
            show_outcome(results, tracks)
    if screen.current().mode:
        edited = editor.edited_run(workspace.comparison)
        prepare_rate_drag(results, workspace.comparison[edited], tracks[edited])


def show_outcome(results: Results, tracks: list[Track]) -> None:
    workspace = results.workspace
    with showing_progress(t):
        for settings in workspace.comparison:
            results.overfitting(settings)
    show_table(results, tracks)
    if any(results.feasible(run).steps < run.steps for run in workspace.comparison):
        st.caption(t("remark.fewer_steps", count=max(len(track.run.costs) for track in tracks) - 1))

    with showing_progress(t):
        swept = sweep_scene(results, tracks, editor.edited_run(workspace.comparison))
    stage("sweep", swept)


with st.sidebar:
    data_controls.source_menu(t)
    data_controls.held_out_controls(t)

missing = None
try:
    state.results().dataset(state.settings())
except Incomplete as lack:
    missing = t(lack.message if lack.key == "error.too_few_to_split" else "compare.no_data")
with showing_progress(t):
    if not missing:
        editor.set_up_if_empty()

if state.visit().workspace.comparison and not missing:
    show_comparison()
else:
    st.title(t("compare.title"), anchor=False)
    show_refusal(t)
    if missing:
        st.info(missing)
    st.page_link(routes.page("explorer", t), icon=":material/arrow_back:")
