"""The arithmetic behind an `Objective`, for the rest of the core. Nothing here checks input."""

from __future__ import annotations

from dataclasses import dataclass, replace

import numpy as np

from costlib.core import stand_ins
from costlib.core.arrays import Array, lazy
from costlib.core.costs import Cost
from costlib.core.dataset import Dataset
from costlib.core.errors import InputError
from costlib.core.rows import Rows, hessian, mean_loss, mean_loss_and_gradient

# Below this, factoring saves nothing, and plain sums keep the zeros that a learner gets on paper.
_WORTH_FACTORING = 200


@dataclass(frozen=True, eq=False)
class Scaling:
    """Descent sees (x − centre) / spread."""

    centre: Array
    spread: Array

    @classmethod
    def standard(cls, x: Array) -> Scaling:
        # The mean of a constant column can be off by a rounding, which must not pass for a spread.
        constant = np.ptp(x, axis=0) == 0
        spread = np.array([column.std() for column in x.T])
        return cls(np.where(constant, x[0], x.mean(axis=0)), np.where(constant, 1.0, spread))

    @classmethod
    def none(cls, x: Array) -> Scaling:
        return cls(np.zeros(x.shape[1]), np.ones(x.shape[1]))

    def design(self, x: Array) -> Array:
        design = np.ones((x.shape[1] + 1, len(x)))
        np.subtract(x.T, self.centre[:, None], out=design[:-1])
        design[:-1] /= self.spread[:, None]
        return design

    def to_original(self, params: Array) -> Array:
        weights = params[..., :-1] / self.spread
        return np.concatenate([weights, params[..., -1:] - (weights @ self.centre)[..., None]], -1)


@dataclass(frozen=True, eq=False)
class Problem:
    """Methods take flat parameters, or a stack of them: (…, size)."""

    cost: Cost
    rows: Rows
    #: Turns nats into the chosen unit.
    per_nat: float = 1.0
    l2: float = 0.0

    @property
    def size(self) -> int:
        return self.rows.shape[0] * self.rows.shape[1]

    @lazy
    def fast_rows(self) -> Rows:
        worth_it = self.cost.quadratic and len(self.rows) > _WORTH_FACTORING
        return stand_ins.factored(self.rows) if worth_it else self.rows

    @lazy
    def is_weight(self) -> Array:
        """1 for each weight and 0 for each intercept, which the penalty leaves alone."""
        mask = np.ones(self.rows.shape)
        mask[:, -1] = 0
        return mask.ravel()

    @lazy
    def gram(self) -> Array:
        """XᵀX/m, with X's column of ones."""
        blocks = self.fast_rows.blocks(1)
        return np.sum([(b.design * b.weights) @ b.design.T for b in blocks], axis=0)

    @lazy
    def steepness(self) -> float | None:
        """L, the Hessian's largest eigenvalue: exact for a squared cost, otherwise a bound."""
        if self.cost.max_curvature is None:
            return None
        return float(np.linalg.eigvalsh(self.curvature_bound(self.cost.max_curvature))[-1])

    def curvature_bound(self, bend: float) -> Array:
        """One output's Hessian, were every loss to bend by `bend`."""
        penalty = np.diag(2 * self.l2 * self.is_weight[: len(self.gram)])
        return self.per_nat * bend * self.gram + penalty

    def on(self, rows: Rows) -> Problem:
        return replace(self, rows=rows)

    def shaped(self, params: Array) -> Array:
        return params.reshape(*params.shape[:-1], *self.rows.shape)

    def penalty(self, params: Array) -> Array:
        return self.l2 * (params * params) @ self.is_weight if self.l2 else np.zeros(())

    def value(self, params: Array) -> Array:
        mean = mean_loss(self.cost, self.fast_rows, self.shaped(params))
        return self.per_nat * mean + self.penalty(params)

    def value_and_gradient(self, params: Array, batch: Array | None = None) -> tuple[Array, Array]:
        rows = self.fast_rows if batch is None else self.rows.take(batch)
        mean, gradient = mean_loss_and_gradient(self.cost, rows, self.shaped(params))
        gradient = self.per_nat * gradient.reshape(params.shape)
        if self.l2:
            gradient += 2 * self.l2 * self.is_weight * params
        return self.per_nat * mean + self.penalty(params), gradient

    def hessian(self, params: Array, batch: Array | None = None, for_newton: bool = False) -> Array:
        rows = self.fast_rows if batch is None else self.rows.take(batch)
        mean = hessian(self.cost, rows, self.shaped(params), for_newton)
        return self.per_nat * mean + np.diag(2 * self.l2 * self.is_weight)


def targets_for(cost: Cost, data: Dataset) -> Array:
    if cost.task == "regression":
        if data.labels is not None:
            raise InputError("error.text_target", column=data.target)
        return data.y[None]
    classes = data.classes
    if cost.task == "multiclass":
        # One byte an entry: as floats, thirty classes would outweigh the features.
        return classes.codes == np.arange(len(classes.labels))[:, None]
    if classes.positive is None:
        raise InputError("error.not_binary", column=data.target, count=len(classes.labels))
    return (classes.codes == classes.positive).astype(float)[None]
