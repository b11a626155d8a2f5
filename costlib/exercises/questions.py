"""Each lesson's questions, on numbers drawn afresh. The core works out every answer."""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from fractions import Fraction
from functools import partial
from random import Random

import numpy as np

from costlib.core.costs.distributions import Distribution, one_hot
from costlib.core.costs.losses import best_prediction, cost, loss
from costlib.core.evaluation.decisions import accuracy, precision_and_recall
from costlib.core.families.family import Shape
from costlib.core.families.network import Network
from costlib.exercises import descents
from costlib.exercises.dice import Dice
from costlib.exercises.exercise import Exercise
from costlib.exercises.making import KINDS, Kind, draw
from costlib.text import Message, Translator
from costlib.views.lessons import working
from costlib.views.lessons.probes import BINARY
from costlib.views.lessons.shares import SPECIES

# Two decimals are asked for. An exact half may go either way, as schools differ on it.
_HUNDREDTH = Fraction(1, 100)
#: The sentence for each slip, from those that "Check my work" uses.
SLIPS = {
    "summed": Message("slip.sum.losses"),
    "unhalved": Message("slip.half.double"),
    "sign": Message("slip.sign.loss"),
    "base": Message("slip.log_base", {"log": "log₁₀"}),
    "nats": Message("slip.log_base", {"log": "ln"}),
}


@dataclass(frozen=True)
class Question:
    #: Its words are under `lesson.question.<name>`.
    name: str
    given: str
    answer: float
    working: tuple[str, ...]
    #: What the usual mistakes lead to, by their names in `SLIPS`.
    slips: Mapping[str, float] = field(default_factory=dict)

    def verdict(self, reply: Fraction) -> str:
        """ "right", "rounding", "wrong", or a name in `SLIPS`."""
        miss = abs(reply - Fraction(f"{self.answer:.12g}"))
        if miss <= _HUNDREDTH / 2:
            return "right"
        for name, mistaken in self.slips.items():
            if abs(reply - Fraction(mistaken)) < _HUNDREDTH:
                return name
        return "rounding" if miss < _HUNDREDTH else "wrong"


def sentence_for(verdict: str) -> Message:
    return SLIPS.get(verdict) or Message(f"slip.{verdict}")


def exercises(lesson: str, seed: int) -> list[Exercise]:
    """Those with several answers, which follow a lesson's short questions."""
    kinds = _EXERCISES.get(lesson, {}).items()
    drawn = {name: draw(kind, (seed, name), Dice(seed, name), None, set()) for name, kind in kinds}
    return [replace(exercise, kind=name, digits=2) for name, exercise in drawn.items()]


def questions(lesson: str, seed: int, t: Translator) -> list[Question]:
    random = Random(seed)
    return [ask(random, t) for ask in _QUESTIONS[lesson]]


def _one_loss(random: Random, t: Translator) -> Question:
    w, b, x = random.randint(2, 4), random.randint(1, 5), random.randint(2, 5)
    predicted = w * x + b
    y = predicted + random.choice((-4, -3, -2, 2, 3, 4))
    given = rf"\hat y = {working.line(w, b, t)} \qquad x = {x} \qquad y = {y}"
    steps = (
        rf"\hat y = {working.line(w, b, t, str(x))} = {predicted}",
        working.squared_loss(y, predicted, t),
    )
    slips = {"unsquared": cost("mae", [y], [predicted])}
    return Question("one_loss", given, cost("mse", [y], [predicted]), steps, slips)


def _regression(name: str) -> Callable[[Random, Translator], Question]:
    def ask(random: Random, t: Translator) -> Question:
        y = [random.randint(4, 12) for _ in range(4)]
        predicted = [a + b for a, b in zip(y, random.sample(range(-3, 5), 4), strict=True)]
        given = (
            rf"y = {working.row(y, t)} \qquad \allowbreak {{\hat y = {working.row(predicted, t)}}}"
        )
        errors = rf"\lvert \hat y - y \rvert = {working.row(loss('mae', y, predicted), t)}"
        slips = {"summed": float(loss(name, y, predicted).sum())}
        other = {"mse": ("unsquared", "mae"), "mae": ("squared", "mse")}
        slip, mistaken = other.get(name, ("unhalved", "mse"))
        slips[slip] = cost(mistaken, y, predicted)
        steps = errors, working.regression_cost(name, y, predicted, t)
        return Question(name, given, cost(name, y, predicted), steps, slips)

    return ask


def _median(random: Random, t: Translator) -> Question:
    values = [*random.sample(range(1, 10), 4), random.randint(40, 60)]
    random.shuffle(values)
    best = best_prediction("mae", values)
    ordered = r" < ".join(rf"\boxed{{{v}}}" if v == best else str(v) for v in sorted(values))
    steps = ordered, rf"\hat y = \text{{{t('lesson.median')}}} = \mathbf{{{t.latex(best)}}}"
    slips = {"mean": best_prediction("mse", values)}
    return Question("median", f"y = {working.row(values, t)}", best, steps, slips)


def _distribution(random: Random) -> Distribution:
    low, high = sorted(random.sample(range(1, 20), 2))
    return low / 20, (high - low) / 20, (20 - high) / 20


def _flower(name: str, base: float) -> Callable[[Random, Translator], Question]:
    def ask(random: Random, t: Translator) -> Question:
        true, p = random.randrange(3), _distribution(random)
        y = one_hot(true, 3)
        answer = cost("cross_entropy", [y], [p], base)
        slips = {"sign": -answer, "base": cost("cross_entropy", [y], [p], 10)}
        if base != math.e:
            slips["nats"] = cost("cross_entropy", [y], [p])
        steps = f"y = {working.row(y, t)}", working.surprise(p[true], t, base)
        return Question(name, _labelled(true, p, t), answer, steps, slips)

    return ask


def _labelled(true: int, p: Distribution, t: Translator) -> str:
    return rf"\text{{{SPECIES[true]}}}: \quad p = {working.row(p, t)}"


def _two_flowers(random: Random, t: Translator) -> Question:
    truths, rows = random.sample(range(3), 2), [_distribution(random) for _ in range(2)]
    pairs = list(zip(truths, rows, strict=True))
    lines = r"\\".join(f"&{_labelled(true, p, t)}" for true, p in pairs)
    steps = [working.surprise(p[true], t) for true, p in pairs]
    steps.append(working.mean_of_entropies("cross_entropy", truths, rows, t))
    answer = cost("cross_entropy", truths, rows)
    slips = {"sign": -answer, "summed": float(loss("cross_entropy", truths, rows).sum())}
    given = rf"\begin{{aligned}}{lines}\end{{aligned}}"
    return Question("two_flowers", given, answer, tuple(steps), slips)


def _chance(random: Random) -> float:
    """Never a half, at which the two branches agree."""
    return random.choice([k for k in range(1, 20) if k != 10]) / 20


def _photo(y: int) -> Callable[[Random, Translator], Question]:
    def ask(random: Random, t: Translator) -> Question:
        p = _chance(random)
        answer = cost(BINARY, [y], [p])
        slips = {
            "sign": -answer,
            "branch": cost(BINARY, [1 - y], [p]),
            "base": cost(BINARY, [y], [p], 10),
        }
        steps = (working.binary_loss(y, p, t),)
        return Question(f"photo{y}", f"p = {t.latex(p)}", answer, steps, slips)

    return ask


def _three_photos(random: Random, t: Translator) -> Question:
    y, p = random.sample([1, 0, random.randrange(2)], 3), [_chance(random) for _ in range(3)]
    given = rf"y = {working.row(y, t)} \qquad \allowbreak {{p = {working.row(p, t)}}}"
    steps = [working.binary_loss(*pair, t) for pair in zip(y, p, strict=True)]
    steps.append(working.mean_of_entropies(BINARY, y, p, t))
    slips = {"sign": -cost(BINARY, y, p), "summed": float(loss(BINARY, y, p).sum())}
    return Question("three_photos", given, cost(BINARY, y, p), tuple(steps), slips)


def _words(name: str, t: Translator) -> str:
    return rf"\text{{{t(f'lesson.question.{name}')}}}"


def _best_degree(random: Random, t: Translator) -> Question:
    degrees, best = sorted(random.sample(range(1, 10), 4)), random.choice((1, 2))
    training = sorted((value / 10 for value in random.sample(range(1, 40), 4)), reverse=True)
    held = [training[best] + 0.4 + abs(k - best) * random.randint(40, 50) / 10 for k in range(4)]
    rows: dict[str, Sequence[float]] = {"degree": degrees, "training": training, "held_out": held}
    lines = (" & ".join([_words(name, t), *map(t.latex, row)]) for name, row in rows.items())
    given = r"\begin{array}{l|cccc}" + r"\\".join(lines) + r"\end{array}"
    least = rf"\min J_{{{_words('held_out', t)}}} = {t.latex(min(held))}"
    steps = (rf"{least} \Rightarrow {_words('degree', t)} = \mathbf{{{degrees[best]}}}",)
    return Question("best_degree", given, degrees[best], steps, {"training": degrees[-1]})


def _baseline(random: Random, t: Translator) -> Question:
    healthy, ill = 10 * random.randint(12, 40), 5 * random.randint(2, 6)
    given = rf"{_words('healthy', t)} = {healthy} \qquad {_words('ill', t)} = {ill}"
    answer = float(accuracy(np.array([[healthy, 0], [ill, 0]])))
    steps = (rf"\frac{{{healthy}}}{{{healthy} + {ill}}} = \mathbf{{{t.latex(answer)}}}",)
    return Question("baseline", given, answer, steps, {"rare": 1 - answer})


def _recall(random: Random, t: Translator) -> Question:
    hits, (alarms, misses) = random.randint(6, 20), random.sample(range(2, 20, 3), 2)
    counts = {"hits": hits, "alarms": alarms, "misses": misses}
    given = r" \qquad ".join(f"{_words(name, t)} = {count}" for name, count in counts.items())
    precision, recall = precision_and_recall(np.array([[0, alarms], [misses, hits]]), 1)
    assert precision
    assert recall
    steps = (rf"\frac{{{hits}}}{{{hits} + {misses}}} = \mathbf{{{t.latex(recall)}}}",)
    return Question("recall", given, recall, steps, {"precision": precision})


def _forward(random: Random, t: Translator) -> Question:
    x, (w, b, v, u) = random.randint(2, 4), (random.randint(2, 5) for _ in range(4))
    relu = r"\operatorname{ReLU}"
    given = rf"\hat y = {v}\,{relu}({w}x - {b}) + {u}\,{relu}(1 - x) \qquad x = {x}"
    params, design = np.array([w, -b, -1, 1, v, u, 0.0]), np.array([[x], [1.0]])
    answer = Network((2,), "relu").scores(params, design).item()
    steps = (rf"{v}\,{relu}({w * x - b}) + {u}\,{relu}({1 - x}) = \mathbf{{{t.latex(answer)}}}",)
    return Question("forward", given, answer, steps, {"no_relu": v * (w * x - b) + u * (1 - x)})


def _parameters(random: Random, t: Translator) -> Question:
    inputs, units, outputs = random.randint(2, 5), random.randint(3, 8), random.randint(1, 3)
    network = Network((units,)).bound(Shape(inputs, outputs))
    steps = (rf"{units}({inputs} + 1) + {outputs}({units} + 1) = \mathbf{{{network.size}}}",)
    slips = {"no_biases": float(network.is_weight.sum())}
    return Question(
        "parameters", rf"{inputs} \to {units} \to {outputs}", network.size, steps, slips
    )


_QUESTIONS: dict[str, tuple[Callable[[Random, Translator], Question], ...]] = {
    "loss_and_cost": (_one_loss, _regression("mse")),
    "regression": (_regression("mae"), _regression("half_mse"), _median),
    "cross_entropy": (_flower("nats", math.e), _flower("bits", 2), _two_flowers),
    "binary": (_photo(1), _photo(0), _three_photos),
    "overfitting": (_best_degree, _baseline, _recall),
    "networks": (_forward, _parameters),
}


_EXERCISES: dict[str, dict[str, Kind]] = {
    "loss_and_cost": {"gradient": KINDS["gradient"], "steps": partial(descents.steps, count=1)},
    "binary": {"logistic_step": KINDS["logistic_step"]},
    "overfitting": {"penalty": KINDS["penalty"]},
    "networks": {"backprop": KINDS["backprop"]},
}
