"""The objective along one parameter, with all the others where a step has them."""

import numpy as np

from costlib.core.arrays import Array
from costlib.core.fitting.problem import Problem
from costlib.core.progress import report


def cuts(problem: Problem, points: Array, position: int, places: Array) -> Array:
    """The objective as (points, places). It is NaN where it is undefined."""
    heights = np.empty((len(points), len(places)))
    with np.errstate(all="ignore"):
        for done, point in enumerate(points):
            report("landscape", done / len(points))
            line = np.tile(point, (len(places), 1))
            line[:, position] = places
            heights[done] = problem.value(line)
    return np.where(np.abs(heights) < 1e250, heights, np.nan)
