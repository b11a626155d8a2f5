"""The record of one descent."""

from __future__ import annotations

from collections.abc import Iterator
from copy import copy
from dataclasses import dataclass, replace
from importlib import import_module
from itertools import islice

import numpy as np

from costlib.core.arrays import Array, checked_number, lazy, read_only, round_down
from costlib.core.data.dataset import Dataset
from costlib.core.descent.steps import Plan, rate_at
from costlib.core.descent.verdict import Status, Verdict, judge
from costlib.core.evaluation.decisions import EVEN, SMALLEST_THRESHOLD
from costlib.core.evaluation.held_out import HeldOut, Judged
from costlib.core.evaluation.quality import Quality, quality
from costlib.core.fitting.baseline import rounding_cost
from costlib.core.fitting.model import Model
from costlib.core.objective import Objective
from costlib.text.numbers import DIGITS

_FAR_ABOVE = 10


@dataclass(frozen=True)
class RateLimit:
    rate: float
    #: Whether every higher rate diverges. Otherwise it is only known that lower ones do not.
    is_sharp: bool

    @property
    def stated(self) -> float:
        """Rounded down to the digits on screen, so that typing it in is safe."""
        return round_down(self.rate, DIGITS)


@dataclass(frozen=True, eq=False, repr=False)
class Run:
    """Made by `descend`. The arrays have a row for each step, step 0 first, and are all finite."""

    objective: Objective
    params: Array
    #: The objective over every row, also when a batch decided the step.
    costs: Array
    #: The gradient that each step used: its batch's, where there are batches.
    gradients: Array
    learning_rate: float
    #: The share of the rate that is left at the last step.
    decay: float
    plan: Plan
    #: Whether the rate was chosen from the data, and the decay that was asked for, if any.
    is_automatic: bool
    given_decay: float | None
    #: The parameters of the step after the last, if their cost could not be worked out.
    failed_at: Array | None = None
    held_out: HeldOut | None = None
    #: For two classes, the probability above which a row is called positive.
    threshold: float = EVEN

    @property
    def optimizer(self) -> str:
        return self.plan.optimizer.name

    @property
    def model(self) -> Model:
        """The last step's model, in original units."""
        return self.objective.model(self.params[-1])

    @property
    def status(self) -> Status:
        return "diverged" if self.diverged else self.verdict.status

    @property
    def converged_at(self) -> int | None:
        """The step from which the cost stays at the minimum, if there is one."""
        return None if self.diverged else self.verdict.converged_at

    def costs_on(self, data: Dataset) -> Array:
        """The cost of other rows at each step, without the penalty."""
        return HeldOut.of(self.objective, data).costs(self.params)

    def quality(self, data: Dataset | None = None) -> Quality:
        """Of the last step's model: on `data`, else on the held-out rows, else on its own."""
        on = self.judged if data is None else HeldOut.of(self.objective, data)
        return quality(self.objective, on, self.params[-1], self.threshold)

    def tried_on(self, data: Dataset) -> Run:
        return replace(self, held_out=HeldOut.of(self.objective, data))

    def with_threshold(self, threshold: float) -> Run:
        """A copy keeps what has been worked out, none of which depends on the threshold."""
        run, edges = copy(self), (SMALLEST_THRESHOLD, 1 - SMALLEST_THRESHOLD)
        object.__setattr__(run, "threshold", checked_number(threshold, "threshold", *edges))
        return run

    @property
    def judged(self) -> Judged:
        return self.held_out or self.objective

    @lazy
    def held_out_costs(self) -> Array | None:
        return read_only(self.held_out.costs(self.params)) if self.held_out else None

    @property
    def lowest_held_out_step(self) -> int | None:
        costs = self.held_out_costs
        return None if costs is None or np.isnan(costs).all() else int(np.nanargmin(costs))

    def __repr__(self) -> str:
        return (
            f"Run({self.optimizer!r}, learning_rate={self.learning_rate:.4g}, "
            f"steps={len(self.costs) - 1}, final_cost={self.costs[-1]:.6g})"
        )

    def _repr_html_(self) -> str:
        # Imported by name, and only now: the core must not depend on the views.
        return str(import_module("costlib.export.page").notebook_html(self))

    @lazy
    def verdict(self) -> Verdict:
        return judge(self.objective, self.params, self.costs, self.diverged)

    @lazy
    def limit(self) -> RateLimit | None:
        """None where no rate is proven safe: a batch, say, may curve more than all the rows."""
        problem, optimizer = self.objective.problem, self.plan.optimizer
        sharp = problem.is_quadratic and problem.is_smooth
        proven = not self.plan.batch_size and (sharp or optimizer.is_plain)
        rate = optimizer.stable_rate(problem.steepness) if proven and problem.steepness else None
        return RateLimit(rate, sharp) if rate else None

    @lazy
    def diverged(self) -> bool:
        """Unlike the rest of the verdict, this does not wait for the minimum."""
        costs, limit, rounding = self.costs, self.limit, rounding_cost(self.objective.problem)
        ends = float(costs[0]), self.objective.constant_cost
        far = (_FAR_ABOVE - 1) * max(*map(abs, ends), rounding)
        if len(costs) <= self.plan.steps or costs[-1] > max(*ends, rounding) + far:
            return True
        # Just past a sharp limit the growth is slow, but it never stops.
        past = limit and limit.is_sharp and self.decay == 1 and self.learning_rate > limit.rate
        return bool(past and costs[-1] > costs.min() * (1 + 1e-9) + rounding)

    @property
    def rates(self) -> Array:
        return rate_at(np.arange(len(self.costs)), self.plan.steps, self.learning_rate, self.decay)

    @property
    def has_own_start(self) -> bool:
        return not np.array_equal(
            self.plan.start, self.objective.problem.family.start(self.plan.seed)
        )

    def batches(self) -> Iterator[Array | None]:
        return islice(self.plan.batches(len(self.objective.data)), len(self.costs))
