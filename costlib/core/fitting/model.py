"""A fitted model, in the user's own units."""

from dataclasses import dataclass, field

from numpy.typing import ArrayLike

from costlib.core.arrays import Array, finite_array
from costlib.core.costs.cost import Task
from costlib.core.costs.links import Prediction
from costlib.core.errors import InputError


@dataclass(frozen=True, eq=False)
class Model:
    #: (outputs, features + 1), the intercept last.
    coefficients: Array = field(repr=False)
    task: Task
    link: type[Prediction]

    @property
    def intercept(self) -> float | Array:
        """A number; for softmax, one for each class."""
        intercepts = self.coefficients[:, -1]
        return intercepts if self.task == "multiclass" else float(intercepts[0])

    @property
    def weights(self) -> Array:
        """(features,); for softmax, (classes, features)."""
        weights = self.coefficients[:, :-1]
        return weights if self.task == "multiclass" else weights[0]

    def predict(self, x: ArrayLike) -> Array:
        """Numbers or probabilities, one for each row of `x`; for softmax, a row for each."""
        rows, weights = finite_array(x, "x"), self.coefficients[:, :-1]
        if rows.ndim != 2 or rows.shape[1] != weights.shape[1]:
            raise InputError("error.row_width", count=weights.shape[1])
        predicted = self.link(weights @ rows.T + self.coefficients[:, -1:]).value
        return predicted.T if self.task == "multiclass" else predicted[0]

    def __repr__(self) -> str:
        return f"Model(intercept={self.intercept!r}, weights={self.weights!r})"
