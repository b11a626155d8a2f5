"""Holds on to a refused file that another sheet, separator or header line might make usable."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any
from weakref import ref

import streamlit as st

from costlib.core.errors import InputError
from costlib.tables import Opening
from costlib.text import Message, Translator
from costlib.ui import routes
from costlib.ui.session import state
from costlib.workspace import Source
from costlib.workspace.editing.uploading import opening_of_upload
from costlib.workspace.memory import BUDGET
from costlib.workspace.memory.footprint import footprint

_KEY = "refused-file"
# No choice makes a file shorter, and a second look at it would be slow.
_HOPELESS = ("table.error.too_many_rows", "table.error.too_many_cells", "memory.")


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
    if not visit.refusal or visit.refusal.key.startswith(_HOPELESS):
        return
    with suppress(InputError):
        opening = opening_of_upload(content, options.get("sheet"))
        if len(opening.lines) > 1 or len(opening.sheets) > 1:
            instead = ref(visit.workspace.source)
            file = RefusedFile(name, content, options, opening, visit.refusal, instead)
            BUDGET.admit(0 if content is visit.workspace.source.content else len(content))
            BUDGET.hold(file, footprint(content))
            visit.set_own(_KEY, file)


def current() -> RefusedFile | None:
    file: RefusedFile | None = state.visit().own(_KEY, lambda: None)
    if file and file.instead() is not state.visit().workspace.source:
        forget()
        return None
    return file


def forget() -> None:
    state.visit().set_own(_KEY, None)


def refused_file_link(t: Translator) -> None:
    """Links to the Data page's reading options, if there is a refused file."""
    if file := current():
        label = t.markdown("data.refused.link", name=file.name)
        st.page_link(routes.page("data", t), label=label, icon=":material/tune:")
