"""A bounded store of results, so that a change recomputes only what depends on it."""

from collections import OrderedDict
from collections.abc import Callable, Hashable
from threading import Lock
from typing import Any, TypeVar, cast

T = TypeVar("T")


class Memo:
    """Forgets what was least recently used. Safe to share between visitors' threads."""

    def __init__(self, capacity: int) -> None:
        self._capacity = capacity
        self._results: OrderedDict[Hashable, Any] = OrderedDict()
        self._lock = Lock()
        #: The large data sets that the results may hold on to.
        self.data_keys: set[Hashable] = set()

    def peek(self, key: Hashable) -> Any:
        with self._lock:
            if key in self._results:
                self._results.move_to_end(key)
            return self._results.get(key)

    def keep(self, key: Hashable, result: T) -> T:
        with self._lock:
            self._results[key] = result
            while len(self._results) > self._capacity:
                self._results.popitem(last=False)
        return result

    def get(self, key: Hashable, compute: Callable[[], T]) -> T:
        """Computes outside the lock: a cancelled computation must not hold up anyone else."""
        known = self.peek(key)
        return self.keep(key, compute()) if known is None else cast(T, known)

    def clear(self) -> None:
        with self._lock:
            self._results.clear()
            self.data_keys.clear()
