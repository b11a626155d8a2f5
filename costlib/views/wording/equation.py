"""A model as an equation, in the user's own units and column names."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

import numpy as np

from costlib.core.arrays import Array
from costlib.core.costs.links import Exponential, Identity
from costlib.core.courses import NOTATIONS
from costlib.core.data.dataset import Dataset
from costlib.core.data.polynomial import middle_of, shifted, terms_of
from costlib.core.descent.run import Run
from costlib.core.evaluation.decisions import border
from costlib.core.expressions.algebra import simple
from costlib.core.expressions.tree import Node, name, substituted
from costlib.core.expressions.writing import plain_text
from costlib.core.families.formulas import Formula
from costlib.core.families.network import Network
from costlib.core.fitting.baseline import typical_spread
from costlib.core.fitting.model import Model
from costlib.core.settings import Settings
from costlib.text import Translator
from costlib.text.numbers import DIGITS
from costlib.text.translator import shorten, shorten_apart
from costlib.views.wording.names import centred_names, feature_names
from costlib.workspace.sketch import shown_rows

_DIGITS = range(4, 16)
# A term that moves no score by this share of the scores' size is what is left of a zero.
_NEGLIGIBLE = 1e-7
# Rounding the coefficients may move a score by this share of the scores' spread, and no more.
_ROUNDING = 5e-3
# Counting x from the middle of the data must save this many digits to be worth the brackets.
_WORTH_CENTRING = 3


def equation(model: Model, run: Run, t: Translator) -> list[str]:
    """One line, or for softmax one for each class's score. The lines are plain text."""
    family, data = model.family, run.objective.data
    if isinstance(family, Network):
        return [t("network.equation", shape=" → ".join(map(str, family.sizes)), count=family.size)]
    if not family.uses_data:
        values = model.params.round(9 - int(np.log10(np.abs(model.params).max() + 1))).tolist()
        write = writer(run.settings, t)
        return ["; ".join(f"{n} = {write(v)}" for n, v in zip(family.names, values, strict=True))]
    # The typical error on screen is that of these rows.
    rows = _telling_rows(run.judged.data)
    with np.errstate(all="ignore"):
        if isinstance(family, Formula):
            sums = [_curve(family, model, rows, run.settings, t)]
        else:
            sums = _sums(model, data, rows, run.settings, t)
    return _with_the_target(sums, model, data, run.threshold, t)


def writer(settings: Settings, t: Translator, digits: int = DIGITS) -> Callable[[float], str]:
    """Writes the decimals that the user chose. Otherwise it writes these significant digits, or
    under a course what a sheet would ask for."""
    if settings.digits is not None:
        return partial(t.number, places=settings.digits)
    return (
        partial(for_a_sheet, t=t, digits=digits)
        if settings.course
        else partial(t.number, digits=digits)
    )


def for_a_sheet(value: float, t: Translator, digits: int = DIGITS) -> str:
    """With at least four decimals and these significant digits, and no zeros after them."""
    whole = len(str(int(abs(value)))) if 1 <= abs(value) < 1e9 else 0
    return t.number(value, max(digits, whole + DIGITS))


def _telling_rows(data: Dataset) -> Dataset:
    """A sample alone could miss every row in which a rare feature is not 0."""
    ends = [end for feature in data.x.T for end in (feature.argmin(), feature.argmax())]
    return data.take(np.union1d(shown_rows(len(data)), np.array(ends, int)))


def _curve(family: Formula, model: Model, rows: Dataset, settings: Settings, t: Translator) -> str:
    digits = _digits_needed(model, lambda params: family.scores(params, rows.design), rows)
    # As names, the numbers are not worked out together, while their signs still are.
    known = {"x": name(feature_names(rows, 60)[0])}
    for own, value in zip(family.names, model.params, strict=True):
        size = name(writer(settings, t, digits)(abs(value)))
        known[own] = Node("neg", size) if value < 0 else size
    return plain_text(substituted(family.written, known, simple), t)


def _sums(
    model: Model, data: Dataset, rows: Dataset, settings: Settings, t: Translator
) -> list[str]:
    """Against years, large terms cancel and need many digits. It is then written in year − 2020."""
    inputs, outputs = data.x[:, : data.inputs], model.family.outputs
    powers = np.eye(data.inputs, dtype=int) if data.powers is None else data.powers
    own = np.zeros(data.inputs) if model.origin is None else model.origin

    def counted_from(origin: Array) -> tuple[int, Array, Array]:
        coefficients = shifted(model.params.reshape(outputs, -1), powers, own - origin)
        terms = terms_of(rows.x[:, : data.inputs] - origin, powers)
        design = np.vstack([terms, np.ones(len(rows))])
        moves = np.abs(coefficients) * np.abs(design).max(axis=1)
        coefficients = np.where(moves > _NEGLIGIBLE * _size(model, data), coefficients, 0.0)
        digits = _digits_needed(replace(model, params=coefficients), lambda c: c @ design, rows)
        return digits, coefficients, origin

    # A number that is near 0 for its range gains nothing from brackets.
    is_far = np.abs(inputs).min(axis=0) > np.ptp(inputs, axis=0) / 2
    middle = np.where(is_far | (data.degree > 1), middle_of(inputs), 0.0)
    plain = counted_from(np.zeros(data.inputs))
    centred = counted_from(middle) if middle.any() else plain
    is_worth_it = centred[0] + _WORTH_CENTRING <= plain[0] or plain[0] == _DIGITS[-1]
    is_asked_for = model.origin is None and (settings.course or settings.digits is not None)
    is_centred = is_worth_it and settings.intercept and not is_asked_for
    digits, coefficients, origin = centred if is_centred else plain
    names, write = centred_names(data, origin, t, 60), writer(settings, t, digits)
    return [linear_sum(row, names, write, NOTATIONS[settings.notation]) for row in coefficients]


def _size(model: Model, data: Dataset) -> float:
    """What counts as a large score."""
    in_units = model.link is Identity and model.task == "regression"
    return float(typical_spread(data.y) or abs(data.y[0])) if in_units else 1.0


def _digits_needed(model: Model, scores_of: Callable[[Array], Array], rows: Dataset) -> int:
    """The fewest with which the equation as printed gives the model's scores and typical error."""
    size, scores = _size(model, rows), scores_of(model.params)

    def typical_error(scores: Array) -> float:
        is_regression = model.task == "regression"
        return float(np.abs(model.link(scores).value - rows.y).mean()) if is_regression else 0.0

    # The error is printed to three digits, and may be missed by less than one in the last.
    printed = float(f"{typical_error(scores):.3g}")
    allowed = (
        max(0.95 * 10 ** (np.floor(np.log10(printed)) - 2), 1e-6 * size) if printed else np.inf
    )
    for digits in _DIGITS:
        rounded = scores_of(np.vectorize(f"{{:.{digits}g}}".format)(model.params).astype(float))
        is_near = np.abs(rounded - scores).max() <= _ROUNDING * max(np.ptp(scores), size / 10)
        if is_near and abs(typical_error(rounded) - printed) <= allowed:
            break
    return digits


def _with_the_target(
    sums: list[str], model: Model, data: Dataset, threshold: float, t: Translator
) -> list[str]:
    target = shorten(data.target, 40)
    if model.task == "regression":
        right = f"exp({sums[0]})" if model.link is Exponential else sums[0]
        return [f"{target} = {right}"]
    labels = shorten_apart(data.classes.labels, 40)
    if model.task == "binary":
        positive = labels[data.classes.positive or 0]
        if not model.link.saturates:
            edge = round(border(threshold), 6)
            return [
                f"z = {sums[0]}",
                t("equation.by_sign", target=target, label=positive, edge=edge),
            ]
        return [f"P({target} = {positive}) = {t('equation.sigmoid')}({sums[0]})"]
    return [f"z({label}) = {terms}" for label, terms in zip(labels, sums, strict=True)]


def linear_sum(
    row: Array, features: list[str], write: Callable[[float], str], intercept_first: bool
) -> str:
    factors = [f"·[{each}]" if "=" in each else f"·{each}" for each in features]
    pairs = list(zip(row, [*factors, ""], strict=True))
    pairs = pairs[-1:] + pairs[:-1] if intercept_first else pairs
    kept = [(value, factor) for value, factor in pairs if value]
    terms = [f"{'−' if v < 0 else '+'} {write(abs(v))}{factor}" for v, factor in kept]
    if not terms:
        return "0"
    return " ".join([terms[0][2:] if kept[0][0] > 0 else f"−{terms[0][2:]}", *terms[1:]])
