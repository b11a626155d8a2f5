"""The ready curves and functions."""

from typing import Any

import numpy as np

from costlib.core.data.dataset import Dataset
from costlib.core.diagnosis.finding import AUTOMATIC_RATE
from costlib.core.errors import InputError
from costlib.core.expressions.tree import names_in
from costlib.core.families.formulas import Curve, read_curve
from costlib.core.function import Function
from costlib.core.minimum.curve_start import counted_from

#: Each with a start that shows it well. Their names, and the curves', are under `ready`.
FUNCTIONS = {
    "parabola": ("(w - 3)^2", (-1.0,)),
    "two_dips": ("w^4 - 4w^2 + w", (2.2,)),
    "bowl": ("x^2 + 3y^2", (2.0, 1.5)),
    "valley": ("x^2 + 40y^2", (2.0, 1.0)),
    "saddle": ("x^2 - y^2", (1.0, 0.0)),
    "rosenbrock": ("(1 - x)^2 + 100(y - x^2)^2", (-1.2, 1.0)),
    "himmelblau": ("(x^2 + y - 11)^2 + (x + y^2 - 7)^2", (0.0, 0.0)),
}
#: Where x is far from 0, {x} counts it from its least value.
CURVES = {
    "growth": "a exp(k {x})",
    "decay": "a exp(-k {x}) + c",
    "logistic": "L / (1 + exp(-k (x - m)))",
    "sine": "a sin(w {x} + b) + c",
}


def ready_function(name: str) -> dict[str, Any]:
    formula, start = FUNCTIONS[name]
    return {"family": Function(formula), "start": start, **AUTOMATIC_RATE}


def ready_curve(name: str, data: Dataset | None) -> Curve:
    is_far = data is not None and abs(data.x[:, 0].min()) > np.ptp(data.x[:, 0])
    x = counted_from("x", data.x[:, 0].min()) if data and is_far else "x"
    return Curve(CURVES[name].format(x=x))


def retyped_curve(old: Curve, formula: str) -> Curve:
    """Typed starts carry over if the parameters are the same. Otherwise it is another curve."""
    formula, names = read_curve(formula)
    kept = old.typed if set(names) == set(old.names) else ()
    curve = Curve(formula, **{name: old.given[name] for name in kept})
    if "x" not in names_in(curve.written):
        raise InputError("formula.error.no_x")
    return curve
