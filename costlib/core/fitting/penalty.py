"""Penalties on the parameters. They know neither the loss nor the model.

`is_weight` is the family's: 1 for each parameter that a penalty should cover.
"""

from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from costlib.core.arrays import Array


@dataclass(frozen=True, eq=False)
class Penalty:
    #: Of its smooth part, and of its part with corners.
    l2: float = 0.0
    l1: float = 0.0
    #: Whether it is `l2`·‖w‖² + `l1`·‖w‖₁, which the exact solvers require.
    is_elastic_net: ClassVar[bool] = False

    def __bool__(self) -> bool:
        return bool(self.l2 or self.l1)

    def value(self, params: Array, is_weight: Array) -> Array:
        raise NotImplementedError

    def gradient(self, params: Array, is_weight: Array) -> Array:
        """At a corner it is 0."""
        raise NotImplementedError

    def hessian(self, is_weight: Array) -> Array:
        """Where it is constant. A penalty with corners has none between them."""
        return np.zeros((len(is_weight), len(is_weight)))

    def corners(self, is_weight: Array) -> Array:
        """What each |parameter| is multiplied by."""
        return self.l1 * is_weight


class ElasticNet(Penalty):
    is_elastic_net = True

    def value(self, params: Array, is_weight: Array) -> Array:
        squares = self.l2 * (params * params) @ is_weight
        return squares + np.abs(params) @ self.corners(is_weight) if self.l1 else squares

    def gradient(self, params: Array, is_weight: Array) -> Array:
        return (2 * self.l2 * params + self.l1 * np.sign(params)) * is_weight

    def hessian(self, is_weight: Array) -> Array:
        return np.diag(2 * self.l2 * is_weight)


def soft_threshold(params: Array, by: Array) -> Array:
    """L1's proximal step: each parameter moves `by` towards 0, and stops there."""
    return params - np.clip(params, -by, by)


def outline(penalty: Penalty, through: Array) -> Array:
    """(points, 2): the pairs of weights that an elastic net charges as much as `through`."""
    angles = np.linspace(0, 2 * np.pi, 97)
    ways, level = (
        np.column_stack([np.cos(angles), np.sin(angles)]),
        penalty.value(through, np.ones(2)),
    )
    linear = penalty.l1 * np.abs(ways).sum(axis=1)
    reach = 2 * level / np.maximum(linear + np.sqrt(linear**2 + 4 * penalty.l2 * level), 1e-300)
    return ways * reach[:, None]
