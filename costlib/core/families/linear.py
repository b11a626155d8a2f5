"""The linear model."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

import numpy as np

from costlib.core.arrays import Array, lazy
from costlib.core.families.family import Backward, Family, Shape


@dataclass(frozen=True)
class Linear(Family):
    """z = w·x + b. The parameters are (w₁ … w_d, b), for each output in turn.

    Without an intercept they are the weights alone, and the design's line of ones is not used.
    """

    shape: Shape = field(default=Shape(), compare=False, repr=False)

    kind = "linear"
    is_linear = True

    def bound(self, shape: Shape) -> "Linear":
        return Linear(shape)

    @property
    def outputs(self) -> int:
        return self.shape.outputs

    @property
    def width(self) -> int:
        """The number of parameters for each output."""
        return self.shape.inputs + self.shape.has_intercept

    @property
    def size(self) -> int:
        return self.outputs * self.width

    @lazy
    def is_weight(self) -> Array:
        return np.tile(np.append(np.ones(self.shape.inputs), 0)[: self.width], self.outputs)

    @property
    def has_hessian(self) -> bool:
        return True

    @property
    def operations(self) -> int:
        return self.size

    def start(self, seed: int = 0) -> Array:
        return np.zeros(self.size)

    def constant(self, scores: Array) -> Array:
        """The parameters that give every row these scores. Without an intercept, all are 0."""
        return np.pad(scores[:, None], ((0, 0), (self.shape.inputs, 0)))[:, : self.width].ravel()

    def with_intercepts(self, params: Array) -> Array:
        """A row for each output, whose intercept is 0 if the model has none."""
        rows = self.shaped(params)
        return rows if self.shape.has_intercept else np.insert(rows, self.width, 0, axis=-1)

    def shaped(self, params: Array) -> Array:
        return params.reshape(*params.shape[:-1], self.outputs, self.width)

    def scores(self, params: Array, design: Array) -> Array:
        flat = params.reshape(-1, self.width) @ design[: self.width]
        return flat.reshape(*params.shape[:-1], self.outputs, -1)

    def forward(self, params: Array, design: Array) -> tuple[Array, Backward]:
        def backward(slopes: Array) -> Array:
            sums = slopes.reshape(-1, design.shape[1]) @ design[: self.width].T
            return sums.reshape(params.shape)

        return self.scores(params, design), backward

    def hessian(
        self, params: Array, design: Array, bends: Array, couplings: Sequence[tuple[Array, Array]]
    ) -> Array:
        total, design = np.zeros((self.size, self.size)), design[: self.width]
        for output, bend in enumerate(bends):
            own = slice(output * self.width, (output + 1) * self.width)
            total[own, own] = (design * bend) @ design.T
        for strength, along in couplings:
            coupled = (along[:, None] * design).reshape(self.size, -1)
            total += (coupled * strength) @ coupled.T
        return total

    def in_original_units(self, params: Array, unscaled: Callable[[Array], Array]) -> Array:
        return unscaled(self.with_intercepts(params)).ravel()
