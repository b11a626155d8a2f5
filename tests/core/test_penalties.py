"""L1 and class weights, against scikit-learn and SciPy."""

import numpy as np
import pytest
from scipy.optimize import minimize
from sklearn.linear_model import ElasticNet, Lasso, LogisticRegression, QuantileRegressor
from sklearn.metrics import log_loss
from sklearn.svm import SVC
from sklearn.utils.class_weight import compute_sample_weight

import costlib
from costlib.core.costs.registry import COSTS
from costlib.core.evaluation.studies import strong_penalty
from tests.datasets import TYPED_LOSSES, dataset, random_data
from tests.seeds import seeds

CLASSIFIERS = [name for name, cost in COSTS.items() if cost.task != "regression"]


def standardised(data):
    return (data.x - data.x.mean(axis=0)) / data.x.std(axis=0)


def lopsided(cost, seed=0, features=2):
    data = random_data(cost, 300, features, seed)
    return data.take(np.flatnonzero((data.y != 1) | (np.arange(300) % 5 == 0)))


@pytest.mark.parametrize("seed", seeds(10))
def test_descent_and_the_minimum_have_lassos_zeros(seed):
    data, l1, l2 = random_data("mse", features=6, seed=seed), 1.5, 0.2 * (seed % 2)
    mixed = ElasticNet(alpha=l1 / 2 + l2, l1_ratio=l1 / 2 / (l1 / 2 + l2), tol=1e-13)
    theirs = mixed.fit(standardised(data), data.y).coef_
    objective = costlib.Objective(data, l1=l1, l2=l2)
    run, best = costlib.descend(objective), objective.minimum()
    assert (run.status, best.certain, (theirs == 0).any()) == ("converged", True, True)
    for ours in (run.params[-1, :-1], best.params[:-1]):
        assert (ours == 0).tolist() == (theirs == 0).tolist()
        assert ours == pytest.approx(theirs, abs=1e-5)


@pytest.mark.parametrize("seed", seeds(6))
def test_lasso_on_raw_features_of_any_scale_with_one_repeated(seed):
    data = random_data("mse", features=4, seed=seed)
    x = (data.x * [1, 1e3, 1e-2, 30] + [0, 5e3, 0, 0])[:, [0, 1, 2, 3, 0]]
    fit = Lasso(0.1, tol=1e-13, max_iter=10**6).fit(x, data.y)
    theirs = np.mean((fit.predict(x) - data.y) ** 2) + 0.2 * np.abs(fit.coef_).sum()
    best = costlib.Objective(dataset(x, data.y), standardize=False, l1=0.2).minimum()
    assert (best.cost, best.certain) == (pytest.approx(theirs, rel=1e-9), True)


@pytest.mark.parametrize("seed", seeds(6))
def test_a_corner_with_l1(seed):
    data = random_data("mse", features=4, seed=seed)
    fit = QuantileRegressor(quantile=0.7, alpha=0.08).fit(standardised(data), data.y)
    objective = costlib.Objective(data, "quantile", tau=0.7, l1=0.08)
    best = objective.minimum()
    assert best.cost == pytest.approx(objective.value([*fit.coef_, fit.intercept_]), rel=1e-7)
    assert (best.params[:-1] == 0).tolist() == (np.abs(fit.coef_) < 1e-12).tolist()
    assert best.certain


@pytest.mark.parametrize("seed", seeds(3))
@pytest.mark.parametrize(("like", "cost"), [*zip(COSTS, COSTS, strict=True), *TYPED_LOSSES])
def test_every_cost_with_l1_arrives_and_nothing_is_lower(like, cost, seed):
    bare = costlib.Objective(random_data(like, features=3, seed=seed), cost, log_base=2)
    objective = bare.changed(l1=strong_penalty(bare, "l1") / 3, l2=0.01 * (seed == 2))
    best = objective.minimum()
    assert objective.value(best.params) == pytest.approx(best.cost)
    polished = minimize(objective.value, best.params + 0.01, method="Powell", tol=1e-10)
    assert best.cost <= polished.fun + 1e-7
    assert costlib.descend(objective, steps=500).status == "converged"


@pytest.mark.parametrize("optimizer", ["momentum", "nesterov", "adagrad", "rmsprop", "adam"])
def test_the_other_optimisers_arrive_along_l1s_slope(optimizer):
    objective = costlib.Objective(random_data("mse", features=4), l1=0.8)
    run = costlib.descend(objective, optimizer, steps=600)
    assert run.status == "converged"
    assert run.gradients[5] == pytest.approx(objective.gradient(run.params[5]))


@pytest.mark.parametrize("seed", seeds(4))
@pytest.mark.parametrize("cost", ["binary_cross_entropy", "cross_entropy"])
def test_balanced_classes(cost, seed):
    data = lopsided(cost, seed)
    fit = LogisticRegression(C=np.inf, class_weight="balanced", tol=1e-10).fit(data.x, data.y)
    weights = compute_sample_weight("balanced", data.y)
    objective = costlib.Objective(data, cost, class_weight="balanced")
    theirs = log_loss(data.y, fit.predict_proba(data.x), sample_weight=weights)
    assert objective.minimum().cost == pytest.approx(theirs)
    assert objective.constant_cost == pytest.approx(np.log(len(set(data.y))))


@pytest.mark.parametrize("l2", [0, 0.05])
def test_a_balanced_hinge(l2):
    data = lopsided("hinge")
    hardness = 1 / (2 * len(data) * (l2 or 1e-7))
    fit = SVC(kernel="linear", C=hardness, class_weight="balanced").fit(standardised(data), data.y)
    objective = costlib.Objective(data, "hinge", l2=l2, class_weight="balanced")
    theirs = objective.value([*fit.coef_[0], *fit.intercept_])
    assert theirs * (1 - 1e-2) <= objective.minimum().cost <= theirs


@pytest.mark.parametrize("cost", CLASSIFIERS)
@pytest.mark.parametrize("features", [1, 3])
def test_weights_reach_landscapes_and_batches(cost, features):
    data = random_data(cost, 6000, features)
    data = data.take(np.flatnonzero((data.y != 1) | (np.arange(6000) % 5 == 0)))
    objective = costlib.Objective(data, cost, l1=0.01, class_weight="balanced")
    run = costlib.descend(objective)
    land = costlib.landscape(run, 40)
    exact = objective.value(land.params_at(land.u[5], land.v[30]))
    assert land.costs[30, 5] == pytest.approx(exact, abs=1e-3 * np.ptp(land.costs))
    halves = costlib.descend(objective, "gd", 1e-200, 1, batch_size=-(-len(data) // 2))
    assert halves.gradients.mean(axis=0) == pytest.approx(
        objective.gradient(run.params[0]), abs=1e-3
    )


def test_what_cannot_work_is_refused():
    with pytest.raises(costlib.InputError, match="L1 regularisation has corners"):
        costlib.descend(costlib.Objective(random_data("mse"), l1=1), "newton")
    with pytest.raises(costlib.InputError, match="Only classes"):
        costlib.Objective(random_data("mse"), class_weight="balanced")
