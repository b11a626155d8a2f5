"""The linear model."""

from collections.abc import Sequence

import numpy as np

from costlib.core.arrays import Array
from costlib.core.families.family import Backward, Family, unstandardised


class Linear(Family):
    """z = w·x + b. The parameters are (w₁ … w_d, b), for each output in turn."""

    is_linear = True

    def __init__(self, outputs: int, width: int) -> None:
        self._outputs, self.width = outputs, width
        self._is_weight = np.tile(np.arange(width) < width - 1, outputs).astype(float)

    @property
    def outputs(self) -> int:
        return self._outputs

    @property
    def is_weight(self) -> Array:
        return self._is_weight

    @property
    def has_hessian(self) -> bool:
        return True

    @property
    def operations(self) -> int:
        return self.size

    def start(self, seed: int = 0) -> Array:
        return np.zeros(self.size)

    def constant(self, scores: Array) -> Array:
        """The parameters that give every row these scores."""
        return np.pad(scores[:, None], ((0, 0), (self.width - 1, 0))).ravel()

    def shaped(self, params: Array) -> Array:
        return params.reshape(*params.shape[:-1], self.outputs, self.width)

    def scores(self, params: Array, design: Array) -> Array:
        flat = params.reshape(-1, self.width) @ design
        return flat.reshape(*params.shape[:-1], self.outputs, -1)

    def forward(self, params: Array, design: Array) -> tuple[Array, Backward]:
        def backward(slopes: Array) -> Array:
            return (slopes.reshape(-1, design.shape[1]) @ design.T).reshape(params.shape)

        return self.scores(params, design), backward

    def hessian(
        self, params: Array, design: Array, bends: Array, couplings: Sequence[tuple[Array, Array]]
    ) -> Array:
        total = np.zeros((self.size, self.size))
        for output, bend in enumerate(bends):
            own = slice(output * self.width, (output + 1) * self.width)
            total[own, own] = (design * bend) @ design.T
        for strength, along in couplings:
            coupled = (along[:, None] * design).reshape(self.size, -1)
            total += (coupled * strength) @ coupled.T
        return total

    def in_original_units(self, params: Array, centre: Array, spread: Array) -> Array:
        return unstandardised(self.shaped(params), centre, spread).ravel()
