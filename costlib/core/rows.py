"""A linear model's mean loss over weighted rows, with its gradient and Hessian.

Parameters come as a stack, (…, outputs, features + 1), so that many can be tried in one pass.
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from weakref import WeakValueDictionary

import numpy as np

from costlib.core.arrays import Array, read_only
from costlib.core.costs import Cost
from costlib.core.fused import losses_and_slopes, losses_of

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
    def shape(self) -> tuple[int, int]:
        """The shape of one set of parameters."""
        return len(self.targets), len(self.design)

    @property
    def work(self) -> int:
        """Multiplications in one pass, where a loss counts as ten."""
        return len(self) * len(self.targets) * (len(self.design) + 10)

    def take(self, rows: Array) -> Rows:
        return Rows.plain(self.design[:, rows], self.targets[:, rows])

    def blocks(self, scores_per_row: int) -> Iterator[Rows]:
        size = max(BLOCK // scores_per_row, 512)
        if len(self) <= size:
            yield self
            return
        for first in range(0, len(self), size):
            part = slice(first, first + size)
            yield Rows(self.design[:, part], self.targets[:, part], self.weights[part], self.even)

    def scores(self, params: Array) -> Array:
        flat = params.reshape(-1, len(self.design)) @ self.design
        return flat.reshape(*params.shape[:-1], len(self))


def mean_loss(cost: Cost, rows: Rows, params: Array) -> Array:
    total = np.zeros(params.shape[:-2])
    for block in rows.blocks(params[..., 0].size):
        total += losses_of(cost, block.targets, block.scores(params)) @ block.weights
    return total


def mean_loss_and_gradient(cost: Cost, rows: Rows, params: Array) -> tuple[Array, Array]:
    total, gradient = np.zeros(params.shape[:-2]), np.zeros(params.shape)
    for block in rows.blocks(params[..., 0].size):
        losses, slopes = losses_and_slopes(cost, block.targets, block.scores(params))
        total += losses @ block.weights
        if not rows.even:
            slopes *= block.weights
        gradient += (slopes.reshape(-1, len(block)) @ block.design.T).reshape(params.shape)
    return total, gradient * rows.weights[0] if rows.even else gradient


def hessian(cost: Cost, rows: Rows, params: Array, for_newton: bool = False) -> Array:
    curvature = cost.newton_curvature if for_newton else cost.curvature
    outputs, width = rows.shape
    total = np.zeros((outputs * width, outputs * width))
    for block in rows.blocks(outputs * width // 4 + 1):
        p = cost.predict(block.scores(params))
        for k, bend in enumerate(curvature(block.targets, p) * block.weights):
            own = slice(k * width, (k + 1) * width)
            total[own, own] += (block.design * bend) @ block.design.T
        if cost.task == "multiclass":
            coupled = (p.value * np.sqrt(block.weights))[:, None] * block.design
            coupled = coupled.reshape(outputs * width, -1)
            total -= coupled @ coupled.T
    return total
