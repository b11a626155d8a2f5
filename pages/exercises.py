"""Random exercises: one at a time to practise on, or a whole class's at once."""

import streamlit as st

from costlib.ui import shell
from costlib.ui.controls.refusal import show_refusal
from costlib.ui.controls.widgets import segments
from costlib.ui.practice.practising import practise
from costlib.ui.practice.teaching import for_a_class
from costlib.ui.session import state

t = shell.enter()
role = state.visit().values.get("exercises-for", "student")

with st.container(key="practice"):
    with st.container(
        horizontal=True, vertical_alignment="center", horizontal_alignment="distribute"
    ):
        st.title(t("page.exercises"), anchor=False, width="content")
        segments(
            t("practice.role"),
            "exercises-for",
            ["student", "teacher"],
            role.value,
            lambda name: t(f"practice.for_{name}"),
            role.set,
            label_visibility="collapsed",
        )
    show_refusal(t)
    with st.container(key=f"for-{role.value}"):
        (practise if role.value == "student" else for_a_class)(t)
