"""Coordinates in which the features are uncorrelated, so that solvers meet a round problem."""

from __future__ import annotations

from dataclasses import dataclass, field, replace

import numpy as np

from costlib.core.arrays import Array
from costlib.core.families.family import Shape
from costlib.core.families.linear import Linear
from costlib.core.fitting.compressed_rows import triangular_factor
from costlib.core.fitting.penalty import Penalty
from costlib.core.fitting.problem import Problem
from costlib.core.fitting.scaling import Scaling

# Spreadsheets keep 15 digits: columns that agree to about that many are the same column.
_SAME_COLUMN = 2e-14


@dataclass(frozen=True, eq=False)
class WhitenedPenalty(Penalty):
    """The sum of cᵀPc + sᵀ|c| over each output's parameters c."""

    matrix: Array = field(kw_only=True)
    slopes: Array = field(kw_only=True)

    def value(self, params: Array, is_weight: Array) -> Array:
        squares = np.sum(params * self._pull(params), axis=-1)
        return squares + np.abs(params) @ self.corners(is_weight)

    def gradient(self, params: Array, is_weight: Array) -> Array:
        return 2 * self._pull(params) + self.corners(is_weight) * np.sign(params)

    def corners(self, is_weight: Array) -> Array:
        return np.resize(self.slopes, len(is_weight))

    def _pull(self, params: Array) -> Array:
        return (params.reshape(-1, len(self.matrix)) @ self.matrix).reshape(params.shape)

    def hessian(self, is_weight: Array) -> Array:
        return 2 * np.kron(np.eye(len(is_weight) // len(self.matrix)), self.matrix)


@dataclass(frozen=True, eq=False)
class Whitening:
    #: From the space being descended to standardised features.
    standard: Scaling
    #: (features, rank): from whitened weights to standardised ones.
    transform: Array
    #: (features − rank, features): changes to the standardised weights that change nothing.
    null: Array

    @classmethod
    def of(cls, problem: Problem) -> Whitening:
        rows, scaling = problem.rows, problem.scaling
        # The features' sizes before centring set their rounding.
        extremes = np.array([rows.design[:-1].min(axis=1), rows.design[:-1].max(axis=1)])
        magnitudes = np.abs(extremes + scaling.centre / scaling.spread).max(axis=0)
        standard = Scaling.standard(rows.design[:-1].T)
        blocks = (standard.design(block.design[:-1].T)[:-1] for block in rows.blocks(4))
        factor = triangular_factor(blocks) / np.sqrt(len(rows))
        varies = np.abs(factor).max(axis=0) > 0
        penalty = np.diag(np.sqrt(problem.penalty.l2 / problem.scale) / standard.spread)
        stacked = np.vstack([factor, penalty])
        # Equal columns keep one heavily penalised feature from drowning the others in the SVD.
        lengths = np.where(varies, np.linalg.norm(stacked, axis=0), np.inf)
        if problem.penalty.l1:
            # Its corners must stay on the axes, so the features are only put on one scale.
            return cls(standard, np.diag(1 / lengths)[:, varies], np.eye(len(varies))[~varies])
        _, sizes, directions = np.linalg.svd(stacked / lengths, full_matrices=False)
        rounding = np.maximum(magnitudes / standard.spread / lengths, 1)
        kept = sizes > _SAME_COLUMN * np.abs(directions) @ rounding
        transform = (directions[kept] / lengths).T / sizes[kept]
        return cls(standard, transform, directions[~kept] / np.where(varies, lengths, 1))

    def whitened(self, problem: Problem) -> Problem:
        """The same problem, as a mean in nats."""
        rows, strength = problem.rows, problem.penalty.l2 / problem.scale
        design = np.ones((self.transform.shape[1] + 1, len(rows)))
        first = 0
        for block in rows.blocks(4):
            standardised = self.standard.design(block.design[:-1].T)[:-1]
            design[:-1, first : first + len(block)] = self.transform.T @ standardised
            first += len(block)
        weights, l1 = self.transform / self.standard.spread[:, None], problem.penalty.l1
        ridge = weights * np.sqrt(strength)
        penalty = WhitenedPenalty(
            strength,
            l1,
            matrix=np.pad(ridge.T @ ridge, (0, 1)),
            slopes=np.pad(l1 / problem.scale * weights.sum(axis=0), (0, 1)),
        )
        family = Linear(Shape(len(design) - 1, len(rows.targets)))
        scaling = Scaling.none(design[:-1].T)
        rows = replace(rows, design=design)
        return replace(
            problem,
            family=family,
            penalty=penalty,
            rows=rows,
            scaling=scaling,
            per_nat=1.0,
            count=1,
        )

    def restore(self, params: Array) -> Array:
        """(outputs, features + 1), from the whitened problem's parameters."""
        whitened = params.reshape(-1, self.transform.shape[1] + 1)
        weights = whitened[:, :-1] @ self.transform.T
        return self.standard.to_original(np.hstack([weights, whitened[:, -1:]]))

    def level_moves(self) -> Array:
        """Orthonormal moves of one output's parameters that leave every score as it is."""
        moves = self.standard.to_original(np.pad(self.null, ((0, 0), (0, 1))))
        return np.linalg.qr(moves.T)[0].T

    def redundant_features(self) -> Array:
        return np.flatnonzero((np.abs(self.null) > 1e-6).any(axis=0))
