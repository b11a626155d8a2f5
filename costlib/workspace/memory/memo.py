"""The results computed from one table, so that a change recomputes only what depends on it."""

from collections.abc import Callable, Hashable, Iterable
from contextlib import AbstractContextManager
from typing import Any, TypeVar, cast

from costlib.workspace.memory.budget import BUDGET, Budget
from costlib.workspace.memory.footprint import footprint

T = TypeVar("T")


class Memo:
    """Counts `data` against the budget. Its results may give way at any time outside a turn, and
    go when it goes, so none may refer back to it. Safe to share between visitors' threads."""

    def __init__(self, data: object, budget: Budget = BUDGET) -> None:
        self._budget = budget
        budget.hold(self, footprint(data))

    def peek(self, key: Hashable) -> Any:
        return self._budget.recall((id(self), key))

    def keep(self, key: Hashable, result: T) -> T:
        self._budget.cache((id(self), key), result)
        return result

    def get(self, key: Hashable, compute: Callable[[], T]) -> T:
        """Computes outside the lock: a cancelled computation must not hold up anyone else."""
        known = self.peek(key)
        return self.keep(key, compute()) if known is None else cast(T, known)

    def turn(self, needs: int, keys: Iterable[Hashable] = ()) -> AbstractContextManager[None]:
        """Room for work on the data. The results under `keys` are part of what it `needs`."""
        return self._budget.turn(needs, [(id(self), key) for key in keys])

    def claim(self, work: int) -> None:
        self._budget.claim(self, work)

    def clear(self) -> None:
        self._budget.forget(id(self))
