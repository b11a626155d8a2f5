"""A fitted model, in the user's own units."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from costlib.core.arrays import Array, finite_array
from costlib.core.costs.cost import Task
from costlib.core.costs.links import Prediction
from costlib.core.data.dataset import Dataset
from costlib.core.data.polynomial import shifted, terms_of
from costlib.core.errors import InputError
from costlib.core.families.family import Family


@dataclass(frozen=True, eq=False, repr=False)
class Model:
    family: Family
    params: Array
    #: The data that it was fitted to, without its rows.
    columns: Dataset
    task: Task
    link: type[Prediction]
    #: For a polynomial in x − origin, whose `params` are the coefficients of those powers.
    origin: Array | None = None

    @property
    def coefficients(self) -> Array:
        """The weights on the data's features and then the intercept, in a row for each output."""
        if not self.family.is_linear:
            raise AttributeError("Only a linear model has weights. This one has `parameters`.")
        rows, powers = self.params.reshape(self.family.outputs, -1), self.columns.powers
        return rows if self.origin is None or powers is None else shifted(rows, powers, self.origin)

    @property
    def intercept(self) -> float | Array:
        """The intercept, or under softmax one for each class."""
        intercepts = self.coefficients[:, -1]
        return intercepts if self.task == "multiclass" else float(intercepts[0])

    @property
    def weights(self) -> Array:
        """One weight for each feature, or under softmax a row of them for each class."""
        weights = self.coefficients[:, :-1]
        return weights if self.task == "multiclass" else weights[0]

    @property
    def parameters(self) -> dict[str, float]:
        """The parameters of a curve, a function or a network, by name."""
        if self.family.is_linear:
            raise AttributeError("A linear model has `weights` and an `intercept`.")
        return dict(zip(self.family.names, self.params.tolist(), strict=True))

    def predict(self, x: ArrayLike) -> Array:
        """Numbers or probabilities, one for each row of `x`; for softmax, a row for each.

        A frame's columns are taken by name. Other rows hold the features in order, and may leave
        out a polynomial's further terms.
        """
        data = self.columns
        rows = data.inputs_in(x) if hasattr(x, "columns") else finite_array(x, "x")  # type: ignore[arg-type]
        if rows.ndim != 2 or rows.shape[1] not in (data.inputs, len(data.features)):
            raise InputError("error.row_width", count=len(data.features))
        if not len(rows):
            return np.empty((0, self.family.outputs) if self.task == "multiclass" else 0)
        predicted = self.link(self.scores(rows)).value
        return predicted.T if self.task == "multiclass" else predicted[0]

    def scores(self, rows: Array) -> Array:
        data = self.columns
        if data.powers is not None and (self.origin is not None or rows.shape[1] == data.inputs):
            origin = 0.0 if self.origin is None else self.origin
            rows = terms_of(rows[:, : data.inputs] - origin, data.powers).T
        return self.family.scores(self.params, np.vstack([rows.T, np.ones(len(rows))]))

    def __repr__(self) -> str:
        if not self.family.is_linear:
            return f"Model(parameters={self.parameters!r})"
        return f"Model(intercept={self.intercept!r}, weights={self.weights!r})"
