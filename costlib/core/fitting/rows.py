"""Weighted rows of data, which can be gone through a block at a time."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from weakref import WeakValueDictionary

import numpy as np

from costlib.core.arrays import Array, read_only

# Scores handled at once: a megabyte, which stays in the processor's cache.
BLOCK = 131_072

_weights_in_use: WeakValueDictionary[int, Array] = WeakValueDictionary()


def _equal_weights(count: int) -> Array:
    if (weights := _weights_in_use.get(count)) is None:
        weights = _weights_in_use[count] = read_only(np.full(count, 1 / count))
    return weights


@dataclass(frozen=True, eq=False)
class Rows:
    #: (features + 1, rows). The last line multiplies the intercept.
    design: Array
    #: (outputs, rows)
    targets: Array
    #: The cost is Σ weight·loss, so for plain data every weight is 1/m.
    weights: Array
    #: Whether all weights are the same, which saves a pass over the rows.
    even: bool = False

    @classmethod
    def plain(cls, design: Array, targets: Array) -> Rows:
        return cls(design, targets, _equal_weights(design.shape[1]), even=True)

    def __len__(self) -> int:
        return len(self.weights)

    @property
    def work(self) -> int:
        """Multiplications in one pass, where a loss counts as ten."""
        return len(self) * len(self.targets) * (len(self.design) + 10)

    def take(self, rows: Array) -> Rows:
        """Each keeps its factor, so that a batch's gradient is on average the whole one."""
        taken = Rows.plain(self.design[:, rows], self.targets[:, rows])
        if self.even:
            return taken
        return Rows(taken.design, taken.targets, self.weights[rows] * len(self) / len(taken))

    def weighted(self, factors: Array) -> Rows:
        return Rows(self.design, self.targets, factors / factors.sum())

    @property
    def factors(self) -> Array | float:
        """How much more than an average row each one counts."""
        return 1.0 if self.even else self.weights * len(self)

    def blocks(self, scores_per_row: int) -> Iterator[Rows]:
        size = max(BLOCK // scores_per_row, 512)
        if len(self) <= size:
            yield self
            return
        for first in range(0, len(self), size):
            part = slice(first, first + size)
            yield Rows(self.design[:, part], self.targets[:, part], self.weights[part], self.even)

    def class_codes(self) -> Array:
        """Each row's class, where the targets are classes."""
        return self.targets.argmax(axis=0) if len(self.targets) > 1 else self.targets[0].astype(int)
