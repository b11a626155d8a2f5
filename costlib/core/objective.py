"""What descent minimises: a cost on a data set, plus any penalty."""

from __future__ import annotations

import math
from dataclasses import replace
from typing import Any
from weakref import WeakKeyDictionary, ref

import numpy as np
from numpy.typing import ArrayLike

from costlib.core.arrays import Array, checked_number, finite_array, lazy, read_only
from costlib.core.costs.cost import Cost
from costlib.core.costs.registry import CostName, find_cost, per_nat
from costlib.core.data.dataset import Dataset
from costlib.core.errors import InputError
from costlib.core.families.family import Family
from costlib.core.families.formulas import Curve
from costlib.core.families.linear import Linear
from costlib.core.families.network import Layers, Network
from costlib.core.fitting.baseline import constant_losses, typical_spread
from costlib.core.fitting.model import Model
from costlib.core.fitting.penalty import ElasticNet
from costlib.core.fitting.problem import Problem, targets_for
from costlib.core.fitting.rows import Rows
from costlib.core.fitting.scaling import Scaling
from costlib.core.limits import LARGEST_VALUE
from costlib.core.minimum.minimum import Minimum, find_minimum

MAX_PENALTY = 1e12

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


def checked_class_weight(class_weight: str | None, cost: Cost) -> str | None:
    if class_weight is not None and (
        not isinstance(class_weight, str) or class_weight != "balanced"
    ):
        raise InputError("error.class_weight")
    if class_weight and cost.task == "regression":
        raise InputError("error.class_weight_needs_classes")
    return class_weight


def _family_for(choice: Network | Curve | None, cost: Cost, rows: Rows) -> Family:
    outputs, width = len(rows.targets), len(rows.design)
    if choice is None:
        return Linear(outputs, width)
    if isinstance(choice, Curve):
        if outputs > 1:
            raise InputError("error.curve_has_one_output")
        return choice.family
    if not isinstance(choice, Network):
        raise InputError("error.unknown_family")
    level = float(cost.best_constant(rows.targets)[0]) if cost.task == "regression" else 0.0
    spread = typical_spread(rows.targets) if cost.in_target_units else 1.0
    # Glorot's and He's starts are made for targets of about this size.
    reach = 1.0 if 0.2 < spread < 3 else spread or 1.0
    level = level if abs(level) < LARGEST_VALUE else 0.0
    return Layers((width - 1, *choice.hidden, outputs), choice.activation, level, reach)


class Objective:
    """Parameters are (w₁ … w_d, b), one such row for each class under `cross_entropy`; or
    those of the `family`.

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
        l1: float = 0.0,
        class_weight: str | None = None,
        family: Network | Curve | None = None,
    ) -> None:
        chosen = find_cost(cost, delta, tau, log_base)
        scale = per_nat(chosen, log_base)
        targets = targets_for(chosen, data)
        self.data = data
        self.cost = cost
        self.log_base = float(log_base)
        self.family = family
        # A curve's x is in original units.
        self.standardize = bool(standardize) and not isinstance(family, Curve)
        self.l2 = checked_number(l2, "l2", 0, MAX_PENALTY)
        self.l1 = checked_number(l1, "l1", 0, MAX_PENALTY)
        self.class_weight = checked_class_weight(class_weight, chosen)
        self.delta = chosen.delta
        self.tau = chosen.tau
        scaling, design = _design(data, self.standardize)
        rows = Rows.plain(design, targets)
        if self.class_weights is not None:
            rows = rows.weighted(self.class_weights[data.classes.codes])
        penalty = ElasticNet(self.l2, self.l1)
        shaped = _family_for(family, chosen, rows)
        self.problem = Problem(chosen, shaped, penalty, rows, scaling, scale, bool(class_weight))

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

    def changed(self, degree: float | None = None, **changes: Any) -> Objective:
        """With other arguments, or on the data's polynomial of another degree."""
        names = (
            "cost",
            "log_base",
            "standardize",
            "l2",
            "delta",
            "tau",
            "l1",
            "class_weight",
            "family",
        )
        data = self.data if degree is None else self.data.without_terms().polynomial(int(degree))
        arguments: dict[str, Any] = {"data": data, **{name: getattr(self, name) for name in names}}
        return Objective(**arguments | changes)

    @lazy
    def class_weights(self) -> Array | None:
        """m/(K·mₖ) for each class."""
        if not self.class_weight:
            return None
        classes = self.data.classes
        sizes = np.bincount(classes.codes, minlength=len(classes.labels))
        return len(self.data) / (np.count_nonzero(sizes) * np.maximum(sizes, 1))

    @lazy
    def constant_cost(self) -> float:
        """J₀, the cost of the best constant prediction."""
        with np.errstate(all="ignore"):
            cost = float(constant_losses(self.problem) @ self.problem.rows.weights)
        # A typed loss may be undefined at every constant, or fall without end.
        return cost if abs(cost) < 1e250 else 1.0

    def checked(self, params: ArrayLike, name: str = "params") -> Array:
        flat = np.ravel(finite_array(params, name))
        if len(flat) != self.problem.size:
            raise InputError("error.param_count", count=len(flat), expected=self.problem.size)
        return flat

    @lazy
    def _minimum(self) -> Minimum:
        best = find_minimum(self.problem)
        if self.data.powers is None or self.problem.penalty or not best.certain:
            return best
        bends = np.linalg.eigvalsh(self.problem.gram)
        if bends[0] > 1e-14 * bends[-1]:
            return best
        # High powers of a column far from 0 are alike to the last digit. The same polynomials of
        # the centred column show whether that has hidden a lower cost.
        least = find_minimum(self.changed(data=self.data.centred(), standardize=True).problem).cost
        lost = abs(best.cost - least) > 1e-6 * abs(least) + 1e-12 * abs(self.constant_cost)
        return replace(best, certain=False, is_blurred=True) if lost else best
