"""How the run went: each finding, with a button for its cure."""

from collections.abc import Callable
from functools import partial
from zlib import crc32

import streamlit as st

from costlib.core.diagnosis.finding import AUTOMATIC_RATE, SUCCESSES, Fix, changes_problem
from costlib.text import Message, Translator
from costlib.ui.controls.waiting import showing_progress
from costlib.ui.controls.widgets import action
from costlib.ui.session import state
from costlib.ui.session.page_queue import PAGE_QUEUE
from costlib.views.wording.outcome import in_table_lines
from costlib.workspace import Settings
from costlib.workspace.results.results import Results

_ASKED = "the run for which a fix was asked"
_TICK, _ERROR = ":green[:material/check_circle:]", ":red[:material/error:]"
_BULB = ":orange[:material/lightbulb:]"
_AGAINST_OVERFITTING = {"degree": "fix.degree", "l2": "fix.l2_of", "steps": "fix.stop"}
_NEW_STARTS = {"saddle": "fix.nudge", "peak": "fix.nudge", "symmetric": "fix.random_start"}


def show_findings(results: Results, settings: Settings, apply: Callable[..., object]) -> None:
    t, lines = results.t, results.workspace.source.table.lines
    offered: list[Fix] = []
    is_put_off = _puts_off_cures(results, settings)
    with showing_progress(t):
        findings = results.untried(settings) if is_put_off else results.diagnosis(settings)
    icons = {"diverged": _ERROR}
    # A model that explains little has earned no tick, however well it was fitted.
    if all(finding.kind != "explains_little" for finding in findings):
        icons |= dict.fromkeys(SUCCESSES, _TICK)
    for finding in findings:
        with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
            sentence = t.markdown(in_table_lines(finding, results.run(settings), lines))
            if finding.is_incurable:
                sentence += f" {t('finding.no_cure')}"
            st.markdown(f"{icons.get(finding.kind, _BULB)} {sentence}", width="content")
            for fix in (finding.fix, *finding.alternatives):
                if fix and fix not in offered:
                    offered.append(fix)
                    action(
                        _label(fix, finding.kind, t),
                        f"fix-{crc32(repr(fix).encode())}",
                        partial(apply, **settings.changes_for(fix)),
                    )
    if is_put_off:
        identity = hash(results.run_key(settings))
        action(t("fix.look"), "look-for-a-fix", lambda: state.visit().set_own(_ASKED, identity))


def _puts_off_cures(results: Results, settings: Settings) -> bool:
    """Trying cures costs many runs, so a crowded server does that only for those who ask."""
    is_dear = results.run(settings).status != "converged" and not results.has_diagnosis(settings)
    has_asked = state.visit().own(_ASKED, int) == hash(results.run_key(settings))
    return PAGE_QUEUE.is_crowded and is_dear and not has_asked


def _label(fix: Fix, kind: str, t: Translator) -> str:
    """It names every change, but for letting go of a rate or a start along with a larger one."""
    if kind in _NEW_STARTS and fix.keys() <= {"start", *AUTOMATIC_RATE}:
        return t(_NEW_STARTS[kind])
    if kind == "overfitting":
        name = next(name for name in _AGAINST_OVERFITTING if name in fix)
        return t(_AGAINST_OVERFITTING[name], value=fix[name])
    named = {
        name: value
        for name, value in fix.items()
        if value is not None or name in ("batch_size", "tolerance")
    }
    if not named:
        named = {"start": None} if "start" in fix else {"learning_rate": None}
    first, *others = (_words(name, value, t) for name, value in named.items())
    label = ", ".join([first, *(words[0].lower() + words[1:] for words in others)])
    return t("fix.changes_problem", fix="{}").format(label) if changes_problem(fix) else label


def _words(name: str, value: object, t: Translator) -> str:
    if name in ("cost", "optimizer"):
        return t("fix.use", name=Message(f"{name}.{value}.short"))
    return t(f"fix.{name}" if value is not None else f"fix.{name}_default", value=value)
