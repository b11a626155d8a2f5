"""Takes a file from a drop zone into the workspace."""

from collections.abc import Callable
from typing import Any

import streamlit as st
from streamlit.runtime.scriptrunner import get_script_run_ctx

from costlib.tables import read_table
from costlib.text import Translator
from costlib.ui import state
from costlib.workspace import Source, Workspace


def data_drop_zone(t: Translator) -> None:
    drop_zone("upload", t("control.upload.label"), open_table, label_visibility="collapsed")


def open_table(name: str, content: bytes, **dialect: Any) -> bool:
    def read(_: Workspace) -> Workspace:
        table = read_table(content, **dialect)
        return Workspace.of_source(Source("upload", name, table, content=content))

    return state.change(read)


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
