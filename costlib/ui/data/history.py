"""Keeps the undo history of changes to the table."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from weakref import WeakKeyDictionary

from costlib.ui.session import state
from costlib.ui.session.visit import OPENING_SAMPLE
from costlib.workspace import Choices, Source, Workspace
from costlib.workspace.memory import BUDGET

_MOST_STEPS = 50
# The history's size limit. The last version of a table edited or read again is kept regardless.
_MOST_CELLS = 1_000_000
_COPIES_WHILE_EDITING = 2


@dataclass(frozen=True)
class _Step:
    workspace: Workspace
    #: The workspace's key in the Data menu, if it is still there because other data was opened.
    shelf_key: str | None
    #: The choices right after the change. Any difference from these is work done since.
    chosen: Choices
    #: Whether only cells or rows changed, so that choices made since can outlive the undoing.
    only_cells: bool


def change(
    make: Callable[[Workspace], Workspace], *, in_grid: bool = False, anew: bool = False
) -> bool:
    """Calls `state.change` and records an undo step. A grid edit keeps later grid edits valid."""
    visit = state.visit()
    old = visit.workspace

    def made(workspace: Workspace) -> Workspace:
        if anew:
            return make(workspace)
        with BUDGET.turn(_COPIES_WHILE_EDITING * _bytes(workspace)):
            return make(workspace)

    if not state.change(made, by="grid" if in_grid else None, anew=anew):
        return False
    new = visit.workspace
    step = _Step(
        old,
        visit.shelf.key_of(old.source),
        new.choices,
        new.source.table.edited and new.choices == old.choices,
    )
    if new.source.content is old.source.content or _cells(step) <= _MOST_CELLS:
        _steps()[new.source] = step
        _trim(old.source, _cells(step))
    return True


def remove_from_menu(key: str) -> None:
    """Removes the open table and frees its memory. This cannot be undone."""
    visit = state.visit()
    others = [own for each, own in visit.shelf.kept.items() if each != key]
    if visit.shelf.key_of(visit.workspace.source) != key:
        return
    choices = [*others[-1:], Workspace.of_sample(OPENING_SAMPLE)]
    if any(state.open_anew(partial(replace, each)) for each in choices):
        visit.refusal = None
        del visit.shelf.kept[key]
        visit.way_back = visit.borrowed = None
        _steps().clear()


def can_undo() -> bool:
    return state.visit().workspace.source in _steps()


def undo() -> None:
    visit = state.visit()
    undone = visit.workspace
    if not (step := _steps().get(undone.source)):
        return
    # A table that is still in the menu may have been worked on since.
    earlier = visit.shelf.kept.get(step.shelf_key or "", step.workspace)
    # Lines keep their numbers, so what is typed in the grid right after this still applies.
    if step.only_cells and state.change(lambda now: replace(now, source=earlier.source), by="grid"):
        visit.shelf.remove(undone.source)
        return
    visit.refusal, worked_on = None, undone.choices != step.chosen
    if state.change(lambda _: earlier, anew=worked_on) and not worked_on:
        visit.shelf.remove(undone.source)


def _steps() -> WeakKeyDictionary[Source, _Step]:
    """The undo steps, keyed by the source that each led to, so that they are freed with it."""
    return state.visit().own("undo steps", WeakKeyDictionary[Source, _Step])


def _cells(step: _Step) -> int:
    return step.workspace.source.table.frame.size


def _bytes(workspace: Workspace) -> int:
    return int(workspace.source.table.frame.memory_usage(deep=True).sum())


def _trim(source: Source, cells: int) -> None:
    steps = _steps()
    for _ in range(_MOST_STEPS - 1):
        if source not in steps or (cells := cells + _cells(steps[source])) > _MOST_CELLS:
            break
        source = steps[source].workspace.source
    steps.pop(source, None)
