"""The one number that best predicts a list of values."""

from collections.abc import Sequence

import numpy as np

from costlib.core.baseline import best_constant
from costlib.core.costs import find_cost
from costlib.core.problem import Problem
from costlib.core.rows import Rows


def best_prediction(cost: str, values: Sequence[float]) -> float:
    """Under a regression cost: the mean for MSE, the median for MAE."""
    rows = Rows.plain(np.ones((1, len(values))), np.array([values], dtype=float))
    return float(best_constant(Problem(find_cost(cost), rows))[-1])
