"""How the stage is shown: its panels, its mode, and whether the answer is hidden.

This belongs to the address and not to the visitor's work, so a reload or a link keeps it.
"""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Any

import streamlit as st

from costlib.views.registry import DEFAULT_PANELS, MOST_PANELS, VIEWS

#: The default panels of each mode.
_PANELS = {"": DEFAULT_PANELS, "present": ("contour",), "embed": ("fit", "contour")}
_PARAMETERS = ("panels", "mode", "answer")
_KEY, _SEEN = "screen", "screens in the address"


@dataclass(frozen=True)
class Screen:
    chosen_panels: tuple[str, ...] = ()
    mode: str = ""
    hides_answer: bool = False
    #: The panels that a set-up suggests: for the page, and for a mode that has room for fewer.
    suggested_panels: tuple[tuple[str, ...], tuple[str, ...]] = ((), ())

    @property
    def panels(self) -> tuple[str, ...]:
        return self._own_panels or _PANELS[self.mode]

    @property
    def _own_panels(self) -> tuple[str, ...]:
        return self.chosen_panels or self.suggested_panels[1 if self.mode else 0]

    @property
    def query(self) -> dict[str, str]:
        values = ",".join(self._own_panels), self.mode, "hidden" if self.hides_answer else ""
        return {name: value for name, value in zip(_PARAMETERS, values, strict=True) if value}


def current() -> Screen:
    screen: Screen = st.session_state.get(_KEY, Screen())
    return screen


def edit(values: dict[str, Any]) -> None:
    """Updates the screen with the values that the stage reports, ignoring unknown ones."""
    screen = current()
    if "panels" in values:
        screen = replace(screen, chosen_panels=_valid_panels(values["panels"]))
    if values.get("mode") in tuple(_PANELS):
        screen = replace(screen, mode=values["mode"])
    if "hidden" in values:
        screen = replace(screen, hides_answer=bool(values["hidden"]))
    st.session_state[_KEY] = screen


def suggest(panels: tuple[str, ...] = (), few: tuple[str, ...] = ()) -> None:
    """Sets the panels that a set-up suggests. If there are any, they replace the visitor's."""
    chosen = () if panels else current().chosen_panels
    st.session_state[_KEY] = replace(
        current(), chosen_panels=chosen, suggested_panels=(panels, few)
    )


def read_address() -> None:
    """Reads each address only once, since the browser may resend one that is out of date."""
    query = _current_query()
    if query and query not in st.session_state.setdefault(_SEEN, []):
        st.session_state[_SEEN].append(query)
        panels, hidden = query.get("panels", "").split(","), query.get("answer") == "hidden"
        edit({"panels": panels, "mode": query.get("mode", ""), "hidden": hidden})


def write_address() -> None:
    wanted = current().query
    if wanted == _current_query():
        return
    if wanted not in st.session_state.setdefault(_SEEN, []):
        st.session_state[_SEEN].append(wanted)
    others = {name: value for name, value in st.query_params.items() if name not in _PARAMETERS}
    st.query_params.from_dict(wanted | others)


def _current_query() -> dict[str, str]:
    return {name: st.query_params[name] for name in _PARAMETERS if name in st.query_params}


def _valid_panels(names: Iterable[object]) -> tuple[str, ...]:
    tidy = dict.fromkeys(str(name).strip().lower() for name in names)
    return tuple(name for name in tidy if name in VIEWS)[:MOST_PANELS]
