"""Every minimum is one: its cost is that of its own model, and nothing found elsewhere is lower."""

import os

import numpy as np
import pytest
from sklearn.linear_model import LogisticRegression

import costlib
from tests.core.oracle import CLASSIFICATION, Case, random_case
from tests.datasets import dataset
from tests.seeds import seeds

CASES = int(os.environ.get("PROPERTY_CASES", "420"))


def check(case):
    objective = case.objective()
    best, slack = objective.minimum(), 1e-11 * objective.constant_cost
    slack += 1e-13 * np.abs(case.y).max()
    if best.attained:
        assert case.value_of(best.model) == pytest.approx(best.cost, rel=1e-6, abs=10 * slack)
        assert objective.value(best.params) == pytest.approx(best.cost, rel=1e-6, abs=10 * slack)
    if case.cost == "sigmoid_mse":
        assert best.cost == 0 or not best.certain
        return
    # Next to an exact fit, rounding can keep a solver from proving its answer.
    assert best.certain or best.cost < 1e-7 * objective.constant_cost
    assert best.cost <= case.least_value() * (1 + 1e-7) + slack
    if case.cost in CLASSIFICATION:
        assert best.attained == bool(case.l2 or not case.is_separable())


@pytest.mark.parametrize("seed", seeds(CASES, few=36))
def test_against_an_independent_solver(seed):
    check(random_case(seed))


def test_huber_with_a_penalty_on_large_targets():
    x, y = np.array([[60.0], [900], [-200]]), np.array([280_000.0, 470_000, 30_000])
    case = Case(x, y, "huber", standardize=False, l2=1, delta=10_000)
    assert case.objective().minimum().cost == pytest.approx(4.59506e8, rel=1e-5)
    check(case)


@pytest.mark.parametrize("cost", ["mse", "mae", "huber"])
def test_a_penalised_column_of_ones_gets_no_share_of_the_intercept(cost):
    x = np.column_stack([[1.0, 2, 3, 4], np.ones(4)])
    case = Case(x, np.array([12.0, 15, 19, 20]), cost, standardize=False, l2=1)
    check(case)
    if cost == "mse":
        assert case.objective().minimum().cost == pytest.approx(4.8056, abs=1e-4)


@pytest.mark.parametrize("seed", seeds(CASES // 7, few=6))
def test_classes_that_a_cubic_parts_have_no_finite_minimum(seed):
    rng = np.random.default_rng(seed)
    plain = rng.normal(size=(rng.choice([20, 60, 300]), rng.integers(1, 3)))
    cubic = np.prod(plain[:, :1] - rng.normal(size=3) / 2, axis=1) + plain[:, 1:].sum(axis=1)
    x = (plain + rng.choice([0, 5, 50])) * 10 ** rng.uniform(-2, 3)
    cost = CLASSIFICATION[seed % 3]
    cuts = np.quantile(cubic, [0.3, 0.7] if cost == "cross_entropy" else [0.5])
    data = dataset(x, np.digitize(cubic, cuts)).polynomial(3)
    best = costlib.Objective(data, cost, standardize=bool(seed % 2)).minimum()
    assert (best.attained, best.cost, best.certain) == (False, 0, True)


@pytest.mark.parametrize("far", [1e5, 1e7, 99_999_999, 1e11])
@pytest.mark.parametrize("standardize", [True, False])
def test_a_code_for_a_gap_among_the_features_does_not_pass_for_separation(far, standardize):
    x, y = [1, 2, 3, 4, 5, 6], [0, 0, 1, 0, 1, 1]
    near = LogisticRegression(C=np.inf, tol=1e-12).fit(np.reshape(x, (-1, 1)), y)
    data = dataset([*x, far], [*y, 1])
    best = costlib.Objective(data, "binary_cross_entropy", standardize=standardize).minimum()
    assert best.attained
    assert best.model.weights == pytest.approx(near.coef_[0], rel=1e-3)


def test_small_differences_beside_a_large_offset_are_no_exact_fit():
    x, y = np.arange(5.0), np.array([0.01, 0.03, 0.02, 0.05, 0.05])
    least = np.mean((np.polyval(np.polyfit(x, y, 1), x) - y) ** 2)
    best = costlib.Objective(dataset(x, 1.7e12 + y)).minimum()
    assert best.cost == pytest.approx(least, rel=0.05)
