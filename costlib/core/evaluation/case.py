"""A prediction for one new row."""

from dataclasses import dataclass

import numpy as np

from costlib.core.arrays import Array
from costlib.core.data.dataset import Dataset
from costlib.core.fitting.model import Model


@dataclass(frozen=True, eq=False)
class Case:
    inputs: Array
    #: One for each output.
    scores: Array
    predictions: Array
    #: The positions of the inputs that lie outside the data.
    outside: list[int]


def predict_case(model: Model, data: Dataset, inputs: Array) -> Case:
    own = data.x[:, : data.inputs]
    is_outside = (inputs < own.min(axis=0)) | (inputs > own.max(axis=0))
    with np.errstate(all="ignore"):
        scores = model.scores(inputs[None])
        predictions = model.link(scores).value[:, 0]
    return Case(inputs, scores[:, 0], predictions, np.flatnonzero(is_outside).tolist())


def typical_case(data: Dataset) -> tuple[float, ...]:
    """The inputs of the row whose first feature is in the middle."""
    row = np.argsort(data.x[:, 0])[len(data) // 2]
    return tuple(data.x[row, : data.inputs].tolist())
