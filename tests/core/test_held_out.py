from itertools import pairwise

import numpy as np
import pandas as pd
import pytest
from numpy.polynomial import Polynomial
from sklearn import metrics
from sklearn.dummy import DummyClassifier

import costlib
from benchmarks.overfitting import noisy_wave, says_overfitting, sound_fit
from costlib import Dataset
from costlib.core.costs.registry import COSTS
from costlib.core.evaluation.decisions import THRESHOLDS, area_under_roc, histograms, roc_curve
from tests.datasets import TYPED_LOSSES, random_data
from tests.seeds import seeds


@pytest.mark.parametrize("share", [0.1, 0.3, 0.5, 0.8])
def test_a_split_is_seeded_stratified_and_complete(share):
    y = np.random.default_rng(0).permutation(np.repeat(["a", "b", "c"], [200, 40, 10]))
    data = Dataset.from_arrays(np.arange(250), y)
    train, held = data.split(share, seed=1)
    assert sorted([*train.rows, *held.rows]) == list(range(250))
    assert held.x[:, 0].tolist() == held.rows.tolist()
    assert np.bincount(held.classes.codes).tolist() == [round(n * share) for n in (200, 40, 10)]
    assert data.split(share, 1)[1].rows.tolist() == held.rows.tolist()
    assert data.split(share, 2)[1].rows.tolist() != held.rows.tolist()


@pytest.mark.parametrize("cost", ["mse", "cross_entropy"])
def test_one_more_row_reshuffles_nothing(cost):
    data = random_data(cost)
    held = [set(data.take(np.arange(n)).split(0.3)[1].rows) for n in range(15, 60)]
    assert all(
        after - before <= {n} and before <= after
        for n, (before, after) in enumerate(pairwise(held), 15)
    )


def test_too_few_rows_are_refused():
    with pytest.raises(costlib.InputError, match="3 rows are too few to hold out 30%"):
        Dataset.from_arrays([1, 2, 3], [1.5, 2, 4]).split(0.3)


@pytest.mark.parametrize(("like", "cost"), [*zip(COSTS, COSTS, strict=True), *TYPED_LOSSES])
def test_the_held_out_cost_is_that_of_each_steps_predictions(like, cost):
    train, held = random_data(like).split(0.3)
    objective = costlib.Objective(train.polynomial(2), cost, log_base=2, l2=0.1, l1=0.02)
    run = costlib.descend(objective, steps=5)
    predicted = [objective.model(at).predict(held.polynomial(2).x) for at in run.params]
    expected = [costlib.cost(cost, held.y, each, log_base=2) for each in predicted]
    assert run.costs_on(held) == pytest.approx(expected)


def test_held_out_rows_may_lack_a_class_but_not_bring_one():
    run = costlib.descend(
        costlib.Objective(random_data("cross_entropy", features=1), "cross_entropy")
    )
    chances = run.model.predict([[0.5], [1]])
    only_twos = Dataset.from_frame(_frame([2, 2]), ["x1"], "y")
    assert run.costs_on(only_twos)[-1] == pytest.approx(-np.log(chances[:, 2]).mean())
    with pytest.raises(costlib.InputError, match="class 7"):
        run.costs_on(Dataset.from_frame(_frame([2, 7]), ["x1"], "y"))


def _frame(y):
    return costlib.read_table(f"x1,y\n0.5,{y[0]}\n1,{y[1]}\n".encode()).frame


@pytest.mark.parametrize("cost", ["mse", "quantile", "poisson"])
def test_quality_of_a_regression(cost):
    train, held = random_data(cost).split(0.3)
    run = costlib.descend(costlib.Objective(train, cost), held_out=held)
    predicted, found = run.model.predict(held.x), run.quality()
    assert found.typical_error == pytest.approx(metrics.mean_absolute_error(held.y, predicted))
    assert found.r2 == pytest.approx(metrics.r2_score(held.y, predicted))


@pytest.mark.parametrize("positive", [0, 1])
@pytest.mark.parametrize("cost", ["binary_cross_entropy", "cross_entropy", "hinge"])
def test_decisions_follow_the_threshold_and_the_cost_does_not(cost, positive):
    plain = random_data("hinge", 200)
    frame = pd.DataFrame(plain.x, columns=["a", "b"]).assign(y=plain.y)
    train, held = Dataset.from_frame(frame, ["a", "b"], "y", positive=positive).split(0.4)
    objective = costlib.Objective(train, cost)
    run = costlib.descend(objective, held_out=held, threshold=0.3)
    assert run.costs.tolist() == costlib.descend(objective).costs.tolist()
    p, truth = run.model.predict(held.x), held.y == positive
    p = (
        p[:, positive]
        if cost == "cross_entropy"
        else 1 / (1 + np.exp(-p))
        if cost == "hinge"
        else p
    )
    found, scores = (
        run.quality(),
        (metrics.accuracy_score, metrics.precision_score, metrics.recall_score),
    )
    assert (found.accuracy, found.precision, found.recall) == pytest.approx(
        [f(truth, p > 0.3) for f in scores]
    )
    largest = DummyClassifier().fit(train.x, train.y)
    assert found.baseline_accuracy == pytest.approx(largest.score(held.x, held.y))
    assert area_under_roc(run.judged, run.params[-1]) == pytest.approx(
        metrics.roc_auc_score(truth, p)
    )
    called = histograms(run.judged, run.params[-1:])[0, :, ::-1].cumsum(axis=1)[:, -2::-1]
    assert called.T.tolist() == [
        metrics.confusion_matrix(truth, p > cut)[:, 1].tolist() for cut in THRESHOLDS
    ]


@pytest.mark.parametrize("bounds", [(-1, 1), (0, 10), (50, 200), (-3e-4, 1e-4), (1990, 2020)])
@pytest.mark.parametrize("standardize", [True, False])
def test_high_degrees_have_the_right_minimum(bounds, standardize):
    rng = np.random.default_rng(0)
    x, y = rng.uniform(*bounds, 40), rng.normal(size=40)
    for degree in range(1, 13):
        objective = costlib.Objective(
            Dataset.from_arrays(x, y).polynomial(degree), standardize=standardize
        )
        best, right = objective.minimum(), np.mean((Polynomial.fit(x, y, degree)(x) - y) ** 2)
        assert (best.cost, best.certain) == (pytest.approx(right, rel=2e-6), True)


@pytest.mark.parametrize("seed", seeds(6))
def test_each_cure_for_overfitting_lowers_the_held_out_cost(seed):
    train, held = noisy_wave(seed)
    run = costlib.descend(costlib.Objective(train.polynomial(12)), "newton", 0.05)
    (found,) = (each for each in costlib.diagnose(run, held_out=held) if each.kind == "overfitting")
    after = []
    for fix in map(dict, (found.fix, *found.alternatives)):
        objective = costlib.Objective(train.polynomial(fix.pop("degree", 12)), l2=fix.pop("l2", 0))
        after.append(
            costlib.descend(objective, "newton", **{"learning_rate": 0.05, **fix}).costs_on(held)[
                -1
            ]
        )
    assert max(after) < run.costs_on(held)[-1] / 1.1
    assert found.message.values["cured"] == pytest.approx(after[0])


def test_a_sound_fit_is_seldom_said_to_overfit():
    assert sum(says_overfitting(sound_fit(seed)) for seed in range(90)) <= 3


def test_a_rare_class_that_is_ignored_gets_balanced_weights():
    rng = np.random.default_rng(0)
    y = np.arange(400) < 20
    data = Dataset.from_arrays(rng.normal(size=400) + y, y)
    found = costlib.diagnose(costlib.descend(costlib.Objective(data, "binary_cross_entropy")))[-1]
    assert (found.kind, found.fix["class_weight"]) == ("ignored_class", "balanced")
    cured = costlib.descend(
        costlib.Objective(data, "binary_cross_entropy", class_weight="balanced")
    )
    assert cured.quality().recall > 0.6
    assert [each.kind for each in costlib.diagnose(cured)] == ["converged"]


@pytest.mark.parametrize("seed", seeds(4))
def test_a_network_that_gets_every_held_out_row_right_does_not_overfit(seed):
    generator = np.random.default_rng(seed)
    corners = generator.choice([-1, 1], (80, 2))
    x = corners + generator.normal(0, 0.22, corners.shape)
    train, held = costlib.Dataset.from_arrays(x, corners.prod(axis=1) > 0).split(0.3, seed)
    network = costlib.Network((16, 16, 16), "relu")
    objective = costlib.Objective(train, "binary_cross_entropy", family=network)
    run = costlib.descend(objective, "adam", steps=300, held_out=held)
    assert run.quality().accuracy == 1
    assert "overfitting" not in [finding.kind for finding in costlib.diagnose(run)]


def test_the_roc_curve_is_scikit_learns_where_all_probabilities_are_nearly_equal():
    data = random_data("binary_cross_entropy", 150, 2)
    objective, params = costlib.Objective(data, "binary_cross_entropy"), np.array([1e-4, 2e-4, 0])
    scores = objective.model(params).predict(data.x)
    false_alarms, recall, _ = metrics.roc_curve(data.y, scores, drop_intermediate=False)
    assert roc_curve(objective, params)[:, ::-1] == pytest.approx(np.array([false_alarms, recall]))
