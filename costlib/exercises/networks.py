"""The exercise that takes one row through a tiny network."""

from functools import partial

import numpy as np

from costlib.core.descent.backprop import trace
from costlib.core.families.network import Network
from costlib.exercises.costs import words
from costlib.exercises.descents import paper_run
from costlib.exercises.dice import Dice
from costlib.exercises.exercise import Ask, Exercise, Statement
from costlib.text import Message, Translator
from costlib.views.wording.equation import for_a_sheet

# A sheet has no room for w1[1,1]. These are the parameters in the library's order.
_NAMES = ("w", "c", "v", "b")


def backprop(shape: Dice, dice: Dice, course: str | None) -> Exercise | None:
    x, y = dice.whole(2, 3), dice.whole(-2, 4)
    start = (
        dice.whole(-5, 5) / 10,
        dice.whole(-5, 5) / 10,
        dice.pick((-2, 2, 3, -1.5, 1.5)),
        dice.whole(-2, 2) / 2,
    )
    chosen = {
        "family": Network((1,), "sigmoid"),
        "scale_target": False,
        "learning_rate": dice.pick((0.05, 0.1)),
    }
    run = paper_run([x], [y], course, start=start, **chosen)
    cost, network = run.objective.problem.cost, run.objective.family
    assert isinstance(network, Network)
    if run.costs[1] >= run.costs[0] or run.costs[0] < 0.2:
        return None
    hidden, output = trace(network, run.params[0], np.array([x]), np.array([y]), cost).layers
    assert hidden.own_slope is not None
    (by_w, _, by_v, _), bend = run.gradients[0].tolist(), float(hidden.own_slope[0])
    half, factor = (
        (Message("slip.half.half"), 0.5) if cost.factor == 1 else (Message("slip.half.double"), 2)
    )
    sign, chain = Message("slip.sign.error"), Message("slip.no_activation_slope")
    new, rate = float(run.params[1, 0]), run.learning_rate
    # What one unit of error in the activation, and in each later number, can grow to.
    steepness = abs(float(output.by_sum[0]))
    in_output = 1 + abs(start[2])
    in_by_w = abs(start[2]) * x * (in_output / 2 + 2 * steepness) + x * (1 + abs(start[2]))
    asks = [
        Ask(lambda _: "ŷ", float(output.values[0]), slack=1 + in_output),
        Ask(
            lambda _: "ℓ",
            float(run.costs[0]),
            [(half, factor * run.costs[0])],
            slack=1 + steepness * in_output,
        ),
        Ask(
            lambda _: "∂ℓ/∂v",
            by_v,
            [(half, factor * by_v), (sign, -by_v)],
            slack=1 + steepness + 2 * in_output,
        ),
        Ask(
            lambda _: "∂ℓ/∂w",
            by_w,
            [(chain, by_w / bend), (Message("slip.no_feature"), by_w / x), (sign, -by_w)],
            slack=1 + in_by_w,
        ),
        Ask(
            words("exercise.at_step", name="w", step=1),
            new,
            [(Message("slip.sign.update"), start[0] + rate * by_w)],
            slack=2 + rate * in_by_w,
        ),
    ]

    def statement(t: Translator) -> Statement:
        formulas = [r"z = w x + c", r"a = \frac{1}{1 + e^{-z}}", r"\hat y = v a + b"]
        formulas.append(r"\ell = " + r"\frac{1}{2}" * (cost.factor != 1) + r"(\hat y - y)^2")
        table = [["x", "y", *_NAMES], [*map(t.number, (x, y, *start))]]
        return Statement(t("exercise.backprop.text", rate=rate), formulas, table)

    def solution(t: Translator) -> list[str]:
        write = partial(for_a_sheet, t=t)
        w, c, v, b, a, e, slope, g = (
            f"({write(each)})" if each < 0 else write(each)
            for each in (*start, hidden.values[0], output.values[0] - y, output.by_sum[0], by_w)
        )
        chain_of_w = f"{slope} × {v} × {write(bend)} × {x}"
        return [
            f"z = {w}·{x} + {c} = {write(hidden.sums[0])}",
            f"a = {t('notation.link.sigmoid')}({write(hidden.sums[0])}) = {a}",
            f"ŷ = {v}·{a} + {b} = {write(asks[0].value)}",
            f"ℓ = {e}²{'/2' * (cost.factor != 1)} = {write(asks[1].value)}",
            f"∂ℓ/∂ŷ = {'2·' * (cost.factor == 1)}(ŷ − y) = {write(output.by_sum[0])}",
            f"∂ℓ/∂v = ∂ℓ/∂ŷ × a = {slope} × {a} = {write(by_v)}",
            f"∂ℓ/∂w = ∂ℓ/∂ŷ × v × a(1 − a) × x = {chain_of_w} = {write(by_w)}",
            f"w = {w} − {write(rate)}·{g} = {write(new)}",
        ]

    return Exercise(run, asks, statement, solution, (x, y, *start, rate))
