"""Data as points on a plane, which is how it is plotted and how it is drawn."""

from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from costlib.core.arrays import Array
from costlib.core.costs.cost import Task
from costlib.core.data.dataset import Dataset
from costlib.core.descent.run import Run
from costlib.workspace.source import Window

MOST_POINTS = 1_000
_FURTHEST_START = 30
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


def showing_the_start(sketch: Sketch, run: Run) -> Sketch:
    """With a taller window, if the model of an exercise's own start would be wholly outside it."""
    left, right, bottom, top = sketch.window
    if sketch.shape != "line" or not (run.settings.start or run.settings.course):
        return sketch
    with np.errstate(all="ignore"):
        heights = run.objective.model(run.params[0]).predict(np.linspace(left, right, 20)[:, None])
    if not np.isfinite(heights).all() or (heights.min() <= top and heights.max() >= bottom):
        return sketch
    # From much further off, the data would shrink to a line itself.
    reach = _FURTHEST_START * (top - bottom)
    near = np.quantile(heights, 0.6 if heights.max() < bottom else 0.4)
    if not bottom - reach < near < top + reach:
        return sketch
    low, high = padded(np.array([bottom, top, near]), 0.05)
    return replace(sketch, window=(left, right, low, high))
