"""Takes a file from a drop zone into the workspace."""

from collections.abc import Callable
from typing import Any

import streamlit as st

from costlib.core.errors import InputError
from costlib.core.progress import report
from costlib.export.saved.file import is_workspace_file, read_file
from costlib.tables.limits import MEGABYTE
from costlib.text import Translator
from costlib.ui.data import refused_file
from costlib.ui.data.table_changes import change_table
from costlib.ui.session import edits, host, state, streamlit_private
from costlib.ui.session.inbox import Edit
from costlib.workspace import Workspace
from costlib.workspace.choosing.first_run import with_chosen_columns
from costlib.workspace.choosing.following import after_new_columns, with_course_of
from costlib.workspace.editing.rereading import with_reread
from costlib.workspace.editing.uploading import uploaded_source, with_features_that_fit
from costlib.workspace.memory import BUDGET


def data_drop_zone(t: Translator) -> None:
    drop_zone("upload", t("control.upload.label"), open_table, label_visibility="collapsed")


def open_table(name: str, content: bytes, again: bool = False, **options: Any) -> bool:
    """Opens a file with `read_table`'s `options`. If it is read `again`, its columns and settings
    stay where they still apply. A file that is in the Data menu opens as it was left."""
    visit = state.visit()

    def read(old: Workspace) -> Workspace:
        if len(content) > MEGABYTE // 2:
            report("opening", 0.05)
        source = uploaded_source(name, content, options)
        chosen = with_reread(old, source) if again else with_chosen_columns(source)
        chosen = chosen if again else with_course_of(old, chosen, state.translator())
        return after_new_columns(with_features_that_fit(chosen), state.translator())

    refused_file.forget()
    if is_workspace_file(content):
        return open_workspace_file(name, content)
    # Another sheet is another table.
    if again and options.get("sheet") != visit.workspace.source.table.given.get("sheet"):
        again = False
        if earlier := visit.shelf.find_sheet(content, options.get("sheet")):
            return state.open_anew(lambda: earlier)
    if not again and (known := visit.shelf.find_upload(name, content, options)):
        return state.open_anew(lambda: known)
    # Reading a file again undoes its edits, so the edited table stays in the Data menu.
    anew = not again or visit.workspace.source.table.edited
    if not (
        opened := state.open_anew(lambda: read(visit.workspace)) if anew else change_table(read)
    ):
        refused_file.keep(name, content, options)
    return opened


def open_workspace_file(_name: str, content: bytes) -> bool:
    if opened := state.open_saved(lambda: read_file(content)):
        st.toast(state.translator()("share.file.opened"), icon=":material/check:")
    return opened


def drop_zone(name: str, label: str, on_file: Callable[[str, bytes], object], **more: Any) -> None:
    """Shows an uploader that passes each file to `on_file` and then empties. It accepts any type of
    file, so that the reader can say what is wrong in the visitor's language."""
    round_key = f"{name}-round"
    key = f"{name}-{st.session_state.setdefault(round_key, 0)}"

    def dropped(edit: Edit) -> None:
        if not edit.value:
            return
        st.session_state[round_key] = st.session_state.get(round_key, 0) + 1
        file = streamlit_private.take_upload(edit.value[-1] if edit.serial else edit.value.file_id)
        if file is None:
            raise InputError("keep.upload_lost")
        if file.type == host.TURNED_AWAY:
            raise BUDGET.refusal(int(file.data) if file.data.isdigit() else 0)
        on_file(file.name, file.data)

    st.file_uploader(label, key=key, on_change=edits.listen(key, dropped), **more)  # noqa: TID251
