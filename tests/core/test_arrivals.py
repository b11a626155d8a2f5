"""The run that the app chooses arrives, for polynomials, curves, networks and functions."""

import re
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from numpy.polynomial import Polynomial
from sklearn.linear_model import PoissonRegressor

import costlib
from costlib import Curve, Dataset, Function, InputError, Network, Objective
from costlib.text import ENGLISH
from costlib.views.wording.equation import equation
from costlib.workspace.choosing.first_run import with_chosen_columns
from costlib.workspace.choosing.following import after_changes
from costlib.workspace.results.results import Results
from costlib.workspace.source import Source
from tests import random_problems as problems
from tests.seeds import seeds
from tests.shared_data import FOLDER, needs_shared

YEARS, SALES = np.arange(2015.0, 2025), np.array([3.0, 8, 12, 13, 11, 8, 6, 7, 11, 18])
_LOWERED = str.maketrans("⁰¹²³⁴⁵⁶⁷⁸⁹⁻−·", "0123456789--*", "\u202f")


def as_a_calculator_would(line, x):
    """The right side of an equation as it is printed, worked out for each x."""
    code = re.sub("[⁰¹²³⁴⁵⁶⁷⁸⁹⁻]+", r"**\g<0>", line.partition("=")[2].replace("×", "*"))
    return eval(code.translate(_LOWERED).replace("^", "**"), vars(np) | {"x": x})


def assert_equation_gives_its_error(run, x, y):
    (line,) = equation(run.model, run, ENGLISH)
    error = np.abs(as_a_calculator_would(line, x) - y).mean()
    printed = f"{run.quality().typical_error:.2e}"
    assert error == pytest.approx(float(printed), abs=float(f"0.01{printed[4:]}"), rel=0), line


@pytest.mark.parametrize("seed", seeds(132, few=22))
def test_a_polynomial_arrives_at_numpys_minimum(seed):
    x, y, degree, least = problems.polynomial(seed)
    run = problems.explore(x, y, degree=degree)
    assert problems.has_arrived(run, y, least)
    assert run.optimizer == "gd"
    assert_equation_gives_its_error(run, x, y)
    for standardize in (True, False):
        data = Dataset.from_arrays(x, y).polynomial(degree)
        best = Objective(data, standardize=standardize).minimum()
        assert (best.cost, best.certain) == (pytest.approx(least, rel=1e-6), True)
        assert np.mean((best.model.predict(data.x) - y) ** 2) == pytest.approx(least, rel=1e-5)


def test_degree_5_on_years_is_written_from_2020():
    run = problems.explore(YEARS, SALES, degree=5)
    assert run.costs[-1] == pytest.approx(0.00858, abs=5e-6)
    assert "·(x − 2020)⁵" in equation(run.model, run, ENGLISH)[0]
    assert np.ptp(costlib.landscape(run, 20).costs) > 10


def test_weights_are_those_of_the_plain_powers():
    x = np.linspace(10, 30, 12)
    model = problems.explore(x, 2 - 3 * x + 0.5 * x**2, degree=2, steps=400).model
    assert [model.intercept, *model.weights] == pytest.approx([2, -3, 0.5])


@pytest.mark.parametrize("degree", [10, 11, 12])
def test_newton_does_not_stall_on_plain_high_powers(degree, tmp_path):
    x = np.linspace(0, 10, 40)
    y = np.sin(x) + np.cos(7 * x) / 5
    run = costlib.descend(
        Objective(Dataset.from_arrays(x, y).polynomial(degree)), "newton", steps=5
    )
    least = np.mean((Polynomial.fit(x, y, degree)(x) - y) ** 2)
    assert run.costs[-1] == pytest.approx(least, rel=1e-6)
    assert final_cost_of_script(run, tmp_path) == pytest.approx(least, rel=1e-6)


def test_terms_that_ten_rows_cannot_tell_apart_are_named():
    run = problems.explore(YEARS, SALES, degree=12)
    assert run.model.predict(YEARS[:, None]) == pytest.approx(SALES, abs=1e-6)
    assert costlib.diagnose(run)[-1].columns == ("x¹⁰", "x¹¹", "x¹²")


@pytest.mark.parametrize("seed", seeds(30))
def test_a_line_on_years_prints_enough_digits(seed):
    rng = np.random.default_rng(seed)
    y = rng.uniform(1, 50) * (YEARS - 2000) + rng.normal(0, 10 ** rng.uniform(-2, 0), 10)
    assert_equation_gives_its_error(problems.explore(YEARS, y), YEARS, y)


@pytest.mark.parametrize("seed", seeds(132, few=11))
def test_a_curve_with_no_start_reaches_scipys_fit(seed):
    x, y, formula, least = problems.curve(seed)
    run = problems.explore(x, y, family=Curve(formula))
    assert problems.has_arrived(run, y, least)
    assert_equation_gives_its_error(run, x, y)


@pytest.mark.parametrize("seed", seeds(22, few=4))
def test_a_curve_arrives_under_a_cost_with_corners(seed):
    x, y, formula, _ = problems.curve(seed)
    by_squares = problems.explore(x, y, family=Curve(formula)).model.predict(x[:, None])
    run = problems.explore(x, y, family=Curve(formula), cost="mae")
    assert run.status == "converged"
    assert np.abs(run.model.predict(x[:, None]) - y).mean() <= 1.01 * np.abs(by_squares - y).mean()


@pytest.mark.parametrize("settings", [{"cost": "mae"}, {"cost": "quantile"}, {"l1": 0.01}])
def test_the_script_repeats_a_reweighted_curve(settings, tmp_path):
    seconds = np.arange(0.0, 600, 20)
    counts = 1200 * np.exp(-0.007 * seconds) + 25 + 9 * np.sin(seconds)
    run = problems.explore(seconds, counts, family=Curve("a*exp(-k*x) + c"), **settings)
    assert (run.settings.optimizer, run.status) == ("newton", "converged")
    assert final_cost_of_script(run, tmp_path) == pytest.approx(run.costs[-1], rel=1e-6)


def test_a_curves_start_is_chosen_again_for_a_cost_of_counts():
    days = np.arange(20.0)
    frame = pd.DataFrame({"x": days, "y": np.round(900 * np.exp(-0.2 * days) + 20)})
    workspace = with_chosen_columns(Source("upload", "", costlib.Table.from_frame(frame)), "y")
    workspace = after_changes(workspace.with_features(("x",)), ENGLISH, family=Curve("a*x + b"))
    workspace = after_changes(workspace, ENGLISH, cost="poisson")
    line = PoissonRegressor(alpha=0, tol=1e-9).fit(days[:, None], frame["y"])
    found = Results(workspace, ENGLISH).run(workspace.settings).model.parameters
    assert found == pytest.approx({"a": line.coef_[0], "b": line.intercept_}, rel=0.01)


def test_an_optimiser_that_does_not_suit_the_problem_is_refused():
    with pytest.raises(InputError, match="needs curvature"):
        problems.explore(YEARS, SALES, optimizer="newton", cost="mae")


def test_a_function_has_no_quality():
    with pytest.raises(InputError, match="no data"):
        costlib.descend(Function("x^2 + y^2")).quality()


def test_a_start_that_is_given_is_kept_and_the_rest_are_chosen():
    x = np.arange(10.0)
    objective = Objective(
        Dataset.from_arrays(x, 500 * np.exp(-0.3 * x)), family=Curve("a exp(k x)", a=7)
    )
    a, k = costlib.descend(objective, steps=0).params[0]
    assert (a, k) == (7, pytest.approx(-0.3, abs=0.2))


def test_a_curve_that_cannot_work_on_years_is_rewritten_in_the_refusal():
    users = 300 * np.exp(0.2 * (YEARS - 2015))
    with pytest.raises(InputError, match=r"a\*exp\(b\*\(x - 2015\)\)") as refusal:
        problems.explore(YEARS, users, family=Curve("a*exp(b*x)"))
    run = problems.explore(YEARS, users, family=Curve(refusal.value.values["formula"]))
    assert run.model.parameters == pytest.approx({"a": 300, "b": 0.2})


def test_a_power_of_years_is_rewritten_as_the_same_curve():
    users = 300 * (YEARS / 2015) ** 400
    with pytest.raises(InputError, match=r"a\*\(x/2015\)\^b") as refusal:
        problems.explore(YEARS, users, family=Curve("a*x^b"))
    run = problems.explore(YEARS, users, family=Curve(refusal.value.values["formula"]))
    assert run.model.parameters == pytest.approx({"a": 300, "b": 400}, rel=1e-3)


def test_the_cure_for_a_plateau_leaves_something_to_watch():
    surface = Function("x*exp(-x^2-y^2)")
    cured = costlib.descend(surface, **costlib.diagnose(costlib.descend(surface))[0].fix)
    assert cured.converged_at > 3
    assert cured.costs[-1] == pytest.approx(-np.sqrt(0.5 / np.e), abs=1e-3)


def test_a_curve_takes_the_feature_that_explains_the_target():
    minutes = np.arange(0.0, 60, 2)
    frame = pd.DataFrame({"room": 20 + np.cos(9 * minutes), "minutes": minutes})
    frame["heat"] = 70 * np.exp(-0.05 * minutes) + 21
    run = costlib.explore(
        frame, "heat", features=["room", "minutes"], family=Curve("a exp(-k x) + c")
    )
    assert run.objective.data.features == ("minutes",)
    assert run.model.parameters == pytest.approx({"a": 70, "k": 0.05, "c": 21})


@needs_shared
@pytest.mark.parametrize(
    ("name", "formula"),
    [
        ("growth", "a*exp(k*x)"),
        ("decay", "a*exp(-k*x) + c"),
        ("logistic_years", "L/(1+exp(-k*(x-m)))"),
        ("cool", "a*exp(-k*x) + c"),
    ],
)
def test_the_shared_curves_arrive(name, formula):
    run = costlib.explore(FOLDER / "fits" / f"{name}.csv", family=Curve(formula))
    assert (run.status, run.quality().r2 > 0.99) == ("converged", True)


@pytest.mark.parametrize("seed", seeds(24))
def test_a_network_fits_alike_in_any_unit_and_as_well_as_scikit_learn(seed):
    x, y = problems.smooth_table(seed)
    family = Network(activation=("tanh", "relu", "sigmoid")[seed % 3])
    small, large = (problems.explore(x, unit * (y + 5), family=family) for unit in (1e-5, 1e4))
    assert small.quality().r2 == pytest.approx(large.quality().r2, abs=1e-3)
    assert large.quality().r2 > problems.scikit_learns_r2(x, y, family) - 0.02
    errors = large.model.predict(x[:, None]) - 1e4 * (y + 5)
    assert np.mean(errors**2) == pytest.approx(large.costs[-1])


@pytest.mark.parametrize("seed", seeds(60, few=6))
def test_the_automatic_rate_stays_in_its_valley(seed):
    terrain, start = problems.Terrain.of(seed), np.random.default_rng(seed).uniform(-3, 3, 2)
    run = costlib.descend(Function(terrain.formula), start=start)
    assert run.costs[-1] <= run.costs[0]
    for here, there in zip(run.params, run.params[1:], strict=False):
        way = terrain.height(np.linspace(here, there, 20).T)
        assert way.max() <= max(way[0], way[-1]) + 1e-4


@pytest.mark.parametrize("optimizer", ["gd", "momentum", "adam"])
@pytest.mark.parametrize(
    "formula", ["x*exp(-x^2-y^2)", "-exp(-((x-10)^2+(y-10)^2))", "ln(x^2+y^2)"]
)
def test_the_automatic_rate_is_not_thrown_by_a_plain_or_a_pit(formula, optimizer):
    run = costlib.descend(Function(formula), optimizer)
    assert run.costs[-1] <= run.costs[0]
    assert run.learning_rate < 3
    assert np.abs(np.diff(run.params, axis=0)).max() < 1


def final_cost_of_script(run, folder):
    (path := folder / "run.py").write_text(costlib.export.script(run), encoding="utf-8")
    printed = subprocess.run([sys.executable, path], capture_output=True, check=True).stdout
    return float(printed.splitlines()[0].split()[-1])


@pytest.mark.parametrize(
    "settings",
    [
        {"degree": 5},
        {"degree": 12, "held_out": 0.3},
        {"degree": 4, "l2": 0.1},
        {"degree": 3, "optimizer": "newton"},
        {"family": Network()},
    ],
)
def test_the_script_repeats_a_rescaled_run(settings, tmp_path):
    run = problems.explore(YEARS, 1e4 * SALES, steps=12, learning_rate=0.05, **settings)
    assert final_cost_of_script(run, tmp_path) == pytest.approx(run.costs[-1], rel=1e-7)


@pytest.mark.parametrize("optimizer", ["momentum", "nesterov", "adam", "rmsprop"])
@pytest.mark.parametrize("seed", seeds(10, few=1))
def test_rounding_does_not_decide_a_weights_sign_under_l1(optimizer, seed, tmp_path):
    x = np.random.default_rng(seed).uniform(1, 9, (30, 4)).round(1)
    objective = Objective(Dataset.from_arrays(x, 40 + x @ [3, 0, 1, 0]), "mae", l1=0.01)
    run = costlib.descend(objective, optimizer, steps=12)
    assert not run.params[1, :-1].any()
    assert final_cost_of_script(run, tmp_path) == pytest.approx(run.costs[-1], rel=1e-7)


HOMES = pd.DataFrame(
    {
        "area": [50, 80, 120, 65, 95, 70],
        "city": ["Natal", "Recife", "Natal", "Belém", "Recife", "Belém"],
        "sold": pd.to_datetime("2024-01-01") + pd.to_timedelta([0, 40, 9, 70, 31, 5], "D"),
    }
)
PRICES = 3 * HOMES["area"] + 20 * (HOMES["city"] == "Natal") + [0, 40, 9, 70, 31, 5]


def test_predict_takes_a_frames_columns_by_name():
    frame = HOMES.assign(price=PRICES)
    model = costlib.explore(frame, "price", features=list(HOMES)).objective.minimum().model
    assert model.predict(frame[frame.columns[::-1]]) == pytest.approx(PRICES)
    new = pd.DataFrame({"sold": ["2024-01-11"], "city": ["natal"], "area": [100]})
    assert model.predict(new) == pytest.approx([330])
    for wrong, named in [
        (new.drop(columns="area"), "area"),
        (new.assign(city="Rio"), "city"),
        (new.assign(sold=3), "sold"),
    ]:
        with pytest.raises(InputError, match=named):
            model.predict(wrong)
