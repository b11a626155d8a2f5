"""The app's pages. A page's URL is its file's name, and links to it must keep working."""

from copy import copy
from functools import cache

import streamlit as st
from streamlit.navigation.page import StreamlitPage

from costlib.text import Translator
from costlib.ui.launch import app_folder

LESSONS = ("loss_and_cost", "regression", "cross_entropy", "binary", "overfitting", "networks")
#: The pages whose stage can be shown alone.
STAGES = ("explorer", "compare")
TOOLS = (*STAGES, "data")
#: The pages for a student's own exercise, and for random ones.
PRACTICE = ("homework", "exercises")


def page(name: str, t: Translator) -> StreamlitPage:
    """Without an icon: Streamlit would fetch it from another host, for the browser's tab."""
    # Streamlit marks the page that is running, so each run needs its own.
    return copy(_page(name, t))


@cache
def _page(name: str, t: Translator) -> StreamlitPage:
    return st.Page(
        app_folder() / "pages" / f"{name}.py",
        title=t(f"page.{name}"),
        url_path=name,
        default=name == "explorer",
    )


def menu(t: Translator) -> dict[str, list[StreamlitPage]]:
    return {
        "": [page(name, t) for name in (*TOOLS, "homework")],
        t("page.lessons"): [page(name, t) for name in (*LESSONS, "exercises")],
    }
