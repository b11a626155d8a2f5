"""A fitted model, in the user's own units."""

from dataclasses import dataclass, field

import numpy as np
from numpy.typing import ArrayLike

from costlib.core.arrays import Array, finite_array
from costlib.core.costs.cost import Task
from costlib.core.costs.links import Prediction
from costlib.core.errors import InputError
from costlib.core.families.family import Family


@dataclass(frozen=True, eq=False)
class Model:
    family: Family = field(repr=False)
    params: Array = field(repr=False)
    features: int
    task: Task
    link: type[Prediction]

    @property
    def coefficients(self) -> Array:
        """(outputs, features + 1), the intercept last."""
        if not self.family.is_linear:
            raise AttributeError("Only a linear model has weights. This one has `parameters`.")
        return self.params.reshape(-1, self.features + 1)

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

    @property
    def parameters(self) -> dict[str, float]:
        """By name, for a curve, a function or a network."""
        if self.family.is_linear:
            raise AttributeError("A linear model has `weights` and an `intercept`.")
        return dict(zip(self.family.names, self.params.tolist(), strict=True))

    def predict(self, x: ArrayLike) -> Array:
        """Numbers or probabilities, one for each row of `x`; for softmax, a row for each."""
        rows = finite_array(x, "x")
        if rows.ndim != 2 or rows.shape[1] != self.features:
            raise InputError("error.row_width", count=self.features)
        if not len(rows):
            return np.empty((0, self.family.outputs) if self.task == "multiclass" else 0)
        design = np.vstack([rows.T, np.ones(len(rows))])
        predicted = self.link(self.family.scores(self.params, design)).value
        return predicted.T if self.task == "multiclass" else predicted[0]

    def __repr__(self) -> str:
        if not self.family.is_linear:
            return f"Model(parameters={self.parameters!r})"
        return f"Model(intercept={self.intercept!r}, weights={self.weights!r})"
