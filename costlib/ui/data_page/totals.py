"""One click to drop the rows that look like totals."""

from costlib.text import Translator
from costlib.ui import state
from costlib.ui.data_page import history
from costlib.ui.widgets import action
from costlib.workspace.table_edits import without_rows


def drop_totals_button(t: Translator) -> None:
    """Shows nothing where the table has no such row."""
    if rows := state.visit().workspace.source.table.total_rows:
        label = t("data.drop_totals", count=len(rows))
        action(label, "drop-totals", _drop, icon=":material/playlist_remove:")


def _drop() -> None:
    history.change(lambda old: without_rows(old, old.source.table.total_rows))
