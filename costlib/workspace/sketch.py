"""Data as points on a plane, which is how it is plotted and how it is drawn."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from costlib.core.arrays import Array
from costlib.core.costs.cost import Task
from costlib.core.data.dataset import Dataset
from costlib.workspace.source import Window

MOST_POINTS = 1_000
Shape = Literal["line", "levels", "rugs", "regions"]
PROBABILITY_RANGE = (-0.14, 1.14)


@dataclass(frozen=True, eq=False)
class Sketch:
    """`line` has the target as its height; `levels` two classes, at 0 and 1; `rugs` more
    classes, in rows under the axis; `regions` a second feature."""

    shape: Shape
    x: Array
    y: Array
    #: Each point's index into `classes`.
    slots: Array | None
    classes: tuple[str, ...]
    #: The features' names and then the target's.
    names: tuple[str, ...]
    window: Window
    #: For `levels`, the slot of the class at height 1.
    positive: int = 1


def shown_rows(count: int, most: int = MOST_POINTS) -> Array:
    """All rows, or a seeded sample of them in their own order."""
    if count <= most:
        return np.arange(count)
    return np.sort(np.random.default_rng(0).choice(count, most, replace=False))


def padded(values: Array, share: float = 0.08) -> tuple[float, float]:
    low, high = float(values.min()), float(values.max())
    is_level = high - low <= 1e-13 * abs(high)
    margin = abs(high) / 2 or 1.0 if is_level else share * (high - low)
    return low - margin, high + margin


def sketch_of(data: Dataset, task: Task, rows: Array | None = None) -> Sketch | None:
    """None where the data has too many features for a plane."""
    if data.inputs > (1 if task == "regression" else 2):
        return None
    rows = shown_rows(len(data)) if rows is None else rows
    names = (*data.features[: data.inputs], data.target)
    x, across = data.x[rows, 0], padded(data.x[:, 0])
    if task == "regression":
        return Sketch("line", x, data.y[rows], None, (), names, (*across, *padded(data.y, 0.16)))
    labels, slots, positive = data.classes.labels, data.classes.codes[rows], data.classes.positive
    if data.inputs == 2:
        window = (*across, *padded(data.x[:, 1]))
        return Sketch("regions", x, data.x[rows, 1], slots, labels, names, window)
    if positive is None:
        gap = min(0.07, 0.4 / len(labels))
        window = (*across, -gap * (len(labels) + 1), 1.05)
        return Sketch("rugs", x, -gap * (slots + 1), slots, labels, names, window)
    heights, window = (slots == positive).astype(float), (*across, *PROBABILITY_RANGE)
    return Sketch("levels", x, heights, slots, labels, names, window, positive)
