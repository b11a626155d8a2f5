"""A bare function of x and y, to descend with no data."""

import numpy as np

from costlib.core.arrays import Array, lazy
from costlib.core.costs.cost import Cost
from costlib.core.costs.links import Prediction
from costlib.core.data.dataset import Dataset
from costlib.core.families.formulas import Surface
from costlib.core.fitting.penalty import ElasticNet
from costlib.core.fitting.problem import Problem
from costlib.core.fitting.rows import Rows
from costlib.core.fitting.scaling import Scaling
from costlib.core.objective import Objective

_ONE_EXAMPLE = Dataset(np.ones((2, 1)), np.zeros(1), ("x",), "f", None, np.zeros(1, int))


class _Height(Cost):
    """The score itself."""

    name, expression, smooth = "function", "p", True

    def loss(self, y: Array, p: Prediction) -> Array:
        return p.value

    def slope(self, y: Array, p: Prediction) -> Array:
        return np.ones_like(p.value)

    def curvature(self, y: Array, p: Prediction) -> Array:
        return np.zeros_like(p.value)


class Function(Objective):
    """f(x, y), whose parameters are (x, y). It starts from (1, 1).

    To the rest of the core it is the cost of one example, whose score and whose loss are both f.
    """

    def __init__(self, formula: str) -> None:
        super().__init__(_ONE_EXAMPLE, standardize=False)
        surface, rows = Surface(formula), Rows.plain(_ONE_EXAMPLE.design, np.zeros((1, 1)))
        self.formula = surface.formula
        scaling = Scaling.none(_ONE_EXAMPLE.x)
        self.problem = Problem(_Height(), surface.family, ElasticNet(), rows, scaling)

    def __repr__(self) -> str:
        return f"Function({self.formula!r})"

    @lazy
    def constant_cost(self) -> float:
        """The yardstick for convergence: a height that is common two units from the origin."""
        angles = np.arange(24) / 24 * 2 * np.pi + 0.1
        heights = self.problem.value(2 * np.column_stack([np.cos(angles), np.sin(angles)]))
        heights = heights[np.abs(heights) < 1e250]
        return float(np.quantile(heights, 0.75)) if len(heights) else 1.0
