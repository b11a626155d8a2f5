"""Controls for one run's settings. The explorer and the Compare page share them."""

import math
from dataclasses import dataclass
from functools import partial

import streamlit as st

from costlib.core.costs.registry import COSTS
from costlib.core.costs.typed import Typed, TypedLoss
from costlib.core.descent.run import Run
from costlib.core.evaluation.decisions import border, has_two_classes, threshold_at
from costlib.core.families.formulas import Curve
from costlib.core.families.network import Network
from costlib.core.function import Function
from costlib.core.limits import MAX_DEGREE
from costlib.core.optimizers import OPTIMIZERS, constants_of
from costlib.core.settings import EVEN
from costlib.ui.controls.settings.conventions import Conventions
from costlib.ui.controls.settings.family_controls import FamilyControls
from costlib.ui.controls.settings.new_case import new_case
from costlib.ui.controls.settings.own_loss import OwnLoss, typical_error
from costlib.ui.controls.settings.rate_controls import rate_controls
from costlib.ui.controls.widgets import (
    choice,
    folded,
    is_in_sight,
    number,
    segments,
    steady_place,
    switch,
)
from costlib.ui.session import state
from costlib.views.rate import rate_remarks
from costlib.views.wording.formulas import update_rule
from costlib.views.wording.names import parameter_names
from costlib.views.wording.summaries import model_summary, penalty_summary, training_summary
from costlib.workspace import Settings
from costlib.workspace.choosing.own_loss import as_typed

_BASES = {"e": math.e, "2": 2.0, "10": 10.0}
_OTHER_BASE = "…"
_DECAYS = (1.0, 0.1, 0.01, 0.001, 0.0001)


@dataclass(frozen=True)
class RunControls(Conventions):
    def cost(self) -> None:
        with steady_place():
            if isinstance(self.settings.family, Function):
                self._family().function(self.settings.family)
            else:
                self._cost()

    def _cost(self) -> None:
        t, settings = self.t, self.settings
        with steady_place():
            self.cost_menu()
            self.log_base()
            if "delta" in settings.applying:
                self.number("delta", placeholder=t("control.automatic"))
            if "tau" in settings.applying:
                self.number("tau")
        with steady_place():
            if isinstance(settings.cost, TypedLoss):
                OwnLoss(t, settings, self.apply, self.current, self.prefix).show(settings.cost)
        with folded("", penalty_summary(settings, t), "group-penalty"):
            if not is_in_sight("group-penalty"):
                return
            self.penalties()
            if settings.l1:
                plain = settings.optimizer == Settings.optimizer
                st.caption(t("control.l1.proximal" if plain else "control.l1.slope"))

    def rate(self, run: Run) -> None:
        with steady_place():
            rate_controls(self.t, self.settings, run, self.setter("learning_rate"), self.prefix)

    def model(self, run: Run | None) -> None:
        with steady_place():
            if self.settings.uses_data:
                self._model(run)

    def _family(self) -> FamilyControls:
        return FamilyControls(self.t, self.settings, self.apply, self.current, self.prefix)

    def _model(self, run: Run | None) -> None:
        t, settings, family = self.t, self.settings, self.settings.family
        inputs = len(state.visit().workspace.features) if run is None else run.objective.data.inputs
        with folded(t("group.model"), model_summary(settings, inputs, t), "group-model"):
            if not is_in_sight("group-model"):
                return
            self.course_and_conventions(run)
            self._family().menu()
            with steady_place():
                if isinstance(family, Network):
                    self._family().network(family)
                elif isinstance(family, Curve):
                    self._family().curve(family)
                else:
                    self.choice("degree", list(range(1, MAX_DEGREE + 1)), str)
            with steady_place():
                for name in ("standardize", "centre_powers", "scale_target"):
                    if name in settings.applying:
                        self.switch(name)
            with steady_place():
                if "class_weight" in settings.applying:
                    self._classes(run)
            with steady_place():
                if run and run.objective.problem.is_free.sum() > 2:
                    self._plane(run)
            if run:
                new_case(run, t)

    def training(self, run: Run | None) -> None:
        t, settings = self.t, self.settings
        with folded(t("group.training"), training_summary(settings, t), "group-training"):
            if not is_in_sight("group-training"):
                return
            self.number("steps")
            with steady_place():
                if run:
                    self.parameters.start(run)
            self.optimizer()
            with steady_place():
                if "decay" in settings.applying:
                    decays = dict.fromkeys([None, *_DECAYS, settings.decay])
                    self.choice("decay", decays, self._decay_name)
            with steady_place():
                if not settings.uses_data:
                    self.of_the_descent()
                if "batch_size" in settings.applying:
                    self.number("batch_size", placeholder=t("control.batch_size.placeholder"))
                if "seed" in settings.applying:
                    self.number("seed")
                if run:
                    st.caption(" ".join(rate_remarks(run, t)))

    def _classes(self, run: Run | None) -> None:
        t, settings = self.t, self.settings
        switch(
            t("control.class_weight.label"),
            f"{self.prefix}-balanced",
            bool(settings.class_weight),
            lambda on: self.apply(class_weight="balanced" if on else None),
            help=t("control.class_weight.help"),
        )
        if not run or not has_two_classes(run.objective):
            return
        in_scores = not settings.loss.gives_probabilities

        def set_threshold(value: float | None) -> None:
            if value is not None and in_scores:
                value = threshold_at(value)
            state.change_every_run(threshold=EVEN if value is None else value)

        shown = round(border(settings.threshold), 6) if in_scores else settings.threshold
        number(
            "score_threshold" if in_scores else "threshold",
            t,
            shown,
            set_threshold,
            signed=in_scores,
        )

    def cost_menu(self) -> None:
        t, settings = self.t, self.settings

        def label(name: str) -> str:
            return t("own_loss.menu" if name == Typed.name else f"cost.{name}.name")

        def pick(name: str) -> None:
            now = self.current()
            if name != Typed.name:
                self.apply(cost=name)
            elif not now.loss.is_typed:
                delta = now.delta or (typical_error(now) if "delta" in now.applying else None)
                self.apply(cost=as_typed(now.changed(delta=delta).loss, now.log_base))

        names = _costs_on_offer(settings)
        choice("cost", t, names, settings.loss.name, label, pick, key=f"{self.prefix}-cost")

    def optimizer(self) -> None:
        t, settings = self.t, self.settings
        all_suit = settings.suits_newton
        names = [name for name, rule in OPTIMIZERS.items() if all_suit or not rule.needs_hessian]
        self.choice("optimizer", names, lambda name: t(f"optimizer.{name}.name"))
        st.latex(update_rule(settings.optimizer, t))
        with steady_place():
            if t.has(
                remark := f"control.optimizer.remark.{settings.optimizer}.{settings.loss.name}"
            ):
                st.caption(t(remark))
            if isinstance(settings.family, Curve) and OPTIMIZERS[settings.optimizer].needs_hessian:
                st.caption(t("control.gauss_newton"))
            for name in constants_of(settings.optimizer):
                self.number(name)

    def log_base(self) -> None:
        t, base = self.t, self.settings.log_base
        applies = self.settings.loss.takes_base
        picked = next((name for name, value in _BASES.items() if value == base), _OTHER_BASE)
        segments(
            t("control.log_base.label" if applies else "control.log_base.unused"),
            f"{self.prefix}-base",
            [*_BASES, _OTHER_BASE],
            picked,
            lambda name: t("control.log_base.other") if name == _OTHER_BASE else name,
            lambda name: self.apply(log_base=_BASES.get(name, 3.0)),
            help=t("control.log_base.help" if applies else "control.log_base.why_not"),
            disabled=not applies,
            width="stretch",
        )
        if applies and picked == _OTHER_BASE:
            self.number("log_base", label_visibility="collapsed")

    def _plane(self, run: Run) -> None:
        t, names = self.t, parameter_names(run.objective, self.t)
        indices = run.objective.problem.is_free.nonzero()[0].tolist()

        def axes_of(settings: Settings) -> tuple[int, int] | None:
            return settings.axes if settings.axes and {*settings.axes} <= {*indices} else None

        def pick(side: int, index: int) -> None:
            pair = list(axes_of(self.current()) or (indices[0], indices[-1]))
            pair[1 - side] = pair[side] if pair[1 - side] == index else pair[1 - side]
            pair[side] = index
            self.apply(axes=None if index < 0 else tuple(pair))

        def name(index: int) -> str:
            return names[index] if index >= 0 else t("control.plane.main")

        axes = axes_of(self.settings)
        key = f"{self.prefix}-plane"
        choice("plane", t, [-1, *indices], axes[0] if axes else -1, name, partial(pick, 0), key=key)
        if axes:
            choice("plane_up", t, indices, axes[1], name, partial(pick, 1), key=f"{key}-up")

    def _decay_name(self, share: float) -> str:
        if not share:
            return self.t("control.automatic")
        return self.t("control.decay.none" if share == 1 else "control.decay.share", share=share)


def _costs_on_offer(settings: Settings) -> list[str]:
    """Those for this task come first. Another says why it cannot work when it is picked, but a
    drawing is of one task."""
    regression = settings.task == "regression"
    suited = [name for name, cost in COSTS.items() if (cost.task == "regression") == regression]
    others = [] if state.visit().workspace.is_on_canvas else list(COSTS)
    return list(dict.fromkeys([*suited, Typed.name, *others]))
