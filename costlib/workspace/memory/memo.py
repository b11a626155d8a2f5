"""Caches the results computed from one table, so a change recomputes only what depends on it."""

from collections.abc import Callable, Hashable, Iterable
from contextlib import AbstractContextManager
from typing import Any, TypeVar, cast

from costlib.workspace.memory.budget import BUDGET, PROCESS_BYTES, Budget
from costlib.workspace.memory.footprint import footprint

T = TypeVar("T")

_SMALL_DATA, _SMALL_WORK = 200_000, 40_000_000
# A session, and the samples that it has opened.
_VISIT_BYTES = 3_000_000


class Memo:
    """A thread-safe cache that counts `data` against the budget. A result may be evicted at any
    time outside a turn. None may refer back to the memo, which would then never be freed."""

    def __init__(self, data: object, budget: Budget = BUDGET) -> None:
        blocks = footprint(data)
        budget.hold(self, blocks)
        self._budget = budget
        self._size = sum(blocks.values())
        self._admitted = _SMALL_WORK if self._size < _SMALL_DATA else 0

    @property
    def room(self) -> int:
        """The most that work on the data can have, which is with nobody else on the server."""
        return self._budget.limit - PROCESS_BYTES - self._size - _VISIT_BYTES

    def peek(self, key: Hashable) -> Any:
        return self._budget.recall((id(self), key))

    def keep(self, key: Hashable, result: T) -> T:
        self._budget.cache((id(self), key), result)
        return result

    def get(self, key: Hashable, compute: Callable[[], T]) -> T:
        """Computes a missing result outside the lock, so that it holds up no other visitor."""
        known = self.peek(key)
        return self.keep(key, compute()) if known is None else cast(T, known)

    def turn(self, needs: int, keys: Iterable[Hashable] = ()) -> AbstractContextManager[None]:
        """Reserves `needs` bytes for work on the data, including the results under `keys`."""
        return self._budget.turn(needs, [(id(self), key) for key in keys])

    def admit(self, work: int) -> None:
        """Raises `NoRoom` if `work` bytes would crowd other visitors out. Work no larger than an
        earlier claim always passes, and so does small work on small data, such as a drawing."""
        if work > self._admitted:
            self._budget.admit(0, work, self)

    def claim(self, work: int) -> None:
        self._admitted = max(self._admitted, work)
        self._budget.claim(self, work)

    def clear(self) -> None:
        self._budget.forget(id(self))
