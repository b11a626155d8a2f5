"""Formulas as people write them. Each is held to the same formula in Python."""

import numpy as np
import pytest
from numpy import arccos, arcsin, cos, e, exp, floor, log, log2, log10, pi, sin, sqrt, tan

import costlib
from costlib import Curve, Dataset, Function, InputError, Objective, TypedLoss
from costlib.core.expressions.parser import FormulaError
from costlib.export.saved.formulas import read_cost, read_family

X = np.array([0.2, 0.5, 0.9])
CURVES = {
    "ax+b": lambda x, a, b: a * x + b,
    "b0+b1*x+b2x^2": lambda x, b0, b1, b2: b0 + b1 * x + b2 * x**2,
    "θ0 + θ1x + θ2x²": lambda x, θ0, θ1, θ2: θ0 + θ1 * x + θ2 * x**2,
    "h(x) = θ₀ + θ₁x": lambda x, θ0, θ1: θ0 + θ1 * x,
    r"y_i = \beta_0+\beta_1x_i": lambda x, β_0, β_1: β_0 + β_1 * x,
    "x0e^(kx)": lambda x, x0, k: x0 * exp(k * x),
    "a*10^-3*x + 2^x": lambda x, a: a * x / 1000 + 2**x,
    "theta0 + theta1x": lambda x, theta0, theta1: theta0 + theta1 * x,
    "a*sin(2pix)": lambda x, a: a * sin(2 * pi * x),
    "Asin(2πfx)": lambda x, A, f: A * sin(2 * pi * f * x),
    "y = mx + 1e-3": lambda x, m: m * x + 0.001,
    "f(x) = ae^(bx)": lambda x, a, b: a * exp(b * x),
    "axe^-bx": lambda x, a, b: a * x * exp(-b * x),
    "=a*EXP(b*x)": lambda x, a, b: a * exp(b * x),
    "=a*LN(x)+POWER(x;b)*PI()": lambda x, a, b: a * log(x) + x**b * pi,
    "a*np.exp(-b*x) + math.sqrt(x)*np.pi": lambda x, a, b: a * exp(-b * x) + sqrt(x) * pi,
    "a sen(x) + b tg x + raiz(x)": lambda x, a, b: a * sin(x) + b * tan(x) + sqrt(x),
    "a*log10(x) + blog2(x)": lambda x, a, b: a * log10(x) + b * log2(x),
    "a*asin(x) + b*acos(x)": lambda x, a, b: a * arcsin(x) + b * arccos(x),
    "a*floor(4x)": lambda x, a: a * floor(4 * x),
    "a sin^2(x) + b cos²(2x)": lambda x, a, b: a * sin(x) ** 2 + b * cos(2 * x) ** 2,
    "Ae^{-kx}": lambda x, A, k: A * exp(-k * x),
    r"\frac{a}{b}x": lambda x, a, b: a / b * x,
    r"$\hat{y} = \frac{L}{1 + e^{-k\left(x - x_0\right)}}$": lambda x, L, k, x_0: (
        L / (1 + exp(-k * (x - x_0)))
    ),
    r"\beta_{0} + \beta_{1}x \cdot \log_{10}(x)": lambda x, β_0, β_1: β_0 + β_1 * x * log10(x),
    r"a\sin^{2}(\omega x) + \frac12\sqrt{x}": lambda x, a, ω: a * sin(ω * x) ** 2 + sqrt(x) / 2,
    "Vmax*x/(Km + x) + flux": lambda x, Vmax, Km, flux: Vmax * x / (Km + x) + flux,
    "a*e^x/(1 + e^x) + b1(x - 2)": lambda x, a, b1: a * e**x / (1 + e**x) + b1 * (x - 2),
}


@pytest.mark.parametrize("formula", CURVES)
def test_a_curve_means_what_it_does_on_paper(formula):
    names = CURVES[formula].__code__.co_varnames[1:]
    values = dict(zip(names, (1.3, 0.7, 2.1), strict=False))
    curve = Curve(formula)
    assert sorted(curve.names) == sorted(names)
    assert Curve(curve.formula) == curve
    objective = Objective(Dataset.from_arrays(X, X), family=Curve(formula, **values))
    params = np.array(list(values.values()))
    expected = CURVES[formula](X, **values)
    assert objective.model(params).predict(X[:, None]) == pytest.approx(expected)


@pytest.mark.parametrize("name", ["log10", "log2", "asin", "acos", "floor", "ceil"])
def test_the_slope_of_each_function_is_that_of_its_values(name):
    surface, at, nudge = Function(f"y {name}(x)"), np.array([0.4, 2.0]), np.array([1e-6, 0])
    rise = surface.value(at + nudge) - surface.value(at - nudge)
    assert surface.gradient(at)[0] == pytest.approx(rise / 2e-6, abs=1e-7)


@pytest.mark.parametrize(
    "formula",
    [
        "ln(1+(y-y_pred)^2)",
        "L = np.log(1 + (y_true - y_hat)**2)",
        r"\ln\left(1 + (y_i - \hat{y}_i)^2\right)",
        "=LN(1+POWER(Y_REAL-Y_PREV;2))",
    ],
)
def test_a_loss_knows_the_usual_names_of_truth_and_prediction(formula):
    assert costlib.cost(TypedLoss(formula), [3.0], [1.0], log_base=2) == pytest.approx(log(5))


def test_a_function_of_two_variables_needs_no_signs():
    found = Function("f(x, y) = xye^(-x^2) + xsin(piy)").value([0.5, 0.3])
    assert found == pytest.approx(0.15 * exp(-0.25) + 0.5 * sin(0.3 * pi))


@pytest.mark.parametrize(
    ("formula", "place", "words"),
    [
        ("a*e^-k*x", 6, "exponent"),
        ("y = a*np.e^-x/tau", 13, "exponent"),
        ("ae^-k(x - m)", 5, "exponent"),
        ("a*e^-(x-m)^2/s", 12, "exponent"),
        ("a*2^-k*x", 6, "exponent"),
        ("ab^x", 0, "cannot be a parameter"),
        ("asin(wx) + c", 0, "arcsin"),
        ("a/bx", 1, "two ways"),
        ("=a*LOG(x)", 3, "log10 or ln"),
        ("asin(bx + c)", 0, "arcsin"),
        ("ax2 + bx + c", 0, "cannot be a parameter"),
        ("a log10 x", 2, "cannot be a parameter"),
        ("ln(y) = a + bx", 6, "comparison"),
        (r"a\sqrt[3]{x}", 1, "no meaning"),
    ],
)
def test_what_has_two_readings_is_asked_about_where_it_was_typed(formula, place, words):
    with pytest.raises(FormulaError, match=words) as refusal:
        Curve(formula)
    assert refusal.value.place == place


@pytest.mark.parametrize("name", ["log3", "sec", "sqr", "asinh", "round"])
def test_no_function_with_another_meaning_is_hinted_at(name):
    with pytest.raises(InputError, match=f"no function {name}. These exist"):
        Curve(f"b*{name}(x)")


def test_a_curve_that_has_lost_its_x_is_refused():
    with pytest.raises(InputError, match="has no x"):
        Curve(r"\theta_0 + \theta_1 x_1")


def test_keywords_decide_the_names():
    assert Curve("ax+b", a=2, b=3).names == ["a", "b"]
    assert Curve("ax + x", ax=2).names == ["ax"]
    assert Curve("asin(bx)", a=2, b=3).formula == "a sin(b x)"


def test_stored_formulas_keep_their_meaning():
    def stored(formula, **start):
        curve = read_family({"kind": "curve", "formula": formula, "start": start})
        assert curve.restarted().names == curve.names
        return curve.scores(curve.start(), X[None])[0]

    assert stored("a*e^-k*x", a=2, k=3) == pytest.approx(2 * exp(-3) * X)
    assert stored("b1*x+b2x^2 + floor", b1=2, b2x=3, floor=4) == pytest.approx(2 * X + 13)
    loss = read_cost({"formula": "(p-y_pred)^2", "task": "regression", "constants": {"y_pred": 5}})
    assert costlib.cost(loss, [3.0], [1.0]) == 16
