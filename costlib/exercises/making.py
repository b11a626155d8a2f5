"""Draws the variants of each kind of exercise."""

from collections.abc import Callable, Hashable, Sequence
from dataclasses import replace

import numpy as np

from costlib.core.arrays import checked_whole
from costlib.core.errors import InputError
from costlib.core.limits import LARGEST_SEED
from costlib.core.settings import Settings
from costlib.exercises import costs, descents, networks, reading
from costlib.exercises.dice import Dice
from costlib.exercises.exercise import Exercise

#: The first dice decide what all the variants share, such as the number of steps, and the second
#: decide their numbers. None rejects those numbers.
Kind = Callable[[Dice, Dice, str | None], Exercise | None]

KINDS: dict[str, Kind] = {
    "cost": costs.cost,
    "cross_entropy": costs.cross_entropy,
    "gradient": descents.gradient,
    "steps": descents.steps,
    "logistic_step": descents.logistic_step,
    "function": descents.function,
    "rate": costs.rate,
    "penalty": descents.penalty,
    "backprop": networks.backprop,
    "reading": reading.reading,
}
MOST_VARIANTS, MOST_EXERCISES, DIGITS = 500, 10, (2, 6)
# A slip must move some answer by this much, which shows even to two decimals.
_TELLING = 0.03
_MOST_TRIES, _TRIES_FOR_NEW_ANSWERS = 2_000, 10


def make_exercises(
    kinds: Sequence[str],
    *,
    variants: int = 1,
    seed: int = 0,
    course: str | None = None,
    digits: int = 4,
) -> list[list[Exercise]]:
    """For each variant, an exercise of each kind. A seed gives the same ones in every release."""
    count = checked_whole(variants, "variants", 1, MOST_VARIANTS)
    seed = checked_whole(seed, "seed", 0, LARGEST_SEED)
    digits = checked_whole(digits, "digits", *DIGITS)
    course = Settings(course=course).course
    kinds = [kinds] if isinstance(kinds, str) else list(kinds) if np.iterable(kinds) else []
    checked_whole(len(kinds), "exercises", 1, MOST_EXERCISES)
    if unknown := [kind for kind in kinds if not isinstance(kind, str) or kind not in KINDS]:
        raise InputError("exercise.error.kind", name=str(unknown[0]), known=list(KINDS))
    seen: set[Hashable] = set()
    columns = []
    for place, kind in enumerate(kinds):
        name = seed, kind, kinds[:place].count(kind)
        dice = Dice(*name, "numbers")
        drawn = [draw(KINDS[kind], name, dice, course, seen) for _ in range(count)]
        columns.append([replace(each, kind=kind, digits=digits) for each in drawn])
    return [list(row) for row in zip(*columns, strict=True)]


def draw(
    kind: Kind, name: tuple[object, ...], dice: Dice, course: str | None, seen: set[Hashable]
) -> Exercise:
    for tries in range(_MOST_TRIES):
        exercise = kind(Dice(*name, "shape"), dice, course)
        if not exercise or exercise.identity in seen or not _tells_slips_apart(exercise):
            continue
        # Neighbours should not share their answers either, for as long as there are new ones.
        answers = tuple(round(ask.value, 4) for ask in exercise.asks if not ask.is_whole)
        if not answers or answers not in seen or tries >= _TRIES_FOR_NEW_ANSWERS:
            seen |= {exercise.identity, answers}
            return exercise
    raise InputError("exercise.error.too_few")


def _tells_slips_apart(exercise: Exercise) -> bool:
    """Whether each common slip gives some answer that is clearly wrong."""
    misses: dict[Hashable, float] = {}
    for ask in exercise.asks:
        for message, value in ask.slips:
            # A logarithm of a score that is no probability is no number, and nobody hands that in.
            miss = abs(value - ask.value) if np.isfinite(value) else 0.0
            key = message.key, message.values.get("log")
            misses[key] = max(misses.get(key, 0.0), miss)
    return min(misses.values(), default=_TELLING) >= _TELLING
