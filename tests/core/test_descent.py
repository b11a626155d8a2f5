import json
from pathlib import Path

import numpy as np
import pytest

import costlib
from costlib.core.costs.registry import COSTS
from costlib.core.descent.sweep import sweep
from costlib.core.optimizers import OPTIMIZERS
from costlib.samples import sample_table
from tests.datasets import dataset, houses, line_with_a_gap_code, random_data

PYTORCH = json.loads((Path(__file__).parents[1] / "fixtures/pytorch_paths.json").read_text())
PAIRS = [(c, rule) for c in COSTS for rule in OPTIMIZERS if COSTS[c].smooth or rule != "newton"]


def share_left(run):
    best = run.objective.minimum().cost
    return (run.costs[-1] - best) / (run.objective.constant_cost - best)


@pytest.mark.parametrize(
    ("cost", "optimizer"),
    [(cost, rule) for cost, paths in PYTORCH["paths"].items() for rule in paths],
)
def test_every_step_matches_pytorch(cost, optimizer):
    expected = np.array(PYTORCH["paths"][cost][optimizer])
    data = dataset(PYTORCH["x"], PYTORCH["targets"][cost])
    objective = costlib.Objective(data, cost, standardize=False)
    run = costlib.descend(objective, optimizer, PYTORCH["rate"], len(expected) - 1, expected[0])
    assert run.params == pytest.approx(expected, rel=1e-9, abs=1e-12)
    assert run.costs == pytest.approx([objective.value(params) for params in expected])


@pytest.mark.parametrize(("cost", "optimizer"), PAIRS)
def test_the_automatic_rate_works_for_every_pair(cost, optimizer):
    run = costlib.descend(costlib.Objective(random_data(cost), cost), optimizer)
    assert share_left(run) < 0.05


@pytest.mark.parametrize("cost", ["mse", "half_mse", "mae", "huber"])
@pytest.mark.parametrize(
    ("unit", "offset"), [(1e-9, 0), (1e-9, 500), (1e5, 3), (1, 1e6), (1e80, 0)]
)
def test_the_automatic_rate_suits_any_scale_of_target(cost, unit, offset):
    data = random_data("mse", features=3)
    run = costlib.descend(costlib.Objective(dataset(data.x, (data.y + offset) * unit), cost))
    assert share_left(run) < 0.05


@pytest.mark.parametrize("cost", ["mae", "binary_cross_entropy", "cross_entropy"])
def test_a_rate_tried_on_a_sample_suits_all_the_rows(cost):
    run = costlib.descend(costlib.Objective(random_data(cost, 20_000, 4), cost))
    assert run.status == "converged"


def test_a_line_ends_on_the_optimum_yet_takes_tens_of_steps():
    run = costlib.descend(costlib.Objective(houses()))
    assert 20 < run.converged_at < 100
    assert run.costs[-1] == pytest.approx(4.054054)
    assert [*run.model.weights, run.model.intercept] == pytest.approx([3.148649, -9.054054])


@pytest.mark.parametrize("optimizer", OPTIMIZERS)
@pytest.mark.parametrize("rate", [1e4, 1e150, 1e300])
def test_divergence_is_a_finite_result(optimizer, rate):
    run = costlib.descend(costlib.Objective(houses(), standardize=False), optimizer, rate, 1)
    assert run.status == "diverged"
    assert all(np.isfinite(array).all() for array in (run.params, run.costs, run.gradients))
    assert np.isfinite(costlib.landscape(run).costs).all()


@pytest.mark.parametrize(("factor", "diverges"), [(0.999, False), (1.001, True)])
def test_the_stable_rate_is_sharp_for_squares(factor, diverges):
    objective = costlib.Objective(houses(), standardize=False)
    run = costlib.descend(objective, learning_rate=factor * objective.stable_rate())
    assert (run.status == "diverged") == diverges


@pytest.mark.parametrize("optimizer", ["gd", "momentum"])
def test_half_mse_walks_the_same_path_at_twice_the_rate(optimizer):
    data = random_data("mse")
    whole = costlib.descend(costlib.Objective(data, "mse"), optimizer)
    half = costlib.descend(costlib.Objective(data, "half_mse"), optimizer)
    assert half.learning_rate == pytest.approx(2 * whole.learning_rate)
    assert half.params == pytest.approx(whole.params)


def test_the_automatic_rate_cancels_the_log_base():
    data = random_data("cross_entropy")
    nats, bits = (costlib.descend(costlib.Objective(data, "cross_entropy", b)) for b in (np.e, 2))
    assert bits.params == pytest.approx(nats.params)
    assert bits.costs == pytest.approx(nats.costs / np.log(2))


def test_batches_are_seeded_and_cover_each_epoch_while_the_cost_is_the_full_one():
    objective = costlib.Objective(random_data("mse", rows=10, features=1), standardize=False)
    run, again, other = (
        costlib.descend(objective, learning_rate=0.01, batch_size=4, seed=seed)
        for seed in (1, 1, 2)
    )
    assert np.array_equal(run.params, again.params)
    assert not np.array_equal(run.params, other.params)
    batches = list(run.batches())
    assert sorted(np.concatenate(batches[:3])) == list(range(10))
    assert run.costs == pytest.approx([objective.value(params) for params in run.params])
    assert run.gradients[0, 1] == pytest.approx(-2 * objective.data.y[batches[0]].mean())


def test_a_decaying_rate_shrinks_geometrically():
    # Far below every target, MAE's slope for the intercept is −1, so each move is the rate.
    run = costlib.descend(costlib.Objective(houses(), "mae"), "gd", 1, 4, decay=1 / 16)
    assert np.diff(run.params[:, 1]) == pytest.approx([1, 1 / 2, 1 / 4, 1 / 8])


@pytest.mark.parametrize("optimizer", ["gd", "adam", "newton"])
def test_a_sweep_ends_where_each_run_would(optimizer):
    objective = costlib.Objective(random_data("mse"))
    swept = sweep(costlib.descend(objective, optimizer, steps=20), 0.5)
    for rate, cost in list(zip(swept.rates, swept.costs, strict=True))[:30:7]:
        assert cost == pytest.approx(costlib.descend(objective, optimizer, rate, 20).costs[-1])


@pytest.mark.parametrize("cost", ["mse", "mae", "huber"])
@pytest.mark.parametrize(
    ("x", "y"), [([1, 2, 3], [5, 5, 5]), ([1, 2, 3], [0, 0, 0]), ([2, 2, 2], [1, 2, 4]), ([1], [2])]
)
def test_degenerate_data_still_converges(cost, x, y):
    run = costlib.descend(costlib.Objective(dataset(x, y), cost))
    assert run.status == "converged"
    assert np.isfinite(costlib.landscape(run).costs).all()
    assert costlib.diagnose(run)[0].kind == "converged"


@pytest.mark.parametrize(
    "options",
    [
        {"learning_rate": 0},
        {"learning_rate": np.nan},
        {"steps": -1},
        {"steps": 2.5},
        {"steps": 10**9},
        {"start": [1]},
        {"start": [1e200, 0]},
        {"optimizer": "lbfgs"},
        {"batch_size": 0},
        {"seed": -1},
        {"decay": 2},
        {"momentum": 0.5},
        {"optimizer": "momentum", "momentum": 1},
    ],
    ids=str,
)
def test_bad_settings_are_refused(options):
    with pytest.raises(costlib.InputError):
        costlib.descend(costlib.Objective(houses()), **options)


def test_work_is_bounded():
    objective = costlib.Objective(random_data("cross_entropy", 50_000, 5), "cross_entropy")
    with pytest.raises(costlib.InputError, match="at most"):
        costlib.descend(objective, steps=100_000)


def test_separable_classes_are_not_finished_in_one_jump():
    data = dataset([-1.5, -0.5, 0.5, 1.5], [0, 0, 1, 1])
    costs = costlib.descend(costlib.Objective(data, "binary_cross_entropy")).costs
    assert costs[-1] < 0.01 * costs[0] < costs[10]


@pytest.mark.parametrize("cost", ["mae", "huber"])
def test_heavy_tailed_features_get_a_rate_that_arrives(cost):
    rng = np.random.default_rng(0)
    x = rng.lognormal(0, 2, (5000, 3))
    data = dataset(x, x @ [1, 2, 3] + rng.standard_cauchy(5000))
    assert share_left(costlib.descend(costlib.Objective(data, cost))) < 0.05


def sample_data(name, features, target):
    return costlib.Dataset.from_frame(sample_table(name).frame, features, target)


@pytest.mark.parametrize("cost", ["mae", "huber"])
def test_a_code_for_a_gap_hides_neither_the_line_nor_a_failure_to_reach_it(cost):
    objective = costlib.Objective(line_with_a_gap_code(), cost)
    run = costlib.descend(objective)
    assert [*run.model.weights, run.model.intercept] == pytest.approx([2, 1], abs=0.1)
    assert costlib.descend(objective, learning_rate=1e-6).status == "out_of_steps"


def test_newton_solves_least_squares_in_one_step_however_uneven_the_features():
    data = sample_data("penguins", ["flipper_length"], "body_mass")
    run = costlib.descend(costlib.Objective(data.polynomial(3), standardize=False), "newton")
    cubic = np.polynomial.Polynomial.fit(data.x[:, 0], data.y, 3)
    assert run.costs[1] == pytest.approx(np.mean((cubic(data.x[:, 0]) - data.y) ** 2))


def test_newton_under_huber_is_reweighted_least_squares():
    data = houses()
    run = costlib.descend(costlib.Objective(data, "huber", standardize=False), "newton")
    # From zero every residual is beyond δ = 1, so each row weighs 1/|y|.
    assert run.params[1] == pytest.approx(np.polyfit(data.x[:, 0], data.y, 1, w=data.y**-0.5))
    assert run.status == "converged"


def test_newtons_automatic_rate_is_lowered_where_a_full_step_loses_ground():
    data = sample_data("overlapping", ["study"], "passed")
    assert share_left(costlib.descend(costlib.Objective(data, "sigmoid_mse"), "newton")) < 0.15


def test_mae_with_a_penalty_reaches_a_distant_intercept():
    data = sample_data("penguins", ["flipper_length"], "body_mass")
    run = costlib.descend(costlib.Objective(data, "mae", l2=0.1), steps=1000)
    assert run.model.intercept == pytest.approx(np.median(data.y), rel=0.03)
