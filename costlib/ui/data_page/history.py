"""A way back from each change to the table."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from weakref import WeakKeyDictionary

import streamlit as st

from costlib.ui import state
from costlib.workspace import Source, Workspace

_MOST_STEPS = 50
# All that is kept for undoing, in cells. A table edited or read again is kept whatever its size.
_MOST_CELLS = 1_000_000


@dataclass(frozen=True)
class _Step:
    workspace: Workspace
    #: What the change pushed off the shelf.
    displaced: dict[str, Workspace]
    #: Whether only cells or rows changed, so that choices made since can outlive the undoing.
    only_cells: bool


def change(
    make: Callable[[Workspace], Workspace], *, in_grid: bool = False, anew: bool = False
) -> bool:
    """`state.change`, with a way back. Edits in the grid leave those that follow them valid."""
    visit = state.visit()
    old, shelf = visit.workspace, dict(visit.shelf.kept)
    if old.source.table.frame.size > _MOST_CELLS:
        # The results of two large tables at once would not fit a small host.
        old.source.memo.clear()
    if not state.change(make, by="grid" if in_grid else None, anew=anew):
        return False
    new = visit.workspace
    displaced = {key: own for key, own in shelf.items() if key not in visit.shelf.kept}
    step = _Step(old, displaced, new.source.table.edited and replace(new, source=old.source) == old)
    if new.source.content is old.source.content or _cells(step) <= _MOST_CELLS:
        _steps()[new.source] = step
        _trim(old.source, _cells(step))
    return True


def can_undo() -> bool:
    return state.visit().workspace.source in _steps()


def undo() -> None:
    visit = state.visit()
    undone = visit.workspace
    if not (step := _steps().get(undone.source)):
        return
    earlier = step.workspace
    choices_kept = step.only_cells and state.change(lambda now: replace(now, source=earlier.source))
    if choices_kept or state.change(lambda _: earlier):
        visit.shelf.remove(undone.source)
        for own in step.displaced.values():
            visit.shelf.put(own)


def _steps() -> WeakKeyDictionary[Source, _Step]:
    """By the source that each step led to, so that they go when it goes."""
    steps: WeakKeyDictionary[Source, _Step] = st.session_state.setdefault(
        "undo-steps", WeakKeyDictionary()
    )
    return steps


def _cells(step: _Step) -> int:
    return max(kept.source.table.frame.size for kept in (step.workspace, *step.displaced.values()))


def _trim(source: Source, cells: int) -> None:
    steps = _steps()
    for _ in range(_MOST_STEPS - 1):
        if source not in steps or (cells := cells + _cells(steps[source])) > _MOST_CELLS:
            break
        source = steps[source].workspace.source
    steps.pop(source, None)
