import io

import numpy as np
import pandas as pd
import pytest

import costlib
from costlib.core.costs.registry import COSTS
from costlib.export import examples_csv, trajectory_csv
from costlib.export.spreadsheet import csv_bytes
from tests.datasets import dataset, random_data


def one_step():
    """By hand: J = (4 + 16)/2, g = (−10, −6), and then the residuals are −0.4 and −1.4."""
    objective = costlib.Objective(dataset([1, 2], [2, 4]), standardize=False)
    return costlib.descend(objective, learning_rate=0.1, steps=1)


def read(text):
    return pd.read_csv(io.StringIO(text))


def test_a_step_worked_by_hand():
    steps = read(trajectory_csv(one_step()))
    assert list(steps) == ["step", "w[x1]", "b", "cost J", "gradient of w[x1]", "gradient of b"]
    np.testing.assert_allclose(steps, [[0, 0, 0, 10, -10, -6], [1, 1, 0.6, 1.06, -3.2, -1.8]])
    examples = read(examples_csv(one_step()))
    assert list(examples) == ["row", "x1", "y", "prediction", "loss"]
    np.testing.assert_allclose(examples, [[1, 1, 2, 1.6, 0.16], [2, 2, 4, 2.6, 1.96]])


@pytest.mark.parametrize("language", ["en", "pt-BR"])
@pytest.mark.parametrize("cost", COSTS)
def test_the_tables_read_back_whole(cost, language):
    run = costlib.descend(costlib.Objective(random_data(cost), cost, 2), "gd", 0.1, steps=30)
    steps = costlib.read_table(csv_bytes(trajectory_csv(run, language=language))).frame
    expected = np.column_stack([range(31), run.params, run.costs, run.gradients])
    np.testing.assert_array_equal(steps.iloc[:, : expected.shape[1]], expected)
    own_units = np.column_stack([np.atleast_2d(run.model.weights), np.ravel(run.model.intercept)])
    np.testing.assert_allclose(steps.iloc[-1, expected.shape[1] :], own_units.ravel())
    examples = costlib.read_table(csv_bytes(examples_csv(run, language=language))).frame
    assert examples.iloc[:, -1].mean() == pytest.approx(run.costs[-1])


def test_headers_say_what_is_standardised_batched_and_decayed():
    objective = costlib.Objective(random_data("mse", features=1))
    steps = read(trajectory_csv(costlib.descend(objective, "gd", 0.1, 2, None, 5, decay=0.25)))
    assert "batch gradient of w[x1] (standardised)" in steps
    assert list(steps["learning rate"]) == pytest.approx([0.1, 0.05, 0.025])


def test_classes_rows_with_gaps_and_names_like_formulas():
    frame = pd.DataFrame({"=1+1": [-2, None, 3], "loss": ["aprovado", "aprovado", "reprovado"]})
    data = costlib.Dataset.from_frame(frame, ["=1+1"], "loss")
    run = costlib.descend(costlib.Objective(data, "binary_cross_entropy"))
    examples = read(examples_csv(run))
    assert list(examples["row"]) == [1, 3]
    assert list(examples["'=1+1"]) == [-2, 3]
    assert list(examples["P(aprovado)"].round()) == [1, 0]
    assert list(examples["predicted class"]) == list(examples["loss"]) == ["aprovado", "reprovado"]


def test_negative_classes_stay_numbers():
    objective = costlib.Objective(dataset([0, 1], [-1, 1]), "binary_cross_entropy")
    assert list(read(examples_csv(costlib.descend(objective)))["y"]) == [-1, 1]


def test_an_unknown_language_is_refused():
    with pytest.raises(costlib.InputError, match="no language called fr"):
        trajectory_csv(one_step(), language="fr")


@pytest.mark.parametrize("cost", ["mse", "binary_cross_entropy", "cross_entropy"])
def test_files_written_in_pieces_are_as_if_written_whole(cost, monkeypatch):
    training, held = random_data(cost, 90, 2).split(0.3)
    run = costlib.descend(costlib.Objective(training, cost), steps=3).tried_on(held)
    whole, script = read(examples_csv(run)), costlib.export.script(run)
    monkeypatch.setattr("costlib.export.sheets.PIECE_CELLS", 30)
    monkeypatch.setattr("costlib.export.numpy_script.data.PIECE_CELLS", 30)
    pd.testing.assert_frame_equal(read(examples_csv(run)), whole)
    assert whole["row"].tolist() == list(range(1, 91))
    assert np.flatnonzero(whole.iloc[:, -1]).tolist() == held.rows.tolist()
    assert costlib.export.script(run) == script


@pytest.mark.parametrize("settings", [{}, {"degree": 2}, {"held_out": 0.3}])
def test_a_row_whose_target_is_blank_gets_a_prediction(settings):
    sold = "".join(
        f"{area},{'NS'[area % 2]},{3 * area + 10 * (area % 2)}\n" for area in range(50, 80)
    )
    content = f"area,side,price\n100,S,\n{sold}120,N,\n90,West,\n,N,\n".encode()
    run = costlib.explore(content, "price", features=["area", "side"], **settings)
    rows = read(examples_csv(run))
    asked = rows[rows["price"].isna()]
    assert len(rows) == 32
    assert list(asked["area"]) == [100, 120]
    assert list(asked["prediction"]) == pytest.approx([310, 360], abs=0.5)
    assert asked["loss"].isna().all()


def test_a_row_whose_class_is_blank_gets_one():
    content = b"hours,result\n1,fail\n2,fail\n3,pass\n4,fail\n5,pass\n6,pass\n9,\n0,\n"
    rows = read(examples_csv(costlib.explore(content, "result")))
    assert list(rows["predicted class"][-2:]) == ["pass", "fail"]
