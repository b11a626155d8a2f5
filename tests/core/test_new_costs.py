"""Costs that exist only here. Being in the registry is all that they need."""

import json
from dataclasses import replace

import numpy as np
import pytest
from scipy.optimize import differential_evolution
from sklearn.linear_model import Lasso, PoissonRegressor, QuantileRegressor

import costlib
from costlib.core.costs.cost import Corner, Cost
from costlib.core.costs.links import Exponential
from costlib.core.costs.registry import COSTS
from costlib.core.costs.regression import Mae
from costlib.core.fitting.penalty import Penalty
from costlib.core.minimum.minimum import find_minimum
from costlib.text import ENGLISH
from costlib.views.panels.arithmetic.inspector import inspector
from costlib.views.registry import Editing
from costlib.views.scenes import run_scene
from costlib.views.static.figures import lone_track
from costlib.views.wire import to_json
from tests.datasets import dataset, random_data
from tests.seeds import seeds

TAU = 0.8


class Pinball(Cost):
    """It declares nothing at all."""

    name = "pinball"

    def loss(self, y, p):
        return np.maximum(TAU * (y - p.value), (TAU - 1) * (y - p.value))

    def slope(self, y, p):
        return np.where(y > p.value, -TAU, 1 - TAU)


class DeclaredPinball(Pinball):
    name = "declared_pinball"
    convex = piecewise_linear = nonnegative = True

    def corner(self, y):
        return Corner(y, -TAU, 1 - TAU)


class Counts(Cost):
    """Poisson's, without its constant, and so often negative."""

    name = "counts"
    link = Exponential
    convex = smooth = True

    def loss(self, y, p):
        return p.value - y * p.log

    def slope(self, y, p):
        return p.value - y

    def curvature(self, y, p):
        return p.value


class Cauchy(Cost):
    name = "cauchy"
    smooth = True
    max_curvature = 2.0

    def loss(self, y, p):
        return np.log1p((p.value - y) ** 2)

    def slope(self, y, p):
        return 2 * (p.value - y) / (1 + (p.value - y) ** 2)

    def curvature(self, y, p):
        squares = (p.value - y) ** 2
        return 2 * (1 - squares) / (1 + squares) ** 2


NEW = {cost.name: cost for cost in (Pinball, DeclaredPinball, Counts, Cauchy)}
PLAIN = {
    "counts": lambda y, z: np.exp(z) - y * z,
    "cauchy": lambda y, z: np.log(1 + (z - y) ** 2),
    "pinball": lambda y, z: np.where(y > z, TAU * (y - z), (1 - TAU) * (z - y)),
}
PLAIN["declared_pinball"] = PLAIN["pinball"]


@pytest.fixture(autouse=True)
def registered(monkeypatch):
    for name, cost in NEW.items():
        monkeypatch.setitem(COSTS, name, cost)


def data_for(name, seed, features=1, rows=80):
    rng = np.random.default_rng(seed)
    plain = rng.normal(size=(rows, features))
    line = plain @ rng.uniform(0.3, 0.9, features)
    if name == "counts":
        y = rng.poisson(np.exp(line + rng.uniform(0, 4)))
    else:
        y = (
            20
            + 8 * line
            + rng.normal(size=rows)
            + 60 * (np.arange(rows) % 5 == 0) * (plain[:, 0] > 0)
        )
    return dataset(plain * 7 + 30, y)


def plain_cost(name, data, weights, intercept):
    return PLAIN[name](data.y, data.x @ weights + intercept).mean()


def least_by_others(name, data):
    if name == "cauchy":
        centre, bounds = data.x.mean(axis=0), [(-5, 5)] * data.x.shape[1] + [(-50, 100)]
        cost = lambda v: plain_cost(name, data, v[:-1], v[-1] - centre @ v[:-1])  # noqa: E731
        return differential_evolution(cost, bounds, rng=0, tol=1e-10).fun
    poisson = PoissonRegressor(alpha=0, solver="newton-cholesky", tol=1e-12)
    fitted = poisson if name == "counts" else QuantileRegressor(quantile=TAU, alpha=0)
    fitted.fit(data.x, data.y)
    return plain_cost(name, data, fitted.coef_, fitted.intercept_)


@pytest.mark.parametrize("features", [1, 3])
@pytest.mark.parametrize("seed", seeds(3, few=1))
@pytest.mark.parametrize("name", NEW)
def test_a_right_minimum_and_a_rate_that_arrives(name, seed, features):
    data = data_for(name, seed, features)
    objective = costlib.Objective(data, name)
    best = objective.minimum()
    assert best.cost == pytest.approx(least_by_others(name, data), rel=1e-7)
    assert plain_cost(name, data, best.model.weights, best.model.intercept) == pytest.approx(
        best.cost
    )
    assert (best.attained, best.certain) == (True, NEW[name].convex)
    run = costlib.descend(objective)
    assert run.status == "converged"
    assert str(costlib.diagnose(run)[0]).startswith("Reached" if best.certain else "Came close")


@pytest.mark.parametrize("optimizer", ["momentum", "adagrad", "rmsprop", "adam"])
@pytest.mark.parametrize("name", NEW)
def test_the_other_optimisers_close_most_of_the_gap(name, optimizer):
    objective = costlib.Objective(data_for(name, 0), name)
    least, run = objective.minimum().cost, costlib.descend(objective, optimizer)
    assert run.costs[-1] - least < 0.02 * (objective.constant_cost - least)


@pytest.mark.parametrize(("features", "rows"), [(1, 80), (3, 80), (2, 4000)])
@pytest.mark.parametrize("name", NEW)
def test_a_landscape_and_a_scene(name, features, rows):
    data = data_for(name, 0, features, rows)
    run = costlib.descend(costlib.Objective(data, name))
    land = costlib.landscape(run, 40)
    models = [[run.objective.model(land.params_at(u, v)) for u in land.u] for v in land.v]
    exact = [[plain_cost(name, data, m.weights, m.intercept) for m in line] for line in models]
    assert land.costs == pytest.approx(np.array(exact), abs=1e-3 * np.ptp(exact))
    scene = json.loads(to_json(run_scene(lone_track(run), ENGLISH, Editing())))
    sheet = inspector(lone_track(run), np.arange(rows), ENGLISH)
    assert sheet["frames"][-1]["sums"]["mean"] == pytest.approx(run.costs[-1], rel=1e-5)
    assert [panel["kind"] for panel in scene["panels"]] == ["fit", "surface", "curve", "contour"]
    assert scene["finalCost"] == pytest.approx(run.costs[-1])
    assert scene["tracks"][0]["model"]["link"] == (
        "exponential" if name == "counts" else "identity"
    )


@pytest.mark.parametrize("rate", [1e-6, 1e3])
@pytest.mark.parametrize("name", NEW)
def test_a_bad_rate_is_diagnosed_and_cured(name, rate):
    objective = costlib.Objective(data_for(name, 1), name)
    verdict = costlib.diagnose(costlib.descend(objective, learning_rate=rate))[0]
    assert verdict.kind in (("slow",) if rate < 1 else ("diverged", "oscillating"))
    assert (
        costlib.descend(objective, **{"learning_rate": rate, **verdict.fix}).status == "converged"
    )


def test_a_run_in_a_shallower_valley_is_told_so():
    data = dataset(np.arange(10.0) % 2, [0, 0, 0, 0, 50, 50, 50, 50, 50, 50])
    run = costlib.descend(costlib.Objective(data, "cauchy"), learning_rate=0.3)
    assert run.status == "out_of_steps"
    assert "a deeper valley elsewhere" in str(costlib.diagnose(run)[0])


def test_counts_that_are_all_zero_in_one_group_have_no_finite_minimum():
    best = costlib.Objective(dataset([0, 0, 0, 1, 1, 1], [0, 0, 0, 2, 3, 4]), "counts").minimum()
    assert not best.attained
    assert best.cost == pytest.approx((9 - 9 * np.log(3)) / 6)


def test_a_penalised_corner_that_is_declared_agrees_with_the_general_path():
    data = data_for("pinball", 0, 2)
    general, exact = (costlib.Objective(data, name, l2=0.01).minimum() for name in list(NEW)[:2])
    assert (exact.certain, exact.cost) == (True, pytest.approx(general.cost, rel=1e-7))


def test_a_subclass_does_not_inherit_a_fast_path(monkeypatch):
    class Doubled(Mae):
        def loss(self, y, p):
            return 2 * super().loss(y, p)

    monkeypatch.setitem(COSTS, "doubled", Doubled)
    assert costlib.Objective(dataset([1, 2], [3, 5]), "doubled").value([0, 0]) == 8


def test_a_penalty_that_is_no_ridge_takes_the_general_path():
    class L1(Penalty):
        def value(self, params, is_weight):
            return self.l1 * np.abs(params) @ is_weight

        def gradient(self, params, is_weight):
            return self.l1 * np.sign(params) * is_weight

    data = random_data("mse", features=4)
    problem = costlib.Objective(data, standardize=False).problem
    best, lasso = find_minimum(replace(problem, penalty=L1(l1=0.8))), Lasso(0.4, tol=1e-12)
    lasso.fit(data.x, data.y)
    assert best.params == pytest.approx([*lasso.coef_, lasso.intercept_], abs=1e-5)
    assert not best.certain


def test_a_loss_on_scores_that_only_tends_to_zero_has_no_minimum_on_separable_classes(monkeypatch):
    class Boosting(Cost):
        name, task = "boosting", "binary"
        convex = smooth = nonnegative = True

        def loss(self, y, p):
            return np.exp((1 - 2 * y) * p.value)

        def slope(self, y, p):
            return (1 - 2 * y) * self.loss(y, p)

        curvature = loss

    monkeypatch.setitem(COSTS, "boosting", Boosting)
    best = costlib.Objective(dataset([-2, -1, 1, 2], [0, 0, 1, 1]), "boosting").minimum()
    assert (best.cost, best.attained) == (0, False)
    assert costlib.cost("boosting", [1, 0], [2, -2]) == pytest.approx(np.exp(-2))
