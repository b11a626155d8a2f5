"""Fields for a new case in the features' own units, and its prediction."""

from collections.abc import Mapping
from functools import partial

import pandas as pd
import streamlit as st

from costlib.core.data.dataset import Dataset, Origin
from costlib.core.descent.run import Run
from costlib.core.errors import InputError
from costlib.core.evaluation.case import typical_case
from costlib.tables.cells.dates import read_dates
from costlib.text import Translator
from costlib.text.dates import format_date
from costlib.text.translator import code_span, shorten
from costlib.ui.controls.widgets import drop_down, switch, text, typed_number, write_number
from costlib.ui.session import state
from costlib.views.wording.case import case_lines


def new_case(run: Run, t: Translator) -> None:
    case, data = run.settings.case, run.objective.data
    switch(t("control.case.label"), "case", case is not None, _toggle, help=t("control.case.help"))
    if case is None:
        return
    indicators = {name: _indicators(data, name) for name in data.categories}
    coded = {place for places in indicators.values() for place in places}
    for place, name in enumerate(data.features[: data.inputs]):
        label, key = code_span(shorten(name, 40)), f"case-{place}"
        if origin := data.origins.get(name):
            shown = format_date(origin.day + case[place], t, "day")
            text(
                code_span(shorten(origin.column, 40)),
                key,
                shown,
                partial(_set_date, place, origin, t),
            )
        elif place not in coded:
            text(label, key, write_number(case[place], t), partial(_set_number, place, t))
    for number, (name, places) in enumerate(indicators.items()):
        labels = data.categories[name]
        level = next((k for k, place in enumerate(places, 1) if case[place]), 0)
        pick = partial(_set_level, places)
        drop_down(
            code_span(shorten(name, 40)),
            f"case-of-{number}",
            range(len(labels)),
            level,
            labels.__getitem__,
            pick,
        )
    with st.container(key="case-result"):
        st.text("\n".join(case_lines(run, t)) or t("equation.diverged"))


def _indicators(data: Dataset, column: str) -> list[int]:
    return [data.features.index(f"{column}={label}") for label in data.categories[column][1:]]


def _toggle(on: bool) -> None:
    state.change_every_run(
        case=typical_case(state.results().dataset(state.settings())) if on else None
    )


def _set(values: Mapping[int, float]) -> None:
    if case := state.settings().case:
        state.change_every_run(case=tuple(values.get(at, old) for at, old in enumerate(case)))


def _set_number(place: int, t: Translator, written: str) -> None:
    if (value := typed_number(written, t)) is not None:
        _set({place: value})


def _set_level(places: list[int], level: int) -> None:
    _set({place: float(k == level) for k, place in enumerate(places, 1)})


def _set_date(place: int, origin: Origin, t: Translator, written: str) -> None:
    cell = pd.Series([written.strip()], dtype="str")
    order = (
        "day_first" if t.decimal_mark == "," else state.visit().workspace.source.table.date_order
    )
    (day,) = read_dates(cell, None if order == "as_written" else order).days
    if pd.isna(day):
        raise InputError("control.case.not_a_date", text=written)
    _set({place: float(day) - origin.day})
