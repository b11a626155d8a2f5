"""Visitors' pages run in the order in which they were asked for.

Threads that all do small NumPy operations fight over the interpreter, and a crowd of them takes
half as much processor time again. Long work holds up the next visitor only for its head start.
"""

import time
from collections import deque
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from threading import Event, Lock

# The server is crowded when this many pages had to wait within this many seconds.
_CROWD, _CROWD_SECONDS = 10, 6.0


@dataclass(eq=False)
class _Ticket:
    has_begun: Event = field(default_factory=Event)
    has_ended: Event = field(default_factory=Event)
    began: float = 0.0


class PageQueue:
    def __init__(self, head_start_seconds: float) -> None:
        self._head_start = head_start_seconds
        self._last: _Ticket | None = None
        self._times_of_waits: deque[float] = deque(maxlen=_CROWD)
        self._lock = Lock()

    @contextmanager
    def in_order(self) -> Iterator[None]:
        own = _Ticket()
        with self._lock:
            ahead, self._last = self._last, own
        if ahead and not ahead.has_ended.is_set():
            self._times_of_waits.append(time.monotonic())
            ahead.has_begun.wait()
            ahead.has_ended.wait(ahead.began + self._head_start - time.monotonic())
        own.began = time.monotonic()
        own.has_begun.set()
        try:
            yield
        finally:
            own.has_ended.set()

    @property
    def is_crowded(self) -> bool:
        """Whether many pages have had to wait lately, so that optional work should be skipped."""
        waits = self._times_of_waits
        return len(waits) == _CROWD and time.monotonic() - waits[0] < _CROWD_SECONDS


PAGE_QUEUE = PageQueue(head_start_seconds=0.5)
