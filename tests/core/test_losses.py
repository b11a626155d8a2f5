import math

import numpy as np
import pytest
from sklearn import metrics

import costlib
from costlib.core.costs.fast_losses import losses_and_slopes
from costlib.core.costs.registry import COSTS
from tests.datasets import dataset

# Worked on paper. Adding a cost means adding its line here.
BY_HAND = {
    "mse": ([1, 2], [4, 1.5], [9, 0.25]),
    "half_mse": ([1, 2], [4, 1.5], [4.5, 0.125]),
    "mae": ([1, 2], [4, 1.5], [3, 0.5]),
    "huber": ([1, 2], [4, 1.5], [2.5, 0.125]),
    "binary_cross_entropy": ([1, 0], [0.5, 0.75], [math.log(2), math.log(4)]),
    "cross_entropy": ([[0, 1, 0]], [[0.25, 0.5, 0.25]], [math.log(2)]),
    "sigmoid_mse": ([1, 0], [0.5, 0.75], [0.25, 0.5625]),
    "quantile": ([1, 2], [4, 1.5], [1.5, 0.25]),
    "poisson": ([0, 2], [3, 1], [3, 1 + math.log(2)]),
    "hinge": ([1, 0], [2, 0.75], [0, 1.75]),
}


@pytest.mark.parametrize("name", COSTS)
def test_each_cost_has_its_worked_value(name):
    truth, predicted, expected = BY_HAND[name]
    assert costlib.loss(name, truth, predicted) == pytest.approx(expected)
    assert costlib.cost(name, truth, predicted) == pytest.approx(np.mean(expected))


@pytest.mark.parametrize(("base", "expected"), [(math.e, 0.287682), (2, 0.415037), (10, 0.124939)])
def test_the_iris_example_in_each_base(base, expected):
    value = costlib.cost("cross_entropy", [[1, 0, 0]], [[0.75, 0.2, 0.05]], log_base=base)
    assert value == pytest.approx(expected, abs=1e-6)


def test_costs_agree_with_scikit_learn():
    rng = np.random.default_rng(0)
    y, guess = rng.normal(size=(2, 50))
    labels, p = rng.integers(0, 3, 50), rng.dirichlet([1, 1, 1], 50)
    assert costlib.cost("mse", y, guess) == pytest.approx(metrics.mean_squared_error(y, guess))
    assert costlib.cost("mae", y, guess) == pytest.approx(metrics.mean_absolute_error(y, guess))
    assert costlib.cost("cross_entropy", labels, p) == pytest.approx(metrics.log_loss(labels, p))
    yes = labels == 0
    brier = metrics.brier_score_loss(yes, p[:, 0])
    assert costlib.cost("sigmoid_mse", yes, p[:, 0]) == pytest.approx(brier)


def test_certainty_costs_nothing_when_right_and_infinity_when_wrong():
    assert costlib.loss("cross_entropy", [0, 1], [[1, 0], [1, 0]]).tolist() == [0, math.inf]
    losses = costlib.loss("binary_cross_entropy", [1, 0, 1, 0], [1, 0, 0, 1])
    assert losses.tolist() == [0, 0, math.inf, math.inf]
    assert not np.signbit(losses).any()


def test_training_uses_scores_and_not_clipped_probabilities():
    binary = costlib.Objective(dataset([1, 1], [1, 0]), "binary_cross_entropy", standardize=False)
    assert binary.value([0, 40]) == pytest.approx(20)
    assert binary.value([0, 4000]) == pytest.approx(2000)
    softmax = costlib.Objective(dataset([0, 0, 0], [0, 1, 2]), "cross_entropy", standardize=False)
    expected = (0.313262 + 1.313262 + 1000.313262) / 3
    assert softmax.value([0, 1000, 0, 999, 0, 0]) == pytest.approx(expected, abs=1e-6)


def test_a_column_of_predictions_is_not_broadcast():
    assert costlib.cost("mse", [1, 2, 3], [[1], [2], [5]]) == pytest.approx(4 / 3)


def test_the_base_does_not_touch_a_cost_without_a_logarithm():
    assert costlib.cost("mse", [0], [3], log_base=2) == 9


@pytest.mark.parametrize(
    ("arguments", "key"),
    [
        (("mse", [1, 2], [1, 2, 3]), "shapes"),
        (("mse", [], []), "no_examples"),
        (("mse", [1], [math.nan]), "not_numbers"),
        (("mse", ["a"], [1]), "not_numbers"),
        (("mse", [1e200], [1]), "too_large"),
        (("rmse", [1], [1]), "unknown_cost"),
        (("binary_cross_entropy", [1], [1.2]), "not_probabilities"),
        (("cross_entropy", [[1, 0]], [[0.5, 0.6]]), "not_distribution"),
        (("cross_entropy", [2], [[0.5, 0.5]]), "shapes"),
        *[
            (("binary_cross_entropy", [1], [1], b), "log_base")
            for b in (1, 0.5, math.inf, math.nan)
        ],
    ],
)
def test_bad_input_is_refused_with_its_cause(arguments, key):
    with pytest.raises(costlib.InputError) as refusal:
        costlib.loss(*arguments)
    assert refusal.value.key == f"error.{key}"
    assert "{" not in str(refusal.value)


@pytest.mark.parametrize("kind", [np.float32, np.float64])
@pytest.mark.parametrize("name", ["binary_cross_entropy", "cross_entropy"])
def test_no_fast_path_underflows_on_separable_scores(name, kind):
    scores = np.array([[[-5000, -720, -95, 0], [0, 0, 0, -800]]], kind)
    truth = np.array([[0, 0, 0, 1], [1, 1, 1, 0]], kind)
    outputs = slice(2 if name == "cross_entropy" else 1)
    with np.errstate(under="raise"):
        losses, _ = losses_and_slopes(COSTS[name](), truth[outputs], scores[:, outputs])
    assert losses[0, :3] == pytest.approx(0, abs=1e-25)
