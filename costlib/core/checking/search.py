"""Finds the slips that give a student's numbers, by working the run in each of their ways."""

from __future__ import annotations

import math
from collections.abc import Hashable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import combinations, product
from typing import Literal

import numpy as np

from costlib.core.arrays import Array, lazy
from costlib.core.checking.paper import Own, Paper, Shorten, Step
from costlib.core.checking.slips import Slip, slips_for
from costlib.core.checking.ways import RIGHT, Rounding, Way, exactly
from costlib.core.checking.written import Written
from costlib.core.descent.run import Run
from costlib.core.limits import MAX_WORK
from costlib.core.progress import report

Quantity = Literal["params", "predictions", "cost", "gradient"]
#: In the order in which they are worked out at a step.
QUANTITIES: tuple[Quantity, ...] = ("params", "predictions", "cost", "gradient")
#: Nobody rounds by hand for more steps than this.
MOST_STEPS_BY_HAND = 20
_MOST_ROUNDED_STEPS = 2_000
# What Python adds to each update, in multiplications.
_OVERHEAD, _MOST_WORK = 60_000, MAX_WORK / 4
# How likely a reason may be to fit by mere chance: one slip, and two together.
_CHANCES = (0.35, 0.01)


@dataclass(frozen=True)
class Answer:
    """A quantity at one step, in the library's order. None is a blank.

    A program's answer has only blanks where it printed NaN, or overflowed.
    """

    step: int
    quantity: Quantity
    values: tuple[Written | None, ...]

    @lazy
    def given(self) -> list[tuple[int, Written]]:
        return [(place, each) for place, each in enumerate(self.values) if each is not None]

    @property
    def numbers(self) -> Array:
        return np.array([np.nan if each is None else each.value for each in self.values])


def overflowed(step: int, quantity: Quantity, size: int) -> Answer:
    return Answer(step, quantity, (None,) * size)


@dataclass(frozen=True, eq=False)
class Reason:
    slips: tuple[Slip, ...]
    way: Way

    @classmethod
    def of(cls, *slips: Slip) -> Reason:
        return cls(slips, Way.of(*(slip.changes for slip in slips)))

    @property
    def kinds(self) -> frozenset[str]:
        return frozenset(slip.kind for slip in self.slips)


class OutOfWork(Exception):
    """The limit on work was reached before every slip had been tried."""


class Search:
    def __init__(self, run: Run) -> None:
        self.run, self.paper = run, Paper(run)
        self._walks: dict[Hashable, tuple[list[Step], Iterator[Step]]] = {}
        self._pairs: dict[Quantity, list[Reason]] = {}
        self._spent = 0.0
        #: Whether some slip was too slow to try.
        self.has_skipped = False
        # On a large table the walks would outweigh the table, so none is kept.
        self._keeps = self.paper.problem.rows.work < 20_000

    @lazy
    def singles(self) -> list[Reason]:
        return [Reason.of(slip) for slip in slips_for(self.run)]

    @lazy
    def pairs(self) -> list[Reason]:
        return _pairs_of(self.singles)

    def _pairs_for(self, quantity: Quantity) -> list[Reason]:
        """Of the slips of a kind that look alike in this quantity, only the first is paired."""
        if quantity not in self._pairs:
            firsts: dict[Hashable, Reason] = {}
            for reason in self.singles:
                if (way := reason.way.as_seen_in(quantity)) != RIGHT:
                    firsts.setdefault((reason.kinds, way), reason)
            self._pairs[quantity] = _pairs_of(list(firsts.values()))
        return self._pairs[quantity]

    def step(self, way: Way, number: int, own: Own, shorten: Shorten = exactly) -> Step:
        key = way.steps, shorten, *((at, each.tobytes()) for at, each in own.items())
        done = len(self._walks[key][0]) if key in self._walks else 0
        if done <= number and way.steps != RIGHT.steps:
            self._spend(way, number + 1 - done)
        if key not in self._walks:
            self._walks = self._walks if self._keeps else {}
            self._walks[key] = [], self.paper.walk(way.steps, shorten, own)
        steps, walk = self._walks[key]
        with np.errstate(all="ignore"):
            while len(steps) <= number:
                steps.append(next(walk))
                if not self._keeps and len(steps) > 1:
                    steps[-2].forget()
        return steps[number]

    def values(
        self, way: Way, step: int, quantity: Quantity, own: Own, shorten: Shorten = exactly
    ) -> Array | None:
        """What someone who works in this way writes down. None before the first step."""
        reading = way.reading
        number = step + (reading.params_shift if quantity == "params" else reading.shift)
        if number < 0:
            return None
        is_recorded = way.steps == RIGHT.steps and not own and shorten is exactly
        if is_recorded and number < len(self.run.costs) and quantity == "params":
            found = self.run.params[number]
        elif quantity == "params" and number:
            found = self.step(way, number - 1, own, shorten).following
        else:
            found = self._of_the_step(self.step(way, number, own, shorten), quantity, way)
        is_swapped = reading.swapped and quantity in ("params", "gradient")
        return found[self.paper.intercept_first] if is_swapped else found

    def _of_the_step(self, step: Step, quantity: Quantity, way: Way) -> Array:
        if quantity in ("params", "gradient"):
            return step.here.params if quantity == "params" else step.gradient
        with np.errstate(all="ignore"):
            if quantity == "predictions":
                return step.here.prediction.value.T.ravel()
            return np.array([way.reading.cost(step.here.bare_cost, step.here.penalty)])

    def fitting(self, way: Way, answer: Answer, own: Own, by_hand: bool = True) -> list[bool]:
        """For each value that is given, whether this way gives it, perhaps rounding as it goes."""
        exact = self.values(way, answer.step, answer.quantity, own)
        if exact is None:
            return [False] * len(answer.given)
        fits = [each.fits(exact[at], exact[at]) for at, each in answer.given]
        if all(fits) or not by_hand:
            return fits
        if answer.step > MOST_STEPS_BY_HAND:
            is_looped = way is RIGHT and answer.step <= _MOST_ROUNDED_STEPS and self._keeps
            return [True] * len(fits) if is_looped and self._fits_a_loop(answer, own) else fits
        if way is not RIGHT and not all(_is_near(each, exact[at]) for at, each in answer.given):
            return fits
        return [
            is_exact or self._fits_rounded(way, answer, own, at, each, float(exact[at]))
            for is_exact, (at, each) in zip(fits, answer.given, strict=True)
        ]

    def fits(self, way: Way, answer: Answer, own: Own, by_hand: bool = True) -> bool:
        return all(self.fitting(way, answer, own, by_hand))

    def reasons(self, answer: Answer, bases: Sequence[Own]) -> tuple[list[Reason], Own]:
        """The single slips that give the answer from one of these bases, or else the pairs."""
        for are_pairs, own in product((False, True), bases):
            if are_pairs and answer.step > MOST_STEPS_BY_HAND:
                break
            tried, found = [], []
            for reason in self._pairs_for(answer.quantity) if are_pairs else self.singles:
                # A slip that is too slow to try must not keep the others from being tried.
                with suppress(OutOfWork):
                    found += [reason] if self.fits(reason.way, answer, own) else []
                    tried.append(reason)
            if found and self._chance(tried, found, answer, own) < _CHANCES[are_pairs]:
                return found, own
        return [], bases[0]

    def _fits_a_loop(self, answer: Answer, own: Own) -> bool:
        """Whether a program gives it that rounds, or cuts off, the parameters at each step."""
        places = max(each.places or 0 for _, each in answer.given)
        for cuts in (False, True) if 0 < places < 10 else ():
            rounding = Rounding(places, False, cuts, 1)
            values = self.values(RIGHT, answer.step, answer.quantity, own, rounding)
            assert values is not None
            if all(each.fits(values[at], values[at]) for at, each in answer.given):
                return True
        return False

    def _fits_rounded(
        self, way: Way, answer: Answer, own: Own, place: int, written: Written, exact: float
    ) -> bool:
        """People mix their ways of rounding, so whatever is as near as one of them counts."""
        for rounding in _roundings(written, answer):
            values = self.values(way, answer.step, answer.quantity, own, rounding)
            miss = math.nan if values is None else abs(values[place] - exact)
            if math.isfinite(miss) and written.fits(exact - miss, exact + miss):
                return True
        return False

    def _chance(self, tried: list[Reason], found: list[Reason], answer: Answer, own: Own) -> float:
        """How often some such slip would fit an answer like this one that was wrong at random."""
        places, written = zip(*answer.given, strict=True)
        given, widths = np.array([[each.value, each.width] for each in written]).T

        def results(reasons: list[Reason]) -> Array:
            values = (self.values(each.way, answer.step, answer.quantity, own) for each in reasons)
            return np.array([each[list(places)] for each in values if each is not None])

        (right,) = results([Reason((), RIGHT)])
        is_right = np.array(self.fitting(RIGHT, answer, own))
        misses = np.abs(results(found) - given).min(axis=0)
        # Hitting 7.5 on the dot is better evidence than landing within its last digit.
        widths = np.where(
            misses < 1e-9 * np.abs(given) + 1e-13, widths / 10, np.maximum(widths, 2 * misses)
        )
        around = np.where(
            is_right, widths + 2 * misses, np.maximum(np.abs(given), np.abs(right)) / 4
        )
        rivals = np.unique(results(tried).round(12), axis=0)
        count = (np.abs(rivals - given) <= np.maximum(around, widths)).all(axis=1).sum()
        return float(count * np.prod(np.minimum(widths / (2 * around + 1e-300), 1)[~is_right]))

    def _spend(self, way: Way, steps: int) -> None:
        rows = self.paper.problem.rows
        updates = len(rows) if way.steps.batching.startswith("each_row") else 0
        spent = self._spent + steps * (3 * rows.work + (1 + updates) * _OVERHEAD)
        if spent > _MOST_WORK:
            self.has_skipped = True
            raise OutOfWork
        self._spent = spent
        report("checking", spent / _MOST_WORK)


def _pairs_of(singles: list[Reason]) -> list[Reason]:
    """A slip that takes many passes for a step is slow to try. So it is paired only in its
    likeliest form, and with the likeliest form of each other slip."""
    slips = [reason.slips[0] for reason in singles]
    likeliest = {(slip.key, *slip.values.values()): slip for slip in reversed(slips)}.values()
    slow = {reason.slips[0] for reason in singles if reason.way.steps.takes_many_passes}
    return [
        Reason.of(one, other)
        for one, other in combinations(slips, 2)
        if one.kind != other.kind
        and (slow.isdisjoint((one, other)) or (one in likeliest and other in likeliest))
    ]


def _is_near(written: Written, value: float) -> bool:
    """Whether rounding along the way could make up the difference."""
    return abs(value - written.value) <= 20 * written.width + 0.01 * abs(written.value)


def _roundings(written: Written, answer: Answer) -> Iterator[Rounding]:
    """To its decimals, and to its significant digits unless another value has more."""
    kinds = [(written.places, False)] if (written.places or 0) > 0 else []
    if written.digits >= 3 and all(each.digits <= written.digits for _, each in answer.given):
        kinds.append((written.digits, True))
    for (digits, is_significant), cuts, depth in product(kinds, (False, True), (1, 2, 3, 4)):
        if digits is not None and digits < 10:
            yield Rounding(digits, is_significant, cuts, depth)
