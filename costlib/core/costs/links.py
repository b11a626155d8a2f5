"""Link functions, which turn scores into predictions. Arrays are (…, outputs, examples).

Logarithms come straight from the scores, never from rounded probabilities: a score of 40 on the
wrong side must cost 40, though its probability rounds to 1.
"""

from typing import ClassVar

import numpy as np

from costlib.core.arrays import Array, lazy


class Prediction:
    """Predictions that are used as they are given. Each link function is a subclass."""

    #: The link's name in `stage/preview.js`.
    name: ClassVar[str] = "identity"
    #: Whether some predictions are reached only by an infinite score.
    saturates: ClassVar[bool] = False

    def __init__(self, scores: Array) -> None:
        self.scores = scores

    @staticmethod
    def scores_for(values: Array) -> Array:
        return values

    @lazy
    def value(self) -> Array:
        return self.scores

    @lazy
    def log(self) -> Array:
        with np.errstate(divide="ignore"):
            return np.asarray(np.log(self.value))

    @lazy
    def log_complement(self) -> Array:
        """log(1 − p)"""
        with np.errstate(divide="ignore"):
            return np.asarray(np.log1p(-self.value))


class Identity(Prediction):
    """ŷ = z"""


class Exponential(Prediction):
    """ŷ = eᶻ"""

    name, saturates = "exponential", True

    @staticmethod
    def scores_for(values: Array) -> Array:
        return np.log(values)

    @lazy
    def value(self) -> Array:
        with np.errstate(over="ignore"):
            return np.asarray(np.exp(self.scores))

    @lazy
    def log(self) -> Array:
        return self.scores


class Sigmoid(Prediction):
    """p = 1 / (1 + e⁻ᶻ)"""

    name, saturates = "sigmoid", True

    @staticmethod
    def scores_for(values: Array) -> Array:
        return np.log(values / (1 - values))

    @lazy
    def value(self) -> Array:
        with np.errstate(over="ignore"):
            return np.asarray(1 / (1 + np.exp(-self.scores)))

    @lazy
    def log(self) -> Array:
        return np.asarray(np.minimum(self.scores, 0) - self._softplus_remainder)

    @lazy
    def log_complement(self) -> Array:
        return np.asarray(np.minimum(-self.scores, 0) - self._softplus_remainder)

    @lazy
    def _softplus_remainder(self) -> Array:
        return np.asarray(np.log1p(np.exp(-np.abs(self.scores))))


class Softmax(Prediction):
    """pₖ = exp(zₖ) / Σⱼ exp(zⱼ)"""

    name, saturates = "softmax", True

    @staticmethod
    def scores_for(values: Array) -> Array:
        return np.log(values) - np.log(values).mean()

    @lazy
    def value(self) -> Array:
        return np.asarray(np.exp(self.log))

    @lazy
    def log(self) -> Array:
        shifted = self.scores - self.scores.max(axis=-2, keepdims=True)
        return np.asarray(shifted - np.log(np.exp(shifted).sum(axis=-2, keepdims=True)))
