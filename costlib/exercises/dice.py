"""Random numbers that come back the same from their seed, in every release."""

from collections.abc import Sequence
from random import Random
from typing import TypeVar

T = TypeVar("T")


class Dice:
    """Python promises the same sequence only of `random()`, so all else is built on that."""

    def __init__(self, *seed: object) -> None:
        self._random = Random("/".join(map(str, seed)))

    def pick(self, options: Sequence[T]) -> T:
        return options[int(self._random.random() * len(options))]

    def whole(self, low: int, high: int) -> int:
        """Never 0, which would make a term vanish."""
        return self.pick([number for number in range(low, high + 1) if number])

    def distinct(self, low: int, high: int, count: int) -> list[int]:
        """In rising order."""
        left = list(range(low, high + 1))
        return sorted(left.pop(self.pick(range(len(left)))) for _ in range(count))
