"""The best line through the origin."""

import numpy as np

from costlib.core.arrays import Array
from costlib.core.objective import Objective


def best_weight(objective: Objective) -> Array:
    """The (w, 0) with the least squared cost. Its slope along w is linear, so two values fix it."""
    at_zero, at_one = (objective.gradient((w, 0))[0] for w in (0, 1))
    return np.array([at_zero / (at_zero - at_one), 0.0])
