"""Evaluates expression trees on arrays. Outside a function's domain the value is silently NaN."""

from collections.abc import Callable, Mapping
from typing import Any

import numpy as np
import scipy

from costlib.core.arrays import Array
from costlib.core.expressions.tree import Node, parts


def _softplus(u: Array) -> Array:
    return np.maximum(u, 0) + np.log1p(np.exp(-np.abs(u)))


def _ln_cosh(u: Array) -> Array:
    """Uses cosh u = 1 + 2 sinh²(u/2), which is precise near 0. Past 40, ln cosh is linear."""
    size = np.abs(u)
    capped = np.minimum(size, 40)
    return np.log1p(2 * np.sinh(capped / 2) ** 2) + (size - capped)


OPERATIONS: dict[str, Callable[..., Any]] = {
    **{"+": np.add, "-": np.subtract, "*": np.multiply, "/": np.divide, "neg": np.negative},
    **{"<": np.less, "<=": np.less_equal, ">": np.greater, ">=": np.greater_equal},
    **{"==": np.equal, "!=": np.not_equal, "where": np.where, "min": np.minimum, "max": np.maximum},
    **{"exp": np.exp, "ln": np.log, "sqrt": np.sqrt, "abs": np.abs, "sign": np.sign},
    **{"sin": np.sin, "cos": np.cos, "tanh": np.tanh, "cosh": np.cosh, "sinh": np.sinh},
    **{"tan": np.tan, "asin": np.arcsin, "acos": np.arccos, "atan": np.arctan},
    **{"log10": np.log10, "log2": np.log2, "floor": np.floor, "ceil": np.ceil},
    "^": lambda base, exponent: np.asarray(base) ** exponent,
    "sigmoid": lambda u: 1 / (1 + np.exp(-u)),
    "!": lambda u: scipy.special.gamma(np.where(u > -1, u + 1, np.nan)),
    # Stable forms, which `algebra` writes in place of what was typed.
    **{"log1p": np.log1p, "expm1": np.expm1, "softplus": _softplus, "ln_cosh": _ln_cosh},
    "ln_factorial": lambda u: scipy.special.gammaln(np.where(u > -1, u + 1, np.nan)),
}


class Program:
    """Evaluates several trees together, computing their common parts once."""

    def __init__(self, *roots: Node) -> None:
        self._roots, self._parts = roots, parts(*roots)
        last_use = {arg: part for part in self._parts for arg in part.args}
        self._freed_after = {
            part: {arg for arg in part.args if last_use[arg] is part and arg not in roots}
            for part in self._parts
        }

    def __len__(self) -> int:
        return sum(bool(part.args) for part in self._parts)

    def __call__(self, variables: Mapping[str, Array]) -> list[Array]:
        known: dict[Node, Any] = {}
        with np.errstate(all="ignore"):
            for part in self._parts:
                if part.args:
                    known[part] = OPERATIONS[part.op](*(known[arg] for arg in part.args))
                    for spent in self._freed_after[part]:
                        del known[spent]
                else:
                    known[part] = variables[str(part.value)] if part.op == "name" else part.value
        return [known[root] for root in self._roots]
