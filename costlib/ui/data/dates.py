"""A button that reads the dates in use another way."""

from dataclasses import replace
from functools import partial
from typing import get_args

from costlib.tables.cells.dates import Order
from costlib.text import Translator
from costlib.ui.controls.widgets import action
from costlib.ui.session import state
from costlib.workspace import Workspace
from costlib.workspace.choosing.following import after_new_columns
from costlib.workspace.results.examples import dates_of


def date_button(t: Translator) -> None:
    """Shows the button only if the dates can be read in more than one way."""
    workspace = state.visit().workspace
    source = workspace.source
    dated = [name for name in workspace.features if source.table.column(name).kind == "date"]
    taken = [dates.taken for name in dated if (dates := dates_of(source, name)) and dates.taken]
    if taken := [each for each in taken if each in get_args(Order)]:
        other: Order = "month_first" if taken[0] == "day_first" else "day_first"
        action(t(f"date.read_{other}"), other, partial(_read, other), icon=":material/swap_horiz:")
    elif dated and source.table.date_order == "as_written" and not source.canvas:
        action(t("date.count_days"), "count-days", partial(_read, None), icon=":material/event:")


def _read(order: Order | None) -> None:
    def reordered(old: Workspace) -> Workspace:
        source = replace(old.source, table=old.source.table.with_date_order(order))
        return after_new_columns(
            replace(old, source=source).with_features(old.features), state.translator()
        )

    state.change(reordered)
