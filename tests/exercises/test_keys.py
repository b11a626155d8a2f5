"""Every key against plain NumPy, worked from the numbers that the sheet prints."""

import re

import numpy as np
import pytest

from costlib import InputError, make_exercises
from costlib.exercises.making import KINDS
from costlib.exercises.marking import mark_exercise
from costlib.text import ENGLISH
from tests.seeds import seeds

COURSES = [None, "ng", "specialization", "google", "statquest", "scikit_learn"]
NUMBER = r"(-?\d+(?:\.\d+)?)"


class Sheet:
    """What a student reads."""

    def __init__(self, exercise, course):
        statement = exercise.statement(ENGLISH)
        self.text, self.formulas = statement.text.replace("−", "-"), statement.formulas
        self.rows = [[cell.replace("−", "-") for cell in row] for row in statement.table]
        self.is_halved = course in ("ng", "specialization")
        self.combine = np.sum if course in ("statquest", "scikit_learn") else np.mean
        self.intercept_first = course in ("ng", "statquest")

    def row(self, name):
        return np.array(next(row[1:] for row in self.rows if row[0] == name), float)

    def number(self, before):
        return float(re.search(before + NUMBER, self.text)[1])

    def start(self):
        stated = re.search(r"(?:[Ss]tarts? from|gradient at) (.*?)(?:, and |\. |\.$)", self.text)
        return np.array(re.findall("= " + NUMBER, stated[1]), float)

    def ordered(self, pair):
        return list(pair[::-1] if self.intercept_first else pair)

    def line(self, strength=0.0):
        """The cost and the gradient, as functions of (w, b)."""
        x, y, factor = self.row("x"), self.row("y"), 0.5 if self.is_halved else 1

        def cost(p):
            return factor * self.combine((p[0] * x + p[1] - y) ** 2) + strength * p[0] ** 2

        return cost, lambda p: slopes(cost, p)


def slopes(cost, point):
    """By the complex step, which is exact to rounding."""
    return np.array([cost(point + 1e-30j * axis).imag / 1e-30 for axis in np.eye(len(point))])


def cost_key(sheet):
    x, y = sheet.row("x"), sheet.row("y")
    model = re.search(r"= (.*?)\. The last", sheet.text)[1].replace(" ", "").replace("·", "")
    slope = float(re.search(r"([-+]?[\d.]*)x", model)[1].lstrip("+") or 1)
    errors = slope * x + float(re.sub(r"[-+]?[\d.]*x", "", model)) - y
    losses = errors**2, errors**2 / 2, np.abs(errors)
    return [errors[4] ** 2, *(sheet.combine(each[:rows]) for rows in (4, 5) for each in losses)]


def cross_entropy_key(sheet):
    log = {"ln": np.log, "log₂": np.log2, "log₁₀": np.log10}[
        re.search(r"with (\S+)\.", sheet.text)[1]
    ]
    y, p = sheet.row("y"), sheet.row("p")
    losses = -y * log(p) - (1 - y) * log(1 - p)
    shares = np.array(re.search(r"\((.*?)\)", sheet.text)[1].split(","), float)
    true = int(sheet.number("true class is ")) - 1
    return [*losses, sheet.combine(losses), -log(shares[true]), shares.argmax() + 1]


def gradient_key(sheet):
    (cost, gradient), point = sheet.line(), np.array(sheet.ordered(sheet.start()))
    return [cost(point), *sheet.ordered(gradient(point))]


def steps_key(sheet):
    (cost, gradient), point, key = sheet.line(), np.array(sheet.ordered(sheet.start())), []
    for _ in range(1 if "one step" in sheet.text else int(sheet.number("take "))):
        point = point - sheet.number("α = ") * gradient(point)
        key += sheet.ordered(point)
    return [*key, cost(point)]


def one_step(sheet, cost):
    point = np.array(sheet.ordered(sheet.start()))
    return [cost(point), *sheet.ordered(point - sheet.number("α = ") * slopes(cost, point))]


def logistic_step_key(sheet):
    x, y = sheet.row("x"), sheet.row("y")

    def cost(point):
        p = 1 / (1 + np.exp(-point[0] * x - point[1]))
        return sheet.combine(-y * np.log(p) - (1 - y) * np.log(1 - p))

    return one_step(sheet, cost)


def penalty_key(sheet):
    return one_step(sheet, sheet.line(sheet.number("λ = ") / (6 if sheet.is_halved else 1))[0])


def function_key(sheet):
    formula = re.sub(r"\\left|\\right|\\,|\\cdot|[ {}]", "", sheet.formulas[0]).partition("=")[2]
    factors, shifts = np.array(re.findall(r"(\d)\([wxy]([-+]\d)\)\^2", formula), float).T
    momentum = sheet.number("μ = ") if "μ" in sheet.text else 0
    point, velocity, key = sheet.start(), 0, []
    for _ in range(2):
        velocity = momentum * velocity + 2 * factors * (point + shifts)
        point = point - sheet.number("α = ") * velocity
        key += list(point)
    return [*key, factors @ (point + shifts) ** 2 + float(formula[-1])]


def rate_key(sheet):
    curvature = (1 if sheet.is_halved else 2) * sheet.combine(sheet.row("x") ** 2)
    return [2 / curvature, 1 / curvature]


def backprop_key(sheet):
    x, y, *start = np.array(sheet.rows[1], float)

    def predicted(p):
        return p[2] / (1 + np.exp(-p[0] * x - p[1])) + p[3]

    def loss(p):
        return (predicted(p) - y) ** 2 * (0.5 if sheet.is_halved else 1)

    by = slopes(loss, np.array(start))
    return [predicted(start), loss(start), by[2], by[0], start[0] - sheet.number("α = ") * by[0]]


@pytest.mark.parametrize("kind", [kind for kind in KINDS if kind != "reading"])
@pytest.mark.parametrize("seed", seeds(60, 6))
def test_a_key_is_what_numpy_works_out_from_the_sheet(kind, seed):
    course = COURSES[seed % 6]
    for (exercise,) in make_exercises([kind], variants=4, seed=seed, course=course):
        key = globals()[f"{kind}_key"](Sheet(exercise, course))
        assert list(exercise.answers.values()) == pytest.approx(key, rel=1e-9, abs=1e-12)
        assert len(exercise.run.objective.data) <= 5


def test_a_picture_shows_what_its_key_says():
    for (exercise,) in make_exercises(["reading"], variants=40, seed=2):
        costs, w = exercise.run.costs, exercise.run.params[:, 0]
        turns = (np.diff(w)[1:] * np.diff(w)[:-1] < -1e-6).sum()
        left = (costs[-1] - exercise.run.objective.minimum().cost) / costs[0]
        seen = {
            1: turns == 0 and left > 0.4,
            2: turns > 10 and left < 0.01,
            3: costs[-1] > 2 * costs[0],
            4: (np.diff(costs) > 0).sum() >= 4 and left < 1,
            5: turns <= 1 and left < 0.01,
        }
        assert seen[next(iter(exercise.answers.values()))]


@pytest.mark.parametrize("kind", KINDS)
def test_variants_differ_and_no_common_slip_gives_a_variants_answers(kind):
    exercises = [each for (each,) in make_exercises([kind], variants=30, seed=3, course="ng")]
    assert len({str(each.statement(ENGLISH)) for each in exercises}) == 30
    assert len({len(each.asks) for each in exercises}) == 1
    for exercise in exercises[:5]:
        right = [exercise.written(ask, ENGLISH) for ask in exercise.asks]
        assert {verdict.kind for verdict in mark_exercise(exercise, right)} == {"right"}
        for key in {message.key for ask in exercise.asks for message, _ in ask.slips}:
            own = [
                next((v for m, v in ask.slips if m.key == key and np.isfinite(v)), ask.value)
                for ask in exercise.asks
            ]
            verdicts = mark_exercise(exercise, [f"{value:.4f}" for value in own])
            assert any(verdict.kind == "wrong" and verdict.reasons for verdict in verdicts), key


@pytest.mark.parametrize(
    "asked",
    [{"variants": 501}, {"variants": 0}, {"course": "mine"}, {"kinds": ["essay"]}, {"kinds": []}],
)
def test_what_cannot_be_made_is_refused(asked):
    with pytest.raises(InputError):
        make_exercises(**{"kinds": ["cost"]} | asked)


@pytest.mark.parametrize("kind", KINDS)
def test_no_slip_is_within_the_tolerances_even_to_two_decimals(kind):
    for (exercise,) in make_exercises([kind], variants=15, seed=3, course="ng", digits=2):
        caught = {}
        for ask, tolerance in zip(exercise.asks, exercise.tolerances(), strict=True):
            for message, value in ask.slips:
                caught[message.key] = caught.get(message.key) or abs(value - ask.value) > tolerance
        assert all(caught.values())
