import math
import random

import numpy as np
import pytest
import sympy

import costlib
from costlib.core.expressions.derivative import derivative
from costlib.core.expressions.evaluation import Program
from costlib.core.expressions.parser import FormulaError, parse
from costlib.core.expressions.writing import latex
from costlib.text import ENGLISH, Translator
from tests.seeds import seeds


def value(text, **variables):
    """With y = 2, p = 5 and r = 3."""
    return costlib.cost(costlib.TypedLoss(text, **variables), [2], [5], log_base=10)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("r²", 9),
        ("(y − ŷ)²", 9),
        ("0,5r^2", 4.5),
        ("½r**2", 4.5),
        ("-r^2", -9),
        ("2^r^2", 512),
        ("r^-1", 1 / 3),
        ("(p - y)(p - y)", 9),
        ("y log(20p)", 4),
        ("3y^2 × r · 1e-3", 0.036),
        ("||y - p| - 7|", 4),
        ("|r| |y - 3|", 3),
        ("max(1,5; r) + min(0.5, r)", 3.5),
        ("where(r ≥ 3, pi, e)", math.pi),
        ("ln p", math.log(5)),
        ("sqrt(r) sin(r) / tanh(y)", math.sqrt(3) * math.sin(3) / math.tanh(2)),
        ("8/2/2 - 1 - 1 + r", 3),
    ],
)
def test_it_reads_what_a_student_writes(text, expected):
    assert value(text) == pytest.approx(expected)


@pytest.mark.parametrize(
    ("text", "place", "words"),
    [
        ("r^", 2, "a number, a name or an opening bracket was expected"),
        ("(r + 1", 6, "a closing bracket was expected"),
        ("|r", 2, "a closing | was expected"),
        ("r + * 2", 4, "found *"),
        ("r)", 1, "found )"),
        ("1/2r", 1, "two ways"),
        ("ln 2r", 4, "two ways"),
        ("r 2", 2, "cannot follow"),
        ("r2", 0, "one constant"),
        ("2 + y_z^2", 4, "one constant"),
        ("(Y - P)^2", 1, "lower case"),
        ("sqr(r)", 0, "no function sqr"),
        ("max(0,1)", 0, "decimal mark"),
        ("r > 0", 2, "comparison"),
        ("where(r, 1, 2)", 6, "begins with a comparison"),
        ("r@", 1, "no meaning"),
        ("__import__('os')", 0, "no meaning"),
        ("k r", 0, "has no value"),
    ],
)
def test_a_mistake_is_pointed_at(text, place, words):
    with pytest.raises(FormulaError) as refusal:
        costlib.TypedLoss(text)
    assert (refusal.value.place, words in str(refusal.value)) == (place, True), refusal.value


@pytest.mark.parametrize(
    ("text", "limit"),
    [
        ("r+" * 100_000 + "r", "too_long"),
        ("(" * 30 + "r" + ")" * 30, "too_deep"),
        ("-" * 300 + "r", "too_deep"),
        ("r^" * 150 + "r", "too_deep"),
        ("+".join(f"(sin({k}r)+cos({k}y))" for k in range(2, 20)), "too_many_parts"),
        ("a b c d f g h r", "too_many_constants"),
    ],
)
def test_what_is_past_a_limit_is_refused(text, limit):
    with pytest.raises(costlib.InputError) as refusal:
        costlib.TypedLoss(text)
    assert refusal.value.key == f"formula.error.{limit}"


def test_any_text_is_a_loss_or_a_refusal():
    pieces = [
        *"rpyk()|+-*/^,;²!<=.e 0123",
        "ŷ",
        "ln(",
        "max(",
        "where(",
        "log ",
        "1e99",
        "\\",
        "\0",
    ]
    rng, accepted, refusals = random.Random(0), 0, []
    for _ in range(8_000):
        text = "".join(rng.choices(pieces, k=rng.randint(1, 9)))
        try:
            loss = costlib.TypedLoss(text, **({"k": 2} if "k" in text else {}))
            written = latex(derivative(parse(text), ["p", "r"]), ENGLISH, {})
            accepted += len(costlib.loss(loss, [1, 2], [0.5, 3])) == 2
            assert written.count("{") == written.count("}")
        except costlib.InputError as error:
            refusals.append(error)
    assert accepted > 300
    assert all(Translator("pt-BR")(error.message) != str(error) for error in refusals)


def random_formula(rng, depth, x):
    """The same formula as text and for SymPy. Each function gets an argument in its domain."""
    if not depth:
        number = rng.randint(1, 5)
        return rng.choice([("x", x), ("x", x), (str(number), sympy.Integer(number))])
    (a, u), (b, v) = (random_formula(rng, rng.randrange(depth), x) for _ in "ab")
    makers = [
        lambda: (f"({a} + {b})", u + v),
        lambda: (f"({a} - {b})", u - v),
        lambda: (f"(({a})({b}))", u * v),
        lambda: (f"({a}/(1 + ({b})²))", u / (1 + v**2)),
        lambda: (f"((2 + sin({a}))^cos({b}))", (2 + sympy.sin(u)) ** sympy.cos(v)),
        lambda: (f"ln(cosh({a}))", sympy.log(sympy.cosh(u))),
        lambda: (f"sqrt(1 + exp(tanh({a})))", sympy.sqrt(1 + sympy.exp(sympy.tanh(u)))),
        lambda: (f"sigmoid({a})", 1 / (1 + sympy.exp(-u))),
        lambda: (f"(|{a}|^3)", sympy.Piecewise((u**3, u > 0), (-(u**3), True))),
        lambda: (f"max({a}, {b})", sympy.Piecewise((u, u > v), (v, True))),
        lambda: (f"where(x < 0.3, {a}, {b})", sympy.Piecewise((u, x < 0.3), (v, True))),
    ]
    return rng.choice(makers)()


@pytest.mark.parametrize("seed", seeds(80, few=10))
def test_derivatives_match_sympy(seed):
    x, places = sympy.Symbol("x", real=True), np.array([-1.37, 0.11, 0.83])
    text, formula = random_formula(random.Random(seed), 3, x)
    first = derivative(parse(text), ["x"])
    found = Program(parse(text), first, derivative(first, ["x"]))({"x": places})
    for order, values in enumerate(found):
        expected = [float(formula.diff(x, order).subs(x, place)) for place in places]
        assert values + 0 * places == pytest.approx(expected, rel=1e-8, abs=1e-10), text
