"""A compared run's learning rate. The explorer's is on its stage, beside Play."""

import math
from collections.abc import Callable

import streamlit as st

from costlib.core.descent.run import Run
from costlib.text import Translator
from costlib.ui.controls.widgets import number, slider, switch
from costlib.views.rate import limit_share, slider_rates
from costlib.workspace import Settings


def rate_controls(
    t: Translator,
    settings: Settings,
    run: Run | None,
    on_change: Callable[[float | None], object],
    prefix: str,
) -> None:
    if run is None:
        return
    rate, automatic = run.learning_rate, run.is_automatic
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
    danger = limit if limit and sharp and run.is_steady else math.inf
    options = slider_rates(run, t)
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
        _mark_limit(prefix, limit_share(options, limit), sharp)


def _mark_limit(prefix: str, share: float, sharp: bool) -> None:
    """Red where a run must diverge. Grey past a mere bound, where the automatic rate often is."""
    colour = "#d9383899" if sharp else "#8a93a699"
    rules = f"--cs-limit: {share:.1%}; --cs-past-limit: {colour};"
    st.html(f'<style>[class*="st-key-{prefix}-slider"] {{ {rules} }}</style>')
