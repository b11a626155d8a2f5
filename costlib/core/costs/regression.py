"""Costs for predicting a number. Each has its loss beside its derivatives."""

from dataclasses import dataclass
from types import MappingProxyType

import numpy as np
import scipy

from costlib.core.arrays import Array, round_down
from costlib.core.costs.classification import times
from costlib.core.costs.cost import Corner, Cost
from costlib.core.costs.links import Exponential, Prediction
from costlib.core.errors import InputError
from costlib.core.limits import LARGEST_VALUE, SMALLEST_SPREAD

_ERROR_SIZE = "where(r == 0, 1, max(|r|, 1e-6 |y|))"


def _error_size(y: Array, p: Prediction) -> Array:
    """|r|, kept far enough from 0 to divide by."""
    error = p.value - y
    return np.where(error == 0, 1.0, np.maximum(np.abs(error), 1e-6 * np.abs(y)))


class Mse(Cost):
    name = "mse"
    expression = "r^2"
    convex = smooth = quadratic = nonnegative = True
    max_curvature = 2.0
    robust_alternatives = ("mae", "huber")

    def loss(self, y: Array, p: Prediction) -> Array:
        return self.factor * (p.value - y) ** 2

    def slope(self, y: Array, p: Prediction) -> Array:
        return self.factor * 2 * (p.value - y)

    def curvature(self, y: Array, p: Prediction) -> Array:
        return np.full_like(p.value, self.factor * 2)

    def best_constant(self, y: Array) -> Array:
        return y.mean(axis=1)


class HalfMse(Mse):
    name = "half_mse"
    expression = "r^2 / 2"
    max_curvature = 1.0
    factor = 0.5


class Mae(Cost):
    name = "mae"
    expression = "|r|"
    newton_expression = f"1 / {_ERROR_SIZE}"
    convex = piecewise_linear = nonnegative = True

    def loss(self, y: Array, p: Prediction) -> Array:
        return np.abs(p.value - y)

    def slope(self, y: Array, p: Prediction) -> Array:
        return np.sign(p.value - y)

    def newton_curvature(self, y: Array, p: Prediction) -> Array:
        """The lines have no curvature, so they use the parabola that touches them."""
        return 1 / _error_size(y, p)

    def corner(self, y: Array) -> Corner:
        return Corner(y, -1.0, 1.0)

    def best_constant(self, y: Array) -> Array:
        return np.median(y, axis=1)


@dataclass(frozen=True)
class Huber(Cost):
    #: The error at which the loss changes from a parabola to a line.
    delta: float = 1.0

    name = "huber"
    expression = "where(|r| <= δ, r^2 / 2, δ (|r| - δ/2))"
    newton_expression = "δ / max(|r|, δ)"
    ranges = MappingProxyType({"delta": (SMALLEST_SPREAD / 100, LARGEST_VALUE)})
    convex = smooth = nonnegative = True
    max_curvature = 1.0

    def loss(self, y: Array, p: Prediction) -> Array:
        size = np.abs(p.value - y)
        return np.where(size <= self.delta, size**2 / 2, self.delta * (size - self.delta / 2))

    def slope(self, y: Array, p: Prediction) -> Array:
        return np.clip(p.value - y, -self.delta, self.delta)

    def curvature(self, y: Array, p: Prediction) -> Array:
        return np.where(np.abs(p.value - y) <= self.delta, 1.0, 0.0)

    def newton_curvature(self, y: Array, p: Prediction) -> Array:
        """The straight parts have no curvature, so they use the parabola that touches them."""
        return self.delta / np.maximum(np.abs(p.value - y), self.delta)

    def corner(self, y: Array) -> Corner:
        return Corner(y, -self.delta, self.delta)

    def suited_to(self, y: Array) -> Cost:
        """δ is half the target's typical distance from its median."""
        distances = np.abs(y - np.median(y))
        return Huber(round_down(float(np.median(distances) or distances.mean() or 2.0) / 2))

    @property
    def constants(self) -> dict[str, float]:
        return {"δ": self.delta}

    @property
    def corner_width(self) -> float:
        return self.delta


@dataclass(frozen=True)
class Quantile(Cost):
    #: The quantile that is aimed at.
    tau: float = 0.5

    name = "quantile"
    expression = "where(r < 0, τ, 1 - τ) |r|"
    newton_expression = f"0.5 / {_ERROR_SIZE}"
    ranges = MappingProxyType({"tau": (1e-4, 1 - 1e-4)})
    convex = piecewise_linear = nonnegative = True

    def loss(self, y: Array, p: Prediction) -> Array:
        return np.maximum(self.tau * (y - p.value), (1 - self.tau) * (p.value - y))

    def slope(self, y: Array, p: Prediction) -> Array:
        return (1 - self.tau) * (p.value > y) - self.tau * (p.value < y)

    def newton_curvature(self, y: Array, p: Prediction) -> Array:
        """This loss is half of MAE's plus a straight line, which adds no curvature."""
        return 0.5 / _error_size(y, p)

    def corner(self, y: Array) -> Corner:
        return Corner(y, -self.tau, 1 - self.tau)

    def best_constant(self, y: Array) -> Array:
        return np.quantile(y, self.tau, axis=1, method="inverted_cdf")

    @property
    def constants(self) -> dict[str, float]:
        return {"τ": self.tau}


class Poisson(Cost):
    name = "poisson"
    expression = "p - y ln(p) + ln(y!)"
    link = Exponential
    convex = smooth = nonnegative = logarithmic = True

    def loss(self, y: Array, p: Prediction) -> Array:
        return p.value - times(y, p.log) + scipy.special.gammaln(y + 1)

    def slope(self, y: Array, p: Prediction) -> Array:
        return p.value - y

    def curvature(self, y: Array, p: Prediction) -> Array:
        return p.value

    def check_targets(self, y: Array, column: str) -> None:
        if y.min() < 0:
            raise InputError("error.negative_count", column=column, value=float(y.min()))
        # Past this the loss is a small difference of huge terms, and its digits are lost.
        if y.max() > 1e9:
            raise InputError("error.too_large", column=column, limit=10**9)

    def best_constant(self, y: Array) -> Array:
        return np.log(np.maximum(y.mean(axis=1), 1e-20))
