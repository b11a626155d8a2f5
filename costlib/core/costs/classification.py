"""Costs for predicting a class. Each has its loss beside its derivatives."""

import numpy as np

from costlib.core.arrays import Array
from costlib.core.costs.cost import Cost
from costlib.core.costs.links import Prediction, Sigmoid, Softmax


class BinaryCrossEntropy(Cost):
    name = "binary_cross_entropy"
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
    task = "multiclass"
    link = Softmax
    convex = smooth = nonnegative = logarithmic = True
    max_curvature = 1 / 2

    def loss(self, y: Array, p: Prediction) -> Array:
        return -times(y, p.log)

    def slope(self, y: Array, p: Prediction) -> Array:
        return p.value - y

    def curvature(self, y: Array, p: Prediction) -> Array:
        """The first term of diag(p) − ppᵀ. The family takes the second away."""
        return p.value

    def best_constant(self, y: Array) -> Array:
        return self.link.scores_for(y.mean(axis=1))


class SigmoidMse(Cost):
    name = "sigmoid_mse"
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


def times(y: Array, log: Array) -> Array:
    """y·log p, where 0·log 0 is 0."""
    return y * np.where(y == 0, 0, log)
