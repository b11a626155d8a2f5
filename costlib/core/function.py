"""A bare function of a few variables, to descend with no data."""

import re
from typing import Any

import numpy as np

from costlib.core.arrays import Array, directions, lazy
from costlib.core.costs.cost import Cost
from costlib.core.data.dataset import Dataset
from costlib.core.errors import InputError
from costlib.core.expressions.derivative import derivative
from costlib.core.expressions.evaluation import Program
from costlib.core.expressions.notation import as_understood
from costlib.core.expressions.parser import FormulaError, parse, place_of
from costlib.core.expressions.tree import Node, names_in
from costlib.core.families.formulas import Formula
from costlib.core.fitting.penalty import ElasticNet
from costlib.core.fitting.problem import Problem
from costlib.core.fitting.rows import Rows
from costlib.core.fitting.scaling import Scaling
from costlib.core.limits import MAX_VARIABLES
from costlib.core.objective import Objective
from costlib.core.settings import Settings

_NO_DATA = Dataset(np.empty((1, 0)), np.empty(0), (), "f", None, np.empty(0, int))
_NO_ROWS = Rows(_NO_DATA.design, _NO_DATA.y[None], np.empty(0))


class Function(Formula, Objective):
    """A function of its own names, each of which starts from 1.

    It is chosen as a model is, and since it needs no data it is its own objective.
    """

    kind = "function"
    uses_data = False

    def __init__(self, formula: str) -> None:
        understood, names = read_function(formula)
        super().__init__(understood, dict.fromkeys(names, 1.0))
        self.data, self.settings = _NO_DATA, Settings(family=self)
        unscaled = Scaling.none(_NO_DATA.x)
        self.problem = _Heights(_Height(), self, ElasticNet(), _NO_ROWS, unscaled, _NO_DATA)

    def under(self, settings: Settings) -> Objective:
        return settings.family if isinstance(settings.family, Function) else self

    def __repr__(self) -> str:
        return f"Function({self.formula!r})"

    def __reduce__(self) -> tuple[Any, ...]:
        return Function, (self.formula,)

    @property
    def cost(self) -> str:
        return _Height.name

    @lazy
    def bends(self) -> list[Node]:
        """The second derivatives, row by row of the Hessian."""
        return [derivative(slope, [name]) for slope in self.slopes for name in self.names]

    @lazy
    def hessian_program(self) -> Program:
        return Program(*self.bends)

    @lazy
    def constant_cost(self) -> float:
        """The yardstick for convergence: a height that is common two units from the origin."""
        heights = self.problem.value(2 * directions(self.size, np.arange(24) / 12 * np.pi + 0.1))
        heights = heights[np.abs(heights) < 1e250]
        return float(np.quantile(heights, 0.75)) if len(heights) else 1.0


def read_function(typed: str) -> tuple[str, list[str]]:
    """The formula as it is understood, and its variables: x, y, and then the others in order."""

    def names_of(formula: str) -> list[str]:
        return [name for name in names_in(parse(formula)) if name not in ("e", "pi")]

    # Once its letters are known, a word made of them is their product.
    letters = "".join(name for name in names_of(as_understood(typed, "xy")) if len(name) == 1)
    formula = as_understood(typed, f"xy{letters}")
    symbols = "|".join([r"[^\W\d]_?\d+", *letters])
    for name in names_of(formula):
        if re.fullmatch(f"(?:{symbols}){{2,}}", name):
            product = " ".join(re.findall(symbols, name))
            formula = re.sub(rf"(?<![^\W\d]){name}\b", product, formula)
    names = sorted(names_of(formula), key=_place_among_variables)
    if "base" in names:
        raise FormulaError("not_a_parameter", place_of("base", typed), name="base")
    if not 1 <= len(names) <= MAX_VARIABLES:
        raise InputError("formula.error.variable_count", limit=MAX_VARIABLES)
    return formula, names


def _place_among_variables(name: str) -> tuple[bool, str, int]:
    stem = name.rstrip("0123456789")
    return name not in ("x", "y"), stem.rstrip("_"), int(name[len(stem) :] or -1)


class _Height(Cost):
    """What is minimised is the function's own value, so there is no loss."""

    name, smooth = "function", True


class _Heights(Problem):
    """A function's value and derivatives come straight from its formula."""

    family: Function

    @property
    def work(self) -> float:
        return self.family.operations + self.cost.operations

    def value(self, params: Array) -> Array:
        return self.family.scores(params, _ONCE)[..., 0, 0]

    def value_and_gradient(self, params: Array, batch: Array | None = None) -> tuple[Array, Array]:
        heights, slopes = self.family.with_jacobian(params, _ONCE)
        return heights[..., 0, 0], slopes[..., 0]

    def hessian(self, params: Array, batch: Array | None = None, for_newton: bool = False) -> Array:
        bends = self.family.evaluated(self.family.hessian_program, params, _ONCE)
        return bends.reshape(self.size, self.size)


# A formula is evaluated once for each column of the design that it is given.
_ONCE = np.ones((1, 1))
