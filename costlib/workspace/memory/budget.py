"""Decides what fits in the server's memory, which it counts in three kinds:

- **held**: visitors' own data, which is never evicted;
- **cached**: results, which are evicted least recently used first;
- **reserved**: room for work under way. Each reservation is a *turn*, and waits until it fits.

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
# After several large files, the allocators keep about this much more. Necessary work may use this
# margin. Cached results may not, nor may large work that can wait for other large work to end.
_SLACK = 80_000_000
# Runs and scenes are small and slow to make again, so the slack leaves room for some.
_SMALL_RESULTS = 10_000_000
_TIMEOUT_SECONDS = 120.0
_LARGE_WORK = 40_000_000

#: The key of a cached result: the `id` of its memo, and its key within that memo.
Slot = tuple[int, Hashable]


class NoRoom(InputError):
    """The work does not fit the server's memory, for now or at all."""


@dataclass(eq=False)
class _Turn:
    needs: int
    #: The cached results that the work has used. They are pinned, and count towards `needs`.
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
        #: Bytes that the web server holds for visitors, such as downloads. They soon go again.
        self.held_elsewhere: Callable[[], int] = lambda: 0
        #: The owners of what the visitor now being served holds, which no waiting would free.
        self.visitors_own: Callable[[], Iterable[object]] = tuple
        self._held, self._cached = Ledger(), Ledger()
        self._work_claims: dict[int, int] = {}
        self._results: OrderedDict[Slot, object] = OrderedDict()
        self._turns: set[_Turn] = set()
        self._current_turn: ContextVar[_Turn | None] = ContextVar("turn", default=None)
        # A finaliser can run in the middle of any method, so it only queues its owner's id.
        self._collected_owners: deque[int] = deque()
        self._lock = RLock()

    @property
    def held(self) -> int:
        with self._locked():
            return self._held.total + self.held_elsewhere()

    @property
    def cached(self) -> int:
        with self._locked():
            return self._cached.total

    def hold(self, owner: object, blocks: Footprint) -> None:
        """Counts `blocks` as held until `owner` is collected, which also drops its results."""
        with self._locked():
            if id(owner) not in self._held:
                weakref.finalize(owner, self._collected_owners.append, id(owner))
            self._held.enter(id(owner), blocks)
            self._evict()

    def admit(self, size: int, work: int = 0, data: object = None) -> None:
        """Raises `NoRoom` unless `size` more bytes can be held, and `work` bytes then reserved.
        `data` is the owner of what the work is on."""
        if not self._can_admit(size, work):
            # Tables that nobody can reach may still be waiting for the collector.
            if PROCESS_BYTES + size + work <= self.limit:
                gc.collect()
            if not self._can_admit(size, work):
                raise self.refusal(size, work, data)

    def refusal(self, size: int, work: int = 0, data: object = None) -> NoRoom:
        """It says to try again only if there would be room once all other visitors had left."""
        theirs = data, *self.visitors_own()
        with self._locked():
            owners = [id(own) for own in theirs if id(own) in self._held]
            blocks = {block for own in owners for block in self._held.blocks_of(own).items()}
            largest = max([work, *(self._work_claims.get(own, 0) for own in owners)])
        alone = PROCESS_BYTES + sum(held for _, held in blocks) + size + largest
        return NoRoom("memory.full" if alone <= self.limit else "memory.too_large")

    def claim(self, owner: object, work: int) -> None:
        """Makes later admissions leave `work` bytes free, for as long as `owner` lives."""
        with self._locked():
            if id(owner) not in self._held:
                self.hold(owner, {})
            self._work_claims[id(owner)] = work

    def try_to_hold(self, owner: object, blocks: Footprint) -> bool:
        """Holds room for incoming data. Returns False if it must wait for work under way."""
        size = sum(blocks.values())
        self.admit(size)
        with self._locked():
            if fits := self._can_admit(size, 0) and self._make_room(size):
                self.hold(owner, blocks)
            return fits

    @contextmanager
    def arriving(self, size: int, work: int) -> Iterator[None]:
        """Takes a turn for work that makes `size` bytes of data. They count as held while it waits,
        so that of two uploads that cannot both stay, the second is refused at once."""
        placeholder = _Turn(size)
        with self._locked():
            self.admit(size, work)
            self.hold(placeholder, unshared(size))
        try:
            with self.turn(work):
                yield
        finally:
            self.hold(placeholder, {})

    @contextmanager
    def turn(self, needs: int, uses: Iterable[Slot] = ()) -> Iterator[None]:
        """Reserves `needs` bytes, which include the cached results in `uses`. A nested turn
        enlarges the outer one."""
        outer = self._current_turn.get()
        turn = outer or _Turn(0)
        token = self._current_turn.set(turn)
        try:
            self._wait_for_room(turn, max(needs, turn.needs), list(uses))
            if needs > _LARGE_WORK:
                release_freed_memory()
            yield
        finally:
            self._current_turn.reset(token)
            if not outer:
                self._end(turn)

    def reserve(self, size: int) -> None:
        """Enlarges the current turn, if any, to have `size` bytes beyond the results it uses."""
        if (turn := self._current_turn.get()) and size > turn.reserved:
            self._wait_for_room(turn, sum(turn.blocks.values()) + size, [])

    def recall(self, slot: Slot) -> object:
        with self._locked():
            if slot in self._results:
                self._results.move_to_end(slot)
                self._pin(self._current_turn.get(), slot)
            return self._results.get(slot)

    def cache(self, slot: Slot, result: object) -> None:
        blocks = footprint(result)
        with self._locked():
            self._results[slot] = result
            self._results.move_to_end(slot)
            self._cached.enter(slot, blocks)
            self._pin(self._current_turn.get(), slot)
            self._evict()

    def settle(self) -> None:
        """Frees the cached results of owners that have been collected."""
        with self._locked():
            self._evict()

    def forget(self, owner_id: int) -> None:
        with self._lock:
            for slot in [slot for slot in self._results if slot[0] == owner_id]:
                self._drop(slot)

    @contextmanager
    def _locked(self) -> Iterator[None]:
        """Takes the lock, and first removes the owners that have been collected."""
        with self._lock:
            while self._collected_owners:
                owner_id = self._collected_owners.popleft()
                self._held.remove(owner_id)
                self._work_claims.pop(owner_id, None)
                self.forget(owner_id)
            yield

    def _can_admit(self, size: int, work: int) -> bool:
        with self._locked():
            largest = max([work, *self._work_claims.values()])
            return PROCESS_BYTES + self._held.total + size + largest <= self.limit

    def _fits_alone(self, needs: int) -> bool:
        return PROCESS_BYTES + self._held.total + needs <= self.limit

    def _wait_for_room(self, turn: _Turn, needs: int, uses: list[Slot]) -> None:
        if self._try_to_begin(turn, needs, uses):
            return
        deadline = time.monotonic() + _TIMEOUT_SECONDS
        with self._locked():
            # Two turns that both grow would otherwise wait for each other.
            turn.needs = 0
        while not self._try_to_begin(turn, needs, uses):
            if not self._fits_alone(needs):
                self.admit(0, needs)
            if time.monotonic() > deadline:
                raise NoRoom("memory.full")
            report("waiting", 0.0)
            time.sleep(0.05)

    def _try_to_begin(self, turn: _Turn, needs: int, uses: list[Slot]) -> bool:
        with self._locked():
            trial = _Turn(needs, set(turn.slots), dict(turn.blocks))
            for slot in uses:
                self._pin(trial, slot)
            others = self._turns - {turn}
            can_wait = needs > _LARGE_WORK and any(other.needs > _LARGE_WORK for other in others)
            limit = self.limit - self._slack if can_wait else self.limit
            # A waiting turn pins nothing new, so that two turns cannot wait for each other.
            if self._unevictable_bytes(others | {trial}) > limit:
                return False
            turn.needs, turn.slots, turn.blocks = needs, trial.slots, trial.blocks
            self._turns.add(turn)
            self._evict()
            return True

    def _end(self, turn: _Turn) -> None:
        with self._lock:
            used = {slot: self._results[slot] for slot in turn.slots if slot in self._results}
        # A result can grow as it is used, as when an objective stores its minimum. That is worth
        # measuring only after large work.
        can_grow = turn.needs > _SMALL_RESULTS
        measured = {slot: footprint(result) for slot, result in used.items() if can_grow}
        with self._locked():
            self._turns.discard(turn)
            for slot, blocks in measured.items():
                if self._results.get(slot) is used[slot]:
                    self._cached.enter(slot, blocks)
            self._evict()
        if turn.needs > _LARGE_WORK:
            release_freed_memory()

    def _unevictable_bytes(self, turns: set[_Turn]) -> int:
        """The bytes still in use once every result that `turns` have not pinned is dropped."""
        return PROCESS_BYTES + self.held + _pinned_bytes(turns) + sum(t.reserved for t in turns)

    def _make_room(self, size: int) -> bool:
        if fits := self._unevictable_bytes(self._turns) + size <= self.limit:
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
