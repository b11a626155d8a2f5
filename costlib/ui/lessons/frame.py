"""Draws the parts of every lesson: an opening, sections of text and working, and an ending."""

from collections.abc import Callable, Mapping
from pathlib import Path

import streamlit as st

from costlib.text import Translator
from costlib.ui import routes
from costlib.ui.controls.widgets import action
from costlib.ui.lessons.quiz import quiz
from costlib.ui.session import state
from costlib.ui.session.scripts import source_text
from costlib.workspace import Workspace


def opening(lesson: str, t: Translator) -> None:
    st.html(f"<style>{source_text(Path(__file__).with_name('lesson.css'))}</style>")
    with st.container(key="lesson-opening"):
        number = routes.LESSONS.index(lesson) + 1
        st.caption(t("lesson.number", number=number, total=len(routes.LESSONS)))
        st.title(t(f"lesson.{lesson}.title"), anchor=False)
        landing = source_text(Path(__file__).with_name("landing.js"))
        st.components.v2.component("costscape_landing", js=landing, isolate_styles=False)(
            key=f"landing-{lesson}"
        )
    prose(lesson, t(f"lesson.{lesson}.lead"))


def section(name: str, t: Translator, **values: object) -> None:
    st.header(t(f"lesson.{name}.title"), anchor=name)
    prose(name, t(f"lesson.{name}.text", **values))


def prose(name: str, text: str) -> None:
    st.container(key=f"prose-{name}").markdown(text)


def show_working(name: str, steps: Mapping[str, str | tuple[str, str]]) -> None:
    """Shows each caption with a formula, or with a general formula and its worked numbers."""
    with st.container(key=f"working-{name}"):
        for index, (caption, formulas) in enumerate(steps.items()):
            with st.container(key=f"step-{name}-{index}"):
                st.caption(caption)
                for formula in [formulas] if isinstance(formulas, str) else formulas:
                    st.latex(rf"\textstyle {formula}")


def ending(lesson: str, t: Translator, set_up: Callable[[], Workspace]) -> None:
    """Shows the quiz and the links onward. `set_up` makes the workspace that the explorer opens."""

    def explore() -> None:
        state.open_anew(set_up)
        state.go_to("explorer")

    section("quiz", t)
    quiz(lesson, t)
    st.header(t("lesson.onward.title"), anchor="onward")
    prose("onward", t(f"lesson.{lesson}.onward"))
    with st.container(horizontal=True, vertical_alignment="center"):
        action(t("lesson.onward.explore"), f"explore-{lesson}", explore, icon=":material/explore:")
        later = routes.LESSONS[routes.LESSONS.index(lesson) + 1 :]
        label = t("lesson.onward.next", title=t(f"page.{later[0]}")) if later else ""
        st.page_link(
            routes.page(later[0] if later else "compare", t),
            label=label or t("lesson.onward.compare"),
            icon=":material/arrow_forward:",
            icon_position="right",
        )
