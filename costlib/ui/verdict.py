"""How the run went: each finding with its cure, and the fitted equation beside the exact one."""

import html
from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import partial

import streamlit as st

from costlib.core.diagnosis import Finding
from costlib.core.run import Run
from costlib.text import Message, Translator
from costlib.ui.widgets import action
from costlib.views.equation import equation
from costlib.views.names import unit
from costlib.workspace import Settings
from costlib.workspace.results import Results
from costlib.workspace.settings import MAX_STEPS

_ICONS = {"converged": ":green[:material/check_circle:]", "diverged": ":red[:material/error:]"}
_OTHER_ICON = ":orange[:material/lightbulb:]"


def show_findings(results: Results, settings: Settings, apply: Callable[..., object]) -> None:
    t = results.t
    for finding in results.findings(settings):
        with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
            sentence = t.markdown(_in_the_users_rows(finding, results, settings))
            st.markdown(f"{_ICONS.get(finding.kind, _OTHER_ICON)} {sentence}", width="content")
            for number, fix in enumerate(_fixes(finding, results, settings)):
                key = f"fix-{finding.kind}-{number}"
                action(_fix_label(fix, t), key, partial(apply, **fix))


def show_equations(run: Run, t: Translator) -> None:
    objective, best = run.objective, run._best
    units = unit(objective.cost, objective.log_base, t)
    symbol = t("readout.objective") if objective.l2 else "J ="
    fitted = [t("equation.diverged")]
    if run.status != "diverged":
        fitted = equation(run.model, objective.data, t)
    exact = equation(best.model, objective.data, t) if best.attained else [t("equation.none")]
    title = "best_found" if not best.certain else "exact" if best.attained else "infimum"
    cards = [
        ("current", t("equation.fitted", count=len(run.costs) - 1), run.costs[-1], fitted),
        ("minimum", t(f"equation.{title}"), best.cost, exact),
    ]
    st.html(
        '<div class="cs-equations">'
        + "".join(
            _card(kind, f"{name} · {symbol} {t.number(cost)} {units}", lines)
            for kind, name, cost, lines in cards
        )
        + "</div>"
    )


def _card(kind: str, title: str, lines: list[str]) -> str:
    body = "".join(f"<div>{html.escape(line)}</div>" for line in lines)
    return f'<div class="cs-equation cs-is-{kind}"><small>{html.escape(title)}</small>{body}</div>'


def _in_the_users_rows(finding: Finding, results: Results, settings: Settings) -> Message:
    if not finding.rows:
        return finding.message
    lines = results.workspace.source.table.lines[results.dataset(settings).rows[list(finding.rows)]]
    return replace(finding.message, values={**finding.message.values, "rows": lines.tolist()})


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
