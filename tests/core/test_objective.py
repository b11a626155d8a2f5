"""Properties that hold for every cost in the registry."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import costlib
from costlib.core.costs.fast_losses import FAST_LOSSES
from costlib.core.costs.links import Prediction
from costlib.core.costs.registry import COSTS
from costlib.core.evaluation.examples import examine
from tests.datasets import houses, plain_value, random_data

seeded = settings(derandomize=True, max_examples=15, deadline=None)
cases = st.fixed_dictionaries(
    {
        "seed": st.integers(0, 10_000),
        "rows": st.sampled_from([12, 300]),
        "features": st.integers(1, 4),
        "log_base": st.sampled_from([np.e, 2, 10, 1.5]),
        "standardize": st.booleans(),
        "l2": st.sampled_from([0, 0.3]),
    }
)


def build(name, case):
    data = random_data(name, case["rows"], case["features"], case["seed"])
    objective = costlib.Objective(data, name, case["log_base"], case["standardize"], case["l2"])
    return objective, np.random.default_rng(case["seed"]).normal(size=objective.problem.size)


def differences(function, params):
    steps = 1e-6 * np.eye(len(params))
    return np.array([(function(params + h) - function(params - h)) / 2e-6 for h in steps])


@pytest.mark.parametrize("name", COSTS)
@seeded
@given(cases)
def test_value_and_gradient_match_the_plain_formula(name, case):
    objective, params = build(name, case)
    assert objective.value(params) == pytest.approx(plain_value(objective, params), rel=1e-10)
    expected = differences(objective.value, params)
    assert objective.gradient(params) == pytest.approx(expected, rel=1e-5, abs=1e-6)
    mean = examine(objective, params).losses.mean() + objective.problem.penalty_at(params)
    assert mean == pytest.approx(objective.value(params), rel=1e-10)


@pytest.mark.parametrize("name", COSTS)
def test_rows_taken_in_blocks_give_the_plain_formula(name, monkeypatch):
    monkeypatch.setattr("costlib.core.fitting.rows.BLOCK", 512)
    objective = costlib.Objective(random_data(name, 1_300, 2), name)
    params = np.random.default_rng(0).normal(size=objective.problem.size)
    assert objective.value(params) == pytest.approx(plain_value(objective, params), rel=1e-10)
    expected = differences(lambda at: plain_value(objective, at), params)
    assert objective.gradient(params) == pytest.approx(expected, rel=1e-5, abs=1e-6)


@pytest.mark.parametrize("name", [name for name, cost in COSTS.items() if cost.max_curvature])
@seeded
@given(cases)
def test_the_hessian_is_the_gradients_slope_and_within_its_bound(name, case):
    objective, params = build(name, case)
    hessian = objective.problem.hessian(params)
    assert hessian == pytest.approx(differences(objective.gradient, params), rel=1e-4, abs=1e-6)
    assert np.linalg.eigvalsh(hessian)[-1] <= 2 / objective.stable_rate() * (1 + 1e-9)


@pytest.mark.parametrize("name", COSTS)
@seeded
@given(cases)
def test_nothing_near_the_minimum_is_lower(name, case):
    objective, direction = build(name, case)
    best = objective.minimum()
    if best.attained:
        assert objective.value(best.params) == pytest.approx(best.cost, rel=1e-9)
    for size in (1e-5, -1e-5, 1e-3, -1e-3):
        assert objective.value(best.params + size * direction) >= best.cost * (1 - 1e-9)


@pytest.mark.parametrize("kind", FAST_LOSSES)
def test_fast_paths_match_the_plain_ones_at_extreme_scores(kind):
    cost = kind()
    outputs = 3 if cost.task == "multiclass" else 1
    rng = np.random.default_rng(1)
    scores = rng.normal(size=(outputs, 200)) * np.geomspace(1e-3, 1e4, 200)
    y = (rng.integers(0, 3, 200) == np.arange(outputs)[:, None]).astype(float)
    losses, slopes = FAST_LOSSES[kind](y, scores.copy(), True)
    p = cost.link(scores)
    assert losses == pytest.approx(cost.loss(y, p).sum(axis=0), rel=1e-12, abs=1e-15)
    assert slopes == pytest.approx(cost.slope(y, p), abs=1e-14)


def test_mae_has_no_slope_at_its_corner():
    assert COSTS["mae"]().slope(np.ones(1), Prediction(np.ones(1))) == 0


def test_the_stable_rate_is_two_over_the_largest_eigenvalue():
    # XᵀX/m = [[23300/3, 250/3], [250/3, 1]], whose larger eigenvalue is 7767.5608.
    objective = costlib.Objective(houses(), standardize=False)
    assert objective.stable_rate() == pytest.approx(1 / 7767.5608)
    assert costlib.Objective(houses(), "mae").stable_rate() is None


def test_the_wrong_number_of_parameters_is_refused():
    with pytest.raises(costlib.InputError, match="2 parameters"):
        costlib.Objective(houses()).value([1, 2, 3])
