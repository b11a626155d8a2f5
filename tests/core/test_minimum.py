import numpy as np
import pandas as pd
import pytest
from scipy.optimize import least_squares, minimize
from sklearn.linear_model import LogisticRegression, QuantileRegressor, Ridge

import costlib
from costlib.core.minimum import corners, newton
from tests.datasets import dataset, houses, random_data
from tests.shared_data import FOLDER, needs_shared, shared_json

CERTIFIED = shared_json("certified/answers.json", {"cases": []})["cases"]


def minimum(data, cost, **options):
    return costlib.Objective(data, cost, standardize=False, **options).minimum()


@needs_shared
@pytest.mark.parametrize("standardize", [True, False])
@pytest.mark.parametrize("case", CERTIFIED, ids=lambda case: case["id"])
def test_certified_minima(case, standardize):
    frame = pd.read_csv(FOLDER / "certified" / case["file"])
    data = costlib.Dataset.from_frame(frame, case["features"], case["target"])
    objective = costlib.Objective(data, case["cost"], standardize=standardize)
    best = objective.minimum()
    assert len(data) == case["rows_used"]
    assert best.cost == pytest.approx(case["min_mean_cost"], rel=1e-7)
    assert best.attained == case.get("attained", True)
    if case["weights"] is not None:
        weights, intercept = best.model.weights, best.model.intercept
        if case["cost"] == "cross_entropy":
            weights, intercept = weights - weights[0], intercept - intercept[0]
        assert weights == pytest.approx(np.array(case["weights"]), rel=1e-5)
        assert intercept == pytest.approx(case["intercept"], rel=1e-5)
    run = costlib.descend(objective)
    assert run.status != "diverged"
    if standardize:
        left = (run.costs[-1] - best.cost) / (objective.constant_cost - best.cost)
        assert left < (0.1 if "filip" in case["id"] else 0.05)


def test_three_houses():
    best = minimum(houses(), "mse")
    assert best.cost == pytest.approx(4.054054)
    assert [*best.model.weights, best.model.intercept] == pytest.approx([3.148649, -9.054054])


@pytest.mark.parametrize("l2", [0, 0.2])
def test_least_squares_is_ridge(l2):
    data = random_data("mse", features=4)
    oracle = Ridge(alpha=len(data) * l2).fit(data.x, data.y)
    expected = [*oracle.coef_, oracle.intercept_]
    assert minimum(data, "mse", l2=l2).params == pytest.approx(expected)
    assert minimum(data, "half_mse", l2=l2 / 2).params == pytest.approx(expected)


@pytest.mark.parametrize("cost", ["binary_cross_entropy", "cross_entropy"])
@pytest.mark.parametrize("with_hessian", [True, False])
def test_entropies_are_logistic_regression(cost, with_hessian, monkeypatch):
    if not with_hessian:
        monkeypatch.setattr(newton, "_LARGEST_HESSIAN", 0)
    data = random_data(cost, features=3)
    strength = 1 / (2 * len(data) * 0.05 * np.log(2))
    oracle = LogisticRegression(C=strength, tol=1e-12, solver="newton-cg").fit(data.x, data.y)
    model = minimum(data, cost, l2=0.05, log_base=2).model
    assert np.ravel(model.weights) == pytest.approx(oracle.coef_.ravel(), abs=1e-5)
    assert np.ravel(model.intercept) == pytest.approx(oracle.intercept_, abs=1e-5)


@pytest.mark.parametrize("largest_program", [10**6, 0], ids=["program", "rounded corner"])
def test_mae_is_median_regression(largest_program, monkeypatch):
    monkeypatch.setattr(corners, "_LARGEST_PROGRAM", largest_program)
    data = random_data("mae", rows=301, features=3)
    oracle = QuantileRegressor(alpha=0).fit(data.x, data.y)
    best = minimum(data, "mae")
    assert best.cost == pytest.approx(np.abs(oracle.predict(data.x) - data.y).mean(), rel=1e-8)
    assert best.params == pytest.approx([*oracle.coef_, oracle.intercept_], rel=1e-5)


def test_penalised_mae_matches_a_direct_search():
    objective = costlib.Objective(random_data("mae", rows=21, features=1), "mae", l2=0.1)
    tight = {"xatol": 1e-12, "fatol": 1e-14}
    oracle = minimize(objective.value, [0, 3], method="Nelder-Mead", options=tight)
    assert objective.minimum().cost == pytest.approx(oracle.fun, rel=1e-7)


@pytest.mark.parametrize("delta", [0.01, 1, 100])
def test_huber_matches_scipy(delta):
    data = random_data("huber", rows=41)
    design = np.column_stack([data.x, np.ones(len(data))])
    tight = {"xtol": 1e-15, "ftol": 1e-15, "gtol": 1e-15, "max_nfev": 10_000}
    oracle = least_squares(
        lambda params: design @ params - data.y, np.zeros(3), loss="huber", f_scale=delta, **tight
    )
    assert minimum(data, "huber", delta=delta).cost == pytest.approx(oracle.cost / 41, rel=1e-7)


@pytest.mark.parametrize("cost", ["binary_cross_entropy", "cross_entropy", "sigmoid_mse"])
def test_separable_classes_have_no_finite_minimum(cost):
    data = dataset([-1.5, -0.5, 0.5, 1.5], [0, 0, 1, 1])
    assert (minimum(data, cost).attained, minimum(data, cost).cost) == (False, 0)
    assert minimum(data, cost, l2=0.01).attained


def test_classes_that_touch_at_one_point_leave_that_points_cost():
    best = minimum(dataset([-2, -1, 0, 0, 1, 2], [0, 0, 0, 1, 1, 1]), "binary_cross_entropy")
    assert not best.attained
    assert best.cost == pytest.approx(2 * np.log(2) / 6)


def test_one_far_point_does_not_pass_for_separation():
    data = dataset([0, 1, 2, 3, 4, 5, 1e6], [0, 0, 1, 0, 1, 1, 1])
    assert minimum(data, "binary_cross_entropy").attained


def test_a_non_convex_minimum_is_only_the_best_found():
    assert not minimum(random_data("sigmoid_mse"), "sigmoid_mse").certain


@pytest.mark.parametrize("cost", ["mse", "mae", "huber", "binary_cross_entropy", "cross_entropy"])
def test_redundant_columns_do_not_change_the_minimum(cost):
    data = random_data(cost)
    wider = np.column_stack([data.x, 1.8 * data.x[:, 0] + 32, np.full(len(data), 0.1)])
    assert minimum(dataset(wider, data.y), cost).cost == pytest.approx(minimum(data, cost).cost)


def test_timestamps_keep_their_precision():
    seconds = np.arange(20.0)
    y = 2 * seconds + np.tile([1, -1, -1, 1], 5)
    best = minimum(dataset(1.7e9 + seconds, y), "mse")
    assert (best.cost, best.model.weights[0]) == pytest.approx((1, 2))


def test_an_exact_fit_costs_exactly_nothing():
    assert minimum(dataset([0.1, 0.2, 0.7], [0.4, 0.7, 2.2]), "mse").cost == 0
