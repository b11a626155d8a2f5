"""The explorer: data, a cost, and gradient descent minimising it."""

from contextlib import suppress

import streamlit as st

from costlib.ui import shell
from costlib.ui.controls import data_controls
from costlib.ui.controls.refusal import show_refusal
from costlib.ui.controls.settings.run_controls import RunControls
from costlib.ui.controls.showing import prepare_rate_drag
from costlib.ui.controls.studies import finish_studies
from costlib.ui.controls.waiting import showing_progress
from costlib.ui.data.pasting import paste_button, paste_dialog
from costlib.ui.data.uploads import data_drop_zone
from costlib.ui.explorer.chosen import way_in, what_was_chosen
from costlib.ui.explorer.data_summary import important_notes, summary_link
from costlib.ui.explorer.scene import (
    explorer_scene,
    explorer_stage,
    explorer_track,
    find_slow_minimum,
    plays_ahead,
)
from costlib.ui.explorer.verdict import show_findings
from costlib.ui.session import screen, state
from costlib.ui.sharing.control import share_control
from costlib.views.wording.outcome import equation_cards
from costlib.views.wording.summaries import headline
from costlib.workspace.results.results import Incomplete

t = shell.enter()
results = state.results()
workspace, settings = results.workspace, results.workspace.settings
controls = RunControls(t, settings, state.change_settings, state.settings)

with st.sidebar:
    data_controls.source_menu(t)
    with st.container(
        horizontal=True, vertical_alignment="center", gap="xsmall", wrap=False, key="own-data"
    ):
        data_drop_zone(t)
        paste_button(t)
    data_controls.draw_buttons(t)
    data_controls.column_controls(t)
    data_controls.held_out_controls(t)
    controls.cost()

paste_dialog(t)

run = None
with showing_progress(t):
    scene = explorer_scene(results)
    with suppress(Incomplete):
        run = results.run(settings)

with st.container(horizontal=True, vertical_alignment="center", key="headline"):
    title, formula = headline(settings, run, t)
    st.title(title, anchor=False, width="content")
    st.markdown(f"${formula}$")
    if settings.uses_data:
        summary_link(results)
    share_control(results, "explorer")

with st.container(key="notices"):
    show_refusal(t)
    data_controls.set_up_sentence(t, "explorer")
    way_in(results, run)
    what_was_chosen(results)
    important_notes(t)

explorer_stage(results, scene, run)

with st.sidebar:
    controls.model(run)
    controls.training(run)

if run and plays_ahead(results):
    # The descent is already playing. The scene gains its minimum when that is found.
    with showing_progress(t):
        find_slow_minimum(results)
    st.rerun()
if run:
    finish_studies(results, [settings], t)

with st.container(key="below-stage"):
    if run and not screen.current().hides_answer and not screen.current().mode:
        with st.container(key=f"verdict-{run.status}"):
            show_findings(results, settings, state.apply_cure)
        st.html(equation_cards(run, t))
    if run and (steps := results.feasible(settings).steps) < settings.steps:
        st.caption(t("remark.fewer_steps", count=steps))
    if workspace.source.translated and t.has(credit := f"sample.{workspace.source.name}.credit"):
        st.caption(t(credit))

if run:
    prepare_rate_drag(results, settings, explorer_track(results))
