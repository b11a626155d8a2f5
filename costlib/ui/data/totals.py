"""A button that drops the rows that look like totals."""

from costlib.text import Translator
from costlib.ui.controls.widgets import action
from costlib.ui.data import history
from costlib.ui.session import state
from costlib.workspace.editing.table_edits import without_rows
from costlib.workspace.results.left_out import uses_totals


def drop_totals_button(t: Translator) -> None:
    """Shows the button only if the fit uses such a row."""
    workspace = state.visit().workspace
    if uses_totals(workspace):
        label = t("data.drop_totals", count=len(workspace.source.table.total_rows))
        action(label, "drop-totals", _drop, icon=":material/playlist_remove:")


def _drop() -> None:
    mark = state.translator().decimal_mark
    history.change(lambda old: without_rows(old, old.source.table.total_rows, mark))
