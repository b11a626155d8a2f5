import numpy as np
import pandas as pd
import pytest

import costlib
from tests.datasets import dataset


def test_only_gaps_in_chosen_columns_leave_rows_out():
    frame = pd.DataFrame(
        {"x": [1, None, 3, np.inf, 5], "unused": None, "y": ["a", "b", None, "a", "b"]}
    )
    data = costlib.Dataset.from_frame(frame, ["x"], "y")
    assert (data.rows.tolist(), data.left_out) == ([0, 4], 3)


def test_a_text_feature_becomes_indicators_for_all_but_its_first_value():
    frame = pd.DataFrame({"town": ["Rio", "Belém", "rio ", "Natal"], "y": [1, 2, 3, 4]})
    data = costlib.Dataset.from_frame(frame, ["town"], "y")
    assert data.features == ("town=Natal", "town=Rio")
    assert data.x.tolist() == [[0, 1], [0, 0], [0, 1], [1, 0]]


@pytest.mark.parametrize(
    ("labels", "positive"),
    [
        (["sim", "não"], "sim"),
        (["Yes", "no"], "Yes"),
        (["male", "female"], "male"),
        (["aprovado", "reprovado"], "aprovado"),
        (["cat", "no cat"], "cat"),
        ([10, 2], "10"),
        ([True, False], "1"),
    ],
)
def test_the_positive_class(labels, positive):
    classes = dataset([1, 2], labels).classes
    assert classes.labels[classes.positive] == positive


def test_one_class_against_the_rest():
    classes = dataset([1, 2, 3], ["a", "b", "c"], positive="B").classes
    assert (classes.labels, classes.codes.tolist()) == (("≠ b", "b"), [0, 1, 0])


def test_polynomial_features_are_every_product():
    data = dataset([[2, 3], [1, 5]], [0, 1]).polynomial(2)
    assert data.features == ("x1", "x2", "x1²", "x1·x2", "x2²")
    assert data.x[0].tolist() == [2, 3, 4, 6, 9]


@pytest.mark.parametrize(
    ("x", "y", "cost", "key"),
    [
        ([1, 2], ["a", "a"], "cross_entropy", "one_class"),
        ([1, 2, 3], [0.5, 1.2, 3.1], "cross_entropy", "continuous_target"),
        ([1, 2, 3], ["a", "b", "c"], "binary_cross_entropy", "not_binary"),
        ([1, 2], ["a", "b"], "mse", "text_target"),
        ([1e160, 2], [1, 2], "mse", "too_large"),
        ([1e-200, 0], [1, 2], "mse", "too_small"),
        ([np.nan, np.nan], [1, 2], "mse", "no_rows"),
        (range(31), [f"c{k}" for k in range(31)], "cross_entropy", "too_many_classes"),
        (np.ones((2, 101)), [1, 2], "mse", "too_many_features"),
    ],
)
def test_unusable_data_is_refused_with_its_cause(x, y, cost, key):
    with pytest.raises(costlib.InputError) as refusal:
        costlib.Objective(dataset(x, y), cost)
    assert refusal.value.key == f"error.{key}"


def test_numpy_values_are_as_good_as_pythons():
    frame = pd.DataFrame({"x": [1, 2, 3, 4], "z": [1, 0, 0, 2], "y": [0, 1, 0, 1]})
    data = costlib.Dataset.from_frame(frame, frame.columns[:2], "y", positive=frame.y.min())
    assert data.classes.positive == 0
    run = costlib.descend(costlib.Objective(data))
    assert costlib.landscape(run, axes=np.array([0, 2])).params_at(5, 7)[[0, 2]].tolist() == [5, 7]
    with pytest.raises(costlib.InputError):
        costlib.landscape(run, axes=1)


@pytest.mark.parametrize(("frame", "features"), [({"x": [1]}, ["x"]), (pd.DataFrame(), None)])
def test_arguments_of_the_wrong_kind_are_refused(frame, features):
    with pytest.raises(costlib.InputError):
        costlib.Dataset.from_frame(frame, features, "y")
