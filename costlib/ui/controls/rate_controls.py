"""The learning rate: automatic, typed or on a logarithmic slider, with the limit marked."""

import math
from collections.abc import Callable

import streamlit as st

from costlib.core.descent.auto_rate import rescaling
from costlib.core.descent.run import Run
from costlib.text import Translator
from costlib.ui.controls.widgets import number, slider, switch
from costlib.workspace import Settings

_TIDY = (1, 1.2, 1.5, 2, 2.5, 3, 4, 5, 6, 8)
_DECADES_BELOW, _DECADES_ABOVE = 3, 1


def rate_controls(
    t: Translator,
    settings: Settings,
    run: Run | None,
    on_change: Callable[[float | None], object],
    prefix: str,
) -> None:
    if run is None:
        return
    rate, automatic = run.learning_rate, settings.learning_rate is None
    with st.container(horizontal=True, vertical_alignment="bottom", wrap=False):
        number(
            "learning_rate",
            t,
            settings.learning_rate,
            on_change,
            key=f"{prefix}-rate",
            placeholder=t.number(rate),
        )
        auto = t("control.learning_rate.auto")
        switch(auto, f"{prefix}-auto", automatic, lambda on: on_change(None if on else rate))
    limit, sharp = (run.limit.rate, run.limit.is_sharp) if run.limit else (None, False)
    danger = limit if limit and sharp and run.decay == 1 else math.inf
    options = _slider_rates(limit or _yardstick(run) or rate, rate, t)
    slider(
        t("control.learning_rate.slider"),
        f"{prefix}-slider",
        options,
        rate,
        lambda option: t.number(option) + (" ⚠" if option > danger else ""),
        on_change,
        label_visibility="collapsed",
    )
    if limit:
        position = sum(option <= limit for option in options) - 0.5
        _mark_limit(prefix, position / (len(options) - 1), sharp)
    st.caption(" ".join(_remarks(run, t)))


def _yardstick(run: Run) -> float | None:
    """Near the limit even where none is proven, which keeps the slider's range still."""
    steepness = run.objective.problem.steepness
    return steepness and run.plan.optimizer.stable_rate(steepness)


def _slider_rates(centre: float, rate: float, t: Translator) -> list[float]:
    """Whole decades around `centre`, and the rate in use wherever it falls."""
    top = min(math.ceil(math.log10(centre)) + _DECADES_ABOVE, 299)
    bottom = max(top - _DECADES_ABOVE - _DECADES_BELOW - 1, -299)
    tidy = [float(f"{digit}e{power}") for power in range(bottom, top) for digit in _TIDY]
    # The slider tells its options apart by their labels.
    by_label = {t.number(option): option for option in [*tidy, float(f"1e{top}"), rate]}
    return sorted(by_label.values())


def _mark_limit(prefix: str, share: float, sharp: bool) -> None:
    """Red where a run must diverge. Grey past a mere bound, where the automatic rate often is."""
    colour = "#d9383899" if sharp else "#8a93a699"
    rules = f"--cs-limit: {min(max(share, 0), 1):.1%}; --cs-past-limit: {colour};"
    st.html(f'<style>[class*="st-key-{prefix}-slider"] {{ {rules} }}</style>')


def _remarks(run: Run, t: Translator) -> list[str]:
    remarks = []
    if limit := run.limit:
        sharp = "rate.limit" if run.decay == 1 else "rate.limit_if_constant"
        remarks.append(t(sharp if limit.is_sharp else "rate.safe", limit=limit.stated))
    factor = rescaling(run.objective.problem, run.plan)
    if run.is_automatic and factor != 1:
        cause = "base" if run.objective.problem.cost.logarithmic else "half"
        remarks.append(t(f"rate.rescaled_{cause}", factor=factor))
    if run.decay != 1:
        remarks.append(t("rate.decays", last=run.learning_rate * run.decay))
    return remarks or [t("rate.no_limit")]
