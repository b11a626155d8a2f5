"""Holds on to a refused file that another sheet, separator or header line might make usable."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any
from weakref import ref

import streamlit as st

from costlib.core.errors import InputError
from costlib.tables import Opening, read_opening
from costlib.text import Message, Translator
from costlib.ui import routes, state
from costlib.workspace import Source

_KEY = "refused-file"
# No choice makes a file shorter, and a second look at it would be slow.
_HOPELESS = ("table.error.too_many_rows", "table.error.too_many_cells")


@dataclass(frozen=True)
class RefusedFile:
    name: str
    content: bytes = field(repr=False)
    options: Mapping[str, Any]
    opening: Opening
    reason: Message
    #: The data that stayed on screen. When that is replaced, the visitor has moved on.
    instead: ref[Source]


def keep(name: str, content: bytes, options: Mapping[str, Any]) -> None:
    visit = state.visit()
    if not visit.refusal or visit.refusal.key in _HOPELESS:
        return
    with suppress(InputError):
        opening = read_opening(content, options.get("sheet"))
        if len(opening.lines) > 1 or len(opening.sheets) > 1:
            instead = ref(visit.workspace.source)
            st.session_state[_KEY] = RefusedFile(
                name, content, options, opening, visit.refusal, instead
            )


def current() -> RefusedFile | None:
    file: RefusedFile | None = st.session_state.get(_KEY)
    if file and file.instead() is not state.visit().workspace.source:
        forget()
        return None
    return file


def forget() -> None:
    st.session_state.pop(_KEY, None)


def refused_file_link(t: Translator) -> None:
    """For any other page: leads to the choices, if there is such a file."""
    if file := current():
        label = t.markdown("data.refused.link", name=file.name)
        st.page_link(routes.page("data", t), label=label, icon=":material/tune:")
