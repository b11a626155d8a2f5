"""What descent minimises: a cost on a data set, plus any penalty."""

import math
from weakref import WeakKeyDictionary, ref

import numpy as np
from numpy.typing import ArrayLike

from costlib.core.arrays import Array, checked_number, finite_array, lazy, read_only
from costlib.core.costs.registry import CostName, find_cost, per_nat
from costlib.core.data.dataset import Dataset
from costlib.core.errors import InputError
from costlib.core.fitting.baseline import best_constant
from costlib.core.fitting.family import Linear
from costlib.core.fitting.model import Model
from costlib.core.fitting.penalty import L2
from costlib.core.fitting.problem import Problem, targets_for
from costlib.core.fitting.rows import Rows
from costlib.core.fitting.scaling import Scaling
from costlib.core.minimum.minimum import Minimum, find_minimum

MAX_L2 = 1e12

# As large as the data itself, so all objectives on one data set share it, and the last frees it.
_standardised: WeakKeyDictionary[Dataset, tuple[Scaling, ref[Array]]] = WeakKeyDictionary()


def _design(data: Dataset, standardize: bool) -> tuple[Scaling, Array]:
    if not standardize:
        return Scaling.none(data.x), data.design
    scaling, shared = _standardised.get(data) or (Scaling.standard(data.x), lambda: None)
    if (design := shared()) is None:
        design = read_only(scaling.design(data.x))
        _standardised[data] = scaling, ref(design)
    return scaling, design


class Objective:
    """Parameters are (w₁ … w_d, b), one such row for each class under `cross_entropy`.

    They live in the space being descended, which is standardised unless `standardize` is false.
    """

    def __init__(
        self,
        data: Dataset,
        cost: CostName = "mse",
        log_base: float = math.e,
        standardize: bool = True,
        l2: float = 0.0,
        *,
        delta: float = 1.0,
        tau: float = 0.5,
    ) -> None:
        chosen = find_cost(cost, delta, tau, log_base)
        scale, l2 = per_nat(chosen, log_base), checked_number(l2, "l2", 0, MAX_L2)
        targets = targets_for(chosen, data)
        self.data = data
        self.cost = cost
        self.log_base = float(log_base)
        self.standardize = bool(standardize)
        self.l2 = l2
        self.delta = chosen.delta
        self.tau = chosen.tau
        scaling, design = _design(data, self.standardize)
        family, rows = Linear(len(targets), len(design)), Rows.plain(design, targets)
        self.problem = Problem(chosen, family, L2(l2), rows, scaling, scale)

    def value(self, params: ArrayLike) -> float:
        return float(self.problem.value(self.checked(params)))

    def gradient(self, params: ArrayLike) -> Array:
        return self.problem.value_and_gradient(self.checked(params))[1]

    def model(self, params: ArrayLike) -> Model:
        """The model that these parameters stand for, in original units."""
        return self.problem.model(self.checked(params))

    def minimum(self) -> Minimum:
        """The true minimum, found without descent."""
        return self._minimum

    def stable_rate(self) -> float | None:
        """2/L. For the squared costs plain descent is stable exactly below it; for other smooth
        costs it is safe, but no sharp limit. None where the curvature has no bound, as for MAE."""
        steepness = self.problem.steepness
        return None if steepness is None else 2 / steepness

    def __repr__(self) -> str:
        return f"Objective({self.data!r}, cost={self.cost!r})"

    @lazy
    def constant_cost(self) -> float:
        """J₀, the cost of the best constant prediction."""
        with np.errstate(all="ignore"):
            cost = float(self.problem.value(best_constant(self.problem)))
        # A typed loss may be undefined at every constant, or fall without end.
        return cost if abs(cost) < 1e250 else 1.0

    def checked(self, params: ArrayLike, name: str = "params") -> Array:
        flat = np.ravel(finite_array(params, name))
        if len(flat) != self.problem.size:
            raise InputError("error.param_count", count=len(flat), expected=self.problem.size)
        return flat

    @lazy
    def _minimum(self) -> Minimum:
        return find_minimum(self.problem)
