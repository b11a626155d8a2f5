"""The kinds of model: the settings that suit each, and the ready curves and functions."""

from typing import Any

import numpy as np

from costlib.core.data.dataset import Dataset
from costlib.core.errors import InputError
from costlib.core.expressions.parser import parse
from costlib.core.expressions.tree import names_in
from costlib.core.families.family import Family
from costlib.core.families.formulas import Curve, parameters_in, right_side
from costlib.core.families.network import Network
from costlib.core.function import Function

#: Each with a start that shows it well. Their names, and the curves', are under `ready`.
FUNCTIONS = {
    "bowl": ("x^2 + 3y^2", (2.0, 1.5)),
    "valley": ("x^2 + 40y^2", (2.0, 1.0)),
    "saddle": ("x^2 - y^2", (1.0, 0.0)),
    "rosenbrock": ("(1 - x)^2 + 100(y - x^2)^2", (-1.2, 1.0)),
    "himmelblau": ("(x^2 + y - 11)^2 + (x + y^2 - 7)^2", (0.0, 0.0)),
}
CURVES = ("growth", "decay", "logistic", "sine")
_FRESH = {"learning_rate": None, "decay": None}


def settings_for(family: Family) -> dict[str, Any]:
    """The settings under which a model of that kind learns, with no tuning."""
    if isinstance(family, Network):
        return {"family": family, "optimizer": "adam", "steps": 500, "standardize": True, **_FRESH}
    return {"family": family, "optimizer": "gd", "steps": 200, **_FRESH}


def ready_function(name: str) -> dict[str, Any]:
    formula, start = FUNCTIONS[name]
    return {"family": Function(formula), "start": start, **_FRESH}


def ready_curve(name: str, data: Dataset | None) -> Curve:
    """With a start on the data's scale. An x that is far from 0 is counted from its least."""
    known = data is not None and data.labels is None
    x, y = (data.x[:, 0], data.y) if data and known else (np.arange(2.0), np.arange(2.0))
    width, height, first = np.ptp(x) or 1.0, np.ptp(y) or 1.0, _rough(x.min(), 6)
    moved = f"(x {'-' if first > 0 else '+'} {abs(first):.12g})" if abs(first) > width else "x"
    trend = 1 if np.cov(x, y)[0, 1] >= 0 else -1
    formula, start = {
        "growth": (f"a exp(k {moved})", {"a": y.mean() / 2 or 1.0, "k": trend / width}),
        "decay": (f"a exp(-k {moved}) + c", {"a": -trend * height, "k": 2 / width, "c": y.mean()}),
        "logistic": (
            "L / (1 + exp(-k (x - m)))",
            {"L": y[np.abs(y).argmax()], "k": 4 * trend / width, "m": x.mean()},
        ),
        "sine": (
            f"a sin(w {moved} + b) + c",
            {"a": height / 2, "w": 9 / width, "b": 0, "c": y.mean()},
        ),
    }[name]
    return Curve(
        formula, **{key: _rough(value, 4 if key in "cm" else 2) for key, value in start.items()}
    )


def retyped_curve(old: Curve, formula: str) -> Curve:
    """Parameters keep their start, and a new one starts at 1."""
    names = parameters_in(formula)
    if "x" not in names_in(parse(right_side(formula))):
        raise InputError("formula.error.no_x")
    return Curve(formula, **{name: old.initial.get(name, 1.0) for name in names})


def _rough(value: float, digits: int) -> float:
    return float(f"{value:.{digits}g}")
