import numpy as np
import pytest

import costlib
from costlib.core.costs.registry import COSTS
from costlib.core.landscape import grid
from tests.datasets import dataset, houses, plain_value, random_data


def worst_error(run, land, stride=3):
    """As a share of the height range, on every `stride`-th grid line."""
    errors = [
        abs(land.costs[j, i] - plain_value(run.objective, land.params_at(land.u[i], land.v[j])))
        for j in range(1, len(land.v), stride)
        for i in range(2, len(land.u), stride)
    ]
    return max(errors) / np.ptp(land.costs)


@pytest.mark.parametrize("cost", COSTS)
@pytest.mark.parametrize(("rows", "features"), [(30, 1), (30, 3), (2000, 1), (2000, 4)])
def test_every_fast_path_is_held_to_the_plain_formula(cost, rows, features):
    objective = costlib.Objective(random_data(cost, rows, features), cost, 2, l2=0.01)
    run = costlib.descend(objective)
    assert worst_error(run, costlib.landscape(run)) < 1e-3


@pytest.mark.parametrize("cost", ["binary_cross_entropy", "cross_entropy", "sigmoid_mse"])
@pytest.mark.parametrize("features", [1, 5])
@pytest.mark.parametrize("rate", [None, 3000])
def test_separable_data_is_accurate_everywhere(cost, features, rate):
    objective = costlib.Objective(random_data(cost, 1100, features, seed=3, noise=0), cost)
    run = costlib.descend(objective, learning_rate=rate)
    assert worst_error(run, costlib.landscape(run), stride=1) < 1e-3


def test_two_parameters_are_w_and_b_and_the_window_holds_the_path():
    run = costlib.descend(costlib.Objective(houses()), start=[-300, 900])
    land = costlib.landscape(run, resolution=31)
    assert land.costs.shape == (31, 31)
    assert land.params_at(2, 5).tolist() == [2, 5]
    assert (run.params > [land.u[0], land.v[0]]).all()
    assert (run.params < [land.u[-1], land.v[-1]]).all()
    assert not land.is_slice


def test_a_diverging_path_leaves_the_bowl_in_view():
    objective = costlib.Objective(houses(), standardize=False)
    run = costlib.descend(objective, learning_rate=0.01)
    land = costlib.landscape(run)
    assert land.u[0] < 3.148649 < land.u[-1] < 20
    assert abs(run.params[-1, 0]) > 1000


def test_a_slice_passes_through_the_end_and_says_what_it_holds():
    run = costlib.descend(costlib.Objective(random_data("mse", features=5), standardize=False))
    land = costlib.landscape(run)
    assert land.params_at(0, 0) == pytest.approx(run.params[-1])
    chosen = costlib.landscape(run, axes=(0, 5))
    assert chosen.params_at(7, 8) == pytest.approx([7, *run.params[-1, 1:5], 8])
    variances = run.params.var(axis=0)
    assert chosen.share == pytest.approx(variances[[0, 5]].sum() / variances.sum())
    assert chosen.share < land.share <= 1


def test_a_landscape_from_a_sample_says_so(monkeypatch):
    monkeypatch.setattr(grid, "MOST_SCORES", 1000)
    run = costlib.descend(costlib.Objective(random_data("huber", 3000), "huber"))
    assert costlib.landscape(run).sample_size == 200


@pytest.mark.parametrize("cost", ["mae", "quantile", "hinge"])
def test_a_landscape_with_corners_is_exact_over_several_blocks_of_rows(cost, monkeypatch):
    monkeypatch.setattr("costlib.core.fitting.rows.BLOCK", 512)
    rng = np.random.default_rng(0)
    x = rng.normal(size=(1_300, 2))
    x[:600, 1] = 0
    y = x.sum(axis=1) + rng.normal(size=len(x))
    data = costlib.Dataset.from_arrays(x, y > 0 if cost == "hinge" else y)
    run = costlib.descend(costlib.Objective(data, cost, standardize=False))
    assert worst_error(run, costlib.landscape(run, axes=(0, 1))) < 1e-9


def test_mae_along_a_constant_feature_is_level():
    run = costlib.descend(costlib.Objective(dataset([[1, 5], [2, 5], [4, 5]], [1, 3, 2]), "mae"))
    land = costlib.landscape(run, axes=(0, 1))
    assert worst_error(run, land) < 1e-9
