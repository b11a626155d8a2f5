"""A student's derivative of a loss beside the true one, on a range of predictions."""

from dataclasses import dataclass

import numpy as np

from costlib.core.arrays import Array
from costlib.core.costs.cost import Cost
from costlib.core.costs.links import Sigmoid
from costlib.core.costs.typed import variables_of
from costlib.core.expressions.algebra import with_values
from costlib.core.expressions.derivative import derivative
from costlib.core.expressions.evaluation import Program
from costlib.core.expressions.notation import as_understood
from costlib.core.expressions.parser import FormulaError, parse, place_of
from costlib.core.expressions.tree import Node, names_in, number

_PLACES = 120
_LARGEST_EXPONENT = 300


@dataclass(frozen=True, eq=False)
class Check:
    #: What runs along `places`: the error `r`, the prediction `p` or the score `z`.
    along: str
    places: Array
    #: The value of y on each line of `true` and `typed`.
    truths: tuple[float, ...]
    true: Array
    typed: Array

    @property
    def is_wrong(self) -> Array:
        """Where the two differ, unless the true one is undefined or an exponential overflows."""
        close = np.isclose(self.typed, self.true, rtol=1e-6, atol=1e-9)
        overflows = ~np.isfinite(self.typed) & (np.abs(self.places) > _LARGEST_EXPONENT)
        return ~close & np.isfinite(self.true) & ~overflows

    @property
    def ratio(self) -> float | None:
        """Where the typed one is the true one times a number, that number."""
        telling = np.isfinite(self.true) & (np.abs(self.true) > 1e-9)
        ratios = self.typed[telling] / self.true[telling]
        constant = len(ratios) and np.isfinite(ratios).all() and np.allclose(ratios, ratios[0])
        level = np.allclose(self.typed[self.true == 0], 0)
        return float(ratios[0]) if constant and level and ratios[0] else None


def slope_variables(cost: Cost) -> tuple[str, ...]:
    """What a student differentiates by: the prediction, unless the loss is written in the score."""
    names = names_in(parse(cost.expression))
    in_score = cost.task == "binary" and "z" in names and not {"p", "r"} & {*names}
    return ("z",) if in_score else ("p", "r")


def check_derivative(cost: Cost, log_base: float, text: str, y: Array) -> Check:
    """`y` are the data's targets, which set the scale."""
    values = cost.constants | {"base": log_base}
    allowed = {*values, *variables_of(cost.task), "e", "pi"}
    typed = parse(as_understood(text, variables_of(cost.task), values))
    if unknown := [each for each in names_in(typed) if each not in allowed]:
        raise FormulaError("unknown_name", place_of(unknown[0], text), name=unknown[0])
    known = {each: number(value) for each, value in values.items()}
    by, loss = slope_variables(cost), parse(cost.expression)
    if cost.task == "binary" and by != ("z",):
        known["z"] = with_values(parse("ln(p / (1 - p))"), known)
    true: Node = derivative(with_values(loss, known), by)
    along, places, truths = _grid(cost, by, y)
    truth = np.array(truths)[:, None]
    p = places + truth if along == "r" else Sigmoid(places).value if along == "z" else places
    variables = {"y": truth, "p": p, "r": places if along == "r" else p - truth, "z": places}
    lines = Program(true, with_values(typed, known))(variables)
    return Check(
        along, places, truths, *(line + np.zeros((len(truths), _PLACES)) for line in lines)
    )


def _grid(cost: Cost, by: tuple[str, ...], y: Array) -> tuple[str, Array, tuple[float, ...]]:
    """The places to check at. They avoid 0 and round numbers, where corners are."""
    spread = np.linspace(-1, 1, _PLACES)
    if cost.task != "regression":
        truths = (1.0, 0.0) if cost.task == "binary" else (1.0,)
        return ("z", 4 * spread, truths) if by == ("z",) else ("p", 0.5 + 0.45 * spread, truths)
    truths = tuple(dict.fromkeys(np.quantile(y, [0.5, 0.9], method="lower").tolist()))
    if not cost.in_target_units:
        return "p", (1.05 + spread) * (max(truths) or 1.0), truths
    # Crowded near 0, so that a bend at an error of 1 shows beside errors in the hundreds.
    reach = 3 * max([1.0, *map(abs, cost.constants.values()), float(np.std(y)) / 3])
    return "r", reach * np.sinh(6 * spread) / np.sinh(6), truths
