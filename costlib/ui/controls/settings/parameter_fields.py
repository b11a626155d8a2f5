"""Fields that name a run's parameters: where it starts, and which of them stay fixed."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import numpy as np
import streamlit as st

from costlib.core.arrays import Array
from costlib.core.descent.run import Run
from costlib.core.errors import InputError
from costlib.core.objective import Objective
from costlib.text import Translator
from costlib.text.translator import code_span
from costlib.ui.controls.widgets import action, segments, text, write_number
from costlib.ui.session import state
from costlib.views.wording.names import parameter_names, parameter_order
from costlib.workspace import Settings
from costlib.workspace.editing.typed_start import Parameters

_UNITS, _MOST_ECHOED = "units of a typed start", 6


def parameters_of(objective: Objective, t: Translator) -> Parameters:
    return Parameters(
        parameter_names(objective, t),
        parameter_order(objective),
        t.decimal_mark,
        objective.family.is_linear,
        objective.settings.intercept,
        list(objective.problem.fixed),
    )


@dataclass(frozen=True)
class ParameterFields:
    t: Translator
    apply: Callable[..., object]
    current: Callable[[], Settings]
    prefix: str

    def start(self, run: Run, has_reset: bool = True) -> None:
        t, objective, given = self.t, run.objective, self.current().start
        known, family = parameters_of(objective, t), objective.family
        in_own_units = self._in_own_units(objective)
        first = objective.in_own_units(run.params[0]) if in_own_units else run.params[0]
        # Converting there and back leaves dust where a 0 was typed.
        first = np.where(np.abs(first) > 1e-12 * np.abs(first).max(), first, 0.0)
        has_own = len(given or ()) == family.size
        shown = t.apart.join(write_number(first[at], t) for at in known.order) if has_own else ""
        usual = [t.number(first[at]) for at in known.order[:4]] + ["…"] * (family.size > 4)
        names = [known.names[at] for at in known.order]
        about = t.markdown("control.start.help", names=names)
        placeholder = t.apart.join(usual)
        if family.has_random_start:
            placeholder, about = t("control.start.random"), f"{about} {t('control.start.zeros')}"
        is_scaled = objective.standardize and not in_own_units
        label = t("control.start.standardised" if is_scaled else "control.start.label")
        text(
            label,
            f"{self.prefix}-start",
            shown,
            self._set_start,
            help=about,
            placeholder=placeholder,
        )
        if has_own and family.size > 1:
            st.caption(t("control.start.read_as", values="") + code_span(self._named(known, first)))
        if objective.standardize and family.is_linear:
            self._units(in_own_units)
        if given is not None and has_reset:
            label = t("control.reset_start" if family.is_linear else "fix.start_default")
            reset = partial(self.apply, start=None)
            action(label, f"{self.prefix}-reset-start", reset, icon=":material/restart_alt:")

    def fixed(self, run: Run) -> None:
        t, known, fixed = self.t, parameters_of(run.objective, self.t), run.objective.problem.fixed
        shown = t.apart.join(f"{known.names[at]} = {write_number(v, t)}" for at, v in fixed.items())
        example = f"{known.names[0]} = {t.number(0.5)}"
        label, about = t("control.fixed.label"), t("control.fixed.help")
        label = t("axis.std", name=label) if run.objective.standardize else label
        text(label, f"{self.prefix}-fixed", shown, self._set_fixed, help=about, placeholder=example)

    def _named(self, known: Parameters, values: Array) -> str:
        pairs = [f"{known.names[at]} = {self.t.number(values[at], 7)}" for at in known.order]
        return self.t.apart.join(pairs[:_MOST_ECHOED] + ["…"] * (len(pairs) > _MOST_ECHOED))

    def _units(self, in_own_units: bool) -> None:
        segments(
            self.t("control.start.units"),
            f"{self.prefix}-start-units",
            [True, False],
            in_own_units,
            lambda own: self.t("control.start.own_units" if own else "control.start.scaled_units"),
            lambda own: state.visit().set_own(_UNITS, own),
        )

    def _in_own_units(self, objective: Objective) -> bool:
        """A course that scales its features also states its start in those."""
        chosen: bool | None = state.visit().own(_UNITS, lambda: None)
        wanted = not objective.settings.course if chosen is None else chosen
        return wanted and objective.standardize and objective.family.is_linear

    def _set_start(self, typed: str) -> None:
        objective = state.results().objective(self.current())
        given, family = parameters_of(objective, self.t).read(typed), objective.family
        start = np.zeros(family.size) if family.is_linear else family.start(self.current().seed)
        start[list(given)] = list(given.values())
        if self._in_own_units(objective):
            start = objective.from_own_units(start)
        is_usual = not given or (family.is_linear and not start.any())
        self.apply(start=None if is_usual else tuple(objective.problem.pinned(start).tolist()))

    def _set_fixed(self, typed: str) -> None:
        if typed.strip() and "=" not in typed:
            raise InputError("control.fixed.unnamed")
        objective = state.results().objective(self.current())
        self.apply(fixed=parameters_of(objective, self.t).read(typed) or None)
