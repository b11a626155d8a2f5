"""Controls for a course, and for the single conventions that it sets together."""

from dataclasses import dataclass

import streamlit as st

from costlib.core.courses import COURSES, NOTATIONS, PENALTY_FACTORS, course_named, inverse_strength
from costlib.core.descent.run import Run
from costlib.core.expressions.schedule import read_schedule
from costlib.core.settings import REDUCTIONS, SCALINGS, STOPS
from costlib.ui.controls.settings.formula_field import formula_field
from costlib.ui.controls.settings.parameter_fields import ParameterFields
from costlib.ui.controls.settings.setting_fields import SettingFields
from costlib.ui.controls.widgets import folded, is_in_sight, number, steady_place
from costlib.views.wording.formulas import cost_formula, model_formula


@dataclass(frozen=True)
class Conventions(SettingFields):
    def course_and_conventions(self, run: Run | None) -> None:
        t = self.t
        self.choice("course", [None, *COURSES], lambda name: t(f"course.{name or 'none'}.name"))
        with steady_place():
            if self.settings.course:
                self.formulas(run)
        with folded("", t("group.conventions"), "group-conventions"):
            if is_in_sight("group-conventions"):
                self.of_the_problem(run)
                self.of_the_descent()

    def formulas(self, run: Run | None) -> None:
        """The model and J in full, as the conventions have them."""
        settings, features = self.settings, len(run.objective.data.features) if run else 1
        lines = [
            cost_formula(run.objective.problem.cost if run else settings.loss, self.t, settings)
        ]
        if settings.family.is_linear:
            lines.insert(0, model_formula(settings, features, self.t))
        st.container(key=f"understood-{self.prefix}-course").markdown(
            "  \n".join(f"${each}$" for each in lines)
        )

    def of_the_problem(self, run: Run | None) -> None:
        applying = self.settings.applying
        self.choice("reduction", REDUCTIONS)
        self.choice("penalty_factor", PENALTY_FACTORS, lambda factor: f"λ{factor[1:]}")
        with steady_place():
            if "scaling" in applying:
                self.choice("scaling", SCALINGS)
        with steady_place():
            if "notation" in applying:
                self.choice("notation", NOTATIONS, lambda name: self.t(f"notation.{name}.name"))
                self.switch("intercept")
        with steady_place():
            if run:
                self.parameters.fixed(run)

    def of_the_descent(self) -> None:
        t, settings = self.t, self.settings
        with steady_place():
            if "shuffle" in settings.applying:
                self.switch("shuffle")
        formula_field(
            t("control.schedule.label"),
            f"{self.prefix}-schedule",
            settings.schedule or "",
            lambda: self.current().schedule,
            lambda typed: self.apply(
                schedule=read_schedule(typed).formula if typed.strip() else None
            ),
            t,
            t("control.schedule.help"),
        )
        self.number("tolerance", placeholder=t("control.tolerance.placeholder"))
        with steady_place():
            if "stop_on" in settings.applying:
                self.choice("stop_on", STOPS)

    def penalties(self) -> None:
        settings = self.settings
        if not course_named(settings.course).has_alpha_and_c:
            self.number("l2")
            self.number("l1")
            return
        for name in ("l2", "l1"):
            self._under_its_own_name(name, is_inverse=settings.task != "regression")

    @property
    def parameters(self) -> ParameterFields:
        return ParameterFields(self.t, self.apply, self.current, self.prefix)

    def _under_its_own_name(self, name: str, is_inverse: bool) -> None:
        """Each of scikit-learn's models has one penalty, so giving one takes away the other."""

        def typed(value: float | None) -> None:
            strength = inverse_strength(value) if is_inverse and value is not None else value
            self.apply(**({"l1": 0.0, "l2": 0.0} if strength else {}) | {name: strength or 0.0})

        strength = getattr(self.settings, name)
        shown = (1 / strength if is_inverse else strength) if strength else None
        words, key = f"{name}_{'c' if is_inverse else 'alpha'}", f"{self.prefix}-{name}"
        number(words, self.t, shown, typed, key=key, placeholder=self.t("group.no_penalty"))
