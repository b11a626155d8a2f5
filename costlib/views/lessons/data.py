"""The lessons' own points: few enough to work out by hand. All of them are made up."""

from dataclasses import dataclass, replace
from functools import lru_cache

import numpy as np
import pandas as pd

from costlib.core.data.dataset import Dataset
from costlib.core.landscape.landscape import Landscape, Range, in_fixed_window
from costlib.core.objective import Objective
from costlib.text import Translator
from costlib.workspace import Canvas, Settings, Workspace
from costlib.workspace.editing.drawing import drawn_source
from costlib.workspace.sketch import Sketch
from costlib.workspace.source import Window


@dataclass(frozen=True)
class Points:
    name: str
    columns: tuple[str, str]
    x: tuple[float, ...]
    y: tuple[float, ...]
    window: Window
    #: The slopes and intercepts that the reader can reach.
    w: Range
    b: Range

    def names(self, t: Translator) -> tuple[str, ...]:
        return tuple(t(f"column.{column}") for column in self.columns)

    def sketch(self, t: Translator) -> Sketch:
        x, y = np.array([self.x, self.y], dtype=float)
        return Sketch("line", x, y, None, (), self.names(t), self.window)

    def with_point(self, x: float, y: float) -> "Points":
        return replace(self, x=(*self.x, x), y=(*self.y, y))

    def workspace(self, settings: Settings) -> Workspace:
        cells = dict(zip(self.columns, (self.x, self.y), strict=True))
        source = drawn_source(f"lesson_{self.name}", cells, Canvas(self.window), translated=True)
        return Workspace(source, self.columns[:1], self.columns[1], settings=settings)


SEEDLING = Points(
    "seedling",
    ("week", "height"),
    (0, 1, 2, 3, 4),
    (3, 4, 7, 7, 9),
    (-0.4, 4.4, -1.5, 13),
    (-0.5, 4),
    (-1, 7),
)
SCATTER = Points(
    "scatter",
    ("x", "y"),
    (1, 3, 5, 7, 9),
    (2, 4, 3, 6, 5),
    (-1, 11.5, -0.5, 7.5),
    (-0.6, 1.2),
    (0, 7),
)
#: Close to a line, with a gap at x = 8 for the outlier.
ORDERLY = Points(
    "outlier",
    ("x", "y"),
    (1, 2, 3, 4, 5, 6, 7, 9),
    (2.4, 3.4, 3.6, 4.6, 4.8, 5.8, 6.1, 7.5),
    (0, 10, -1.5, 21.5),
    (-0.1, 1.6),
    (-1.5, 4.5),
)


@lru_cache(maxsize=256)
def objective_of(points: Points, cost: str, t: Translator) -> Objective:
    feature, target = points.names(t)
    frame = pd.DataFrame({feature: points.x, target: points.y})
    return Objective(Dataset.from_frame(frame, [feature], target), cost, standardize=False)


@lru_cache(maxsize=128)
def landscape_of(points: Points, cost: str, t: Translator) -> Landscape:
    return in_fixed_window(objective_of(points, cost, t), points.w, points.b)
