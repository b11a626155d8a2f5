"""A fitted model, in the user's own units."""

from dataclasses import dataclass, field

from numpy.typing import ArrayLike

from costlib.core.arrays import Array, finite_array
from costlib.core.costs import LINKS, Task
from costlib.core.errors import InputError


@dataclass(frozen=True, eq=False)
class Model:
    #: (outputs, features + 1), the intercept last.
    _coefficients: Array = field(repr=False)
    task: Task

    @property
    def intercept(self) -> float | Array:
        """A number; for softmax, one for each class."""
        intercepts = self._coefficients[:, -1]
        return intercepts if self.task == "multiclass" else float(intercepts[0])

    @property
    def weights(self) -> Array:
        """(features,); for softmax, (classes, features)."""
        weights = self._coefficients[:, :-1]
        return weights if self.task == "multiclass" else weights[0]

    def predict(self, x: ArrayLike) -> Array:
        """Numbers or probabilities, one for each row of `x`; for softmax, a row for each."""
        rows, weights = finite_array(x, "x"), self._coefficients[:, :-1]
        if rows.ndim != 2 or rows.shape[1] != weights.shape[1]:
            raise InputError("error.row_width", count=weights.shape[1])
        predicted = LINKS[self.task](weights @ rows.T + self._coefficients[:, -1:]).value
        return predicted.T if self.task == "multiclass" else predicted[0]

    def __repr__(self) -> str:
        return f"Model(intercept={self.intercept!r}, weights={self.weights!r})"
