"""The Compare page's controls: the classics, and the editor of one run."""

from dataclasses import replace
from functools import partial
from typing import Any

import streamlit as st

from costlib.text import Translator
from costlib.ui import state
from costlib.ui.run_controls import RunControls
from costlib.ui.widgets import action, bind
from costlib.workspace import Settings, Workspace
from costlib.workspace.classics import CLASSICS, classic, point_of, why_not
from costlib.workspace.results import Results
from costlib.workspace.settings import MAX_COMPARED

OPENING_CLASSIC = "rates"


def set_up_what_was_asked() -> None:
    """Setting up a classic takes a descent, so the page does it, with progress, and no callback."""
    name = st.session_state.get("classic_asked")
    if name or not state.visit().workspace.comparison:
        name = name or OPENING_CLASSIC
        if state.change(partial(_with_classic, name)):
            st.session_state["classic"] = name, state.visit().workspace.comparison
        st.session_state["classic_asked"] = None


def _with_classic(name: str, workspace: Workspace) -> Workspace:
    results = Results(workspace, state.translator(), together=MAX_COMPARED)
    return replace(workspace, comparison=classic(name, results))


def classic_picker(results: Results) -> None:
    t = results.t
    name, runs = st.session_state.get("classic", (None, None))
    current = name if runs == results.workspace.comparison else None
    with st.container(horizontal=True, gap="xsmall", key="classics"):
        for name in CLASSICS:
            reason = why_not(name, results)
            label = t(f"classic.{name}.name")
            action(
                # A finger cannot hover, so the reason is in the label too.
                t(f"{reason}_short", name=label) if reason else label,
                f"classic-{name}",
                partial(st.session_state.update, classic_asked=name),
                type="primary" if name == current else "secondary",
                disabled=bool(reason),
                help=t(reason) if reason else None,
            )
    st.markdown(t(point_of(current, results) if current else "compare.own"))


def edited_run(results: Results) -> int:
    return min(int(st.session_state.get("edited_run", 0)), len(results.workspace.comparison) - 1)


def run_editor(results: Results) -> None:
    t, runs, index = results.t, results.workspace.comparison, edited_run(results)
    st.segmented_control(
        t("compare.edit"),
        list(range(len(runs))),
        format_func=lambda number: str(number + 1),
        help=t("compare.edit_help"),
        required=True,
        wrap=False,
        width="stretch",
        **bind("edited-run", index, lambda new: st.session_state.update(edited_run=new)),
    )
    _add_and_remove(t, runs, index)

    def apply(**changes: Any) -> None:
        edited = partial(runs[index].changed, **changes)
        state.change(
            lambda old: replace(old, comparison=(*runs[:index], edited(), *runs[index + 1 :]))
        )

    controls, run = RunControls(t, runs[index], apply, "compared"), results.run(runs[index])
    controls.cost()
    controls.descent(run)
    with st.expander(t("control.more")):
        controls.more(run)


def _add_and_remove(t: Translator, runs: tuple[Settings, ...], index: int) -> None:
    def keep(kept: tuple[Settings, ...], edited: int) -> None:
        if state.change(lambda old: replace(old, comparison=kept)):
            st.session_state["edited_run"] = edited

    with st.container(horizontal=True, gap="xsmall", wrap=False):
        action(
            t("compare.add"),
            "add-run",
            partial(keep, (*runs, runs[index]), len(runs)),
            icon=":material/add:",
            help=t("compare.add_help", limit=MAX_COMPARED),
            disabled=len(runs) >= MAX_COMPARED,
            width="stretch",
        )
        action(
            t("compare.remove"),
            "remove-run",
            partial(keep, runs[:index] + runs[index + 1 :], max(index - 1, 0)),
            icon=":material/remove:",
            help=t("compare.remove_help"),
            disabled=len(runs) == 1,
            width="stretch",
        )
