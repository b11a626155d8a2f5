"""The editor of a typed loss: its text, what was understood, its constants, and a check."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import streamlit as st

from costlib.core.costs.checking import check_derivative, slope_variables
from costlib.core.costs.regression import Huber
from costlib.core.costs.typed import TypedLoss
from costlib.core.errors import InputError
from costlib.text import Translator
from costlib.ui.controls.settings.formula_field import (
    formula_field,
    place_of,
    ready_buttons,
    show_mistake,
)
from costlib.ui.controls.stage import stage
from costlib.ui.controls.widgets import (
    action,
    folded,
    text,
    typed_number,
    write_number,
)
from costlib.ui.session import state
from costlib.views.panels.arithmetic.derivative_check import check_panel, check_sentence
from costlib.views.scenes import scene
from costlib.views.wording.formulas import loss_formulas
from costlib.workspace import Settings
from costlib.workspace.choosing import own_loss
from costlib.workspace.results.results import Incomplete

_DERIVATIVE, _ANSWERED = "derivative to check", "formula whose derivative is shown"
_CONSTANTS, _MOST_REMEMBERED = "constants of earlier formulas", 50


@dataclass(frozen=True)
class OwnLoss:
    t: Translator
    settings: Settings
    apply: Callable[..., object]
    current: Callable[[], Settings]
    prefix: str

    def show(self, loss: TypedLoss) -> None:
        t, key = self.t, f"{self.prefix}-formula"
        about = f"{t(f'own_loss.names.{loss.task}')}\n\n{t('own_loss.help')}"
        formula_field(
            t("own_loss.label"),
            key,
            loss.formula,
            lambda: self.current().cost,
            self._retype,
            t,
            about,
        )
        ready_buttons(key, own_loss.READY.get(loss.task, ()), self._pick, t)
        understood, derivative = loss_formulas(self.settings.loss, self.settings.log_base, t)
        with st.container(key="understood"):
            st.markdown(f"${understood}$")
        with st.container(horizontal=True, gap="xsmall"):
            for name, value in loss.constants.items():
                setter, written = partial(self._set_constant, name), write_number(value, t)
                text(name, f"{key}-of-{name}", written, setter, width=104)
        with folded("", t("check.label"), "group-check"):
            self._check()
            self._answer(loss, derivative)

    def _answer(self, loss: TypedLoss, derivative: str) -> None:
        """The true derivative stays hidden until it is asked for, again for each new formula."""
        if state.visit().own(_ANSWERED, str) == loss.formula:
            st.container(key="understood-derivative").markdown(f"${derivative}$")
        else:
            show = lambda: state.visit().set_own(_ANSWERED, loss.formula)  # noqa: E731
            action(self.t("check.show"), f"{self.prefix}-show-derivative", show)

    def _edit(self, change: Callable[[TypedLoss], TypedLoss]) -> None:
        if isinstance(old := self.current().cost, TypedLoss):
            self.apply(cost=change(old))

    def _retype(self, formula: str) -> None:
        def retyped(old: TypedLoss) -> TypedLoss:
            # A typing mistake drops a constant for a moment, and must not lose its value.
            values = state.visit().own(_CONSTANTS, dict[str, float]) | dict(old.constants)
            state.visit().set_own(_CONSTANTS, dict(list(values.items())[-_MOST_REMEMBERED:]))
            return own_loss.typed_loss(formula, old.task, values)

        self._edit(retyped)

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
            show_mistake(error.message, typed, place_of(error), t)
            return
        icon = ":orange[:material/close:]" if check.is_wrong.any() else ":green[:material/check:]"
        st.markdown(f"{icon} {t.markdown(check_sentence(check))}")
        stage("check", scene(t, [check_panel(check, t)]))


def typical_error(settings: Settings) -> float:
    """Huber's δ for these data, or 1 where there are none."""
    try:
        return Huber().suited_to(state.results().dataset(settings).y).corner_width
    except Incomplete:
        return 1.0
