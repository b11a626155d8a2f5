"""What descent minimises: a cost on a data set, plus any penalty."""

from __future__ import annotations

import math
from dataclasses import replace
from typing import Any
from weakref import WeakKeyDictionary, ref

import numpy as np
from numpy.typing import ArrayLike

from costlib.core.arrays import Array, finite_array, lazy, read_only
from costlib.core.costs.cost import Cost
from costlib.core.costs.registry import CostName, per_nat
from costlib.core.data.dataset import Dataset
from costlib.core.errors import InputError
from costlib.core.families.family import Family, Shape
from costlib.core.fitting.baseline import constant_losses, typical_spread
from costlib.core.fitting.model import Model
from costlib.core.fitting.penalty import ElasticNet
from costlib.core.fitting.problem import Problem, targets_for
from costlib.core.fitting.rows import Rows
from costlib.core.fitting.scaling import Scaling
from costlib.core.limits import LARGEST_VALUE
from costlib.core.minimum.minimum import Minimum, find_minimum
from costlib.core.settings import Settings, Stage, check_names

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


def _shape(cost: Cost, rows: Rows) -> Shape:
    level = float(cost.best_constant(rows.targets)[0]) if cost.task == "regression" else 0.0
    spread = typical_spread(rows.targets) if cost.in_target_units else 1.0
    # Glorot's and He's starts are made for targets of about this size.
    reach = 1.0 if 0.2 < spread < 3 else spread or 1.0
    level = level if abs(level) < LARGEST_VALUE else 0.0
    return Shape(len(rows.design) - 1, len(rows.targets), level, reach)


class Objective:
    """A cost on some data, plus any penalty. Keywords are the settings of the objective's stage.

    The parameters are (w₁ … w_d, b), one such row for each class under `cross_entropy`, or those
    of the `family`. They apply to standardised features unless `standardize` is false.
    """

    def __init__(
        self,
        data: Dataset,
        cost: CostName = "mse",
        log_base: float = math.e,
        standardize: bool = True,
        l2: float = 0.0,
        *,
        delta: float | None = 1.0,
        **settings: Any,
    ) -> None:
        check_names(settings, Stage.OBJECTIVE, Stage.OBJECTIVE)
        if not isinstance(data, Dataset):
            raise InputError("error.not_a_dataset")
        named: Any = {
            "cost": cost,
            "log_base": log_base,
            "standardize": bool(standardize),
            "l2": l2,
        }
        self._build(data, Settings(degree=data.degree, delta=delta, **named | settings))

    @classmethod
    def of(cls, data: Dataset, settings: Settings) -> Objective:
        """The objective that `settings` describe, on data that already has their degree."""
        objective = cls.__new__(cls)
        objective._build(data, settings)  # noqa: SLF001
        return objective

    def _build(self, data: Dataset, settings: Settings) -> None:
        if not settings.uses_data:
            raise InputError("error.unknown_family")
        self.data, self.settings = data, settings.up_to(Stage.OBJECTIVE)
        targets = targets_for(settings.loss, data)
        cost = settings.loss if settings.delta else settings.loss.suited_to(data.y)
        scaling, design = _design(data, self.standardize)
        rows = Rows.plain(design, targets)
        if self.class_weights is not None:
            rows = rows.weighted(self.class_weights[data.classes.codes])
        # Finding the targets' level takes a pass over them, which a start at zero can skip.
        is_drawn = settings.family.has_random_start
        shape = _shape(cost, rows) if is_drawn else Shape(len(design) - 1, len(targets))
        family, penalty = settings.family.bound(shape), ElasticNet(settings.l2, settings.l1)
        unit, is_balanced = per_nat(cost, settings.log_base), bool(settings.class_weight)
        self.problem = Problem(cost, family, penalty, rows, scaling, unit, is_balanced)

    @property
    def cost(self) -> CostName:
        return self.settings.cost

    @property
    def family(self) -> Family:
        return self.problem.family

    @property
    def standardize(self) -> bool:
        return bool(self.settings.applying.get("standardize"))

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

    def changed(self, **changes: Any) -> Objective:
        return self.under(replace(self.settings, **changes))

    def under(self, settings: Settings) -> Objective:
        """The objective of other settings on the same rows. It is this one if they agree."""
        if settings.key(Stage.OBJECTIVE) == self.settings.key(Stage.OBJECTIVE):
            return self
        data = self.data
        if settings.degree != self.settings.degree:
            data = data.without_terms().polynomial(settings.degree)
        return Objective.of(data, settings)

    @lazy
    def class_weights(self) -> Array | None:
        """Each class's weight, m/(K·mₖ), or None if the classes are not balanced."""
        if not self.settings.class_weight:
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
        least = find_minimum(
            Objective.of(self.data.centred(), replace(self.settings, standardize=True)).problem
        ).cost
        lost = abs(best.cost - least) > 1e-6 * abs(least) + 1e-12 * abs(self.constant_cost)
        return replace(best, certain=False, is_blurred=True) if lost else best
