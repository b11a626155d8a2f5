"""What descent minimises: a cost on a data set, plus any penalty."""

from __future__ import annotations

import math
from collections.abc import Hashable
from dataclasses import replace
from typing import Any
from weakref import WeakKeyDictionary, ref

import numpy as np
from numpy.typing import ArrayLike

from costlib.core.arrays import Array, finite_array, lazy, read_only
from costlib.core.costs.cost import Cost
from costlib.core.costs.registry import CostName, per_nat
from costlib.core.courses import PENALTY_FACTORS
from costlib.core.data.dataset import Dataset
from costlib.core.data.polynomial import shifted
from costlib.core.errors import InputError
from costlib.core.families.family import Family, Shape
from costlib.core.families.formulas import Curve
from costlib.core.fitting.baseline import constant_losses, typical_constant_loss, typical_spread
from costlib.core.fitting.model import Model
from costlib.core.fitting.penalty import ElasticNet
from costlib.core.fitting.problem import Problem, targets_for
from costlib.core.fitting.rows import Rows
from costlib.core.fitting.scaling import Scaling
from costlib.core.limits import LARGEST_VALUE
from costlib.core.minimum.curve_start import start_from_data
from costlib.core.minimum.minimum import Minimum, find_minimum
from costlib.core.settings import EARLIER, Settings, Stage, check_names
from costlib.text import Message
from costlib.text.translator import Tuple

# As large as the data itself, so all objectives on one data set share it, and the last frees it.
_standardised: WeakKeyDictionary[Dataset, dict[Hashable, tuple[Scaling, ref[Array]]]]
_standardised = WeakKeyDictionary()


#: With no penalty the scaling changes no fit, and this one loses no digits.
EXACT_POWERS = {"standardize": True, "scaling": "standard", "centre_powers": True}


def checked_fixed(settings: Settings, family: Family) -> dict[int, float]:
    fixed = dict(settings.fixed or ())
    if max(fixed, default=0) >= family.size:
        raise InputError("error.fixed_position", place=max(fixed), count=family.size)
    if len(fixed) == family.size:
        raise InputError("error.all_fixed")
    return fixed


def _design(data: Dataset, settings: Settings) -> tuple[Scaling, Array]:
    if not settings.applying.get("standardize"):
        return Scaling.none(data.x), data.design
    powers = data.powers if settings.applying.get("centre_powers") else None
    is_centred = settings.applying.get("intercept", True)
    kind = powers is not None, settings.has_orthogonal_terms, settings.scaling, is_centred
    scaling, shared = _standardised.setdefault(data, {}).get(kind) or (None, lambda: None)
    if not scaling:
        scaling = (
            Scaling.of(settings.scaling, data.x, is_centred)
            if powers is None
            else Scaling.of_powers(data.x, powers, kind[1])
        )
    if (design := shared()) is None:
        design = read_only(scaling.design(data.x))
        _standardised[data][kind] = scaling, ref(design)
    return scaling, design


def _shape(cost: Cost, rows: Rows, settings: Settings) -> Shape:
    has_intercept = settings.applying.get("intercept", True)
    shape = Shape(len(rows.design) - 1, len(rows.targets), has_intercept=has_intercept)
    if not settings.family.has_random_start or cost.task != "regression":
        return shape
    level = float(cost.best_constant(rows.targets)[0])
    is_scaled = bool(settings.applying.get("scale_target"))
    spread = typical_spread(rows.targets) if cost.in_target_units else 1.0
    # Glorot's and He's starts are made for targets of about this size.
    reach = 1.0 if 0.2 < spread < 3 and not is_scaled else spread or 1.0
    level = level if abs(level) < LARGEST_VALUE else 0.0
    return shape._replace(level=level, reach=reach, is_scaled=is_scaled)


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
        if "course" in settings:
            raise InputError("error.course_is_for_explore")
        self._build(data, Settings(degree=data.degree, delta=delta, **EARLIER | named | settings))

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
        scaling, design = _design(data, settings)
        rows = Rows.plain(design, targets)
        if self.class_weights is not None:
            rows = rows.weighted(self.class_weights[data.classes.codes])
        shape, columns = _shape(cost, rows, settings), data.take(np.empty(0, int))
        family, share = settings.family.bound(shape), self.penalty_share
        penalty = ElasticNet(share * settings.l2, share * settings.l1)
        scale, is_balanced = per_nat(cost, settings.log_base), bool(settings.class_weight)
        self.problem = Problem(cost, family, penalty, rows, scaling, columns, scale, is_balanced)
        count = len(data) if settings.reduction == "sum" else 1
        self.problem = replace(self.problem, count=count, fixed=checked_fixed(settings, family))
        if shape.is_scaled:
            unit = typical_constant_loss(self.problem)
            self.problem = replace(self.problem, unit=unit if 0 < unit < np.inf else 1.0)
        if isinstance(family, Curve) and family.needs_start:
            family = family.started_at(start_from_data(self.problem))
            self.problem = replace(self.problem, family=family)
            self.settings = replace(self.settings, family=family)

    @property
    def cost(self) -> CostName:
        return self.settings.cost

    @property
    def family(self) -> Family:
        return self.problem.family

    @property
    def standardize(self) -> bool:
        return bool(self.settings.applying.get("standardize"))

    @property
    def penalty_share(self) -> float:
        """What λ is multiplied by."""
        factor, is_per_row = PENALTY_FACTORS[self.settings.penalty_factor]
        return factor / len(self.data) if is_per_row else factor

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
        return 2 / steepness if steepness else None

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

    def as_a_mean(self) -> Objective:
        """A sum divided by the number of rows, penalty and all."""
        penalty, count = self.problem.penalty, self.problem.count
        l2, l1 = penalty.l2 / count, penalty.l1 / count
        return self.changed(reduction="mean", penalty_factor="1", l2=l2, l1=l1)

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
            cost = self.problem.count * float(
                constant_losses(self.problem) @ self.problem.rows.weights
            )
        # A typed loss may be undefined at every constant, or fall without end.
        return cost if abs(cost) < 1e250 else 1.0

    def in_own_units(self, params: Array) -> Array:
        """A linear model's parameters, or a stack of them, on the features as they are."""
        family, scaling = self.problem.linear, self.problem.scaling
        rows = scaling.to_original(family.with_intercepts(params))
        if scaling.origin is not None and self.data.powers is not None:
            rows = shifted(rows, self.data.powers, scaling.origin)
        return rows[..., : family.width].reshape(params.shape)

    def from_own_units(self, params: Array) -> Array:
        family, scaling = self.problem.linear, self.problem.scaling
        rows = family.with_intercepts(params)
        if scaling.origin is not None and self.data.powers is not None:
            rows = shifted(rows, self.data.powers, -scaling.origin)
        return scaling.from_original(rows)[:, : family.width].ravel()

    def place(self, params: Array) -> Message:
        """Names a point of a formula, as in (x; y) = (1; 2)."""
        names, values = Tuple(self.family.names), Tuple(params.tolist())
        return Message("finding.place", {"names": names, "values": values})

    def checked(self, params: ArrayLike, name: str = "params") -> Array:
        flat = np.ravel(finite_array(params, name))
        if len(flat) != self.problem.size:
            raise InputError("error.param_count", count=len(flat), expected=self.problem.size)
        return flat

    @lazy
    def _minimum(self) -> Minimum:
        problem, best = self.problem, find_minimum(self.problem)
        is_polynomial = self.data.powers is not None and problem.family.is_linear
        if not is_polynomial or problem.penalty or self.settings.has_orthogonal_terms:
            return best
        if problem.is_restricted:
            return best
        bends = np.linalg.eigvalsh(problem.gram)
        if bends[0] > 1e-12 * bends[-1]:
            return best
        # Rounding in the powers as they are may hide a lower cost from the solver.
        exact = self.changed(**EXACT_POWERS).minimum()
        if abs(best.cost - exact.cost) <= 1e-8 * abs(exact.cost) + 1e-14 * abs(self.constant_cost):
            return best
        params = read_only(problem.scaling.from_original(exact.model.coefficients).ravel())
        # The powers as they are may be unable to hold that model. The nearer of the two is kept.
        params = min(params, best.params, key=lambda each: float(problem.value(each)))
        return replace(exact, params=params, level_moves=exact.level_moves[:0])
