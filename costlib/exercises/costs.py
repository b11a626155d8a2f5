"""The exercises on losses and costs, and on the limit that a cost puts on the rate."""

import math
from dataclasses import replace
from functools import partial

import numpy as np

from costlib.core.arrays import Array
from costlib.core.costs.links import Sigmoid
from costlib.core.costs.losses import loss
from costlib.core.descent.run import Run
from costlib.exercises.descents import given_formulas, given_rows, paper_run
from costlib.exercises.dice import Dice
from costlib.exercises.exercise import Ask, Exercise, Statement, Words
from costlib.text import Message, Translator
from costlib.views.wording.equation import for_a_sheet, linear_sum
from costlib.views.wording.formulas import cost_formula
from costlib.views.wording.names import parameter_names, prediction_name, unit

_COSTS = ("mse", "half_mse", "mae")
#: For each cost, the slips that give another one's value.
_CONFUSED = {
    "mse": {"unsquared": "mae", "half.half": "half_mse"},
    "half_mse": {"half.double": "mse"},
    "mae": {"squared": "mse"},
}
_LOGARITHMS = {math.e: "ln", 2.0: "log₂", 10.0: "log₁₀"}


def words(key: str, **values: object) -> Words:
    return lambda t: t(key, **values)


def cost(shape: Dice, dice: Dice, course: str | None) -> Exercise | None:
    x, start = dice.distinct(1, 7, 5), (dice.whole(1, 3), dice.whole(-2, 4))
    errors = [*(dice.whole(-4, 4) for _ in range(4)), dice.pick((-1, 1)) * dice.whole(9, 20)]
    predicted = start[0] * np.array(x) + start[1]
    run = paper_run(x, (predicted - errors).tolist(), course, start=start, steps=0)
    losses = {name: loss(name, run.objective.data.y, predicted) for name in _COSTS}
    unsquared = [(Message("slip.unsquared"), losses["mae"][4])]
    asks = [Ask(words("exercise.cost.loss"), float(losses["mse"][4]), unsquared)]
    for rows in (4, 5):
        divisor = 1 if run.is_a_sum else rows
        for name in _COSTS:
            total = float(losses[name][:rows].sum())
            slips = [
                (Message(f"slip.{key}"), losses[own][:rows].sum() / divisor)
                for key, own in _CONFUSED[name].items()
            ]
            summed = Message("slip.sum.mean" if run.is_a_sum else "slip.sum.sum", {"rows": rows})
            label = words(f"exercise.cost.rows_{rows}", name=_cost_name(name, run))
            asks.append(Ask(label, total / divisor, [*slips, (summed, total * divisor / rows)]))

    def statement(t: Translator) -> Statement:
        line = linear_sum(run.params[0], ["x"], t.number, run.settings.notation != "w_b")
        text = t("exercise.cost.text", model=f"{prediction_name(run.settings)} = {line}")
        return Statement(
            text,
            [cost_formula(name, t, run.settings).removeprefix("J = ") for name in _COSTS],
            given_rows(run, t),
        )

    return Exercise(
        run,
        asks,
        statement,
        partial(_costs_worked, run, predicted, losses, asks),
        (*x, *start, *errors),
    )


def _cost_name(name: str, run: Run) -> Message:
    return Message(f"cost.summed.{name}" if run.is_a_sum else f"cost.{name}.short")


def _costs_worked(
    run: Run, predicted: Array, losses: dict[str, Array], asks: list[Ask], t: Translator
) -> list[str]:
    own, errors = prediction_name(run.settings), predicted - run.objective.data.y
    rows = {own: predicted, f"{own} − y": errors, f"({own} − y)²": losses["mse"]}
    lines = [f"{name} = ({t.apart.join(map(t.number, values))})" for name, values in rows.items()]
    lines.append(f"{asks[0].label(t)} = {t.number(asks[0].value)}")
    for ask, (count, name) in zip(
        asks[1:], [(n, name) for n in (4, 5) for name in _COSTS], strict=True
    ):
        terms = " + ".join(map(t.number, losses["mae" if name == "mae" else "mse"][:count]))
        divisor = (1 if run.is_a_sum else count) * (2 if name == "half_mse" else 1)
        total = terms if divisor == 1 else f"({terms})/{divisor}"
        lines.append(f"{ask.label(t)} = {total} = {for_a_sheet(ask.value, t)}")
    return lines


def cross_entropy(shape: Dice, dice: Dice, course: str | None) -> Exercise | None:
    base, y = shape.pick(list(_LOGARITHMS)), dice.pick(((1, 0), (0, 1)))
    p = np.array([dice.whole(1, 19) for _ in y]) / 20
    low, high = dice.distinct(1, 19, 2)
    shares, true = np.array([low, high - low, 20 - high]) / 20, dice.pick((0, 1, 2))
    if len({*shares}) < 3 or shares.argmax() == true:
        return None
    run = paper_run(
        Sigmoid.scores_for(p).tolist(),
        y,
        course,
        cost="binary_cross_entropy",
        log_base=base,
        start=(1, 0),
        steps=0,
    )
    own, total = loss("binary_cross_entropy", y, p, base), float(run.costs[0])
    surprises = -np.log(shares) / math.log(base)

    def slips(value: float, *more: tuple[Message, float]) -> list[tuple[Message, float]]:
        bases = [
            (Message("slip.log_base", {"log": name}), value * math.log(base, b))
            for b, name in _LOGARITHMS.items()
            if b != base
        ]
        return [(Message("slip.sign.loss"), -value), *bases, *more]

    other = loss("binary_cross_entropy", 1 - np.array(y), p, base)
    summed = Message("slip.sum.mean" if run.is_a_sum else "slip.sum.sum", {"rows": 2})
    branch = Message("slip.branch")
    asks = [
        *(
            Ask(
                words("exercise.cross_entropy.photo", number=k + 1),
                float(own[k]),
                slips(own[k], (branch, other[k])),
                slack=4,
            )
            for k in (0, 1)
        ),
        Ask(
            words("exercise.cross_entropy.cost"),
            total,
            slips(total, (summed, total * (0.5 if run.is_a_sum else 2))),
            slack=8,
        ),
        Ask(
            words("exercise.cross_entropy.flower"),
            float(surprises[true]),
            slips(surprises[true], (branch, surprises.min())),
            slack=4,
        ),
        Ask(
            words("exercise.cross_entropy.class"),
            int(shares.argmax()) + 1,
            [(Message("slip.true_class"), true + 1)],
            is_whole=True,
        ),
    ]

    def statement(t: Translator) -> Statement:
        listed = f"({t.apart.join(map(t.number, shares))})"
        text = t(
            "exercise.cross_entropy.text",
            unit=unit("cross_entropy", base, t),
            log=_LOGARITHMS[base],
            shares=listed,
            true=true + 1,
        )
        table = [
            [t("exercise.cross_entropy.photos"), "1", "2"],
            ["y", *map(str, y)],
            ["p", *map(t.number, p)],
        ]
        # There is no model here, so the probability is p in any course.
        plain = replace(run.settings, course=None, notation="w_b")
        return Statement(text, [cost_formula("binary_cross_entropy", t, plain)], table)

    def solution(t: Translator) -> list[str]:
        chances = [
            t.number(each) if truth else f"1 − {t.number(each)}"
            for each, truth in zip(p, y, strict=True)
        ]
        added = " + ".join(for_a_sheet(each, t) for each in own)
        worked = [
            *(f"−{_LOGARITHMS[base]}({each})" for each in chances),
            added if run.is_a_sum else f"({added})/2",
        ]
        worked.append(f"−{_LOGARITHMS[base]}({t.number(shares[true])})")
        lines = [
            f"{ask.label(t)} = {line} = {for_a_sheet(ask.value, t)}"
            for ask, line in zip(asks, worked, strict=False)
        ]
        return [
            *lines,
            t("exercise.cross_entropy.largest", p=float(shares.max()), number=int(asks[-1].value)),
        ]

    return Exercise(run, asks, statement, solution, (*y, *p, *shares, true))


def rate(shape: Dice, dice: Dice, course: str | None) -> Exercise | None:
    """Halves of x keep Σx² small, so that the rates have digits to show."""
    x = [each / 2 for each in dice.distinct(1, 9, 3)]
    y = [round(dice.whole(1, 3) * each) + dice.pick((0, 1, 2)) for each in x]
    start = dice.whole(-2, 2)
    limit = paper_run(x, y, course, intercept=False).objective.stable_rate()
    assert limit
    run = paper_run(x, y, course, intercept=False, start=(start,), learning_rate=limit / 2)
    if run.costs[1] >= run.costs[0] - 1e-6:
        return None
    other = Message("slip.other_rate")
    asks = [
        Ask(
            words("exercise.rate.limit"),
            limit,
            [(other, limit / 2), (Message("slip.half.half"), 2 * limit)],
            slack=2,
        ),
        Ask(words("exercise.rate.one_step"), limit / 2, [(other, limit)], slack=2),
    ]

    def statement(t: Translator) -> Statement:
        text = t("exercise.rate.text", name=parameter_names(run.objective, t)[0], start=start)
        return Statement(text, given_formulas(run, t), given_rows(run, t))

    def solution(t: Translator) -> list[str]:
        write, bend = partial(for_a_sheet, t=t), run.objective.problem.cost.max_curvature
        squares = "(" + " + ".join(f"{t.number(each)}²" for each in x) + ")"
        squares = ("2·" if bend == 2 else "") + squares + ("" if run.is_a_sum else "/3")
        return [
            t("exercise.rate.why"),
            f"L = J″ = {squares} = {write(2 / limit)}",
            f"{asks[0].label(t)} = 2/L = 2/{write(2 / limit)} = {write(limit)}",
            f"{asks[1].label(t)} = 1/L = 1/{write(2 / limit)} = {write(limit / 2)}",
        ]

    return Exercise(run, asks, statement, solution, (*x, *y, start))
