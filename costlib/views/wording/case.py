"""The prediction for a new case, with its arithmetic."""

import numpy as np

from costlib.core.courses import NOTATIONS
from costlib.core.data.polynomial import terms_of
from costlib.core.descent.run import Run
from costlib.core.evaluation.case import Case, predict_case
from costlib.core.evaluation.decisions import border
from costlib.core.expressions.tree import name, substituted
from costlib.core.expressions.writing import plain_text
from costlib.core.families.formulas import Formula
from costlib.core.families.network import Network
from costlib.text import Translator
from costlib.text.translator import shorten
from costlib.views.wording.equation import for_a_sheet, linear_sum, writer

_MOST_TERMS = 20
# Enough that the printed terms add up to the printed result, unless they nearly cancel.
_DIGITS = 7


def case_lines(run: Run, t: Translator) -> list[str]:
    """Plain text: the answer, then its arithmetic, then whether the case is outside the data."""
    if run.settings.case is None or run.diverged:
        return []
    data = run.objective.data
    case = predict_case(run.model, data, np.array(run.settings.case))
    lines = [_answer(run, case, t), *_arithmetic(run, case, t)]
    for place in case.outside[:3]:
        low, high = data.x[:, place].min(), data.x[:, place].max()
        lines.append(t("case.outside", column=data.features[place], low=low, high=high))
    return lines


def _answer(run: Run, case: Case, t: Translator) -> str:
    data, cost, write = run.objective.data, run.objective.problem.cost, writer(run.settings, t, 6)
    target = shorten(data.target, 40)
    if not np.isfinite(case.predictions).all():
        return t("case.undefined")
    if cost.task == "regression":
        return f"{target} = {write(case.predictions[0])} {data.units.get(data.target, '')}".strip()
    labels, positive = data.classes.labels, data.classes.positive
    if positive is None:
        best = int(case.predictions.argmax())
        return t(
            "case.class",
            target=target,
            label=labels[best],
            of=labels[best],
            p=write(case.predictions[best]),
        )
    score = (
        case.scores[0]
        if len(case.scores) == 1
        else case.scores[positive] - case.scores[1 - positive]
    )
    label = labels[positive if score > border(run.threshold) else 1 - positive]
    if not cost.gives_probabilities:
        return f"{target} = {shorten(label, 40)}"
    chance = write(case.predictions[0 if len(case.scores) == 1 else positive])
    return t("case.class", target=target, label=label, of=labels[positive], p=chance)


def _arithmetic(run: Run, case: Case, t: Translator) -> list[str]:
    model, data = run.model, run.objective.data

    def write(value: float) -> str:
        return for_a_sheet(value, t, _DIGITS)

    def factor(value: float) -> str:
        return f"({write(value)})" if value < 0 else write(value)

    if isinstance(family := model.family, Formula):
        values = zip(["x", *family.names], [case.inputs[0], *model.params], strict=True)
        sums = [plain_text(substituted(family.written, {n: name(factor(v)) for n, v in values}), t)]
    else:
        if isinstance(family, Network):
            # The last layer is a linear model of the hidden units.
            terms = (
                case.inputs
                if data.powers is None
                else terms_of(case.inputs[None], data.powers)[:, 0]
            )
            seen = family.inputs_of_each_layer(model.params, np.append(terms, 1.0)[:, None])[-1][
                :, 0
            ]
            rows = family.layers(model.params)[-1]
        else:
            moved = case.inputs - (0.0 if model.origin is None else model.origin)
            seen = moved if data.powers is None else terms_of(moved[None], data.powers)[:, 0]
            rows = model.params.reshape(family.outputs, -1)
        is_first = NOTATIONS[run.settings.notation]
        factors = list(map(factor, seen))
        sums = [
            linear_sum(row, factors, write, is_first) for row in rows if len(row) <= _MOST_TERMS
        ]
    is_score = model.link.saturates or model.task != "regression"
    heads = (
        [f"z({shorten(label, 20)}) = " for label in data.classes.labels]
        if len(case.scores) > 1
        else ["z = " * is_score]
    )
    lines = [
        f"{head}{own} = {write(z)}" for head, own, z in zip(heads, sums, case.scores, strict=False)
    ]
    if isinstance(family, Network):
        lines.insert(0, t("case.hidden"))
    if model.link.saturates:
        link = t(f"notation.link.{model.link.name}")
        lines.append(f"{link}(z) = {t.apart.join(map(write, case.predictions))}")
    return lines
