"""Each question is answered from the numbers that it shows, without costlib."""

import math
import re
from fractions import Fraction
from statistics import mean, median

import pytest

from costlib.exercises.questions import Question, questions, sentence_for
from costlib.text import ENGLISH, Translator
from costlib.ui.lessons.typed_numbers import read_exactly
from tests.lessons.reading import LESSONS, bare, formulas, open_lesson, press
from tests.ui.driver import rerun

SPECIES = ("setosa", "versicolor", "virginica")


def solve(name, given):
    n = [float(each) for each in re.findall(r"\d+(?:\.\d+)?", given.replace("{,}", "."))]
    if name in ("mse", "mae", "half_mse"):
        errors = [abs(a - b) for a, b in zip(n[:4], n[4:], strict=True)]
        squared = mean(error**2 for error in errors)
        return {"mse": squared, "half_mse": squared / 2, "mae": mean(errors)}[name]
    if name in ("nats", "bits", "two_flowers"):
        truths = [SPECIES.index(each) for each in re.findall("|".join(SPECIES), given)]
        base = 2 if name == "bits" else math.e
        return mean(-math.log(n[3 * row + k], base) for row, k in enumerate(truths))
    return {
        "one_loss": lambda w, b, x, y: (w * x + b - y) ** 2,
        "best_degree": lambda *v: v[v[8:].index(min(v[8:]))],
        "baseline": lambda healthy, ill: healthy / (healthy + ill),
        "recall": lambda hits, _, misses: hits / (hits + misses),
        "forward": lambda v, w, b, u, one, x: v * max(w * x - b, 0) + u * max(one - x, 0),
        "parameters": lambda a, b, c: a * b + b + b * c + c,
        "median": lambda *values: median(values),
        "photo1": lambda p: -math.log(p),
        "photo0": lambda p: -math.log(1 - p),
        "three_photos": lambda *v: mean(
            -math.log(v[3 + i] if v[i] else 1 - v[3 + i]) for i in range(3)
        ),
    }[name](*n)


@pytest.mark.parametrize("lesson", LESSONS)
def test_the_rounded_answer_is_right_and_no_neighbour_or_slip_is(lesson):
    for seed in range(200):
        for question in questions(lesson, seed, ENGLISH):
            answer = solve(question.name, question.given)
            assert question.answer == pytest.approx(answer)
            near = [Fraction(round(100 * answer) + k, 100) for k in range(-2, 3)]
            right = {float(each) for each in near if question.verdict(each) == "right"}
            # These are one number, except at an exact half such as 3.125.
            assert right == {round(answer - 1e-9, 2), round(answer + 1e-9, 2)}
            for slip, value in question.slips.items():
                assert question.verdict(Fraction(value)) != "right"
                assert ENGLISH(sentence_for(slip))


@pytest.mark.parametrize(
    ("answer", "text", "verdict"),
    [
        (1.6310, "1.63", "right"),
        (1.6310, "1,631", "right"),
        (1.6310, "1.64", "rounding"),
        (1.6310, "1.62", "wrong"),
        (0.2877, "0.28", "rounding"),
        (5.75, "23/4", "right"),
        (5.75, " 11,5 / 2 ", "right"),
        (5.75, "11.5/2,0", "right"),
        (5.75, "−23/4", "wrong"),
        (5.75, "1e999/1e-999", "wrong"),
    ],
)
def test_a_reply_is_marked_to_two_decimals(answer, text, verdict):
    assert Question("mse", "", answer, ()).verdict(read_exactly(text)) == verdict


def on_the_page(app, lesson):
    seed = app.session_state["visit"].values.get(f"lesson-quiz-{lesson}", 0).value
    asked = questions(lesson, seed, Translator(app.session_state["visit"].language))
    assert all(bare(question.given) in formulas(app) for question in asked)
    return {f"{lesson}-{seed}-{index}": question for index, question in enumerate(asked)}


def reply(app, name, text):
    app.text_input(key=f"reply-{name}").set_value(text)
    return press(app, f"check-{name}")


@pytest.mark.parametrize(("language", "mark"), [("en", "."), ("pt-BR", ",")])
@pytest.mark.parametrize("lesson", LESSONS)
def test_the_page_marks_answers_and_shows_the_working(lesson, language, mark):
    app = open_lesson(lesson, language)
    for done, (name, question) in enumerate(on_the_page(app, lesson).items()):
        shown = len(app.latex)
        reply(app, name, "999")
        assert (len(app.success), len(app.warning)) == (done, 1)
        assert len(app.latex) == shown + len(question.working)
        reply(app, name, f"{solve(question.name, question.given):.3f}".replace(".", mark))
        assert (len(app.success), len(app.warning)) == (done + 1, 0)


def test_the_page_takes_a_fraction():
    app = open_lesson("regression", "pt-BR")
    name, question = next(iter(on_the_page(app, "regression").items()))
    reply(app, name, f"{4 * solve(question.name, question.given):.0f},0/4")
    assert len(app.success) == 1


def test_a_usual_mistake_is_named():
    app = open_lesson("binary")
    name, question = next(iter(on_the_page(app, "binary").items()))
    reply(app, name, f"{-solve(question.name, question.given):.4f}")
    assert "minus sign" in app.warning[0].value


@pytest.mark.parametrize("text", ["", "two", "nan", "1/0", "1/2/3", "5 3/4"])
def test_a_reply_that_is_no_number_gives_nothing_away(text):
    app = open_lesson("regression")
    shown = len(app.latex)
    reply(app, next(iter(on_the_page(app, "regression"))), text)
    assert [note.value for note in app.info] == ["Type a number, such as 1.25 or 5/4."]
    assert len(app.latex) == shown


def test_new_numbers_come_only_when_asked_for_and_clear_the_marks():
    app = open_lesson("regression")
    first = on_the_page(app, "regression")
    reply(app, next(iter(first)), "999")
    assert on_the_page(rerun(app), "regression") == first
    assert on_the_page(press(app, "quiz-again"), "regression") != first
    assert not app.warning
