"""The costs: each one's loss on an example, beside its derivatives with respect to the score.

`y` is the truth and `p` the prediction. Logarithms are natural: another base only rescales them.
"""

import math
from dataclasses import dataclass
from numbers import Real
from typing import ClassVar, Literal

import numpy as np

from costlib.core.arrays import Array, checked_number
from costlib.core.errors import InputError
from costlib.core.limits import LARGEST_VALUE, SMALLEST_SPREAD
from costlib.core.links import Prediction, Sigmoid, Softmax

Task = Literal["regression", "binary", "multiclass"]
LINKS: dict[Task, type[Prediction]] = {
    "regression": Prediction,
    "binary": Sigmoid,
    "multiclass": Softmax,
}


@dataclass(frozen=True)
class Cost:
    delta: float = 1.0

    name: ClassVar[str]
    task: ClassVar[Task] = "regression"
    #: The most that the loss bends. None where it has a corner, and so no Hessian.
    max_curvature: ClassVar[float | None] = None
    quadratic: ClassVar[bool] = False
    logarithmic: ClassVar[bool] = False
    convex: ClassVar[bool] = True
    #: A constant factor that sets this cost apart from its plain form.
    factor: ClassVar[float] = 1.0

    def loss(self, y: Array, p: Prediction) -> Array:
        raise NotImplementedError

    def slope(self, y: Array, p: Prediction) -> Array:
        raise NotImplementedError

    def curvature(self, y: Array, p: Prediction) -> Array:
        raise NotImplementedError

    def newton_curvature(self, y: Array, p: Prediction) -> Array:
        """What Newton's method divides by."""
        return self.curvature(y, p)

    def predict(self, scores: Array) -> Prediction:
        return LINKS[self.task](scores)


class Mse(Cost):
    name = "mse"
    max_curvature = 2.0
    quadratic = True

    def loss(self, y: Array, p: Prediction) -> Array:
        return self.factor * (p.value - y) ** 2

    def slope(self, y: Array, p: Prediction) -> Array:
        return self.factor * 2 * (p.value - y)

    def curvature(self, y: Array, p: Prediction) -> Array:
        return np.full_like(p.value, self.factor * 2)


class HalfMse(Mse):
    name = "half_mse"
    max_curvature = 1.0
    factor = 0.5


class Mae(Cost):
    name = "mae"

    def loss(self, y: Array, p: Prediction) -> Array:
        return np.abs(p.value - y)

    def slope(self, y: Array, p: Prediction) -> Array:
        return np.sign(p.value - y)


class Huber(Cost):
    name = "huber"
    max_curvature = 1.0

    def loss(self, y: Array, p: Prediction) -> Array:
        size = np.abs(p.value - y)
        return np.where(size <= self.delta, size**2 / 2, self.delta * (size - self.delta / 2))

    def slope(self, y: Array, p: Prediction) -> Array:
        return np.clip(p.value - y, -self.delta, self.delta)

    def curvature(self, y: Array, p: Prediction) -> Array:
        return np.where(np.abs(p.value - y) <= self.delta, 1.0, 0.0)

    def newton_curvature(self, y: Array, p: Prediction) -> Array:
        """The straight parts have none, so there it is that of the parabola that touches them."""
        return self.delta / np.maximum(np.abs(p.value - y), self.delta)


class BinaryCrossEntropy(Cost):
    name = "binary_cross_entropy"
    task = "binary"
    max_curvature = 1 / 4
    logarithmic = True

    def loss(self, y: Array, p: Prediction) -> Array:
        return -(times(y, p.log) + times(1 - y, p.log_complement))

    def slope(self, y: Array, p: Prediction) -> Array:
        return p.value - y

    def curvature(self, y: Array, p: Prediction) -> Array:
        return p.value * (1 - p.value)


class CrossEntropy(Cost):
    """The loss is the sum of one term for each class."""

    name = "cross_entropy"
    task = "multiclass"
    max_curvature = 1 / 2
    logarithmic = True

    def loss(self, y: Array, p: Prediction) -> Array:
        return -times(y, p.log)

    def slope(self, y: Array, p: Prediction) -> Array:
        return p.value - y

    def curvature(self, y: Array, p: Prediction) -> Array:
        """The first term of diag(p) − ppᵀ. `rows.hessian` takes the second away."""
        return p.value


class SigmoidMse(Cost):
    name = "sigmoid_mse"
    task = "binary"
    # The peak of 2p²(1 − p)(2 − 3p), at p = (15 − √33)/24, rounded up.
    max_curvature = 0.1541
    convex = False

    def loss(self, y: Array, p: Prediction) -> Array:
        return (p.value - y) ** 2

    def slope(self, y: Array, p: Prediction) -> Array:
        return 2 * (p.value - y) * p.value * (1 - p.value)

    def curvature(self, y: Array, p: Prediction) -> Array:
        rise = p.value * (1 - p.value)
        return 2 * rise * (rise + (p.value - y) * (1 - 2 * p.value))


COSTS: dict[str, type[Cost]] = {
    cost.name: cost
    for cost in (Mse, HalfMse, Mae, Huber, BinaryCrossEntropy, CrossEntropy, SigmoidMse)
}


def times(y: Array, log: Array) -> Array:
    """y·log p, where 0·log 0 is 0."""
    return y * np.where(y == 0, 0, log)


def find_cost(name: str, delta: float = 1.0) -> Cost:
    if not isinstance(name, str) or name not in COSTS:
        raise InputError("error.unknown_cost", name=str(name), known=list(COSTS))
    return COSTS[name](checked_number(delta, "delta", SMALLEST_SPREAD / 100, LARGEST_VALUE))


def per_nat(cost: Cost, log_base: float) -> float:
    """How many of the base's units make one nat: 1 for a cost without a logarithm."""
    if not isinstance(log_base, Real) or not 1 < log_base < 1e308:
        raise InputError("error.log_base")
    return 1 / math.log(log_base) if cost.logarithmic else 1.0
