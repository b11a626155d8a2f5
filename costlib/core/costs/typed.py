"""A loss that the user writes. Nothing is assumed of it, so its minimum is only the best found."""

from __future__ import annotations

import math
import re
from collections.abc import Collection
from dataclasses import dataclass, field
from types import MappingProxyType
from typing import Any

import numpy as np

from costlib.core.arrays import Array, checked_number, lazy
from costlib.core.costs.classification import times
from costlib.core.costs.cost import Cost, Task
from costlib.core.costs.links import Exponential, Identity, Prediction, Sigmoid, Softmax
from costlib.core.costs.scored import Scored, scored
from costlib.core.errors import InputError
from costlib.core.expressions.algebra import with_values
from costlib.core.expressions.evaluation import Program
from costlib.core.expressions.notation import as_understood
from costlib.core.expressions.parser import FUNCTIONS, FormulaError, parse, place_of
from costlib.core.expressions.tree import ONE, ZERO, Node, name, names_in, number, uses
from costlib.core.limits import LARGEST_VALUE, MAX_FORMULA_CONSTANTS

#: What each `task` of a typed loss predicts. Under `counts`, p is eᶻ.
KINDS: dict[str, tuple[Task, type[Prediction]]] = {
    "regression": ("regression", Identity),
    "counts": ("regression", Exponential),
    "binary": ("binary", Sigmoid),
    "multiclass": ("multiclass", Softmax),
}
# As a constant, each of these would quietly make nonsense of the loss.
_RUN_TOGETHER = re.compile(rf"[ypr]\d+|.[ypr]|y_\w+|{'|'.join(FUNCTIONS)}")


class TypedLoss:
    """One example's loss, in `y`, the prediction `p` and `r` = p − y. Keywords give its constants.

    For `binary`, p is the positive class's probability and `z` the score; for `multiclass`, p is
    the true class's probability.
    """

    def __init__(self, formula: str, /, task: str = "regression", **constants: float) -> None:
        self.formula, names = read_loss(formula, task, constants)
        if unknown := [each for each in constants if each not in names]:
            raise InputError("formula.error.unused_constant", name=unknown[0])
        if missing := [each for each in names if each not in constants]:
            raise FormulaError("no_value", place_of(missing[0], formula), name=missing[0])
        limits = -LARGEST_VALUE, LARGEST_VALUE
        self.task = task
        self.constants = MappingProxyType(
            {n: checked_number(constants[n], "constant", *limits) for n in names}
        )
        # Whatever has no derivative is refused now, and not in the middle of a run.
        Typed.of(self).scored.slope  # noqa: B018

    def __repr__(self) -> str:
        constants = "".join(f", {name}={value!r}" for name, value in self.constants.items())
        return f"TypedLoss({self.formula!r}, task={self.task!r}{constants})"

    def __eq__(self, other: object) -> bool:
        return isinstance(other, TypedLoss) and repr(self) == repr(other)

    def __hash__(self) -> int:
        return hash(repr(self))

    def __reduce__(self) -> tuple[Any, ...]:
        return _rebuilt, (self.formula, self.task, dict(self.constants))


def _rebuilt(formula: str, task: str, constants: dict[str, float]) -> TypedLoss:
    return TypedLoss(formula, task, **constants)


def variables_of(task: str) -> str:
    return "yprz" if task == "binary" else "ypr"


def read_loss(typed: str, task: str, known: Collection[str] = ()) -> tuple[str, list[str]]:
    """A loss's formula as it is understood, and its constants' names."""
    if not isinstance(task, str) or task not in KINDS:
        raise InputError("formula.error.task", name=str(task), known=list(KINDS))
    formula = as_understood(typed, variables_of(task), known)
    own = (*variables_of(task), "e", "pi", "base")
    names = [each for each in names_in(parse(formula)) if each not in own]
    for each in names:
        if each in ("Y", "P", "R"):
            raise FormulaError("upper_case", place_of(each, typed), name=each)
        if each == "task" or (_RUN_TOGETHER.fullmatch(each) and each not in known):
            raise FormulaError("run_together", place_of(each, typed), name=each)
    if len(names) > MAX_FORMULA_CONSTANTS:
        raise InputError("formula.error.too_many_constants", limit=MAX_FORMULA_CONSTANTS)
    return formula, names


@dataclass(frozen=True, eq=False)
class Typed(Cost):
    """A typed loss as a cost. Its logarithms are in `log_base` already."""

    source: TypedLoss = field(kw_only=True)
    log_base: float = field(default=math.e, kw_only=True)

    name = "typed"
    is_typed = True

    @classmethod
    def of(cls, source: TypedLoss, log_base: float = math.e) -> Typed:
        cost = cls(source=source, log_base=log_base)
        task, link = KINDS[source.task]
        if task == "binary" and {*names_in(parse(source.formula))} & {*"prz"} == {"z"}:
            # Like hinge, it says nothing of a probability.
            link = Identity
        # What a built-in cost declares, this one has from its text.
        vars(cost).update(task=task, link=link, expression=source.formula)
        vars(cost).update(smooth=cost.scored.is_smooth, operations=max(len(cost._both), 10))
        return cost

    def __eq__(self, other: object) -> bool:
        return self is other

    def __hash__(self) -> int:
        return id(self)

    @property
    def constants(self) -> dict[str, float]:
        return dict(self.source.constants)

    @property
    def takes_base(self) -> bool:
        written = parse(self.expression)
        return uses(written, "log") or "base" in names_in(written)

    @lazy
    def scored(self) -> Scored:
        return scored(parse(self.expression), self.task, self.link, self._known)

    def loss(self, y: Array, p: Prediction) -> Array:
        if type(p) is Prediction:
            return self._of_predictions(y, p.value)
        return _shaped(self._loss(self._variables(y, p))[0], p)

    def slope(self, y: Array, p: Prediction) -> Array:
        return self.loss_and_slope(y, p)[1]

    def loss_and_slope(self, y: Array, p: Prediction) -> tuple[Array, Array]:
        variables = self._variables(y, p)
        loss, slope = (_shaped(each, p) for each in self._both(variables))
        if np.isnan(slope).any():
            # At the tip of a cusp, such as that of √|r|, the slope is 0, as it is for |r|.
            slope = np.where(np.isnan(slope) & np.isfinite(loss), 0.0, slope)
        if self.task == "multiclass":
            return loss, slope * (y - p.value)
        return loss, slope * variables["t"] if self.task == "binary" else slope

    def curvature(self, y: Array, p: Prediction) -> Array:
        slope, bend = (_shaped(each, p) for each in self._bends(self._variables(y, p)))
        return -slope * p.value if self.task == "multiclass" else bend

    def couplings(self, y: Array, p: Prediction) -> list[tuple[Array, Array]]:
        if self.task != "multiclass":
            return []
        slope, bend = (_shaped(each, p) for each in self._bends(self._variables(y, p)))
        return [(slope, p.value), (bend, y - p.value)]

    def best_constant(self, y: Array) -> Array:
        if self.task == "multiclass":
            # Cross-entropy's best constant is near enough for a yardstick and a start.
            return self.link.scores_for(y.mean(axis=1))
        return super().best_constant(y)

    @property
    def _known(self) -> dict[str, Node]:
        return {each: number(v) for each, v in (self.constants | {"base": self.log_base}).items()}

    @lazy
    def _loss(self) -> Program:
        return Program(self.scored.loss)

    @lazy
    def _both(self) -> Program:
        return Program(self.scored.loss, self.scored.slope)

    @lazy
    def _bends(self) -> Program:
        return Program(self.scored.slope, self.scored.curvature)

    def _variables(self, y: Array, p: Prediction) -> dict[str, Array]:
        if self.task == "multiclass":
            return {"u": (y * p.log).sum(axis=-2, keepdims=True)}
        if self.task == "binary":
            side = 2 * y - 1
            return {"t": side, "m": side * p.scores}
        return {"y": y, "z": p.scores, "p": p.scores, "r": p.scores - y}

    def _of_predictions(self, y: Array, p: Array) -> Array:
        """The losses of predictions that come with no score. A truth may lie between classes."""

        def with_truth(truth: Node) -> Array:
            known = {**self._known, "y": truth, "r": Node("-", name("p"), truth)}
            program = Program(with_values(parse(self.expression), known))
            with np.errstate(all="ignore"):
                (losses,) = program({"y": y, "p": p, "z": self.link.scores_for(p)})
            return losses + np.zeros(p.shape)

        if self.task == "multiclass":
            return times(y, with_truth(ONE))
        # With y known, 0·log 0 drops out.
        cases = [with_truth(ZERO), with_truth(ONE)]
        return np.select([y == 0, y == 1], cases, with_truth(name("y")))


def _shaped(values: Array, p: Prediction) -> Array:
    """Gives a value for each example, even if the formula leaves the prediction out."""
    shape = (*p.scores.shape[:-2], 1, p.scores.shape[-1])
    return values if np.shape(values) == shape else values + np.zeros(shape)
