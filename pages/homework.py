"""Check my work: the exercise as its sheet gives it, the student's answers, and why they differ."""

from contextlib import suppress

import streamlit as st

from costlib.ui import shell
from costlib.ui.controls.refusal import show_refusal
from costlib.ui.controls.stage import stage
from costlib.ui.controls.waiting import showing_progress
from costlib.ui.homework import program
from costlib.ui.homework.exercise import exercise_controls, has_exercise
from costlib.ui.homework.sheet import answer_sheet, marked
from costlib.ui.session import state
from costlib.ui.sharing.control import share_control
from costlib.views.homework import homework_scene
from costlib.workspace.results.results import Incomplete

t = shell.enter()
results = state.results()

run = None
with showing_progress(t), suppress(Incomplete):
    if has_exercise(results.workspace):
        run = results.run(results.workspace.settings)

with st.container(horizontal=True, vertical_alignment="center", key="headline"):
    st.title(t("homework.title"), anchor=False)
    share_control(results, "homework")
with st.container(key="notices"):
    show_refusal(t)

exercise, answers = st.container(key="homework").columns([2, 3], gap="medium")
with exercise:
    st.header(t("homework.exercise"), anchor=False)
    exercise_controls(run, t)
    if run:
        program.printout_field(results)

if run:
    with showing_progress(t):
        found, printed = marked(results, run), program.checked(results, run)
    with answers:
        program.show_check(printed, t)
        answer_sheet(results, run, found)
        plotted = printed if printed and printed.answers and not found.answers else None
        shown = (plotted.run, plotted.answers) if plotted else (run, found.answers)
        stage("homework", homework_scene(*shown, t))
else:
    answers.markdown(t("homework.invitation"))
