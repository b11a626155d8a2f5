"""The editor of a typed loss: its text, what was understood, its constants, and a check."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import streamlit as st

from costlib.core.costs.checking import check_derivative, slope_variables
from costlib.core.costs.typed import TypedLoss
from costlib.core.errors import InputError
from costlib.core.expressions.parser import FormulaError, tidy
from costlib.core.limits import MAX_FORMULA_LENGTH
from costlib.text import Message, Translator
from costlib.text.translator import code_span
from costlib.ui.controls.stage import stage
from costlib.ui.controls.widgets import (
    action,
    folded,
    steady_place,
    text,
    typed_number,
    write_number,
)
from costlib.ui.session import state
from costlib.views.panels.derivative_check import check_panel, check_sentence
from costlib.views.scenes import scene
from costlib.views.wording.formulas import loss_formulas
from costlib.workspace import Settings, own_loss
from costlib.workspace.results import Incomplete

_DRAFT, _DERIVATIVE = "draft of a loss", "derivative to check"
_AROUND = 12


@dataclass(frozen=True)
class _Draft:
    """Text that was refused. It stays in the field, over the last loss that worked."""

    over: TypedLoss
    text: str
    reason: Message
    place: int | None


@dataclass(frozen=True)
class OwnLoss:
    t: Translator
    settings: Settings
    apply: Callable[..., object]
    current: Callable[[], Settings]
    prefix: str

    def show(self, loss: TypedLoss) -> None:
        t, key = self.t, f"{self.prefix}-formula"
        draft: _Draft | None = state.visit().own(_DRAFT, lambda: None)
        draft = draft if draft and draft.over == loss else None
        shown, hint = draft.text if draft else loss.formula, t(f"own_loss.names.{loss.task}")
        text(t("own_loss.label"), key, shown, self._retype, help=f"{hint}\n\n{t('own_loss.help')}")
        with steady_place():
            if draft:
                _show_mistake(draft.reason, draft.text, draft.place, t)
        with st.container(horizontal=True, gap="xsmall", key="ready-losses"):
            for name in own_loss.READY.get(loss.task, ()):
                action(t(f"own_loss.ready.{name}"), f"{key}-{name}", partial(self._pick, name))
        with st.container(key="understood"):
            for formula in loss_formulas(self.settings.loss, self.settings.log_base, t):
                st.markdown(f"${formula}$")
        with st.container(horizontal=True, gap="xsmall"):
            for name, value in loss.constants.items():
                setter, written = partial(self._set_constant, name), write_number(value, t)
                text(name, f"{key}-of-{name}", written, setter, width=104)
        with folded("", t("check.label"), "group-check"):
            self._check()

    def _edit(self, change: Callable[[TypedLoss], TypedLoss]) -> None:
        if isinstance(old := self.current().cost, TypedLoss):
            state.visit().set_own(_DRAFT, None)
            self.apply(cost=change(old))

    def _retype(self, formula: str) -> None:
        visit, old = state.visit(), self.current().cost
        reason, place = None, None
        try:
            self._edit(lambda loss: own_loss.retyped(loss, formula))
            reason, visit.refusal = visit.refusal, None
        except InputError as error:
            reason, place = error.message, error.place if isinstance(error, FormulaError) else None
        if reason and isinstance(old, TypedLoss):
            visit.set_own(_DRAFT, _Draft(old, formula[: 2 * MAX_FORMULA_LENGTH], reason, place))

    def _pick(self, name: str) -> None:
        def picked(old: TypedLoss) -> TypedLoss:
            if name not in own_loss.READY.get(old.task, ()):
                return old
            return own_loss.ready(name, old.task, typical_error(self.current()))

        self._edit(picked)

    def _set_constant(self, name: str, written: str) -> None:
        value = typed_number(written, self.t)
        self._edit(lambda old: own_loss.with_constant(old, name, 1.0 if value is None else value))

    def _check(self) -> None:
        t, settings, visit = self.t, self.settings, state.visit()
        typed, by = visit.own(_DERIVATIVE, str), slope_variables(settings.loss)[0]
        by = "ŷ" if settings.task == "regression" else by
        keep = lambda new: state.visit().set_own(_DERIVATIVE, new)  # noqa: E731
        text(f"∂ℓ/∂{by} =", f"{self.prefix}-derivative", typed, keep, placeholder=t("check.hint"))
        if not typed.strip():
            return
        try:
            targets = state.results().dataset(settings).y
            check = check_derivative(settings.loss, settings.log_base, typed, targets)
        except InputError as error:
            _show_mistake(error.message, typed, getattr(error, "place", None), t)
            return
        icon = ":orange[:material/close:]" if check.is_wrong.any() else ":green[:material/check:]"
        st.markdown(f"{icon} {t.markdown(check_sentence(check))}")
        stage("check", scene(t, [check_panel(check, t)]))


def typical_error(settings: Settings) -> float:
    """Huber's δ for these data, or 1 where there are none."""
    try:
        return state.results().suggested_delta(settings.changed(cost="huber"))
    except Incomplete:
        return 1.0


def _show_mistake(reason: Message, formula: str, place: int | None, t: Translator) -> None:
    words = t.markdown(reason)
    if place is not None:
        written = " ".join(tidy(formula).splitlines())
        before, after = written[max(place - _AROUND, 0) : place], written[place : place + _AROUND]
        words += f"  \n{code_span(f'{before}▸{after}')}"
    st.error(words)
