"""Families of models: parameters to scores, and slopes to a gradient. They know no loss.

Parameters come flat, or as a stack (…, size), so that many can be tried in one pass.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from costlib.core.arrays import Array, lazy


@dataclass(frozen=True)
class Linear:
    """z = w·x + b. The parameters are (w₁ … w_d, b), for each output in turn."""

    outputs: int
    width: int

    @property
    def size(self) -> int:
        return self.outputs * self.width

    @lazy
    def is_weight(self) -> Array:
        """1 for each weight and 0 for each intercept."""
        return np.tile(np.arange(self.width) < self.width - 1, self.outputs).astype(float)

    def start(self) -> Array:
        return np.zeros(self.size)

    def constant(self, scores: Array) -> Array:
        """The parameters that give every row these scores."""
        return np.pad(scores[:, None], ((0, 0), (self.width - 1, 0))).ravel()

    def shaped(self, params: Array) -> Array:
        return params.reshape(*params.shape[:-1], self.outputs, self.width)

    def scores(self, params: Array, design: Array) -> Array:
        """(…, outputs, rows)"""
        return (params.reshape(-1, self.width) @ design).reshape(
            *params.shape[:-1], self.outputs, -1
        )

    def gradient(self, params: Array, design: Array, slopes: Array) -> Array:
        """Of the sum of the rows' losses, whose slopes are shaped as `scores`."""
        return (slopes.reshape(-1, design.shape[1]) @ design.T).reshape(params.shape)

    def hessian(
        self, design: Array, bends: Array, couplings: Sequence[tuple[Array, Array]]
    ) -> Array:
        """Of that sum, where a row's loss bends by diag(bends), plus c·vvᵀ for each coupling."""
        total = np.zeros((self.size, self.size))
        for output, bend in enumerate(bends):
            own = slice(output * self.width, (output + 1) * self.width)
            total[own, own] = (design * bend) @ design.T
        for strength, along in couplings:
            coupled = (along[:, None] * design).reshape(self.size, -1)
            total += (coupled * strength) @ coupled.T
        return total
