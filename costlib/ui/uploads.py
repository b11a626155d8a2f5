"""Takes a file from a drop zone into the workspace."""

import sys
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any

import streamlit as st
from starlette.formparsers import MultiPartParser
from streamlit.runtime.scriptrunner import get_script_run_ctx

from costlib.core.progress import report
from costlib.tables import read_table
from costlib.tables.limits import MEGABYTE
from costlib.text import Translator
from costlib.ui import state
from costlib.ui.data_page import history, refused_file
from costlib.ui.waiting import showing_progress
from costlib.workspace import Source, Workspace
from costlib.workspace.rereading import with_reread

# Streamlit's server would otherwise pass any upload over 1 MB through a temporary file.
MultiPartParser.spool_max_size = sys.maxsize

_WAITING = "waiting-file"


@dataclass(frozen=True)
class _File:
    name: str
    content: bytes = field(repr=False)
    options: Mapping[str, Any]


def data_drop_zone(t: Translator) -> None:
    drop_zone("upload", t("control.upload.label"), queue_table, label_visibility="collapsed")


def queue_table(name: str, content: bytes, **options: Any) -> None:
    """For a callback, which cannot show progress. `options` are those of `read_table`."""
    st.session_state[_WAITING] = _File(name, content, options)


def read_queued(t: Translator) -> None:
    """The shell calls this before each page. It always takes one slot."""
    file: _File | None = st.session_state.get(_WAITING)
    # A workbook's engine reports nothing until it is done, so the bar cannot wait for it.
    slow = file is not None and len(file.content) > MEGABYTE // 2
    with showing_progress(t, "reading", at_once=slow):
        if file:
            report("reading", 0.05)
            try:
                open_table(file.name, file.content, **file.options)
            except Exception:
                # A rerun is no Exception, and leaves the file to be read by the next run.
                del st.session_state[_WAITING]
                raise
            del st.session_state[_WAITING]


def open_table(name: str, content: bytes, **options: Any) -> bool:
    """The file that is open already keeps its columns and settings, where they still apply."""
    again = state.visit().workspace.source.content is content

    def read(old: Workspace) -> Workspace:
        source = Source("upload", name, read_table(content, **options), content=content)
        return with_reread(old, source) if again else Workspace.of_source(source)

    refused_file.forget()
    if not (opened := history.change(read, anew=not again)):
        refused_file.keep(name, content, options)
    return opened


def drop_zone(name: str, label: str, on_file: Callable[[str, bytes], object], **more: Any) -> None:
    """Hands each file over once, and is then empty again. It takes any type of file, so that
    the reader can say in the visitor's language what is wrong with one."""
    round_key = f"{name}-round"
    key = f"{name}-{st.session_state.setdefault(round_key, 0)}"

    def dropped() -> None:
        if (file := st.session_state[key]) is None:
            return
        on_file(file.name, file.getvalue())
        st.session_state[round_key] += 1
        # Streamlit would otherwise hold every file of a visit until the visit ends.
        context: Any = get_script_run_ctx()
        context.uploaded_file_mgr.remove_file(context.session_id, file.file_id)

    st.file_uploader(label, key=key, on_change=dropped, **more)
