"""From the user's units to the space being descended, and back."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from costlib.core.arrays import Array
from costlib.core.families.family import unstandardised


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
        return unstandardised(params, self.centre, self.spread)
