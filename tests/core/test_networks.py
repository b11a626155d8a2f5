import numpy as np
import pytest
from sklearn.datasets import make_circles, make_moons
from sklearn.neural_network import MLPClassifier

import costlib
from costlib import Dataset, Network
from costlib.core.costs.registry import COSTS
from costlib.samples import sample_table
from tests.datasets import TYPED_LOSSES, random_data

BINARY = "binary_cross_entropy"


def sample(name, *columns):
    *features, target = columns or ("x1", "x2", "class")
    return Dataset.from_frame(sample_table(name).frame, features, target)


@pytest.mark.parametrize("activation", ["tanh", "relu", "sigmoid"])
@pytest.mark.parametrize(("like", "cost"), [*zip(COSTS, COSTS, strict=True), *TYPED_LOSSES])
def test_the_gradient_matches_finite_differences(like, cost, activation):
    objective = costlib.Objective(
        random_data(like), cost, l2=0.1, l1=0.02, family=Network((4, 1, 3), activation)
    )
    params = np.random.default_rng(0).normal(0, 0.7, objective.problem.size)
    nudges = 1e-6 * np.eye(len(params))
    slopes = [(objective.value(params + h) - objective.value(params - h)) / 2e-6 for h in nudges]
    assert objective.gradient(params) == pytest.approx(slopes, abs=1e-6)


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize(
    ("ours", "theirs"), [("tanh", "tanh"), ("relu", "relu"), ("sigmoid", "logistic")]
)
def test_parameters_run_layer_by_layer_and_unit_by_unit(ours, theirs):
    data = random_data("cross_entropy")
    x = (data.x - data.x.mean(axis=0)) / data.x.std(axis=0)
    fit = MLPClassifier((4, 3), theirs, max_iter=20, random_state=0).fit(x, data.y)
    layers = zip(fit.coefs_, fit.intercepts_, strict=True)
    params = np.concatenate(
        [np.column_stack([weights.T, bias]).ravel() for weights, bias in layers]
    )
    model = costlib.Objective(data, "cross_entropy", family=Network((4, 3), ours)).model(params)
    assert model.predict(data.x) == pytest.approx(fit.predict_proba(x))


@pytest.mark.parametrize(
    "data",
    [
        *map(sample, ("xor", "moons", "circles")),
        Dataset.from_arrays(*make_moons(200, noise=0.1, random_state=0)),
        Dataset.from_arrays(*make_circles(200, noise=0.06, factor=0.5, random_state=0)),
    ],
)
def test_eight_units_learn_from_most_seeds(data):
    objective = costlib.Objective(data, BINARY, family=Network((8,), "tanh"))
    runs = [costlib.descend(objective, "adam", steps=500, seed=seed) for seed in range(5)]
    assert sum(run.quality().accuracy > 0.97 for run in runs) >= 4
    assert len({run.params[0].tobytes() for run in runs}) == 5
    assert not objective.minimum().certain


@pytest.mark.parametrize("unit", [1e-3, 1, 1e6])
@pytest.mark.parametrize("cost", ["mse", "mae", "huber"])
def test_a_regression_learns_in_any_unit(cost, unit):
    wave = sample("wave", "x", "y")
    data = Dataset.from_arrays(2000 + 9 * wave.x, unit * (wave.y + 50))
    objective = costlib.Objective(data, cost, delta=unit, family=Network())
    assert costlib.descend(objective, "adam", steps=500).quality().r2 > 0.85


@pytest.mark.parametrize("activation", ["tanh", "relu"])
def test_the_landscape_is_a_slice_through_the_runs_end(activation):
    objective = costlib.Objective(sample("moons"), BINARY, family=Network((5, 4), activation))
    run = costlib.descend(objective, "adam", 0.05)
    land = costlib.landscape(run, 30)
    exact = [[objective.value(land.params_at(u, v)) for u in land.u] for v in land.v]
    assert land.costs == pytest.approx(np.array(exact))
    moves = run.params - run.params.mean(axis=0)
    assert land.share == pytest.approx(
        np.sum((moves @ land.plane.directions.T) ** 2) / np.sum(moves**2)
    )


@pytest.mark.parametrize("value", [0, 0.3])
@pytest.mark.parametrize("activation", ["tanh", "relu", "sigmoid"])
def test_units_that_start_alike_are_named_and_cured(activation, value):
    objective = costlib.Objective(sample("xor"), BINARY, family=Network((8,), activation))
    found = costlib.diagnose(costlib.descend(objective, "adam", start=np.full(33, value)))[0]
    assert found.kind == "symmetric"
    assert costlib.descend(objective, "adam", **found.fix).quality().accuracy > 0.97


def test_dead_units_are_counted():
    objective = costlib.Objective(sample("xor"), BINARY, family=Network((4,), "relu"))
    start = costlib.descend(objective, steps=0).params[0].copy()
    start[[2, 8]] = -50
    found = costlib.diagnose(costlib.descend(objective, learning_rate=0.01, start=start))
    assert "2 of the 4 ReLU units are dead" in str(found[-1])


@pytest.mark.parametrize("hidden", [(), (17,), (2, 2, 2, 2), (0,), (2.5,), "8"])
def test_a_shape_past_the_limits_is_refused(hidden):
    with pytest.raises(costlib.InputError):
        Network(hidden)
