"""Models that a user types: what all formulas share, and a curve through the data."""

import math
import re
from collections.abc import Collection, Mapping, Sequence
from copy import copy
from functools import partial
from types import MappingProxyType
from typing import Any

import numpy as np

from costlib.core.arrays import Array, checked_number, lazy
from costlib.core.errors import InputError
from costlib.core.expressions.algebra import with_values
from costlib.core.expressions.corners import has_corners
from costlib.core.expressions.derivative import derivative
from costlib.core.expressions.evaluation import Program
from costlib.core.expressions.notation import as_understood
from costlib.core.expressions.parser import FUNCTIONS, FormulaError, parse, place_of
from costlib.core.expressions.tree import names_in, number
from costlib.core.families.family import Backward, Family, Shape
from costlib.core.limits import LARGEST_VALUE, MAX_CURVE_PARAMETERS

# As a parameter, each of these would quietly make nonsense of the curve.
_RUN_TOGETHER = re.compile(rf"[yX]|[a-z]?[a-z]x|.\d*(X|x\d+)|x(?!0$)\d*|{'|'.join(FUNCTIONS)}")


class Formula(Family):
    """A formula with named parameters. `initial` holds the value that each one starts from."""

    is_formula = True

    def __init__(self, formula: str, initial: Mapping[str, float]) -> None:
        self.formula, self.initial = formula, MappingProxyType(dict(initial))
        self.written = parse(formula)
        self.tree = with_values(self.written, {"base": number(math.e)})
        self.slopes = [derivative(self.tree, [name]) for name in initial]
        self._value, self._both = Program(self.tree), Program(self.tree, *self.slopes)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Formula) and repr(self) == repr(other)

    def __hash__(self) -> int:
        return hash(repr(self))

    @property
    def is_weight(self) -> Array:
        return np.ones(len(self.initial))

    @property
    def names(self) -> list[str]:
        return list(self.initial)

    @property
    def has_hessian(self) -> bool:
        return not self._has_corners

    @property
    def breadth(self) -> int:
        return self.size + 3

    @property
    def operations(self) -> int:
        return 3 * len(self._both) + self.size

    def start(self, seed: int = 0) -> Array:
        return np.array(list(self.initial.values()))

    def scores(self, params: Array, design: Array) -> Array:
        return self.evaluated(self._value, params, design)

    def with_jacobian(self, params: Array, design: Array) -> tuple[Array, Array]:
        """The scores, and their slopes as (…, parameters, rows)."""
        both = self.evaluated(self._both, params, design)
        scores, slopes = both[..., :1, :], both[..., 1:, :]
        # The slope of x^b by b at x = 0, or at the tip of a cone, comes out as 0 × ∞. It is 0.
        slopes[np.isnan(slopes) & np.isfinite(scores)] = 0
        return scores, slopes

    def forward(self, params: Array, design: Array) -> tuple[Array, Backward]:
        scores, jacobian = self.with_jacobian(params, design)
        return scores, lambda slopes: (jacobian * slopes).sum(axis=-1)

    def hessian(
        self, params: Array, design: Array, bends: Array, couplings: Sequence[tuple[Array, Array]]
    ) -> Array:
        """The Gauss–Newton matrix, which leaves out how the curve bends with its parameters."""
        jacobian = self.with_jacobian(params, design)[1]
        return (jacobian * bends) @ jacobian.T

    @lazy
    def _has_corners(self) -> bool:
        return has_corners(self.tree, self.names, cusps=False)

    def evaluated(self, program: Program, params: Array, design: Array) -> Array:
        own = {name: params[..., place, None] for place, name in enumerate(self.initial)}
        lines = program({"x": design[0], **own})
        stacked = np.empty((*params.shape[:-1], len(lines), design.shape[1]))
        for place, line in enumerate(lines):
            stacked[..., place, :] = line
        return stacked


class Curve(Formula):
    """A formula in `x`, the first feature. Keywords give its parameters' start.

    A parameter with no keyword gets its start from the data. A keyword is never read as a product.
    """

    kind = "curve"

    def __init__(self, formula: str, /, **start: float) -> None:
        formula, names = read_curve(formula, start)
        limits = -LARGEST_VALUE, LARGEST_VALUE
        if unknown := [each for each in start if each not in names]:
            raise InputError("formula.error.unused_constant", name=unknown[0])
        names = list(start) if len(start) == len(names) else names
        self.given = {
            n: checked_number(start[n], "parameter", *limits) for n in names if n in start
        }
        #: The parameters whose start the user gave. The app may choose the others' again.
        self.typed = frozenset(start)
        super().__init__(formula, dict.fromkeys(names, 1.0) | self.given)

    def __repr__(self) -> str:
        start = "".join(f", {name}={value!r}" for name, value in self.given.items())
        return f"Curve({self.formula!r}{start})"

    def __reduce__(self) -> tuple[Any, ...]:
        return partial(Curve, self.formula, **self.given), (), {"typed": self.typed}

    @property
    def needs_start(self) -> bool:
        return len(self.given) < self.size

    def started_at(self, params: Array) -> "Curve":
        """This curve with these values for the parameters that have no start yet."""
        start = dict(zip(self.names, params.tolist(), strict=True)) | self.given
        return Curve(self.formula, **start).typed_in(self.typed)

    def typed_in(self, names: Collection[str]) -> "Curve":
        """This curve, with only these parameters' starts counted as the user's own."""
        curve = copy(self)
        curve.typed = frozenset(name for name in names if name in self.given)
        return curve

    def restarted(self) -> "Curve":
        """This curve without the starts that the app chose."""
        # A name such as b2x is one parameter only as long as it has a keyword.
        kept = (name for name in self.given if name in self.typed or not _is_plain(name))
        return Curve(self.formula, **{name: self.given[name] for name in kept})

    def bound(self, shape: Shape) -> "Curve":
        if shape.outputs > 1:
            raise InputError("error.curve_has_one_output")
        return self


def _is_plain(name: str) -> bool:
    """Whether the name is read as one parameter without a keyword."""
    try:
        return read_curve(f"{name}^x")[1] == [name] == read_curve(f"{name} x")[1]
    except InputError:
        return False


def read_curve(typed: str, known: Collection[str] = ()) -> tuple[str, list[str]]:
    """A curve's formula as it is understood, and its parameters' names."""
    formula = as_understood(typed, "x", known)
    names = [each for each in names_in(parse(formula)) if each not in ("x", "e", "pi")]
    for name in names:
        if name == "base" or (_RUN_TOGETHER.fullmatch(name) and name not in known):
            raise FormulaError("not_a_parameter", place_of(name, typed), name=name)
    if len(names) > 1 and not known and "x" not in names_in(parse(formula)):
        raise InputError("formula.error.no_x")
    if not 1 <= len(names) <= MAX_CURVE_PARAMETERS:
        raise InputError("formula.error.parameter_count", limit=MAX_CURVE_PARAMETERS)
    return formula, names
