"""The arithmetic behind an `Objective`. Nothing here checks input."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Protocol

import numpy as np

from costlib.core.arrays import Array, lazy
from costlib.core.costs.cost import Cost
from costlib.core.costs.fast_losses import losses_and_slopes, losses_of
from costlib.core.data.dataset import Dataset
from costlib.core.errors import InputError
from costlib.core.families.family import Family, Shape
from costlib.core.families.linear import Linear
from costlib.core.fitting import compressed_rows
from costlib.core.fitting.model import Model
from costlib.core.fitting.penalty import ElasticNet, Penalty
from costlib.core.fitting.rows import Rows
from costlib.core.fitting.scaling import Scaling

# Below this, factoring saves nothing, and plain sums keep the zeros that a learner gets on paper.
_WORTH_FACTORING = 200


class Differentiable(Protocol):
    """All that descent and the general search for a minimum need. Parameters may be a stack."""

    def value(self, params: Array) -> Array: ...

    def value_and_gradient(
        self, params: Array, batch: Array | None = None
    ) -> tuple[Array, Array]: ...


@dataclass(frozen=True, eq=False)
class Problem:
    """A cost, a family and a penalty, on rows of data."""

    cost: Cost
    family: Family
    penalty: Penalty
    rows: Rows
    #: What was done to the features in `rows`.
    scaling: Scaling
    #: The data without its rows, which a model needs for its columns' names.
    columns: Dataset
    #: Turns nats into the chosen unit.
    per_nat: float = 1.0
    #: Whether the rows are weighted so that every class counts the same.
    is_balanced: bool = False
    #: What an optimiser's ε is multiplied by, so that a scaled network learns alike in any unit.
    unit: float = 1.0
    #: The number of rows where their losses are summed, and 1 for their mean.
    count: int = 1
    #: By position, the parameters that do not move. Their slopes count as 0.
    fixed: Mapping[int, float] = field(default_factory=dict)

    @property
    def scale(self) -> float:
        """What the mean loss in nats is multiplied by."""
        return self.per_nat * self.count

    @lazy
    def is_free(self) -> Array:
        return ~np.isin(np.arange(self.size), list(self.fixed))

    @property
    def is_restricted(self) -> bool:
        """Whether a parameter is fixed, or a linear model has no intercept."""
        return bool(self.fixed) or (self.family.is_linear and not self.linear.shape.has_intercept)

    def pinned(self, params: Array) -> Array:
        """These parameters, or a stack of them, with the fixed ones at their values."""
        if not self.fixed:
            return params
        params = np.array(params, float)
        params[..., list(self.fixed)] = list(self.fixed.values())
        return params

    def start(self, seed: int = 0) -> Array:
        return self.pinned(self.family.start(seed))

    @property
    def size(self) -> int:
        return self.family.size

    @property
    def is_classifier(self) -> bool:
        return self.cost.task != "regression"

    @property
    def is_smooth(self) -> bool:
        return self.cost.smooth and not self.penalty.l1

    @property
    def has_hessian(self) -> bool:
        return self.is_smooth and self.family.has_hessian

    @property
    def is_convex(self) -> bool:
        return self.cost.convex and self.family.is_linear

    @lazy
    def is_quadratic(self) -> bool:
        """Whether it is a quadratic, apart from any L1 penalty."""
        return self.cost.quadratic and self.family.is_linear

    @property
    def is_typed(self) -> bool:
        """Whether a user wrote some of it, so that it may be undefined or have no floor."""
        return self.cost.is_typed or self.family.is_formula

    @property
    def linear(self) -> Linear:
        """The family, for methods that serve no other."""
        assert isinstance(self.family, Linear)
        return self.family

    @lazy
    def corners(self) -> Array:
        """What the penalty multiplies each |parameter| by."""
        return self.penalty.corners(self.family.is_weight) * self.is_free

    @property
    def work(self) -> float:
        """Multiplications in one pass. A long typed loss counts for more than the usual ten."""
        each = self.family.operations + self.family.outputs * self.cost.operations
        return len(self.fast_rows) * each

    @lazy
    def fast_rows(self) -> Rows:
        worth_it = self.is_quadratic and len(self.rows) > _WORTH_FACTORING
        return compressed_rows.factored(self.rows) if worth_it else self.rows

    @lazy
    def gram(self) -> Array:
        """XᵀX/m, with X's column of ones if the model has an intercept."""
        blocks = self.fast_rows.blocks(1)
        gram = np.sum([(b.design * b.weights) @ b.design.T for b in blocks], axis=0)
        return gram[: self.linear.width, : self.linear.width] if self.family.is_linear else gram

    @lazy
    def steepness(self) -> float | None:
        """L, the Hessian's largest eigenvalue: exact for a squared cost, and otherwise a bound.
        None where there is no bound."""
        if not (self.cost.smooth and self.family.is_linear) or self.cost.max_curvature is None:
            return None
        return float(np.linalg.eigvalsh(self.curvature_bound())[-1])

    def curvature_bound(self) -> Array:
        """One output's Hessian, were every loss to bend as much as it can, or else by 1."""
        penalty = self.penalty.hessian(self.family.is_weight[: len(self.gram)])
        bound = self.scale * (self.cost.max_curvature or 1.0) * self.gram + penalty
        if not self.fixed:
            return bound
        moves = self.linear.shaped(self.is_free).any(axis=0)
        return bound * np.outer(moves, moves)

    def without_penalty(self) -> Problem:
        return replace(self, penalty=ElasticNet())

    def on(self, rows: Rows) -> Problem:
        return replace(self, rows=rows)

    def scores(self, params: Array, rows: Rows | None = None) -> Array:
        return self.family.scores(params, (self.rows if rows is None else rows).design)

    def model(self, params: Array) -> Model:
        original = self.family.in_original_units(params, self.scaling.to_original)
        plain = self.family.bound(Shape(len(self.rows.design) - 1, self.family.outputs))
        cost = self.cost
        return Model(plain, original, self.columns, cost.task, cost.link, self.scaling.origin)

    def penalty_at(self, params: Array) -> Array:
        if not self.penalty:
            return np.zeros(())
        return self.penalty.value(params, self.family.is_weight)

    def value(self, params: Array) -> Array:
        mean = np.zeros(params.shape[:-1])
        for block in self.fast_rows.blocks(mean.size * self.family.breadth):
            mean += losses_of(self.cost, block.targets, self.scores(params, block)) @ block.weights
        return self.scale * mean + self.penalty_at(params)

    def value_and_gradient(self, params: Array, batch: Array | None = None) -> tuple[Array, Array]:
        rows = self.fast_rows if batch is None else self.rows.take(batch)
        is_plain = self.is_quadratic and params.ndim == 1 and rows.even
        mean, gradient = self._squares(params, rows) if is_plain else self._mean(params, rows)
        if (scale := self._scale_of(batch)) != 1:
            mean, gradient = scale * mean, scale * gradient
        if self.penalty:
            mean = mean + self.penalty_at(params)
            gradient += self.penalty.gradient(params, self.family.is_weight)
        return mean, np.where(self.is_free, gradient, 0.0) if self.fixed else gradient

    def _scale_of(self, batch: Array | None) -> float:
        """A sum is over the batch's own rows, as on paper."""
        return self.scale if batch is None or self.count == 1 else self.per_nat * len(batch)

    def _squares(self, params: Array, rows: Rows) -> tuple[Array, Array]:
        """As `_mean`, in few enough calls that a line can take 100,000 steps."""
        design = rows.design[: len(params)]
        errors = params @ design - rows.targets[0]
        bend = (self.cost.max_curvature or 1.0) * rows.weights[0]
        return errors @ errors * (bend / 2), design @ errors * bend

    def _mean(self, params: Array, rows: Rows) -> tuple[Array, Array]:
        mean, gradient = np.zeros(params.shape[:-1]), np.zeros(params.shape)
        for block in rows.blocks(mean.size * self.family.backward_breadth):
            scores, backward = self.family.forward(params, block.design)
            losses, slopes = losses_and_slopes(self.cost, block.targets, scores)
            mean += losses @ block.weights
            if not rows.even:
                slopes = slopes * block.weights
            gradient += backward(slopes)
        return mean, gradient * rows.weights[0] if rows.even else gradient

    def hessian(self, params: Array, batch: Array | None = None, for_newton: bool = False) -> Array:
        rows = self.fast_rows if batch is None else self.rows.take(batch)
        curvature = self.cost.newton_curvature if for_newton else self.cost.curvature
        mean = np.zeros((self.size, self.size))
        for block in rows.blocks(self.size // 4 + 1):
            p = self.cost.link(self.scores(params, block))
            couplings = [(c * block.weights, v) for c, v in self.cost.couplings(block.targets, p)]
            bends = curvature(block.targets, p) * block.weights
            mean += self.family.hessian(params, block.design, bends, couplings)
        hessian = self._scale_of(batch) * mean + self.penalty.hessian(self.family.is_weight)
        if for_newton and self.penalty.l1:
            # Like MAE, each corner of L1 uses the parabola that touches it.
            hessian += np.diag(self.corners / np.where(params == 0, np.inf, np.abs(params)))
        return hessian * np.outer(self.is_free, self.is_free) if self.fixed else hessian


def targets_for(cost: Cost, data: Dataset) -> Array:
    if cost.task == "regression":
        if data.labels is not None:
            raise InputError("error.text_target", column=data.target)
        cost.check_targets(data.y[None], data.target)
        return data.y[None]
    classes = data.classes
    if cost.task == "multiclass":
        # One byte an entry: as floats, thirty classes would outweigh the features.
        return classes.codes == np.arange(len(classes.labels))[:, None]
    if classes.positive is None:
        raise InputError("error.not_binary", column=data.target, count=len(classes.labels))
    return (classes.codes == classes.positive).astype(float)[None]
