"""Typed curves and bare functions."""

import numpy as np
import pandas as pd
import pytest
from scipy.optimize import curve_fit, rosen, rosen_der

import costlib
import costlib.export
from costlib import Curve, Dataset, Function
from costlib.core.costs.registry import COSTS
from costlib.text import ENGLISH
from costlib.views.wording.equation import equation
from costlib.workspace.choosing.families import CURVES, ready_curve, retyped_curve
from tests.datasets import random_data
from tests.seeds import seeds
from tests.shared_data import FOLDER, shared_json

NIST = FOLDER / "certified/nonlinear"
CASES = shared_json("certified/nonlinear/answers.json", {"cases": []})["cases"]
#: A formula, its true parameters, the range of x, and the same in NumPy.
SHAPES = [
    (
        "a*(1 - exp(-k*x))",
        {"a": 240, "k": 5e-4},
        (70, 800),
        lambda x, a, k: a * (1 - np.exp(-k * x)),
    ),
    ("a x^b", {"a": 0.7, "b": 3.8}, (0, 2), lambda x, a, b: a * x**b),
    (
        "a exp(b/(x + c))",
        {"a": 0.006, "b": 6000, "c": 345},
        (50, 125),
        lambda x, a, b, c: a * np.exp(b / (x + c)),
    ),
    (
        "y = a sin(w x + b)",
        {"a": 2, "w": 3, "b": 0.5},
        (0, 9),
        lambda x, a, w, b: a * np.sin(w * x + b),
    ),
    (
        "a - atan(b/(x - c))/pi",
        {"a": 0.2, "b": 1200, "c": -180},
        (-4800, -460),
        lambda x, a, b, c: a - np.arctan(b / (x - c)) / np.pi,
    ),
]


def kinds(run):
    return [finding.kind for finding in costlib.diagnose(run)]


@pytest.mark.parametrize("start", ["start", "far_start"])
@pytest.mark.parametrize("case", CASES, ids=lambda case: case["file"])
def test_nists_certified_fits(case, start):
    data = Dataset.from_frame(pd.read_csv(NIST / case["file"]), ["x"], "y")
    curve = Curve(case["formula"], **dict(zip(case["parameters"], case[start], strict=True)))
    best = costlib.Objective(data, family=curve).minimum()
    assert (best.cost, best.certain) == (pytest.approx(case["mse"], rel=1e-6), False)
    assert list(best.model.parameters.values()) == pytest.approx(case["certified"], rel=1e-3)


@pytest.mark.parametrize("seed", seeds(3, few=1))
@pytest.mark.parametrize(("formula", "truth", "bounds", "by_hand"), SHAPES)
def test_a_rough_start_finds_what_scipy_finds_from_the_truth(formula, truth, bounds, by_hand, seed):
    rng, x = np.random.default_rng(seed), np.linspace(*bounds, 30)
    y = by_hand(x, **truth)
    y = y + 0.003 * y.std() * rng.normal(size=30)
    theirs = curve_fit(by_hand, x, y, list(truth.values()), xtol=1e-14, ftol=1e-14, maxfev=10**5)[0]
    start = {name: value * rng.uniform(0.7, 1.4) for name, value in truth.items()}
    objective = costlib.Objective(Dataset.from_arrays(x, y), family=Curve(formula, **start))
    assert objective.minimum().cost == pytest.approx(
        np.mean((by_hand(x, *theirs) - y) ** 2), rel=1e-6
    )


def test_uneven_parameters_are_named_and_the_cure_arrives():
    x = np.linspace(70, 800, 14)
    data = Dataset.from_arrays(x, 240 * (1 - np.exp(-5.5e-4 * x)) + np.sin(x) / 10)
    objective = costlib.Objective(data, family=Curve("a*(1 - exp(-k*x))", a=300, k=4e-4))
    verdict, cause = costlib.diagnose(costlib.descend(objective))
    assert (verdict.kind, "far steeper along k" in str(cause)) == ("slow", True)
    assert costlib.descend(objective, **cause.fix).status == "converged"


@pytest.mark.parametrize("cost", [name for name in COSTS if name != "cross_entropy"])
def test_a_typed_line_has_the_linear_models_minimum(cost):
    data = random_data(cost, features=1)
    typed = costlib.Objective(data, cost, family=Curve("w x + b", w=0.1, b=0.2))
    linear = costlib.Objective(data, cost, standardize=False)
    assert typed.gradient([0.3, -1]) == pytest.approx(linear.gradient([0.3, -1]))
    assert typed.minimum().cost == pytest.approx(linear.minimum().cost, rel=1e-5)


@pytest.mark.parametrize("name", CURVES)
@pytest.mark.parametrize("first", [0, 1990])
def test_each_ready_curve_fits_its_own_shape(name, first):
    u = np.linspace(0, 1, 25)
    shapes = {"growth": 30 * np.exp(3 * u), "decay": 20 + 70 * np.exp(-4 * u)}
    shapes |= {"logistic": 900 / (1 + np.exp(4 - 11 * u)), "sine": 5 + 2 * np.sin(14 * u + 1)}
    data = Dataset.from_arrays(first + 30 * u, shapes[name])
    best = costlib.Objective(data, family=ready_curve(name, data)).minimum()
    assert best.cost < 1e-12 * data.y.var()


def test_the_fitted_formula_has_its_numbers_and_the_columns_name():
    data = Dataset.from_arrays([0, 1, 2, 3], 5 * np.exp(0.5 * np.arange(4)) - 2)
    objective = costlib.Objective(data, family=Curve("a exp(-k x) + c", a=4, k=-1, c=-1))
    run = costlib.descend(objective, steps=0)
    assert equation(objective.minimum().model, run, ENGLISH) == ["y = 5·exp(0.5·x) − 2"]


def test_the_smallest_network_shows_both_valleys_and_its_saddle():
    x = np.linspace(-2, 2, 21)
    objective = costlib.Objective(
        Dataset.from_arrays(x, 1.5 * np.tanh(x)), family=Curve("v tanh(w x)", v=2.5, w=-1)
    )
    land = costlib.landscape(costlib.descend(objective))
    assert (land.u[0] < -1.5 < 1.5 < land.u[-1], land.v[0] < -1 < 1 < land.v[-1]) == (True, True)
    found = costlib.diagnose(costlib.descend(objective, start=[0, 0]))[0]
    assert found.kind == "saddle"
    assert costlib.descend(objective, **{"start": [0, 0], **found.fix}).status == "converged"


def test_a_step_on_a_function_is_the_textbooks():
    run = costlib.descend(Function("f(x, y) = x^2 + 3y^2"), "gd", 0.1, 1, start=[1, 1])
    assert (run.params[1].tolist(), run.costs.tolist()) == (
        pytest.approx([0.8, 0.4]),
        pytest.approx([4, 1.12]),
    )
    valley, at = Function("(1 - x)^2 + 100(y - x^2)^2"), np.array([-1.2, 0.7])
    assert [valley.value(at), *valley.gradient(at)] == pytest.approx([rosen(at), *rosen_der(at)])
    assert Function("3xy^2").value([2, 5]) == 150


@pytest.mark.parametrize(
    ("formula", "start", "optimizer", "expected"),
    [
        ("x^2 + 3y^2", [1, 1], "gd", ["converged"]),
        ("x^2 + y^2", [0, 0], "gd", ["converged"]),
        ("|x| + |y|", [1, 1], "gd", ["converged"]),
        ("sin(x) cos(y)", [1, 1], "adam", ["converged"]),
        ("x^2 - y^2", [1, 0], "gd", ["saddle", "unbounded"]),
        ("x^2 - y^2", [1, 0.3], "newton", ["saddle", "unbounded"]),
        ("x^2 - y^2", [1, 0.3], "gd", ["unbounded"]),
        ("x^4 - 2x^2 + y^2", [0, 1], "gd", ["saddle"]),
        ("x^3 - 3x y^2", [0, 0], "gd", ["saddle", "unbounded"]),
        ("(x^2 + y - 11)^2 + (x + y^2 - 7)^2", [0, 0], "newton", ["peak"]),
        ("(1 - x)^2 + 100(y - x^2)^2", [-1.2, 1], "gd", ["slow", "ill_conditioned"]),
        ("ln(x^2 + y^2)", [1, 1], "gd", ["unbounded"]),
    ],
)
def test_how_a_run_on_a_function_ends(formula, start, optimizer, expected):
    rate = 1.0 if optimizer == "newton" else None
    assert kinds(costlib.descend(Function(formula), optimizer, rate, start=start)) == expected


def test_a_dip_in_a_function_with_no_floor_is_called_local():
    run = costlib.descend(Function("x^3 - 3x + y^2"), start=[2, 1])
    assert "local minimum, near (x, y) = (1, 0" in str(costlib.diagnose(run)[0])


@pytest.mark.parametrize(
    "corner", [(3, 2), (-2.805118, 3.131312), (-3.779310, -3.283186), (3.584428, -1.848126)]
)
def test_each_of_himmelblaus_minima_is_one(corner):
    run = costlib.descend(Function("(x^2 + y - 11)^2 + (x + y^2 - 7)^2"), start=np.sign(corner) * 4)
    assert (run.status, run.verdict.best.params) == ("converged", pytest.approx(corner, abs=1e-5))


def test_where_a_function_is_undefined_there_is_a_hole_and_a_path_stops():
    run = costlib.descend(Function("sqrt(x) + y^2"), "gd", 0.3, start=[1, 1])
    land = costlib.landscape(run, 20)
    assert np.isnan(land.costs).all(axis=0).tolist() == (land.u < 0).tolist()
    assert "where the function is undefined" in str(costlib.diagnose(run)[0])
    with pytest.raises(costlib.InputError, match="undefined at the start"):
        costlib.descend(run.objective, start=[-1, 0])


@pytest.mark.parametrize(
    "make",
    [
        lambda: Curve("kx2"),
        lambda: Curve("2x"),
        lambda: Curve("a x", b=1),
        lambda: Function("a + b + c + d + f + g + h"),
    ],
)
def test_a_formula_that_cannot_be_meant_is_refused(make):
    with pytest.raises(costlib.InputError):
        make()


def test_a_curve_that_is_undefined_on_held_out_rows_has_no_quality_and_says_so():
    x = np.arange(2.0, 12)
    train, held = (Dataset.from_arrays(v[:, None], np.sqrt(np.abs(v))) for v in (x, x - 5))
    run = costlib.descend(costlib.Objective(train, family=Curve("a*sqrt(x)", a=2)), held_out=held)
    assert (run.quality().typical_error, run.quality().r2) == (None, None)
    assert "the curve is undefined on some of them" in costlib.export.html(run)


def test_a_curve_that_is_nowhere_finite_has_no_attained_minimum():
    x = np.arange(20.0)
    data = Dataset.from_arrays(x[:, None], np.log(x + 1))
    assert not costlib.Objective(data, family=Curve("a*ln(x)+b", a=1, b=0)).minimum().attained


def test_the_cure_for_newton_on_a_saddle_leaves_it():
    saddle = Function("x^2-y^2")
    stuck = costlib.diagnose(costlib.descend(saddle, "newton", start=[1, 1]))[0]
    assert stuck.kind == "saddle"
    assert costlib.descend(saddle, **{"optimizer": "newton", **stuck.fix}).costs[-1] < -1


def test_a_columns_name_typed_for_x_is_refused():
    with pytest.raises(costlib.InputError, match="has no x"):
        retyped_curve(Curve("a*x", a=1), "a*day+b")


def test_a_curve_of_one_parameter_has_a_trough_for_a_landscape():
    x = np.arange(1.0, 9)
    objective = costlib.Objective(Dataset.from_arrays(x[:, None], 3 * x), family=Curve("a*x", a=1))
    land = costlib.landscape(costlib.descend(objective), 9)
    assert land.costs == pytest.approx(np.tile((land.u - 3) ** 2 * np.mean(x**2), (9, 1)))
