"""A landscape in a window of the caller's choice, which holds still while data and runs change."""

import numpy as np

from costlib.core.arrays import read_only
from costlib.core.landscapes import Landscape
from costlib.core.objective import Objective
from costlib.core.plane import Plane
from costlib.core.surface import grid_costs

Range = tuple[float, float]


def framed_landscape(objective: Objective, w: Range, b: Range, resolution: int = 64) -> Landscape:
    """For an objective whose only parameters are w and b."""
    plane = Plane(np.zeros(2), np.eye(2), (0, 1))
    u, v = np.linspace(*w, resolution), np.linspace(*b, resolution)
    costs, sample_size = grid_costs(objective._problem, plane, u, v, None)
    return Landscape(read_only(u), read_only(v), read_only(costs), 1.0, sample_size, plane)
