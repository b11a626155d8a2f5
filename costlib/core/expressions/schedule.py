"""A learning rate that is a formula in t, the steps taken so far, and perhaps in α."""

import math
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from costlib.core.arrays import Array
from costlib.core.errors import InputError
from costlib.core.expressions.algebra import with_values
from costlib.core.expressions.evaluation import Program
from costlib.core.expressions.notation import as_understood
from costlib.core.expressions.parser import FormulaError, parse, place_of
from costlib.core.expressions.tree import Node, name, names_in, number

_RATE_NAMES = ("α", "alpha", "α0", "α_0", "alpha0", "alpha_0")


@dataclass(frozen=True)
class Schedule:
    formula: str
    tree: Node

    @property
    def has_rate(self) -> bool:
        return "α" in names_in(self.tree)

    @property
    def own_rate(self) -> float | None:
        """Where a formula without α starts. Any other rate scales the whole of it."""
        return None if self.has_rate else float(self._at(np.zeros(()), np.ones(())))

    def rates(self, steps: Array, rate: Array) -> Array:
        factor = 1.0 if self.own_rate is None else rate / self.own_rate
        return self._at(steps, rate) * factor + np.zeros(np.broadcast(steps, rate).shape)

    def check(self, steps: int) -> None:
        rates = self._at(np.arange(max(steps, 1), dtype=float), np.ones(()))
        if (is_bad := np.atleast_1d(~((rates >= 0) & (rates < 1e300)))).any() or self.own_rate == 0:
            step = int(is_bad.argmax())
            raise InputError("error.schedule_later" if step else "error.schedule_at_0", step=step)

    def _at(self, steps: Array, rate: Array) -> Array:
        return np.asarray(Program(self.tree)({"t": steps, "α": rate})[0], float)


@lru_cache(maxsize=64)
def read_schedule(typed: str) -> Schedule:
    formula = as_understood(typed, "t", _RATE_NAMES)
    for each in names_in(written := parse(formula)):
        if each not in ("t", "e", "pi", *_RATE_NAMES):
            raise FormulaError("only_t", place_of(each, typed), name=each)
    known = {"base": number(math.e)} | dict.fromkeys(_RATE_NAMES, name("α"))
    return Schedule(formula, with_values(written, known))
