"""Formulas as LaTeX, with the numbers filled in. The core works out every result."""

import math
from collections.abc import Iterable, Sequence

import numpy as np

from costlib.core.costs.distributions import Distribution, logarithms
from costlib.core.costs.losses import cost as mean_loss
from costlib.core.costs.losses import loss
from costlib.core.costs.registry import COSTS
from costlib.core.descent.run import Run
from costlib.text import Translator
from costlib.views.lessons.parts import IN_FULL, PLACES
from costlib.views.wording.formulas import logarithm
from costlib.views.wording.names import unit

Numbers = Sequence[float]

NUDGE = 0.001


def plain(value: float, t: Translator) -> str:
    """Without the dust that floating point leaves where paper has a 0."""
    return t.latex(round(float(value), 10))


def given(value: float, t: Translator) -> str:
    """A number that the reader may have typed, with all its digits."""
    return t.latex(value, IN_FULL)


def factor(value: float, t: Translator) -> str:
    return f"({plain(value, t)})" if round(value, 10) < 0 else plain(value, t)


def fixed(value: float, t: Translator) -> str:
    return t.latex(value, places=PLACES)


def in_unit(value: float, t: Translator, base: float = math.e) -> str:
    return rf"\mathbf{{{fixed(value, t)}}}\text{{ {unit('cross_entropy', base, t)}}}"


def equals(result: str) -> str:
    """Where a long formula breaks, the sign goes to the next line with its result."""
    return rf"\allowbreak {{{{}}= {result}}}"


def row(values: Iterable[float], t: Translator) -> str:
    """Beside decimal commas, entries are parted by semicolons."""
    separator = r";\ " if t.decimal_mark == "," else r",\ "
    return f"({separator.join(plain(value, t) for value in values)})"


def column(entries: Iterable[str]) -> str:
    return r"\begin{pmatrix}" + r"\\".join(entries) + r"\end{pmatrix}"


def line(w: float, b: float, t: Translator, x: str = "x") -> str:
    lift = f" {'-' if b < 0 else '+'} {given(abs(b), t)}" if b else ""
    return rf"{given(w, t)} \cdot {x}{lift}"


def fitted_line(params: Iterable[float], t: Translator) -> str:
    w, b = (round(each, 3) for each in params)
    return rf"\hat y = {line(w, b, t)}"


def squared_loss(y: float, predicted: float, t: Translator) -> str:
    result = plain(mean_loss("mse", [y], [predicted]), t)
    return rf"(\hat y - y)^2 = ({given(predicted, t)} - {factor(y, t)})^2 = \mathbf{{{result}}}"


def regression_cost(cost: str, y: Numbers, predicted: Numbers, t: Translator) -> str:
    """From each example's error to the cost."""
    errors = loss("mae", y, predicted)
    terms = [plain(error, t) + ("^2" if COSTS[cost].quadratic else "") for error in errors]
    count = rf"2 \cdot {len(y)}" if cost == "half_mse" else len(y)
    result = plain(mean_loss(cost, y, predicted), t)
    return rf"J = \tfrac{{1}}{{{count}}}({' + '.join(terms)})" + equals(rf"\mathbf{{{result}}}")


def mean_of_squares(y: Numbers, predicted: Numbers, t: Translator) -> str:
    terms = " + ".join(plain(each, t) for each in loss("mse", y, predicted))
    result = plain(mean_loss("mse", y, predicted), t)
    return rf"J = \tfrac{{1}}{{{len(y)}}}({terms})" + equals(rf"\mathbf{{{result}}}")


def mean_of_entropies(cost: str, y: Numbers, p: Numbers | Sequence[Numbers], t: Translator) -> str:
    terms = " + ".join(fixed(each, t) for each in loss(cost, y, p))
    return rf"J = \tfrac{{1}}{{{len(y)}}}({terms})" + equals(in_unit(mean_loss(cost, y, p), t))


def surprise(p: float, t: Translator, base: float = math.e) -> str:
    """The loss of giving the true class the probability `p`."""
    result = in_unit(mean_loss("binary_cross_entropy", [1], [p], base), t, base)
    return rf"-{logarithm(base, t)}({given(p, t)}) = {result}"


def binary_loss(y: int, p: float, t: Translator) -> str:
    shown, result = given(p, t), in_unit(mean_loss("binary_cross_entropy", [y], [p]), t)
    return rf"-\ln({shown if y else f'1 - {shown}'}) = {result}"


def both_branches(y: int, p: float, t: Translator) -> str:
    shown, result = given(p, t), in_unit(mean_loss("binary_cross_entropy", [y], [p]), t)
    return rf"-[{y} \cdot \ln {shown} + {1 - y} \cdot \ln(1 - {shown})]" + equals(result)


def vectors(y: Distribution, p: Distribution, t: Translator) -> str:
    truth, predicted = (column(given(each, t) for each in entries) for entries in (y, p))
    return rf"y = {truth} \quad p = {predicted}"


def log_vector(p: Distribution, t: Translator) -> str:
    asked = column(rf"\ln {given(each, t)}" for each in p)
    return rf"\ln p = {asked} = {column(fixed(each, t) for each in logarithms(p))}"


def dot_product(y: Distribution, p: Distribution, t: Translator) -> str:
    pairs = zip(y, logarithms(p), strict=True)
    terms = " + ".join(rf"{{{given(share, t)} \cdot ({fixed(log, t)})}}" for share, log in pairs)
    return rf"y \cdot \ln p = {terms}" + equals(fixed(-mean_loss("cross_entropy", [y], [p]), t))


def negated(y: Distribution, p: Distribution, t: Translator) -> str:
    return rf"-\,y \cdot \ln p = {in_unit(mean_loss('cross_entropy', [y], [p]), t)}"


def weighted_logs(y: Distribution, p: Distribution, t: Translator) -> str:
    pairs = zip(y, p, strict=True)
    terms = " + ".join(rf"{{{given(share, t)} \cdot \ln {given(q, t)}}}" for share, q in pairs)
    return rf"-[{terms}]" + equals(in_unit(mean_loss("cross_entropy", [y], [p]), t))


def first_step(params: Sequence[Numbers], gradient: Numbers, rate: float, t: Translator) -> str:
    """`params` are those before and after the step."""
    before = column(given(each, t) for each in params[0])
    slope, after = (column(plain(each, t) for each in entries) for entries in (gradient, params[1]))
    return rf"{column('wb')} \leftarrow {before} - {given(rate, t)} {slope} = {after}"


def nudged(run: Run, place: int, t: Translator) -> tuple[str, str]:
    """A slope at the start, measured by nudging one parameter: in general, and in numbers."""
    start, name = run.params[0], "wb"[place]
    before, after = (
        run.objective.value(start + by * np.eye(len(start))[place]) for by in (0, NUDGE)
    )
    nudge, slope = t.latex(NUDGE), t.latex((after - before) / NUDGE, places=1)
    general = rf"\frac{{J({name} + {nudge}) - J({name})}}{{{nudge}}}"
    rise = f"{t.latex(after, places=5)} - {t.latex(before, places=5)}"
    return (general, rf"= \frac{{{rise}}}{{{nudge}}} \approx \mathbf{{{slope}}}")
