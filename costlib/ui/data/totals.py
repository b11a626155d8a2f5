"""A button that switches between leaving out the rows that look like totals and fitting them."""

from dataclasses import replace
from functools import partial

from costlib.text import Translator
from costlib.ui.controls.widgets import action
from costlib.ui.data.table_changes import change_table
from costlib.ui.session import state
from costlib.workspace import Workspace
from costlib.workspace.results.left_out import has_whole_totals


def totals_button(t: Translator) -> None:
    """Shows the button only if the fit could use such a row."""
    workspace = state.visit().workspace
    if has_whole_totals(workspace):
        table = workspace.source.table
        name, icon = ("drop", "playlist_remove") if table.fits_totals else ("keep", "undo")
        switch = partial(change_table, partial(_fitting_totals, not table.fits_totals))
        label = t(f"data.{name}_totals", count=len(table.total_rows))
        action(label, f"{name}-totals", switch, icon=f":material/{icon}:")


def _fitting_totals(fits: bool, old: Workspace) -> Workspace:
    table = old.source.table.with_totals(old.source.table.total_rows, fits)
    return old.with_edited(replace(old.source, table=replace(table, edited=True)))
