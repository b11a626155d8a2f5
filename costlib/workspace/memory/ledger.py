"""Adds up footprints. A block that several owners share counts once, until the last has gone."""

from collections import Counter
from collections.abc import Hashable

from costlib.workspace.memory.footprint import Footprint


class Ledger:
    def __init__(self) -> None:
        self.total = 0
        self._owners: dict[Hashable, Footprint] = {}
        self._uses = Counter[tuple[int, int]]()

    def __contains__(self, owner: Hashable) -> bool:
        return owner in self._owners

    def blocks_of(self, owner: Hashable) -> Footprint:
        return self._owners[owner]

    def enter(self, owner: Hashable, blocks: Footprint) -> None:
        self.remove(owner)
        self._owners[owner] = blocks
        for block in blocks.items():
            self.total += 0 if self._uses[block] else block[1]
            self._uses[block] += 1

    def remove(self, owner: Hashable) -> None:
        for block in self._owners.pop(owner, {}).items():
            self._uses[block] -= 1
            if not self._uses[block]:
                del self._uses[block]
                self.total -= block[1]
