"""Models that a user types: a curve through the data, or a bare function of x and y."""

import math
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from types import MappingProxyType
from typing import Any

import numpy as np

from costlib.core.arrays import Array, checked_number, lazy
from costlib.core.errors import InputError
from costlib.core.expressions.algebra import with_values
from costlib.core.expressions.corners import has_corners
from costlib.core.expressions.derivative import derivative
from costlib.core.expressions.evaluation import Program
from costlib.core.expressions.parser import FUNCTIONS, FormulaError, parse, place_of, tidy
from costlib.core.expressions.tree import Node, names_in, number
from costlib.core.families.family import Backward, Family
from costlib.core.limits import LARGEST_VALUE, MAX_CURVE_PARAMETERS

_LEFT_SIDE = re.compile(r"^\s*([yzŷ]|f\s*(\(\s*x\s*([,;]\s*y\s*)?\))?)\s*=(?!=)")
_RUN_TOGETHER = re.compile(rf".x|x\d*|({'|'.join(FUNCTIONS)})x")


class Curve:
    """A formula in `x`, the first feature. Keywords name its parameters, and give their start."""

    def __init__(self, formula: str, /, **start: float) -> None:
        names = parameters_in(formula)
        if unknown := [each for each in start if each not in names]:
            raise InputError("formula.error.unused_constant", name=unknown[0])
        if missing := [each for each in names if each not in start]:
            raise FormulaError("no_value", place_of(missing[0], formula), name=missing[0])
        limits = -LARGEST_VALUE, LARGEST_VALUE
        self.formula = right_side(formula)
        self.start = MappingProxyType(
            {name: checked_number(value, "parameter", *limits) for name, value in start.items()}
        )
        self.family = CurveFamily(parse(self.formula), dict(self.start))

    def __repr__(self) -> str:
        start = "".join(f", {name}={value!r}" for name, value in self.start.items())
        return f"Curve({self.formula!r}{start})"

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Curve) and repr(self) == repr(other)

    def __hash__(self) -> int:
        return hash(repr(self))

    def __reduce__(self) -> tuple[Any, ...]:
        return _rebuilt, (self.formula, dict(self.start))


def _rebuilt(formula: str, start: dict[str, float]) -> Curve:
    return Curve(formula, **start)


@dataclass(frozen=True)
class Surface:
    """f(x, y), as a choice of model. Its parameters are x and y, and its score is f."""

    formula: str

    def __post_init__(self) -> None:
        # Here `xy` can only be a product.
        spaced = re.sub(
            r"(?<![^\W\d])[xy]{2,}(?!\w)", lambda m: " ".join(m[0]), right_side(self.formula)
        )
        for name in names_in(parse(spaced)):
            if name not in ("x", "y", "e", "pi"):
                raise FormulaError("only_x_and_y", place_of(name, spaced), name=name)
        object.__setattr__(self, "formula", spaced)
        # Whatever has no derivative is refused now.
        self.family  # noqa: B018

    @property
    def family(self) -> "SurfaceFamily":
        return SurfaceFamily(parse(self.formula), {"x": 1.0, "y": 1.0})


def right_side(formula: str) -> str:
    """Without a leading `y =` or `f(x, y) =`."""
    if not isinstance(formula, str):
        raise InputError("formula.error.empty")
    return tidy(_LEFT_SIDE.sub("", formula[:1_000]))


def parameters_in(formula: str) -> list[str]:
    formula = right_side(formula)
    names = [each for each in names_in(parse(formula)) if each not in ("x", "e", "pi")]
    for name in names:
        if name in ("y", "X", "base") or (_RUN_TOGETHER.fullmatch(name) and name != "x0"):
            raise FormulaError("not_a_parameter", place_of(name, formula), name=name)
    if not 1 <= len(names) <= MAX_CURVE_PARAMETERS:
        raise InputError("formula.error.parameter_count", limit=MAX_CURVE_PARAMETERS)
    return names


class CurveFamily(Family):
    is_typed = True

    def __init__(self, written: Node, start: Mapping[str, float]) -> None:
        self.written, self._start = written, start
        self.tree = with_values(written, {"base": number(math.e)})
        self.slopes = [derivative(self.tree, [name]) for name in start]
        self._value, self._both = Program(self.tree), Program(self.tree, *self.slopes)

    @property
    def is_weight(self) -> Array:
        return np.ones(len(self._start))

    @property
    def names(self) -> list[str]:
        return list(self._start)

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
        return np.array(list(self._start.values()))

    def scores(self, params: Array, design: Array) -> Array:
        return self._evaluated(self._value, params, design)

    def with_jacobian(self, params: Array, design: Array) -> tuple[Array, Array]:
        """The scores, and their slopes as (…, parameters, rows)."""
        both = self._evaluated(self._both, params, design)
        scores, slopes = both[..., :1, :], both[..., 1:, :]
        # As that of x^b by b at x = 0, or at the tip of a cone: it is 0 times something infinite.
        slopes[np.isnan(slopes) & np.isfinite(scores)] = 0
        return scores, slopes

    def forward(self, params: Array, design: Array) -> tuple[Array, Backward]:
        scores, jacobian = self.with_jacobian(params, design)
        return scores, lambda slopes: (jacobian * slopes).sum(axis=-1)

    def hessian(
        self, params: Array, design: Array, bends: Array, couplings: Sequence[tuple[Array, Array]]
    ) -> Array:
        """Gauss and Newton's, which leaves out how the curve itself bends with its parameters."""
        jacobian = self.with_jacobian(params, design)[1]
        return (jacobian * bends) @ jacobian.T

    @lazy
    def _has_corners(self) -> bool:
        return has_corners(self.tree, self.names, cusps=False)

    def _evaluated(self, program: Program, params: Array, design: Array) -> Array:
        own = {name: params[..., place, None] for place, name in enumerate(self._start)}
        lines = program({"x": design[0], **own})
        stacked = np.empty((*params.shape[:-1], len(lines), design.shape[1]))
        for place, line in enumerate(lines):
            stacked[..., place, :] = line
        return stacked


class SurfaceFamily(CurveFamily):
    uses_data = False

    @lazy
    def bends(self) -> list[Node]:
        return [derivative(slope, [name]) for slope in self.slopes for name in self.names]

    def hessian(
        self, params: Array, design: Array, bends: Array, couplings: Sequence[tuple[Array, Array]]
    ) -> Array:
        return self._evaluated(Program(*self.bends), params, design).reshape(2, 2)
