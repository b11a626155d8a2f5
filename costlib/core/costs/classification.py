"""Costs for predicting a class. Each has its loss beside its derivatives."""

import numpy as np

from costlib.core.arrays import Array
from costlib.core.costs.cost import Corner, Cost
from costlib.core.costs.links import Prediction, Sigmoid, Softmax


class BinaryCrossEntropy(Cost):
    name = "binary_cross_entropy"
    expression = "-(y log(p) + (1 - y) log(1 - p))"
    task = "binary"
    link = Sigmoid
    convex = smooth = nonnegative = logarithmic = True
    max_curvature = 1 / 4

    def loss(self, y: Array, p: Prediction) -> Array:
        return -(times(y, p.log) + times(1 - y, p.log_complement))

    def slope(self, y: Array, p: Prediction) -> Array:
        return p.value - y

    def curvature(self, y: Array, p: Prediction) -> Array:
        return p.value * (1 - p.value)

    def best_constant(self, y: Array) -> Array:
        return self.link.scores_for(y.mean(axis=1))


class CrossEntropy(Cost):
    """The loss is the sum of one term for each class."""

    name = "cross_entropy"
    expression = "-log(p)"
    task = "multiclass"
    link = Softmax
    convex = smooth = nonnegative = logarithmic = True
    max_curvature = 1 / 2

    def loss(self, y: Array, p: Prediction) -> Array:
        return -times(y, p.log)

    def slope(self, y: Array, p: Prediction) -> Array:
        return p.value - y

    def curvature(self, y: Array, p: Prediction) -> Array:
        """The first term of diag(p) − ppᵀ."""
        return p.value

    def couplings(self, y: Array, p: Prediction) -> list[tuple[Array, Array]]:
        return [(np.array(-1.0), p.value)]

    def best_constant(self, y: Array) -> Array:
        return self.link.scores_for(y.mean(axis=1))


class SigmoidMse(Cost):
    name = "sigmoid_mse"
    expression = "(p - y)^2"
    task = "binary"
    link = Sigmoid
    smooth = nonnegative = True
    steeper_alternatives = ("binary_cross_entropy",)
    # The peak of 2p²(1 − p)(2 − 3p), at p = (15 − √33)/24, rounded up.
    max_curvature = 0.1541

    def loss(self, y: Array, p: Prediction) -> Array:
        return (p.value - y) ** 2

    def slope(self, y: Array, p: Prediction) -> Array:
        return 2 * (p.value - y) * p.value * (1 - p.value)

    def curvature(self, y: Array, p: Prediction) -> Array:
        rise = p.value * (1 - p.value)
        return 2 * rise * (rise + (p.value - y) * (1 - 2 * p.value))

    def best_constant(self, y: Array) -> Array:
        return self.link.scores_for(y.mean(axis=1))


class Hinge(Cost):
    """It predicts the score itself, and no probability."""

    name = "hinge"
    expression = "max(0, 1 - (2y - 1) z)"
    task = "binary"
    convex = piecewise_linear = nonnegative = True

    def loss(self, y: Array, p: Prediction) -> Array:
        return np.maximum(0, 1 - (2 * y - 1) * p.value)

    def slope(self, y: Array, p: Prediction) -> Array:
        side = 2 * y - 1
        return np.where(side * p.value < 1, -side, 0.0)

    def corner(self, y: Array) -> Corner:
        return Corner(2 * y - 1, -y, 1 - y)

    def best_constant(self, y: Array) -> Array:
        return np.sign(2 * y.mean(axis=1) - 1)


def times(y: Array, log: Array) -> Array:
    """y·log p, where 0·log 0 is 0."""
    return y * np.where(y == 0, 0, log)
