"""Marks, and lines of arithmetic. Those are plain text, because LaTeX does not wrap on a phone."""

from collections.abc import Sequence
from html import escape

import streamlit as st

MARKS = {
    "right": ":green[:material/check_circle:]",
    "wrong": ":red[:material/cancel:]",
    "follows": ":orange[:material/subdirectory_arrow_right:]",
}


def show_lines(lines: Sequence[str]) -> None:
    if lines:
        rows = "".join(f"<div>{escape(line)}</div>" for line in lines)
        st.html(f'<div class="cs-lines">{rows}</div>')
