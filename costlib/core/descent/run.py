"""The record of one descent."""

from __future__ import annotations

from collections.abc import Iterator
from copy import copy
from dataclasses import dataclass, replace
from importlib import import_module
from itertools import islice

import numpy as np

from costlib.core.arrays import Array, lazy, read_only, round_down
from costlib.core.data.dataset import Dataset
from costlib.core.descent.steps import batches, rate_at
from costlib.core.descent.verdict import Status, Verdict, judge
from costlib.core.errors import InputError
from costlib.core.evaluation.held_out import HeldOut, Judged
from costlib.core.evaluation.quality import Quality, quality
from costlib.core.fitting.baseline import rounding_cost
from costlib.core.fitting.model import Model
from costlib.core.objective import Objective
from costlib.core.settings import REPORTED, Settings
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
    #: As they were in effect. A rate or a decay of None was left to be chosen.
    settings: Settings
    params: Array
    #: The objective over every row, also when a batch decided the step.
    costs: Array
    #: The gradient that each step used: its batch's, where there are batches.
    gradients: Array
    learning_rate: float
    #: The share of the rate that is left at the last step.
    decay: float
    #: The parameters of the step after the last, if their cost could not be worked out.
    failed_at: Array | None = None
    #: Whether it ended because its tolerance was met.
    met_tolerance: bool = False
    held_out: HeldOut | None = None

    @property
    def optimizer(self) -> str:
        return self.settings.optimizer

    @property
    def is_automatic(self) -> bool:
        return self.settings.given_rate is None

    @property
    def is_steady(self) -> bool:
        """Whether every step has the same rate."""
        return self.decay == 1 and not self.settings.schedule

    @property
    def is_cut_short(self) -> bool:
        """Whether it had to be stopped, because its numbers ran away or became undefined."""
        return len(self.costs) <= self.settings.steps and not self.met_tolerance

    @property
    def epsilon(self) -> float:
        return self.settings.rule.epsilon * self.objective.problem.unit

    @property
    def threshold(self) -> float:
        """For two classes, the probability above which a row is called positive."""
        return self.settings.threshold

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
        costs = HeldOut.of(self.objective, data).costs(self.params)
        return costs * len(data) / len(self.objective.data) if self.is_a_sum else costs

    @property
    def is_a_sum(self) -> bool:
        return self.settings.reduction == "sum"

    def quality(self, data: Dataset | None = None) -> Quality:
        """How good the last step's model is on `data`, or the held-out rows, or its own rows."""
        if not self.settings.uses_data:
            raise InputError("error.function_has_no_data")
        on = self.judged if data is None else HeldOut.of(self.objective, data)
        return quality(self.objective, on, self.params[-1], self.threshold)

    def tried_on(self, data: Dataset) -> Run:
        return replace(self, held_out=HeldOut.of(self.objective, data))

    def reported_as(self, settings: Settings) -> Run:
        """A copy keeps what has been worked out, none of which depends on how it is reported."""
        run, reported = copy(self), {name: getattr(settings, name) for name in REPORTED}
        object.__setattr__(run, "settings", replace(self.settings, **reported))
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

    def _repr_html_(self) -> str:
        """A notebook shows a run as a page. That is found by name: the core imports no views."""
        return str(import_module("costlib.export.page").notebook_html(self))

    def __repr__(self) -> str:
        return (
            f"Run({self.optimizer!r}, learning_rate={self.learning_rate:.4g}, "
            f"steps={len(self.costs) - 1}, final_cost={self.costs[-1]:.6g})"
        )

    @lazy
    def verdict(self) -> Verdict:
        return judge(self.objective, self.params, self.costs, self.diverged)

    @lazy
    def limit(self) -> RateLimit | None:
        """None where no rate is proven safe: a batch, say, may curve more than all the rows."""
        problem, optimizer = self.objective.problem, self.settings.rule
        sharp = problem.is_quadratic and problem.is_smooth
        proven = not self.settings.batch_size and (sharp or optimizer.is_plain)
        rate = optimizer.stable_rate(problem.steepness) if proven and problem.steepness else None
        return RateLimit(rate, sharp) if rate else None

    @lazy
    def diverged(self) -> bool:
        """Unlike the rest of the verdict, this does not wait for the minimum."""
        costs, limit, rounding = self.costs, self.limit, rounding_cost(self.objective.problem)
        ends = float(costs[0]), self.objective.constant_cost
        far = (_FAR_ABOVE - 1) * max(*map(abs, ends), rounding)
        if self.is_cut_short or costs[-1] > max(*ends, rounding) + far:
            return True
        # Just past a sharp limit the growth is slow, but it never stops.
        past = limit and limit.is_sharp and self.is_steady and self.learning_rate > limit.rate
        return bool(past and costs[-1] > costs.min() * (1 + 1e-9) + rounding)

    @property
    def rates(self) -> Array:
        return rate_at(np.arange(len(self.costs)), self.settings, self.learning_rate, self.decay)

    def batches(self) -> Iterator[Array | None]:
        return islice(batches(self.settings, len(self.objective.data)), len(self.costs))


def checked_run(run: object) -> Run:
    if not isinstance(run, Run):
        raise InputError("error.not_a_run", kind=type(run).__name__)
    return run
