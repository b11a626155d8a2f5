"""The Hessian's pseudo-inverse, for Newton's method."""

from __future__ import annotations

from dataclasses import dataclass, replace

import numpy as np

from costlib.core.arrays import Array
from costlib.core.fitting.compressed_rows import triangular_factor
from costlib.core.fitting.problem import Problem
from costlib.core.settings import Settings

# Curvature below this share of the steepest is rounding, and Newton does not divide by it.
_FLAT = 1e-14
# Parameters whose curvatures differ by more than this are first put on one scale.
_UNEVEN = 1e6


@dataclass(frozen=True, eq=False)
class PseudoInverse:
    problem: Problem
    #: Each parameter's own scale. Without it, one huge feature makes all the others look flat.
    scale: Array
    flat: float
    #: From the parameters in which `problem` is posed to the run's own, if they differ.
    basis: Array | None = None

    @classmethod
    def of(cls, problem: Problem, settings: Settings) -> PseudoInverse:
        # A typed rate must keep the numbers that it has always given, even where they stall.
        basis = _basis_for_high_powers(problem) if settings.given_rate is None else None
        if basis is not None:
            problem = problem.on(replace(problem.rows, design=basis.T @ problem.rows.design))
        if problem.family.is_linear:
            bound = problem.curvature_bound()
        else:
            with np.errstate(all="ignore"):
                bound = problem.hessian(problem.start(), for_newton=True)
            bound = np.nan_to_num(bound, posinf=0, neginf=0)
        own = np.abs(np.diag(bound))
        own = np.where(own > 0, own, own[-1] or 1.0)
        scale = np.sqrt(own) if own.max() > _UNEVEN * own.min() else np.ones(len(own))
        steepest = np.abs(np.linalg.eigvalsh(bound / np.outer(scale, scale))).max()
        return cls(problem, np.tile(scale, problem.family.outputs), _FLAT * float(steepest), basis)

    def at(self, params: Array, gradient: Array, batch: Array | None) -> tuple[Array, Array]:
        """The pseudo-inverse, and the gradient multiplied by it."""
        if self.basis is None:
            inverse = self._inverse(params, batch)
            return inverse, inverse @ gradient
        inverse = self._inverse(np.linalg.solve(self.basis, params), batch)
        # Multiplied out first, these matrices would lose the digits that the basis saves.
        return self.basis @ inverse @ self.basis.T, self.basis @ (inverse @ (gradient @ self.basis))

    def _inverse(self, params: Array, batch: Array | None) -> Array:
        scales = np.outer(self.scale, self.scale)
        hessian = self.problem.hessian(params, batch, for_newton=True)
        bends, axes = np.linalg.eigh(np.nan_to_num(hessian / scales, posinf=1e300, neginf=-1e300))
        kept = np.abs(bends) > self.flat
        moves = np.outer(self.problem.is_free, self.problem.is_free)
        return (axes[:, kept] / bends[kept]) @ axes[:, kept].T / scales * moves


def _basis_for_high_powers(problem: Problem) -> Array | None:
    """Powers that are not centred can be so alike that the Hessian loses some to rounding. This
    basis makes them orthogonal, if they are still distinct in the rows themselves."""
    if problem.columns.powers is None or problem.penalty or problem.size != len(problem.gram):
        return None
    if problem.is_restricted:
        return None
    factor = triangular_factor(block.design for block in problem.rows.blocks(4))
    condition = np.linalg.cond(factor / (np.linalg.norm(factor, axis=0) + 1e-300))
    is_of_use = problem.family.is_linear and len(factor) == problem.size and 1e6 < condition < 1e12
    return np.linalg.inv(factor) if is_of_use else None
