"""Each convention against plain NumPy or scikit-learn, on prices and areas."""

import numpy as np
import pandas as pd
import pytest
from sklearn.linear_model import Lasso, LinearRegression, LogisticRegression, Ridge

import costlib
from costlib import Dataset, Function, InputError, Objective, descend
from tests.seeds import seeds

SCALED = {
    None: lambda x: x,
    "standard": lambda x: (x - x.mean(0)) / x.std(0),
    "sample": lambda x: (x - x.mean(0)) / x.std(0, ddof=1),
    "min_max": lambda x: (x - x.min(0)) / np.ptp(x, axis=0),
    "mean_range": lambda x: (x - x.mean(0)) / np.ptp(x, axis=0),
}


def houses(seed, rows=25):
    random = np.random.default_rng(seed)
    x = np.column_stack([random.uniform(40, 220, rows), random.integers(1, 6, rows)])
    return x, x @ [3.1, 12] + 40 + random.normal(0, 30, rows)


def frame_of(x, y):
    return pd.DataFrame({"area": x[:, 0], "rooms": x[:, 1], "price": y})


@pytest.mark.parametrize("seed", seeds(200, 40))
def test_any_mix_of_conventions_walks_the_path_of_plain_numpy(seed):
    random, (x, y) = np.random.default_rng(seed), houses(seed)
    scaling, m = list(SCALED)[seed % 5], len(y)
    is_sum, is_half, by_row, is_fixed = random.random(4) < 0.5
    factor = str(random.choice(["1", "1/2", "1/m", "1/2m"]))
    l2 = random.choice([0, 3])
    share = l2 * {"1": 1, "1/2": 0.5, "1/m": 1 / m, "1/2m": 0.5 / m}[factor]
    design = np.column_stack([SCALED[scaling](x), np.ones(m)])
    rate, theta = 0.2 / (design**2).sum(), np.array([0, 1.5 * is_fixed, 0])
    path, costs = [], []
    for step in range(30):
        path.append(theta)
        losses = (design @ theta - y) ** 2 / (2 if is_half else 1)
        costs.append((losses.sum() if is_sum else losses.mean()) + share * (theta[:2] ** 2).sum())
        rows = [step % m] if by_row else slice(None)
        errors = design[rows] @ theta - y[rows]
        slope = (1 if is_half else 2) * errors @ design[rows] / (1 if is_sum else len(errors))
        theta = theta - rate * (slope + 2 * share * theta * [1, 1, 0]) * [1, not is_fixed, 1]

    objective = Objective(
        Dataset.from_arrays(x, y),
        "half_mse" if is_half else "mse",
        standardize=bool(scaling),
        scaling=scaling or "standard",
        reduction="sum" if is_sum else "mean",
        l2=l2,
        penalty_factor=factor,
        fixed={1: 1.5} if is_fixed else None,
    )
    rows = {"batch_size": 1, "shuffle": False} if by_row else {}
    run = descend(objective, learning_rate=rate, steps=29, **rows)
    assert run.params == pytest.approx(np.array(path), rel=1e-9, abs=1e-12)
    assert run.costs == pytest.approx(costs, rel=1e-9)
    assert run.model.predict(x) == pytest.approx(design @ path[-1])


@pytest.mark.parametrize("seed", seeds(20))
def test_scikit_learns_alpha_and_c_give_its_fits(seed):
    x, y = houses(seed, 60)
    ridge = costlib.explore(frame_of(x, y), "price", course="scikit_learn", alpha=30)
    lasso = costlib.explore(frame_of(x, y), "price", course="scikit_learn", l1=5)
    for run, theirs in (ridge, Ridge(30)), (lasso, Lasso(5, tol=1e-12, max_iter=10**6)):
        found = run.objective.minimum().model.predict(x)
        assert found == pytest.approx(theirs.fit(x, y).predict(x), rel=1e-6)
    sold = (y + np.random.default_rng(seed).normal(0, 150, 60) > y.mean()).astype(int)
    for given in {}, {"C": 0.01}:
        run = costlib.explore(frame_of(x, sold), "price", course="scikit_learn", **given)
        theirs = LogisticRegression(**given, tol=1e-12, solver="newton-cholesky").fit(x, sold)
        found = run.objective.minimum().model.predict(x)
        assert found == pytest.approx(theirs.predict_proba(x)[:, 1], abs=1e-5)


@pytest.mark.parametrize("standardize", [False, True])
@pytest.mark.parametrize("seed", seeds(20))
def test_a_line_with_no_intercept_goes_through_the_origin(seed, standardize):
    x, y = houses(seed)
    objective = Objective(Dataset.from_arrays(x, y), intercept=False, standardize=standardize)
    least, theirs = objective.minimum(), LinearRegression(fit_intercept=False).fit(x, y)
    assert len(least.params) == 2
    assert least.model.predict(x) == pytest.approx(theirs.predict(x))
    assert least.model.predict([[0, 0]]) == pytest.approx(0)


@pytest.mark.parametrize("cost", ["mse", "mae", "huber", "poisson"])
@pytest.mark.parametrize("seed", seeds(10, 2))
def test_the_minimum_and_the_landscape_respect_a_fixed_slope(seed, cost):
    x, y = houses(seed)
    x, y = x[:, 1], (y / 100).round()
    objective = Objective(Dataset.from_arrays(x, y), cost, standardize=False, fixed={0: 0.3})
    least, intercepts = objective.minimum(), np.linspace(-3, 8, 4401)
    link = np.exp if cost == "poisson" else np.asarray
    costs = [costlib.cost(cost, y, link(0.3 * x + b)) for b in intercepts]
    assert least.params[0] == 0.3
    assert min(costs) - 1e-3 <= least.cost <= min(costs) + 1e-9
    run = descend(objective, steps=400)
    assert (run.params[:, 0] == 0.3).all()
    assert run.status == "converged"


@pytest.mark.parametrize("course", ["ng", "specialization", "google", "statquest", "scikit_learn"])
def test_a_course_neither_scales_nor_changes_the_optimiser(course):
    x, y = houses(0)
    run = costlib.explore(frame_of(x, y), "price", course=course)
    assert (run.settings.standardize, run.settings.optimizer) == (False, "gd")
    assert (np.diff(run.costs) <= 0).all()


def test_a_rate_that_is_a_formula_in_t():
    run = descend(Function("w^2"), start=[1], schedule="5/(t + 50)", steps=3)
    assert run.params[:, 0] == pytest.approx(np.cumprod([1, 1 - 10 / 50, 1 - 10 / 51, 1 - 10 / 52]))


@pytest.mark.parametrize("schedule", ["1/t", "-1", "x + 1", "__import__('os')", "1 - t"])
def test_a_formula_that_is_no_rate_is_refused(schedule):
    with pytest.raises(InputError):
        descend(Function("w^2"), start=[1], schedule=schedule, steps=5)


@pytest.mark.parametrize("stop_on", ["cost", "gradient", "step"])
def test_a_run_ends_at_the_first_step_within_its_tolerance(stop_on):
    w = 10 * 0.8 ** np.arange(200)
    measure = {"cost": -np.diff(w**2), "gradient": 2 * w[1:], "step": -np.diff(w)}[stop_on]
    last = 1 + int(np.argmax(measure <= 1e-3))
    run = descend(Function("w^2"), start=[10], learning_rate=0.1, tolerance=1e-3, stop_on=stop_on)
    assert run.params[:, 0] == pytest.approx(w[: last + 1])
    assert len(run.costs) == len(run.gradients) == last + 1


def test_a_hundred_thousand_steps_follow_the_closed_form():
    objective = Objective(Dataset.from_arrays([1, 2, 3], [2, 4, 5]), "half_mse", standardize=False)
    run = descend(objective, learning_rate=1e-4, steps=100_000)
    shrink = np.linalg.matrix_power(np.eye(2) - 1e-4 * np.array([[14 / 3, 2], [2, 1]]), 100_000)
    assert run.params[-1] == pytest.approx((np.eye(2) - shrink) @ [1.5, 2 / 3], rel=1e-8)


def test_a_frames_columns_are_taken_by_name():
    x, y = houses(0)
    model = costlib.explore(frame_of(x, y), "price").model
    shuffled = frame_of(x, y)[["rooms", "price", "area"]]
    assert model.predict(shuffled) == pytest.approx(model.predict(x))


@pytest.mark.parametrize(
    ("formula", "point", "value"),
    [
        ("(w-3)^2", [5], 4),
        ("J(θ) = θ^2 + 2θ", [3], 15),
        ("sin(β) + β/10", [2], np.sin(2) + 0.2),
        ("0.1 x1^2 + 2 x2^2", [1, 2], 8.1),
        ("y + 10x", [1, 2], 12),
        ("x10 + 10 x2", [1, 2], 12),
        ("a + 2b + 3c + 4d + 5f + 6g", [1, 0, 0, 0, 0, 1], 7),
    ],
)
def test_a_function_has_the_variables_that_it_names(formula, point, value):
    assert Function(formula).value(point) == pytest.approx(value)


def test_one_row_is_a_table_and_no_finding_needs_more():
    run = costlib.explore(pd.DataFrame({"x": [2], "y": [5]}), course="ng", learning_rate=0.1)
    assert run.params[1] == pytest.approx([1, 0.5])
    assert run.status == "converged"
    assert not [finding for finding in costlib.diagnose(run) if finding.kind != "converged"]
