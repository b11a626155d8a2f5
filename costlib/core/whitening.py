"""Coordinates in which the features are uncorrelated, so that solvers meet a round problem."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from costlib.core.arrays import Array
from costlib.core.problem import Problem, Scaling
from costlib.core.rows import Rows
from costlib.core.stand_ins import triangular_factor

# Spreadsheets keep 15 digits: columns that agree to about that many are the same column.
_SAME_COLUMN = 2e-14


@dataclass(frozen=True, eq=False)
class Whitening:
    #: From the space being descended to standardised features.
    standard: Scaling
    #: (features, rank): from whitened weights to standardised ones.
    transform: Array
    #: (features − rank, features): changes to the standardised weights that change nothing.
    null: Array

    @classmethod
    def of(cls, problem: Problem, magnitudes: Array) -> Whitening:
        """`magnitudes` are the features' sizes before centring, which set their rounding."""
        rows = problem.rows
        standard = Scaling.standard(rows.design[:-1].T)
        blocks = (standard.design(block.design[:-1].T)[:-1] for block in rows.blocks(4))
        factor = triangular_factor(blocks) / np.sqrt(len(rows))
        varies = np.abs(factor).max(axis=0) > 0
        penalty = np.diag(np.sqrt(problem.l2 / problem.per_nat) / standard.spread)
        stacked = np.vstack([factor, penalty])
        # Equal columns keep one heavily penalised feature from drowning the others in the SVD.
        lengths = np.where(varies, np.linalg.norm(stacked, axis=0), np.inf)
        _, sizes, directions = np.linalg.svd(stacked / lengths, full_matrices=False)
        rounding = np.maximum(magnitudes / standard.spread / lengths, 1)
        kept = sizes > _SAME_COLUMN * np.abs(directions) @ rounding
        transform = (directions[kept] / lengths).T / sizes[kept]
        return cls(standard, transform, directions[~kept] / np.where(varies, lengths, 1))

    def rows(self, rows: Rows) -> Rows:
        design = np.ones((self.transform.shape[1] + 1, len(rows)))
        first = 0
        for block in rows.blocks(4):
            standardised = self.standard.design(block.design[:-1].T)[:-1]
            design[:-1, first : first + len(block)] = self.transform.T @ standardised
            first += len(block)
        return Rows(design, rows.targets, rows.weights)

    def penalty(self, problem: Problem) -> Array:
        """P such that the penalty, in nats, is the sum of cᵀPc over the whitened rows c."""
        weights = self.transform / self.standard.spread[:, None] * np.sqrt(problem.l2)
        return np.pad(weights.T @ weights / problem.per_nat, (0, 1))

    def restore(self, whitened: Array) -> Array:
        weights = whitened[:, :-1] @ self.transform.T
        return self.standard.to_original(np.hstack([weights, whitened[:, -1:]]))

    def flat_directions(self) -> Array:
        """Orthonormal moves of one output's parameters that leave every score as it is."""
        moves = self.standard.to_original(np.pad(self.null, ((0, 0), (0, 1))))
        return np.linalg.qr(moves.T)[0].T
