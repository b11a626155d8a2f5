"""Every finding is borne out by an oracle that knows the problem but not the library."""

import numpy as np
import pytest
from scipy.optimize import least_squares

import costlib
from costlib import Curve, Dataset, Function, Network, Objective
from costlib.core.diagnosis.diagnose import describe
from costlib.text import ENGLISH
from costlib.views.wording.equation import equation
from costlib.workspace import Workspace
from costlib.workspace.results.results import Results
from tests import random_problems as problems
from tests.seeds import seeds

WELLS, HIMMELBLAU = "x^4 - 2x^2 + 0.3x + y^2", "(x^2 + y - 11)^2 + (x + y^2 - 7)^2"
ACKLEY = "-20exp(-0.2sqrt(0.5(x^2+y^2))) - exp(0.5(cos(2pi x) + cos(2pi y))) + e + 20"
YEARS = np.arange(1950.0, 2021, 5)
PEOPLE = 230 / (1 + np.exp(-0.045 * (YEARS - 1978)))


def kinds(run):
    return [finding.kind for finding in describe(run)]


@pytest.mark.parametrize("seed", seeds(200, few=20))
def test_findings_on_a_random_function_are_true(seed):
    terrain, run = problems.run_on_terrain(seed)
    assert [str(f) for f in describe(run) if not problems.is_true_of(f, terrain, run)] == []


@pytest.mark.parametrize(
    ("formula", "settings", "expected"),
    [
        (WELLS, {"start": (2, 1.5), "optimizer": "newton"}, ["local_minimum"]),
        (
            WELLS,
            {"start": (1.2, 1), "optimizer": "nesterov", "learning_rate": 0.01},
            ["local_minimum"],
        ),
        ("x^3 - 3x + y^2", {"start": (2, 1.5)}, ["local_minimum", "unbounded"]),
        ("x^4 - 2x^2 + 0.3x", {"start": (2,)}, ["local_minimum"]),
        ("(x^2+3y^2)*exp(-x^2-y^2)", {"start": (5, 5)}, ["plateau"]),
        ("(x^2+3y^2)*exp(-x^2-y^2)", {"start": (0.3, 0.3)}, ["converged"]),
        ("x*exp(-x^2-y^2)", {"learning_rate": 100}, ["plateau"]),
        ("x*exp(-x^2-y^2)", {}, ["plateau"]),
        ("-exp(-((x-10)^2+(y-10)^2))", {}, ["plateau"]),
        ("(y-x^2)(y-2x^2)", {"start": (0, 0)}, ["saddle", "unbounded"]),
        (HIMMELBLAU, {"start": (0, -1), "optimizer": "newton"}, ["peak"]),
        ("|x|+|y|", {"learning_rate": 0.3}, ["oscillating"]),
        ("|x|+|y|", {"learning_rate": 0.4}, ["oscillating"]),
        (ACKLEY, {"start": (2, 1.8)}, ["local_minimum"]),
        ("x^2+y^4", {"start": (2, 1.5), "learning_rate": 0.02}, ["slow"]),
        ("(x-1000)^2+y^2", {"learning_rate": 1e-6}, ["slow"]),
    ],
)
def test_what_is_said_of_a_known_function(formula, settings, expected):
    assert kinds(costlib.descend(Function(formula), **settings)) == expected


def test_a_plain_as_low_as_the_minimum_does_not_hide_it():
    run = costlib.descend(Function("(x^2+3y^2)*exp(-x^2-y^2)"), start=(5, 5))
    assert (run.status, run.verdict.best.attained) == ("out_of_steps", True)
    assert run.verdict.best.params == pytest.approx([0, 0], abs=1e-6)
    assert not Function("exp(x) + (y - 1)^2").minimum().attained


@pytest.mark.parametrize(
    "curve",
    [Curve("L/(1+exp(-k*(x-m)))", L=1, k=1, m=1), Curve("a exp(-(x-m)^2/s^2)", a=1, m=1, s=1)],
)
def test_a_curve_that_is_flat_on_the_data_is_on_a_plateau(curve):
    run = costlib.descend(Objective(Dataset.from_arrays(YEARS, PEOPLE), family=curve))
    assert kinds(run) == ["plateau"]
    assert run.verdict.best.cost < 0.01 * PEOPLE.var()


def test_an_exponential_on_years_is_beside_a_wall():
    curve = Curve("a*exp(k*x)", a=1, k=0.01)
    found = describe(costlib.descend(Objective(Dataset.from_arrays(YEARS, PEOPLE), family=curve)))
    assert [each.kind for each in found] == ["slow", "ill_conditioned"]
    assert "far steeper along k" in str(found[1])


@pytest.mark.parametrize("seed", seeds(60, few=8))
def test_a_sine_is_in_a_local_minimum_just_where_scipy_stays_above_the_best(seed):
    rng = np.random.default_rng(seed)
    hours, size = np.linspace(0, 48, 60), 10 ** rng.uniform(-1, 4)
    y = size * (np.sin(0.5 * hours) + rng.normal(0, 0.1, 60))

    def errors(params):
        return params[0] * np.sin(params[1] * hours) - y

    end = least_squares(errors, [size, rng.uniform(0.3, 0.9)], x_scale="jac", xtol=1e-14).x
    curve = Curve("a sin(w x)", a=end[0], w=end[1])
    run = costlib.descend(Objective(Dataset.from_arrays(hours, y), family=curve))
    # As w tends to 0 the sine becomes a line, along a valley that has no bottom.
    expected = {0.5: "converged", 0.0: "plateau"}.get(round(abs(end[1]), 2), "local_minimum")
    assert kinds(run)[0] == expected


@pytest.mark.parametrize("seed", seeds(60, few=6))
def test_an_unfinished_line_is_not_said_to_overfit(seed):
    rng = np.random.default_rng(seed)
    area = rng.uniform(40, 200, 20)
    price = 3 * area + rng.normal(0, 15, 20)
    settings = {"learning_rate": 0.001, "held_out": 0.2, "split_seed": seed}
    found = costlib.diagnose(problems.explore(area, price, **settings))
    assert [each.kind for each in found] == ["slow"]
    assert "any rate below 1" in str(found[0])


@pytest.mark.parametrize("seed", seeds(30))
def test_overfitting_quotes_the_cost_of_its_one_change(seed):
    rng = np.random.default_rng(seed)
    ages = rng.uniform(18, 80, 22)
    y, chosen = 50 * ages + rng.normal(0, 400, 22), {"degree": 12, "held_out": 0.3}
    run = problems.explore(ages, y, **chosen)
    found = costlib.diagnose(run)[-1]
    if found.kind != "overfitting":
        line = problems.explore(ages, y, held_out=0.3)
        assert run.held_out_costs[-1] < 3 * line.held_out_costs[-1]
        return
    cured = problems.explore(ages, y, **{"optimizer": "gd", "steps": 200, **chosen, **found.fix})
    errors = cured.model.predict(run.held_out.data.x[:, :1]) - run.held_out.data.y
    assert found.message.values["cured"] == pytest.approx(np.mean(errors**2), rel=1e-6)


@pytest.mark.parametrize("seed", seeds(20, few=2))
def test_a_network_that_more_steps_would_finish_has_not_settled(seed):
    workspace = Workspace.of_sample("circles").with_settings(seed=seed, steps=150)
    results = Results(workspace, ENGLISH)
    run = results.run(workspace.settings)
    longer = workspace.settings.changed(steps=5_000, learning_rate=run.learning_rate)
    assert results.run(longer).status == "converged"
    assert kinds(run)[0] in ("slow", "converged")


@pytest.mark.parametrize("seed", seeds(60, few=8))
def test_a_fit_explains_little_just_where_its_r2_is_small(seed):
    rng = np.random.default_rng(seed)
    x, along = problems.axis(seed, rng, 60)
    y = 1e3 * (5 + seed % 2 * along + rng.normal(0, 0.5, 60))
    is_little = np.corrcoef(x, y)[0, 1] ** 2 < 0.05
    assert kinds(problems.explore(x, y))[:2] == (
        ["converged", "explains_little"] if is_little else ["converged"]
    )


@pytest.mark.parametrize("seed", seeds(40, few=6))
def test_an_outliers_share_is_of_the_cost_on_screen(seed):
    rng = np.random.default_rng(seed)
    area = rng.uniform(40, 200, 25)
    price = 3 * area + rng.normal(0, 10, 25) + 700 * (np.arange(25) == 7)
    run = problems.explore(area, price, steps=(2, 200)[seed % 2], learning_rate=0.05)
    losses = (run.model.weights[0] * area + run.model.intercept - price) ** 2
    share = losses[7] / losses.sum()
    said = [f.message.values["percent"] for f in describe(run) if f.kind == "outliers"]
    assert said == ([round(100 * share)] if share > 0.5 else [])


@pytest.mark.parametrize("seed", seeds(20))
def test_a_valleys_narrowness_is_measured_where_the_run_ends(seed):
    steep = round(10 ** np.random.default_rng(seed).uniform(3, 5))
    run = costlib.descend(Function(f"{steep} x^2 + y^4"), start=(1, 1))
    (found,) = (each for each in describe(run) if each.kind == "ill_conditioned")
    true = 2 * steep / (12 * run.params[-1, 1] ** 2)
    assert 0.9 * true <= found.message.values["times"].values["ratio"] <= true


def test_a_ratio_that_rounding_hides_is_given_as_a_bound():
    run = costlib.descend(Objective(Dataset.from_arrays(YEARS, PEOPLE).polynomial(9)))
    assert "curves over 1×10¹³ times as much" in " ".join(map(str, describe(run)))


def test_the_hinge_equation_has_the_moved_threshold():
    objective = Objective(Dataset.from_arrays([1, 2, 4, 5], ["no", "no", "yes", "yes"]), "hinge")
    run = costlib.descend(objective, threshold=1 / (1 + np.exp(-0.5)))
    assert equation(run.model, run, ENGLISH)[1] == "y = yes where z > 0.5"


def test_a_network_on_noise_explains_little_or_is_unfinished():
    rng = np.random.default_rng(0)
    run = problems.explore(rng.uniform(18, 80, 2_000), rng.normal(size=2_000), family=Network((2,)))
    assert run.quality().r2 < 0.05
    assert kinds(run)[0] not in ("converged", "settled") or kinds(run)[1] == "explains_little"
