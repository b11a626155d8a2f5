"""Why the last change was refused."""

import streamlit as st

from costlib.text import Translator
from costlib.ui.session import edits, state


def show_refusal(t: Translator) -> None:
    """Always takes one slot, so that the stage below it is never mounted anew."""
    slot, visit = st.empty(), state.visit()
    if visit.refusal and visit.refused_in == edits.current_section():
        slot.error(t.markdown(visit.refusal), icon=":material/error:")
