"""Coordinates in which the features are uncorrelated, so that solvers meet a round problem."""

from __future__ import annotations

from dataclasses import dataclass, field

import numpy as np

from costlib.core.arrays import Array
from costlib.core.fitting.compressed_rows import triangular_factor
from costlib.core.fitting.family import Linear
from costlib.core.fitting.penalty import Penalty
from costlib.core.fitting.problem import Problem
from costlib.core.fitting.rows import Rows
from costlib.core.fitting.scaling import Scaling

# Spreadsheets keep 15 digits: columns that agree to about that many are the same column.
_SAME_COLUMN = 2e-14


@dataclass(frozen=True, eq=False)
class _WhitenedRidge(Penalty):
    """The sum of cᵀPc over each output's parameters c."""

    matrix: Array = field(kw_only=True)

    def value(self, params: Array, is_weight: Array) -> Array:
        return np.sum(params * self.gradient(params, is_weight), axis=-1) / 2

    def gradient(self, params: Array, is_weight: Array) -> Array:
        return 2 * (params.reshape(-1, len(self.matrix)) @ self.matrix).reshape(params.shape)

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
        penalty = np.diag(np.sqrt(problem.penalty.strength / problem.per_nat) / standard.spread)
        stacked = np.vstack([factor, penalty])
        # Equal columns keep one heavily penalised feature from drowning the others in the SVD.
        lengths = np.where(varies, np.linalg.norm(stacked, axis=0), np.inf)
        _, sizes, directions = np.linalg.svd(stacked / lengths, full_matrices=False)
        rounding = np.maximum(magnitudes / standard.spread / lengths, 1)
        kept = sizes > _SAME_COLUMN * np.abs(directions) @ rounding
        transform = (directions[kept] / lengths).T / sizes[kept]
        return cls(standard, transform, directions[~kept] / np.where(varies, lengths, 1))

    def whitened(self, problem: Problem) -> Problem:
        """The same problem, in nats."""
        rows, strength = problem.rows, problem.penalty.strength / problem.per_nat
        design = np.ones((self.transform.shape[1] + 1, len(rows)))
        first = 0
        for block in rows.blocks(4):
            standardised = self.standard.design(block.design[:-1].T)[:-1]
            design[:-1, first : first + len(block)] = self.transform.T @ standardised
            first += len(block)
        weights = self.transform / self.standard.spread[:, None] * np.sqrt(strength)
        penalty = _WhitenedRidge(strength, matrix=np.pad(weights.T @ weights, (0, 1)))
        family, scaling = Linear(len(rows.targets), len(design)), Scaling.none(design[:-1].T)
        return Problem(problem.cost, family, penalty, Rows.plain(design, rows.targets), scaling)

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
