"""The workspaces that a visitor has had, to undo and redo any change on any page."""

from collections.abc import Callable, Collection, Iterable
from dataclasses import dataclass

from costlib.workspace.source import Source
from costlib.workspace.workspace import Workspace

MOST_STEPS = 100
# Earlier versions of tables may hold this many cells. The latest is kept whatever its size.
_MOST_CELLS = 1_000_000


@dataclass(frozen=True, eq=False)
class Step:
    workspace: Workspace
    #: Whether the change opened other data, so that the tables on both sides stay in the Data menu.
    opens_other_data: bool = False


class History:
    def __init__(self, past: Iterable[Step] = ()) -> None:
        #: In both, the last step is the nearest to what is on screen.
        self.past: list[Step] = list(past)
        self.undone: list[Step] = []
        self._cause: object = None

    def record(self, step: Step, cause: object, in_use: Collection[Source]) -> None:
        """Changes with the same `cause` are one step. Tables `in_use` take no room here."""
        if cause is not None and cause == self._cause and self.past:
            first = self.past.pop()
            step = Step(first.workspace, first.opens_other_data or step.opens_other_data)
        self.past, self.undone, self._cause = [*self.past, step][-MOST_STEPS:], [], cause
        held: dict[Source, int] = {}
        for place in reversed(range(len(self.past))):
            source = self.past[place].workspace.source
            if not (source.is_shared or source in in_use):
                held[source] = source.table.frame.size
            if len(held) > 1 and sum(held.values()) > _MOST_CELLS:
                del self.past[: place + 1]
                break

    def move(self, now: Workspace, forwards: bool) -> Step | None:
        """The step to go to, if there is one. `now` takes its place on the other side."""
        towards, away = (self.undone, self.past) if forwards else (self.past, self.undone)
        if not towards:
            return None
        step, self._cause = towards.pop(), None
        away.append(Step(now, step.opens_other_data))
        return step

    def forget(self, is_erased: Callable[[Source], bool]) -> None:
        """Drops the steps on these tables. The steps on either side are then on other data."""
        for steps in self.past, self.undone:
            kept: list[Step] = []
            for step in steps:
                if not is_erased(step.workspace.source):
                    kept.append(step)
                elif kept:
                    kept[-1] = Step(kept[-1].workspace, True)
            steps[:] = kept
