"""Penalties on the parameters. They know neither the loss nor the model.

`is_weight` is the family's: 1 for each parameter that a penalty should cover.
"""

from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from costlib.core.arrays import Array


@dataclass(frozen=True, eq=False)
class Penalty:
    strength: float = 0.0

    #: Whether it is `strength`·‖w‖², which the exact solvers require.
    is_ridge: ClassVar[bool] = False

    def value(self, params: Array, is_weight: Array) -> Array:
        raise NotImplementedError

    def gradient(self, params: Array, is_weight: Array) -> Array:
        raise NotImplementedError

    def hessian(self, is_weight: Array) -> Array:
        """Where it is constant. A penalty with corners has none between them."""
        return np.zeros((len(is_weight), len(is_weight)))


class L2(Penalty):
    is_ridge = True

    def value(self, params: Array, is_weight: Array) -> Array:
        return self.strength * (params * params) @ is_weight

    def gradient(self, params: Array, is_weight: Array) -> Array:
        return 2 * self.strength * is_weight * params

    def hessian(self, is_weight: Array) -> Array:
        return np.diag(2 * self.strength * is_weight)
