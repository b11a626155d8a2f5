"""The record of one descent, and the verdict on it."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from importlib import import_module
from itertools import islice
from typing import Literal

import numpy as np

from costlib.core.arrays import Array, lazy, round_down
from costlib.core.baseline import rounding_cost, typical_constant_loss
from costlib.core.minimum import Minimum, nearest_minimiser
from costlib.core.model import Model
from costlib.core.objective import Objective
from costlib.core.walk import Plan, rate_at
from costlib.text.numbers import DIGITS

Status = Literal["converged", "out_of_steps", "diverged"]
_FAR_ABOVE = 10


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
    _plan: Plan
    _automatic: bool

    @property
    def optimizer(self) -> str:
        return self._plan.optimizer.name

    @property
    def model(self) -> Model:
        """The last step's model, in original units."""
        return self.objective.model(self.params[-1])

    @property
    def status(self) -> Status:
        if self._diverged:
            return "diverged"
        return "out_of_steps" if self.converged_at is None else "converged"

    @lazy
    def converged_at(self) -> int | None:
        """The step from which the cost stays at the minimum, if there is one."""
        if self._diverged:
            return None
        away = np.flatnonzero(self.costs - self._best.cost > self._tolerance)
        step = int(away[-1]) + 1 if len(away) else 0
        return step if step < len(self.costs) else None

    def __repr__(self) -> str:
        return (
            f"Run({self.optimizer!r}, learning_rate={self.learning_rate:.4g}, "
            f"steps={len(self.costs) - 1}, final_cost={self.costs[-1]:.6g})"
        )

    def _repr_html_(self) -> str:
        # Imported by name, and only now: the core must not depend on the views.
        return str(import_module("costlib.export.page").notebook_html(self))

    @lazy
    def _best(self) -> Minimum:
        """The minimum as this run meets it: of equally good ones, that nearest to its end."""
        objective, best = self.objective, self.objective.minimum()
        lowest = int(self.costs.argmin())
        if not best.certain and self.costs[lowest] < best.cost:
            best = replace(best, cost=float(self.costs[lowest]), params=self.params[lowest])
        end = self.params[0 if self._diverged else -1]
        params = nearest_minimiser(objective._problem, best, end)
        return replace(best, params=params, model=objective.model(params))

    @lazy
    def _span(self) -> float:
        """J₀ − J*, with a floor for data where the features explain nothing."""
        constant, problem = self.objective._constant_cost, self.objective._problem
        if constant <= rounding_cost(problem):
            return max(1e-3 * float(self.costs[0]), rounding_cost(problem), 1e-300)
        share, span = 1e-5 if problem.steepness else 1e-3, constant - self._best.cost
        if span > share * constant:
            return span
        return max(span, share * typical_constant_loss(problem), 1e-9 * constant)

    @property
    def _gap(self) -> float:
        """How far above the minimum it ends. What is only rounding counts as 0."""
        gap = float(self.costs[-1]) - self._best.cost
        rounding = 1e-10 * self._best.cost + rounding_cost(self.objective._problem)
        return gap if gap > rounding else 0.0

    @property
    def _tolerance(self) -> float:
        problem = self.objective._problem
        return max((1e-4 if problem.steepness else 1e-2) * self._span, rounding_cost(problem))

    @lazy
    def _stable_rate(self) -> float | None:
        """None where no rate is proven safe: a batch, say, may curve more than all the rows."""
        problem, plan = self.objective._problem, self._plan
        proven = not plan.batch_size and (problem.cost.quadratic or self.optimizer == "gd")
        return (
            plan.optimizer.stable_rate(problem.steepness) if proven and problem.steepness else None
        )

    @property
    def _stated_limit(self) -> float | None:
        """Rounded down to the digits on screen, so that typing it in is safe."""
        return self._stable_rate and round_down(self._stable_rate, DIGITS)

    @property
    def _limit_is_sharp(self) -> bool:
        return self.objective._problem.cost.quadratic and self._plan.batch_size is None

    @lazy
    def _diverged(self) -> bool:
        costs, problem = self.costs, self.objective._problem
        rounding = rounding_cost(problem)
        began = max(costs[0], self.objective._constant_cost, rounding)
        if len(costs) <= self._plan.steps or costs[-1] > _FAR_ABOVE * began:
            return True
        # Just past a sharp limit the growth is slow, but it never stops.
        limit = self._stable_rate if self._limit_is_sharp and self.decay == 1 else None
        rising = costs[-1] > costs.min() * (1 + 1e-9) + rounding
        return bool(limit is not None and self.learning_rate > limit and rising)

    @property
    def _rates(self) -> Array:
        return rate_at(np.arange(len(self.costs)), self._plan.steps, self.learning_rate, self.decay)

    def _batches(self) -> Iterator[Array | None]:
        return islice(self._plan.batches(len(self.objective.data)), len(self.costs))
