"""How the run went: each finding, with a button for its cure."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import partial

import streamlit as st

from costlib.core.diagnosis import Finding
from costlib.text import Message, Translator
from costlib.ui.widgets import action
from costlib.views.outcome import in_table_lines
from costlib.workspace import Settings
from costlib.workspace.results import Results
from costlib.workspace.settings import MAX_STEPS

_ICONS = {"converged": ":green[:material/check_circle:]", "diverged": ":red[:material/error:]"}
_OTHER_ICON = ":orange[:material/lightbulb:]"


def show_findings(results: Results, settings: Settings, apply: Callable[..., object]) -> None:
    t, lines = results.t, results.workspace.source.table.lines
    for finding in results.findings(settings):
        with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
            sentence = t.markdown(in_table_lines(finding, results.run(settings), lines))
            st.markdown(f"{_ICONS.get(finding.kind, _OTHER_ICON)} {sentence}", width="content")
            for fix in _fixes(finding, results, settings):
                key = "-".join(["fix", finding.kind, *(f"{name}-{to}" for name, to in fix.items())])
                action(_fix_label(fix, t), key, partial(apply, **fix))


def _fixes(finding: Finding, results: Results, settings: Settings) -> list[Mapping[str, object]]:
    fix = dict(finding.fix)
    if isinstance(steps := fix.get("steps"), int):
        fix["steps"] = results.allowed_steps(replace(settings, steps=min(steps, MAX_STEPS)))
        if fix["steps"] == results.allowed_steps(settings):
            return []
    if finding.kind == "outliers":
        return [fix, {**fix, "cost": "huber"}]
    return [fix] if fix else []


def _fix_label(fix: Mapping[str, object], t: Translator) -> str:
    name, value = next(iter(fix.items()))
    if name in ("cost", "optimizer"):
        return t("fix.use", name=Message(f"{name}.{value}.short"))
    return t(f"fix.{name}" if value is not None else f"fix.{name}_default", value=value)
