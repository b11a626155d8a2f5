"""Rows that took no part in a fit, made ready to try its models on."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from costlib.core.arrays import Array
from costlib.core.data.dataset import Dataset
from costlib.core.errors import InputError
from costlib.core.fitting.problem import Problem, targets_for
from costlib.core.fitting.rows import Rows
from costlib.core.objective import Objective
from costlib.core.progress import report

_WORK_BETWEEN_REPORTS = 2e8


@dataclass(frozen=True, eq=False)
class HeldOut:
    #: With the training rows' polynomial terms and class labels.
    data: Dataset
    #: On the training rows' scale, with their class weights, and with no penalty. A sum
    #: is scaled to their number, so that the two costs can be compared.
    problem: Problem

    @classmethod
    def of(cls, objective: Objective, data: Dataset) -> HeldOut:
        if not isinstance(data, Dataset):
            raise InputError("error.other_columns")
        problem = objective.problem
        data = data.like(objective.data, problem.is_classifier)
        design = problem.scaling.design(data.x) if objective.standardize else data.design
        rows = Rows.plain(design, targets_for(problem.cost, data))
        if objective.class_weights is not None:
            rows = rows.weighted(objective.class_weights[data.classes.codes])
        return cls(data, problem.on(rows).without_penalty())

    def costs(self, path: Array) -> Array:
        """One for each row of parameters. It may be infinite or, under a typed loss, NaN."""
        together, costs = int(_WORK_BETWEEN_REPORTS // self.problem.work) + 1, []
        with np.errstate(all="ignore"):
            for first in range(0, len(path), together):
                report("held_out", first / len(path))
                costs.append(self.problem.value(path[first : first + together]))
        return np.concatenate(costs)


#: Rows on which a model can be judged: each has `data` and a `problem`.
Judged = Objective | HeldOut
