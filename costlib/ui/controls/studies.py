"""Views that need a dozen minima. The other panels are sent first, and these follow."""

from collections.abc import Sequence

import streamlit as st

from costlib.text import Translator
from costlib.ui.controls.waiting import showing_progress
from costlib.ui.session import screen, state
from costlib.views.registry import VIEWS, Studies
from costlib.workspace import Settings
from costlib.workspace.results.results import Results


def ready_studies(results: Results, runs: Sequence[Settings]) -> Studies:
    return {
        place: results.study(runs[place[0]], place[1]) if identity in _made() else None
        for identity, place in _wanted(results, runs).items()
    }


def finish_studies(results: Results, runs: Sequence[Settings], t: Translator) -> None:
    """Draws the page again, if that gives it more to show."""
    missing = {key: place for key, place in _wanted(results, runs).items() if key not in _made()}
    if not missing:
        return
    with showing_progress(t):
        for identity, (index, kind) in missing.items():
            results.study(runs[index], kind)
            _made().add(identity)
    st.rerun()


def _wanted(results: Results, runs: Sequence[Settings]) -> dict[int, tuple[int, str]]:
    """Runs that would have the same study share that of the first."""
    kinds = {VIEWS[name].study for name in screen.current().panels} - {""}
    wanted: dict[int, tuple[int, str]] = {}
    for index, settings in enumerate(runs):
        for kind in sorted(kinds) if settings.family.is_linear else ():
            identity = hash((results.workspace.source, results.study_key(settings, kind)))
            wanted.setdefault(identity, (index, kind))
    return wanted


def _made() -> set[int]:
    return state.visit().own("studies made", set[int])
