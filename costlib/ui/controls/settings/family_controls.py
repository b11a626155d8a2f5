"""Controls for the kind of model: a network's layers, a typed curve, or a bare function."""

import re
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial

import streamlit as st

from costlib.core.diagnosis.finding import AUTOMATIC_RATE
from costlib.core.errors import InputError
from costlib.core.families.family import Family
from costlib.core.families.formulas import Curve
from costlib.core.families.linear import Linear
from costlib.core.families.network import ACTIVATIONS, Network
from costlib.core.function import Function
from costlib.core.limits import LARGEST_SEED
from costlib.text import Translator
from costlib.ui.controls.data_controls import pick_features
from costlib.ui.controls.settings.formula_field import formula_field, ready_buttons
from costlib.ui.controls.widgets import action, choice, text, typed_number, write_number
from costlib.ui.session import screen, state
from costlib.views.registry import NETWORK_PANELS
from costlib.views.wording.formulas import family_formula
from costlib.workspace import Settings, Workspace
from costlib.workspace.choosing import families
from costlib.workspace.choosing.following import with_x_first
from costlib.workspace.results.results import Incomplete, Results

_NARROWED = "features before a curve"
_STARTED = "curve with typed starts"


@dataclass(frozen=True)
class FamilyControls:
    t: Translator
    settings: Settings
    apply: Callable[..., object]
    current: Callable[[], Settings]
    prefix: str

    def menu(self) -> None:
        t, kind = self.t, self.settings.family.kind
        kinds = ["linear", "network"]
        if self.settings.task != "multiclass":
            kinds.append("curve")
        key = f"{self.prefix}-family"
        choice("family", t, kinds, kind, lambda k: t(f"control.family.{k}"), self._pick, key=key)

    def network(self, network: Network) -> None:
        t, prefix = self.t, self.prefix
        label, units = t("control.hidden.label"), " ".join(map(str, network.hidden))
        text(label, f"{prefix}-hidden", units, self._set_hidden, help=t("control.hidden.help"))
        choice(
            "activation",
            t,
            list(ACTIVATIONS),
            network.activation,
            lambda name: t(f"control.activation.{name}"),
            lambda name: self._change_network(activation=name),
            key=f"{prefix}-activation",
        )
        action(
            t("control.another_start"), f"{prefix}-another", self._reseed, icon=":material/casino:"
        )

    def curve(self, curve: Curve) -> None:
        t, key = self.t, f"{self.prefix}-curve"
        label, about = t("control.curve.label"), t("control.curve.help")
        formula_field(label, key, curve.formula, self._family, self._retype_curve, t, about)
        ready_buttons(key, families.CURVES, self._pick_curve, t)
        st.container(key="understood-curve").markdown(f"${family_formula(curve, t)}$")
        workspace = state.visit().workspace
        for feature in {*workspace.features[:1]} - {"x"}:
            st.caption(
                t.markdown("control.curve.x", column=workspace.source.shown_name(feature, t))
            )
        st.caption(t("control.curve.starts"))
        start, automatic = _start_of(self.settings), t("control.automatic")
        with st.container(horizontal=True, gap="xsmall"):
            for name in curve.names:
                shown = write_number(start[name], t) if name in start else ""
                setter = partial(self._set_start, name)
                text(name, f"{key}-of-{name}", shown, setter, width=104, placeholder=automatic)

    def function(self, surface: Function) -> None:
        t, key = self.t, f"{self.prefix}-function"
        label, about = t("control.function.label"), t("control.function.help")
        formula_field(label, key, surface.formula, self._family, self._retype_function, t, about)
        ready_buttons(
            key, families.FUNCTIONS, lambda n: self.apply(**families.ready_function(n)), t
        )

    def _family(self) -> Family:
        return self.current().family

    def _pick(self, kind: str) -> None:
        if kind == self._family().kind:
            return
        family = Network() if kind == "network" else Linear()
        visit = state.visit()
        before, was_a_curve = visit.workspace, isinstance(self._family(), Curve)
        self.apply(family=self._ready("growth") if kind == "curve" else family, **AUTOMATIC_RATE)
        if kind == "curve":
            visit.set_own(_NARROWED, (_columns_of(visit.workspace), before.features))
        elif was_a_curve and self.prefix == "run":
            # The curve took one feature, and the others come back unless the user chose anew.
            columns, features = visit.own(_NARROWED, lambda: (None, before.features))
            if columns == _columns_of(before) and features != before.features:
                pick_features([name for name in features if name not in before.features], [])
        if not screen.current().chosen_panels and self.prefix == "run":
            screen.suggest(NETWORK_PANELS if isinstance(self._family(), Network) else ())

    def _ready(self, name: str) -> Curve:
        workspace, t = state.visit().workspace, state.translator()
        try:
            if len(workspace.features) > 1 and not isinstance(self._family(), Curve):
                workspace = workspace.with_features(with_x_first(workspace, t)[:1])
            return families.ready_curve(name, Results(workspace, t).examples(self.current()))
        except Incomplete:
            return families.ready_curve(name, None)

    def _pick_curve(self, name: str) -> None:
        self.apply(family=self._ready(name), start=None, **AUTOMATIC_RATE)

    def _retype_curve(self, formula: str) -> None:
        if isinstance(old := self._family(), Curve):
            # The last curve with typed starts is kept, so that they outlast a typing mistake.
            started = old if old.typed else state.visit().own(_STARTED, lambda: old)
            state.visit().set_own(_STARTED, started)
            self.apply(family=families.retyped_curve(started, formula))

    def _retype_function(self, formula: str) -> None:
        """A start at which the new function is undefined gives way to the usual one."""
        surface, visit = Function(formula), state.visit()
        own = self.current().start if len(self.current().start or ()) == surface.size else None
        for start in (
            own,
            None,
            ((0.5, 0.25) * 3)[: surface.size],
            ((3.0, 2.0) * 3)[: surface.size],
        ):
            visit.refusal = None
            self.apply(family=surface, start=start)
            if not visit.refusal:
                return

    def _set_start(self, name: str, written: str) -> None:
        """An emptied field leaves that parameter's start to the data."""
        value, start = typed_number(written, self.t), _start_of(self.current())
        if isinstance(old := self._family(), Curve) and name in old.names:
            values = {each: start.get(each) for each in old.names} | {name: value}
            curve = Curve(old.formula, **{n: v for n, v in values.items() if v is not None})
            state.visit().set_own(_STARTED, curve.typed_in(()))
            self.apply(family=curve.typed_in({*old.typed, name}), start=None)

    def _set_hidden(self, written: str) -> None:
        is_negative = re.search(r"(^|[,;x×(\[])\s*-|\s-\d", written)
        if is_negative or not re.fullmatch(r"[\s,;x×()\[\]\d-]{1,40}", written, re.ASCII):
            raise InputError("control.hidden.not_numbers")
        self._change_network(hidden=[int(units) for units in re.findall(r"\d+", written)])

    def _change_network(self, **changes: object) -> None:
        if isinstance(old := self._family(), Network):
            self.apply(family=replace(old, **changes))  # type: ignore[arg-type]

    def _reseed(self) -> None:
        self.apply(seed=(self.current().seed + 1) % LARGEST_SEED, start=None)


def _columns_of(workspace: Workspace) -> object:
    return tuple(workspace.source.table.frame), workspace.target, workspace.features


def _start_of(settings: Settings) -> dict[str, float]:
    """A click on the contours overrules the curve's own."""
    if not isinstance(curve := settings.family, Curve):
        return {}
    is_clicked = len(settings.start or ()) == curve.size
    return dict(zip(curve.names, settings.start or (), strict=True)) if is_clicked else curve.given
