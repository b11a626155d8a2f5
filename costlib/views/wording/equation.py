"""A model as an equation, in the user's own units and column names."""

import numpy as np

from costlib.core.arrays import Array
from costlib.core.costs.links import Exponential, Identity
from costlib.core.data.dataset import Dataset
from costlib.core.expressions.algebra import simple
from costlib.core.expressions.tree import Node, name, substituted
from costlib.core.expressions.writing import plain_text
from costlib.core.families.formulas import Formula
from costlib.core.families.network import Network
from costlib.core.fitting.baseline import typical_spread
from costlib.core.fitting.model import Model
from costlib.text import Translator
from costlib.text.translator import shorten, shorten_apart
from costlib.views.wording.names import feature_names
from costlib.workspace.sketch import shown_rows

_DIGITS = range(4, 16)
# A term that moves no score by this share of the scores' size is what is left of a zero.
_NEGLIGIBLE = 1e-7
# Rounding the coefficients may move a score by this share of the scores' spread, and no more.
_ROUNDING = 5e-3


def equation(model: Model, data: Dataset, t: Translator) -> list[str]:
    """One line, or for softmax one for each class's score. The lines are plain text."""
    family = model.family
    if isinstance(family, Network):
        return [t("network.equation", shape=" → ".join(map(str, family.sizes)), count=family.size)]
    if not family.uses_data:
        values = model.params.round(9 - int(np.log10(np.abs(model.params).max() + 1))).tolist()
        return [
            "; ".join(f"{n} = {t.number(v)}" for n, v in zip(family.names, values, strict=True))
        ]
    if isinstance(family, Formula):
        return _with_the_target([_curve(family, model.params, data, t)], model, data, t)
    # A sample alone could miss every row in which a rare feature is not 0.
    ends = [end for feature in data.x.T for end in (feature.argmin(), feature.argmax())]
    rows = np.concatenate([shown_rows(len(data)), np.array(ends, int)])
    design = data.design[:, rows].T
    coefficients = model.coefficients
    spread = float(np.ptp(design @ coefficients.T, axis=0).max())
    in_units = model.link is Identity and model.task == "regression"
    size = typical_spread(data.y) or abs(data.y[0]) if in_units else 1.0
    matters = np.abs(coefficients) * np.abs(design).max(axis=0) > _NEGLIGIBLE * size
    coefficients = coefficients * matters
    digits = _digits_needed(coefficients, design, _ROUNDING * max(spread, size / 10))
    sums = [_sum(row, feature_names(data, 60), digits, t) for row in coefficients]
    return _with_the_target(sums, model, data, t)


def _curve(family: Formula, params: Array, data: Dataset, t: Translator) -> str:
    design = data.design[:, shown_rows(len(data))]
    with np.errstate(all="ignore"):
        scores = family.scores(params, design)
        for digits in _DIGITS:
            rounded = np.array([float(f"{value:.{digits}g}") for value in params])
            if np.abs(family.scores(rounded, design) - scores).max() <= _ROUNDING * np.ptp(scores):
                break
    # As names, the numbers are not worked out together, while their signs still are.
    known = {"x": name(feature_names(data, 60)[0])}
    for own, value in zip(family.names, params, strict=True):
        size = name(t.number(abs(value), digits))
        known[own] = Node("neg", size) if value < 0 else size
    return plain_text(substituted(family.written, known, simple), t)


def _with_the_target(sums: list[str], model: Model, data: Dataset, t: Translator) -> list[str]:
    target = shorten(data.target, 40)
    if model.task == "regression":
        return [
            f"{target} = exp({sums[0]})" if model.link is Exponential else f"{target} = {sums[0]}"
        ]
    labels = shorten_apart(data.classes.labels, 40)
    if model.task == "binary":
        positive = labels[data.classes.positive or 0]
        if not model.link.saturates:
            return [f"z = {sums[0]}", t("equation.by_sign", target=target, label=positive)]
        return [f"P({target} = {positive}) = {t('equation.sigmoid')}({sums[0]})"]
    return [f"z({label}) = {terms}" for label, terms in zip(labels, sums, strict=True)]


def _digits_needed(coefficients: Array, design: Array, allowed: float) -> int:
    """Against years or timestamps, large terms cancel, and four digits would give wrong values."""
    for digits in _DIGITS:
        rounded = np.vectorize(f"{{:.{digits}g}}".format)(coefficients).astype(float)
        if np.abs(design @ (rounded - coefficients).T).max() <= allowed:
            break
    return digits


def _sum(row: Array, features: list[str], digits: int, t: Translator) -> str:
    factors = [f"·[{each}]" if "=" in each else f"·{each}" for each in features]
    kept = [(value, factor) for value, factor in zip(row, [*factors, ""], strict=True) if value]
    terms = [f"{'−' if v < 0 else '+'} {t.number(abs(v), digits)}{factor}" for v, factor in kept]
    if not terms:
        return "0"
    return " ".join([terms[0][2:] if kept[0][0] > 0 else f"−{terms[0][2:]}", *terms[1:]])
