"""Decides what fits. Memory is of three kinds:

- **held**: visitors' own data, which is never taken from them;
- **cached**: results, which give way, least recently used first;
- **reserved**: room for work under way. Work that does not fit yet waits for its turn.

Data is admitted only if it leaves room for the largest piece of work that any held data needs.
"""

import gc
import os
import time
import weakref
from collections import OrderedDict, deque
from collections.abc import Callable, Hashable, Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field
from threading import RLock

from costlib.core.errors import InputError
from costlib.core.progress import report
from costlib.workspace.memory.allocator import release_freed_memory
from costlib.workspace.memory.footprint import Footprint, footprint, unshared
from costlib.workspace.memory.ledger import Ledger

SMALLEST_HOST = 690_000_000
#: Python and the libraries, with a margin for what the allocators keep.
PROCESS_BYTES = 270_000_000
# After several large files, the allocators keep about this much more. Work that has to be done
# may count on it, but not spare results, nor large work that can wait for other large work.
_SLACK = 80_000_000
# Runs and scenes are small and slow to make again, so the slack leaves room for some.
_SMALL_RESULTS = 10_000_000
_LONGEST_WAIT = 120.0
_LARGE_WORK = 40_000_000

#: A cached result: the identity of its memo, and its key there.
Slot = tuple[int, Hashable]


class NoRoom(InputError):
    """The work does not fit the server's memory, for now or at all."""


@dataclass(eq=False)
class _Turn:
    needs: int
    #: The results that the work has used. They do not give way, and are part of what it needs.
    slots: set[Slot] = field(default_factory=set)
    blocks: Footprint = field(default_factory=dict)

    @property
    def reserved(self) -> int:
        return max(self.needs - sum(self.blocks.values()), 0)


def _pinned_bytes(turns: set[_Turn]) -> int:
    return sum({address: size for turn in turns for address, size in turn.blocks.items()}.values())


class Budget:
    def __init__(self, limit: int, slack: int = 0) -> None:
        self.limit, self._slack = limit, slack
        #: Bytes that the web server holds for visitors, such as uploads that are not yet read.
        self.held_elsewhere: Callable[[], int] = lambda: 0
        self._held, self._cached = Ledger(), Ledger()
        self._work_claims: dict[int, int] = {}
        self._results: OrderedDict[Slot, object] = OrderedDict()
        self._turns: set[_Turn] = set()
        self._own_turn: ContextVar[_Turn | None] = ContextVar("turn", default=None)
        # A finaliser can run in the middle of any method, so it only leaves a note.
        self._departed: deque[int] = deque()
        self._lock = RLock()

    @property
    def held(self) -> int:
        with self._books():
            return self._held.total + self.held_elsewhere()

    @property
    def cached(self) -> int:
        with self._books():
            return self._cached.total

    def hold(self, owner: object, blocks: Footprint) -> None:
        """Counts `blocks` for as long as `owner` lives, and so long may it cache results."""
        with self._books():
            if id(owner) not in self._held:
                weakref.finalize(owner, self._departed.append, id(owner))
            self._held.enter(id(owner), blocks)
            self._evict()

    def admit(self, size: int, work: int = 0) -> None:
        """Raises `NoRoom` unless `size` more bytes can be held, and `work` bytes then reserved."""
        if PROCESS_BYTES + size + work > self.limit:
            raise NoRoom("memory.too_large")
        if not self._admits(size, work):
            # Tables that nobody can reach may still be waiting for the collector.
            gc.collect()
            if not self._admits(size, work):
                raise NoRoom("memory.full")

    def claim(self, owner: object, work: int) -> None:
        """From now on, admits nothing that would leave less than `work` bytes to reserve."""
        with self._books():
            self._work_claims[id(owner)] = work

    def try_to_hold(self, owner: object, blocks: Footprint) -> bool:
        """For data that has yet to arrive. False where it must wait for work under way."""
        size = sum(blocks.values())
        self.admit(size)
        with self._books():
            if fits := self._admits(size, 0) and self._make_room(size):
                self.hold(owner, blocks)
            return fits

    @contextmanager
    def arriving(self, size: int, work: int) -> Iterator[None]:
        """A turn for work that makes `size` bytes of data. They count as held while it waits, so
        that of two uploads that cannot both stay, the second is refused at once."""
        promise = _Turn(size)
        with self._books():
            self.admit(size, work)
            self.hold(promise, unshared(size))
        try:
            with self.turn(work):
                yield
        finally:
            self.hold(promise, {})

    @contextmanager
    def turn(self, needs: int, uses: Iterable[Slot] = ()) -> Iterator[None]:
        """Reserves `needs` bytes, of which the cached results in `uses` are a part. Within
        another turn, it enlarges that one."""
        outer = self._own_turn.get()
        turn = outer or _Turn(0)
        token = self._own_turn.set(turn)
        try:
            self._wait_for_room(turn, max(needs, turn.needs), list(uses))
            if needs > _LARGE_WORK:
                release_freed_memory()
            yield
        finally:
            self._own_turn.reset(token)
            if not outer:
                self._end(turn)

    def recall(self, slot: Slot) -> object:
        with self._books():
            if slot in self._results:
                self._results.move_to_end(slot)
                self._pin(self._own_turn.get(), slot)
            return self._results.get(slot)

    def cache(self, slot: Slot, result: object) -> None:
        blocks = footprint(result)
        with self._books():
            self._results[slot] = result
            self._results.move_to_end(slot)
            self._cached.enter(slot, blocks)
            self._pin(self._own_turn.get(), slot)
            self._evict()

    def settle(self) -> None:
        """Frees the results of owners that have gone."""
        with self._books():
            self._evict()

    def forget(self, owner_id: int) -> None:
        with self._lock:
            for slot in [slot for slot in self._results if slot[0] == owner_id]:
                self._drop(slot)

    @contextmanager
    def _books(self) -> Iterator[None]:
        with self._lock:
            while self._departed:
                owner_id = self._departed.popleft()
                self._held.remove(owner_id)
                self._work_claims.pop(owner_id, None)
                self.forget(owner_id)
            yield

    def _admits(self, size: int, work: int) -> bool:
        with self._books():
            largest = max([work, *self._work_claims.values()])
            return PROCESS_BYTES + self.held + size + largest <= self.limit

    def _fits_alone(self, needs: int) -> bool:
        return PROCESS_BYTES + self.held + needs <= self.limit

    def _wait_for_room(self, turn: _Turn, needs: int, uses: list[Slot]) -> None:
        if self._begin(turn, needs, uses):
            return
        deadline = time.monotonic() + _LONGEST_WAIT
        with self._books():
            # Two turns that both grow would otherwise wait for each other.
            turn.needs = 0
        while not self._begin(turn, needs, uses):
            if not self._fits_alone(needs):
                self.admit(0, needs)
            if time.monotonic() > deadline:
                raise NoRoom("memory.full")
            report("waiting", 0.0)
            time.sleep(0.05)

    def _begin(self, turn: _Turn, needs: int, uses: list[Slot]) -> bool:
        with self._books():
            trial = _Turn(needs, set(turn.slots), dict(turn.blocks))
            for slot in uses:
                self._pin(trial, slot)
            others = self._turns - {turn}
            can_wait = needs > _LARGE_WORK and any(other.needs > _LARGE_WORK for other in others)
            # While it waits it pins nothing new, so that two turns cannot wait for each other.
            if self._least_use(others | {trial}) > self.limit - self._slack * can_wait:
                return False
            turn.needs, turn.slots, turn.blocks = needs, trial.slots, trial.blocks
            self._turns.add(turn)
            self._evict()
            return True

    def _end(self, turn: _Turn) -> None:
        with self._lock:
            used = {slot: self._results[slot] for slot in turn.slots if slot in self._results}
        # A result grows as it is used: an objective finds its minimum, for one.
        measured = {slot: footprint(result) for slot, result in used.items()}
        with self._books():
            self._turns.discard(turn)
            for slot, blocks in measured.items():
                if self._results.get(slot) is used[slot]:
                    self._cached.enter(slot, blocks)
            self._evict()
        if turn.needs > _LARGE_WORK:
            release_freed_memory()

    def _least_use(self, turns: set[_Turn]) -> int:
        """With every result gone that can give way."""
        return PROCESS_BYTES + self.held + _pinned_bytes(turns) + sum(t.reserved for t in turns)

    def _make_room(self, size: int) -> bool:
        if fits := self._least_use(self._turns) + size <= self.limit:
            self._evict(size)
        return fits

    def _evict(self, spare: int = 0) -> None:
        free = self.limit - PROCESS_BYTES - self.held - sum(t.reserved for t in self._turns) - spare
        # Beyond this, more results would save little time and leave the allocator no slack.
        worthwhile = self.limit // 10 + max(self._work_claims.values(), default=0)
        prudent = max(free - self._slack, _pinned_bytes(self._turns) + _SMALL_RESULTS)
        allowed = min(free, worthwhile, prudent)
        if self._cached.total <= allowed:
            return
        pinned = {slot for turn in self._turns for slot in turn.slots}
        for slot in [slot for slot in self._results if slot not in pinned]:
            self._drop(slot)
            if self._cached.total <= allowed:
                break

    def _pin(self, turn: _Turn | None, slot: Slot) -> None:
        if turn and slot in self._results and slot not in turn.slots:
            turn.slots.add(slot)
            turn.blocks.update(self._cached.blocks_of(slot))

    def _drop(self, slot: Slot) -> None:
        del self._results[slot]
        self._cached.remove(slot)


BUDGET = Budget(int(float(os.environ.get("COSTSCAPE_MEMORY_BYTES") or SMALLEST_HOST)), _SLACK)
