"""The Hessian's pseudo-inverse, for Newton's method."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from costlib.core.arrays import Array
from costlib.core.fitting.problem import Problem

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

    @classmethod
    def of(cls, problem: Problem) -> PseudoInverse:
        if problem.family.is_linear:
            bound = problem.curvature_bound()
        else:
            with np.errstate(all="ignore"):
                bound = problem.hessian(problem.family.start(), for_newton=True)
            bound = np.nan_to_num(bound, posinf=0, neginf=0)
        own = np.abs(np.diag(bound))
        own = np.where(own > 0, own, own[-1] or 1.0)
        scale = np.sqrt(own) if own.max() > _UNEVEN * own.min() else np.ones(len(own))
        steepest = np.abs(np.linalg.eigvalsh(bound / np.outer(scale, scale))).max()
        return cls(problem, np.tile(scale, problem.family.outputs), _FLAT * float(steepest))

    def at(self, params: Array, batch: Array | None) -> Array:
        scales = np.outer(self.scale, self.scale)
        hessian = self.problem.hessian(params, batch, for_newton=True)
        bends, axes = np.linalg.eigh(np.nan_to_num(hessian / scales, posinf=1e300, neginf=-1e300))
        kept = np.abs(bends) > self.flat
        return (axes[:, kept] / bends[kept]) @ axes[:, kept].T / scales
