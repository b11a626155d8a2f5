"""Works a run as one would on paper, in any `Way`, and keeps every number on the way."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, replace
from itertools import count

import numpy as np

from costlib.core.arrays import Array, lazy
from costlib.core.checking.ways import Steps, exactly
from costlib.core.costs.links import Identity, Prediction
from costlib.core.descent.pseudo_inverse import PseudoInverse
from costlib.core.descent.run import Run
from costlib.core.descent.steps import batches, is_proximal, rate_at
from costlib.core.fitting.penalty import soft_threshold
from costlib.core.fitting.rows import Rows
from costlib.core.fitting.scaling import Scaling
from costlib.core.optimizers import Slope, State

Shorten = Callable[[Array, int], Array]
#: By step and by "params" or "gradient": a student's own values, with NaN for each blank.
Own = Mapping[tuple[int, str], Array]


@dataclass(eq=False)
class Pass:
    """One pass over some rows. Each number is worked out when it is asked for."""

    paper: Paper
    way: Steps
    params: Array
    #: None for every row.
    batch: Array | None = None
    shorten: Shorten = exactly

    @lazy
    def rows(self) -> Rows:
        rows = self.paper.rows(self.way.scaling)
        rows = rows if self.batch is None else rows.take(self.batch)
        if self.shorten is exactly or not (
            self.way.scaling or self.paper.run.objective.standardize
        ):
            return rows
        return replace(rows, design=self.shorten(rows.design, 4))

    @lazy
    def scores(self) -> Array:
        return self.shorten(self.paper.problem.scores(self.params, self.rows), 4)

    @lazy
    def prediction(self) -> Prediction:
        predicted = (Identity if self.way.no_sigmoid else self.paper.problem.cost.link)(self.scores)
        if self.shorten is exactly or not predicted.saturates:
            return predicted
        rounded = Identity(self.shorten(predicted.value, 4))
        # A probability that rounds to 0 or 1 has no logarithm, so nobody works on with it.
        is_of_use = self.paper.problem.cost.logarithmic and not np.isin(rounded.value, (0, 1)).any()
        return rounded if is_of_use and not self.paper.problem.cost.is_typed else predicted

    @lazy
    def losses(self) -> Array:
        problem, y = self.paper.problem, self.rows.targets
        if not self.way.broadcast:
            losses = problem.cost.loss(y, self.prediction).sum(axis=0)
        else:
            # Each prediction's mean loss against every target.
            spread = (problem.cost.max_curvature or 0) / 2 * y.var() * problem.cost.quadratic
            losses = problem.cost.loss(np.full(y.shape, y.mean()), self.prediction)[0] + spread
        return self.shorten(problem.per_nat * losses, 4) * self.rows.factors

    @lazy
    def slopes(self) -> Array:
        """Each row's, by its scores and in nats."""
        y, p = self.rows.targets, self.prediction
        if self.way.broadcast == "predictions":
            y = np.full(y.shape, y.mean())
        elif self.way.broadcast:
            p = Identity(np.full(y.shape, p.value.mean()))
        return self.paper.problem.cost.slope(y, p) * self.rows.factors

    @property
    def divisor(self) -> int:
        return 1 if self.paper.run.is_a_sum else len(self.rows)

    @property
    def is_weight(self) -> Array:
        own = self.paper.problem.family.is_weight
        return np.ones(len(own)) if self.way.penalised_intercept else own

    @lazy
    def bare_cost(self) -> float:
        if not self.paper.uses_data:
            return float(self.paper.problem.value(self.params))
        return float(self.losses.sum()) / self.divisor

    @property
    def penalty(self) -> float:
        return float(self.paper.problem.penalty.value(self.params, self.is_weight))

    @lazy
    def penalty_pull(self) -> Array:
        penalty = self.paper.problem.penalty
        penalty = replace(penalty, l1=0.0) if self.paper.shrinks(self.way) else penalty
        return self.way.of_penalty * penalty.gradient(self.params, self.is_weight)

    @lazy
    def gradient(self) -> Array:
        problem, way = self.paper.problem, self.way
        if not self.paper.uses_data:
            return self.shorten(way.of_losses * problem.value_and_gradient(self.params)[1], 2)
        design = np.ones(self.rows.design.shape) if way.no_feature else self.rows.design
        sums = problem.family.forward(self.params, design)[1](self.slopes)
        gradient = sums * (way.of_losses * problem.per_nat / self.divisor)
        if problem.penalty:
            gradient = gradient + self.penalty_pull
        return self.shorten(gradient * problem.is_free if problem.fixed else gradient, 2)


@dataclass(eq=False)
class Step:
    """From one step's parameters to the next's. Of several updates, it has the first's numbers."""

    #: Over every row, as the cost is.
    here: Pass
    #: For each parameter, the pass that gave its slope.
    sources: list[Pass]
    gradient: Array
    #: What the optimiser remembered before this gradient, and after it.
    old_memory: State
    memory: State
    #: What the rate multiplies. The rate is negative for a step uphill.
    direction: Array
    rate: float
    following: Array

    def forget(self) -> None:
        """Frees the numbers of each row, which are worked out again if they are asked for."""
        for each in {self.here, *self.sources}:
            for name in ("rows", "scores", "prediction", "losses", "slopes"):
                vars(each).pop(name, None)


class Paper:
    def __init__(self, run: Run) -> None:
        self.run, self.problem, self.settings = run, run.objective.problem, run.settings
        self.uses_data = self.problem.family.uses_data
        self._rows = {"": self.problem.rows}

    def rows(self, scaling: str) -> Rows:
        if scaling not in self._rows:
            x, is_centred = self.run.objective.data.x, self.settings.intercept
            own = Scaling.none(x) if scaling == "none" else Scaling.of(scaling, x, is_centred)
            self._rows[scaling] = replace(self.problem.rows, design=own.design(x))
        return self._rows[scaling]

    def shrinks(self, way: Steps) -> bool:
        return is_proximal(self.problem, self.settings) and not way.subgradient

    @lazy
    def intercept_first(self) -> Array:
        """The parameters' positions with each intercept before its weights, or else in reverse."""
        places = np.arange(self.problem.size)
        if not self.problem.family.is_linear:
            return places[::-1]
        return np.roll(self.problem.linear.shaped(places), 1, axis=-1).ravel()

    def walk(
        self, way: Steps, shorten: Shorten = exactly, own: Own | None = None
    ) -> Iterator[Step]:
        """Every step from the first, without end. The student's `own` values replace ours."""
        params, own = self.run.params[0], own or {}
        if way.swapped_start:
            params = params[np.argsort(self.intercept_first)]
        step: Step | None = None
        first: Array | None = None
        for number, updates in enumerate(self._batches(way)):
            params = _overruled(params, own.get((number, "params")))
            here, parts = Pass(self, way, params, None, shorten), []
            for batch in updates:
                start = here if batch is None else Pass(self, way, params, batch, shorten)
                used = own.get((number, "gradient"), first if way.stale else None)
                step = self._update(start, number, step, used, len(updates))
                first = step.gradient if first is None else first
                params = step.following
                parts.append(step)
            yield (
                parts[0]
                if parts[0].here is here
                else replace(parts[0], here=here, following=params)
            )

    def _batches(self, way: Steps) -> Iterator[list[Array | None]]:
        """The rows of each update, for each step."""
        rows = len(self.problem.rows)
        if way.batching == "row":
            return ([np.array([number % rows])] for number in count())
        if way.batching.startswith("each_row"):
            return (list(np.arange(rows)[:, None]) for _ in count())
        return ([None if way.batching else batch] for batch in batches(self.settings, rows))

    def _update(
        self, start: Pass, number: int, last: Step | None, used: Array | None, updates: int
    ) -> Step:
        """Moves each group of parameters in turn. In the right way there is only one group."""
        way, rule, size = start.way, self.settings.rule, self.problem.size
        old = last.memory if last else tuple(np.zeros(size) for _ in rule.memory)
        rate, source = self._rate(way, number), start
        step = None
        for moves in self._groups(way.order):
            gradient = source.gradient / (updates if way.batching == "each_row_over_m" else 1)
            if way.accumulated and last:
                gradient = gradient + last.gradient / (
                    start.divisor if way.accumulated == "over_m" else 1
                )
            gradient = _overruled(gradient, used)
            newton = (
                self._inverse.at(source.params, gradient, start.batch)
                if rule.needs_hessian
                else (None, None)
            )
            direction, memory = rule.direction(
                Slope(gradient, number + 1, self.problem.unit, *newton), old
            )
            moved = start.params - start.shorten(rate * direction, 3)
            if self.shrinks(way):
                moved = soft_threshold(moved, abs(rate) * way.of_penalty * self.problem.corners)
            moved = np.trunc(moved) if way.integer else start.shorten(moved, 1)
            memory = tuple(start.shorten(each, 3) for each in memory)
            whole = Step(start, [source] * size, gradient, old, memory, direction, rate, moved)
            if moves is None:
                return whole
            step = _partly(whole, step or replace(whole, following=start.params), moves)
            source = replace(start, params=step.following)
        assert step
        return step

    def _rate(self, way: Steps, number: int) -> float:
        rate = way.rate or self.run.learning_rate
        if not self.run.is_steady:
            rate = float(rate_at(number, self.settings, rate, self.run.decay))
        return -rate if way.uphill else rate

    def _groups(self, order: str) -> list[Array | None]:
        if not order:
            return [None]
        if order.startswith("each"):
            alone = np.eye(self.problem.size, dtype=bool)
            return list(alone if order == "each" else alone[self.intercept_first])
        is_weight = self.problem.family.is_weight > 0
        return [is_weight, ~is_weight] if order == "weights" else [~is_weight, is_weight]

    @lazy
    def _inverse(self) -> PseudoInverse:
        return PseudoInverse.of(self.problem, self.settings)


def _overruled(values: Array, own: Array | None) -> Array:
    return values if own is None else np.where(np.isnan(own), values, own)


def _partly(new: Step, old: Step, moves: Array) -> Step:
    """`old`, with the numbers of `new` for the parameters that move."""
    return replace(
        old,
        sources=[
            a if own else b for a, b, own in zip(new.sources, old.sources, moves, strict=True)
        ],
        gradient=np.where(moves, new.gradient, old.gradient),
        memory=tuple(np.where(moves, a, b) for a, b in zip(new.memory, old.memory, strict=True)),
        direction=np.where(moves, new.direction, old.direction),
        following=np.where(moves, new.following, old.following),
    )
