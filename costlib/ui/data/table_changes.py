"""Changes the table in use, with room for the copies that this takes."""

from collections.abc import Callable

from costlib.ui.session import state
from costlib.workspace import Workspace
from costlib.workspace.memory import BUDGET

_COPIES_WHILE_EDITING = 2


def change_table(make: Callable[[Workspace], Workspace], *, in_grid: bool = False) -> bool:
    """An edit in the grid keeps later ones there valid."""

    def made(workspace: Workspace) -> Workspace:
        size = int(workspace.source.table.frame.memory_usage(deep=True).sum())
        with BUDGET.turn(_COPIES_WHILE_EDITING * size):
            return make(workspace)

    return state.change(made, by="grid" if in_grid else None)
