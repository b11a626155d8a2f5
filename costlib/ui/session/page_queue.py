"""Visitors' pages run in the order in which they were asked for.

Threads that all do small NumPy operations fight over the interpreter, and a crowd of them takes
half as much processor time again. Long work holds up the next visitor only for its head start, and
from then on it pauses while quicker pages run.
"""

import time
from collections import deque
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field
from threading import Event, Lock

# The server is crowded when this many pages had to wait within this many seconds.
_CROWD, _CROWD_SECONDS = 10, 6.0
# In seconds. However busy the server is, long work gets its turn after the longest pause.
_LONGEST_PAUSE, _TURN = 0.5, 0.05
# A page that has ended still has its last messages to send.
_SENDING = 0.015


@dataclass(eq=False)
class _Ticket:
    has_begun: Event = field(default_factory=Event)
    has_ended: Event = field(default_factory=Event)
    #: Until when it goes first, and from when it may be asked to pause.
    quick_until: float = float("inf")
    pauses_from: float = float("inf")


class PageQueue:
    def __init__(self, head_start_seconds: float) -> None:
        self._head_start = head_start_seconds
        self._last: _Ticket | None = None
        self._own: ContextVar[_Ticket | None] = ContextVar("ticket", default=None)
        self._times_of_waits: deque[float] = deque(maxlen=_CROWD)
        self._open: list[_Ticket] = []
        self._lock = Lock()

    @contextmanager
    def in_order(self) -> Iterator[None]:
        own = _Ticket()
        with self._lock:
            ahead, self._last = self._last, own
            self._open = [*self._open, own]
        if ahead and not ahead.has_ended.is_set():
            self._times_of_waits.append(time.monotonic())
            ahead.has_begun.wait()
            ahead.has_ended.wait(ahead.quick_until - time.monotonic())
        own.quick_until = own.pauses_from = time.monotonic() + self._head_start
        own.has_begun.set()
        token = self._own.set(own)
        try:
            yield
        finally:
            self._own.reset(token)
            with self._lock:
                self._open = [each for each in self._open if each is not own]
            own.has_ended.set()

    def let_quick_pages_pass(self) -> None:
        """Pauses a page that has used up its head start, while there are others that have not."""
        own, now = self._own.get(), time.monotonic()
        if not own or now < own.pauses_from:
            return
        deadline = now + _LONGEST_PAUSE
        while quick := next((each for each in self._open if each.quick_until > now), None):
            if quick.has_ended.wait(min(quick.quick_until - now, _TURN)):
                time.sleep(_SENDING)
            if (now := time.monotonic()) >= deadline:
                own.pauses_from = now + _TURN
                return

    @property
    def is_crowded(self) -> bool:
        """Whether many pages have had to wait lately, so that optional work should be skipped."""
        waits = self._times_of_waits
        return len(waits) == _CROWD and time.monotonic() - waits[0] < _CROWD_SECONDS


PAGE_QUEUE = PageQueue(head_start_seconds=0.15)
