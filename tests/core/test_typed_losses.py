import math
import pickle

import numpy as np
import pytest
from scipy.optimize import least_squares

import costlib
from costlib import TypedLoss
from costlib.core.costs.checking import check_derivative
from costlib.core.costs.registry import COSTS, find_cost
from costlib.views.panels.arithmetic.derivative_check import check_sentence
from costlib.workspace.choosing.own_loss import as_typed
from tests.datasets import TYPED_LOSSES, dataset, houses, random_data
from tests.seeds import seeds

BINARY = TypedLoss("-y log(p) - (1-y) log(1-p)", "binary")
BY_HAND = [
    *((name, as_typed(find_cost(name, delta=0.7, tau=0.8))) for name in COSTS if name != "poisson"),
    ("mse", TypedLoss("(y − ŷ)²")),
    ("half_mse", TypedLoss("0,5r^2")),
    ("mae", TypedLoss("max(r, -r)")),
    ("binary_cross_entropy", BINARY),
]


def assert_same(built_in, typed):
    for scale in (0, 1, 30):
        params = scale * np.random.default_rng(0).normal(size=typed.problem.size)
        assert typed.value(params) == pytest.approx(built_in.value(params), rel=1e-11)
        assert typed.gradient(params) == pytest.approx(built_in.gradient(params), abs=1e-11)


@pytest.mark.parametrize("base", [math.e, 2, 10])
@pytest.mark.parametrize(("name", "typed"), BY_HAND)
def test_a_cost_typed_by_hand_is_that_cost(name, typed, base):
    data = random_data(name)
    built_in = costlib.Objective(data, name, base, delta=0.7, tau=0.8)
    assert_same(built_in, costlib.Objective(data, typed, base))


@pytest.mark.parametrize("base", [math.e, 2])
def test_poisson_typed_by_hand_is_poisson_in_the_same_unit(base):
    data, typed = random_data("poisson"), as_typed(find_cost("poisson"), base)
    ours, theirs = costlib.Objective(data, typed, base), costlib.Objective(data, "poisson", base)
    assert ours.value([0.3, -0.2, 1]) == pytest.approx(theirs.value([0.3, -0.2, 1]))
    assert ours.gradient([0.3, -0.2, 1]) == pytest.approx(theirs.gradient([0.3, -0.2, 1]))


def test_extremes_keep_their_digits():
    assert costlib.cost(TypedLoss("ln(cosh(r))"), [0], [800]) == pytest.approx(800 - math.log(2))
    assert costlib.cost(TypedLoss("ln((e^r + e^(-r))/2)"), [900], [0]) == pytest.approx(
        900 - math.log(2)
    )
    wrong = costlib.Objective(dataset([1, -1], [0, 1]), BINARY, standardize=False)
    assert (wrong.value([50, 0]), *wrong.gradient([50, 0])) == pytest.approx((50, 1, 0))
    assert costlib.loss(BINARY, [1, 0, 1], [1, 0, 0]).tolist() == [0, 0, math.inf]


def test_a_branch_that_is_not_taken_leaves_the_gradient_alone():
    objective = costlib.Objective(houses(), TypedLoss("where(r > 0, sqrt(r), r^2)"))
    assert objective.gradient([0, 0]) == pytest.approx(costlib.Objective(houses()).gradient([0, 0]))


@pytest.mark.parametrize("seed", seeds(3, few=1))
@pytest.mark.parametrize(("like", "loss"), TYPED_LOSSES)
def test_the_automatic_rate_arrives_at_a_minimum_that_is_never_certain(like, loss, seed):
    objective = costlib.Objective(random_data(like, seed=seed, noise=2.5), loss)
    run = costlib.descend(objective, steps=400)
    assert (run.status, objective.minimum().certain) == ("converged", False)
    assert "lowest cost that was found" in str(costlib.diagnose(run)[0])
    land = costlib.landscape(run, 12)
    assert land.costs[3, 7] == pytest.approx(objective.value(land.params_at(land.u[7], land.v[3])))


@pytest.mark.parametrize("seed", seeds(8))
def test_cauchys_minimum_is_as_low_as_scipy_finds(seed):
    rng = np.random.default_rng(seed)
    x = rng.normal(size=30)
    y = 40 * x + 100 + 3 * rng.standard_cauchy(30)
    fit = least_squares(lambda v: v[0] * x + v[1] - y, [40, 100], loss="cauchy", f_scale=2)
    best = costlib.Objective(dataset(x, y), TypedLoss("ln(1 + (r/k)^2)", k=2)).minimum()
    assert best.cost <= np.log1p((fit.fun / 2) ** 2).mean() + 1e-9


@pytest.mark.parametrize(
    ("like", "loss", "kinds"),
    [
        ("mse", TypedLoss("-r^2"), ["unbounded"]),
        ("mse", TypedLoss("r"), ["unbounded"]),
        ("mse", TypedLoss("r^3"), ["unbounded"]),
        ("hinge", TypedLoss("y log(p) + (1-y) log(1-p)", "binary"), ["unbounded"]),
        ("cross_entropy", TypedLoss("log(p)", "multiclass"), ["unbounded"]),
        ("mse", TypedLoss("1/r"), ["unbounded"]),
        ("mse", TypedLoss("sign(r)^2"), ["flat"]),
        ("mse", TypedLoss("y^2"), ["flat"]),
        ("mse", TypedLoss("(r - 3)^2"), ["converged", "misplaced"]),
        ("mse", TypedLoss("r^2 - 100"), ["converged"]),
        ("mse", TypedLoss("-exp(-r^2/50)"), ["converged"]),
    ],
)
def test_each_way_to_go_wrong_is_named(like, loss, kinds):
    run = costlib.descend(costlib.Objective(random_data(like), loss))
    assert [finding.kind for finding in costlib.diagnose(run)] == kinds
    assert np.isfinite(costlib.landscape(run, 10).costs).any()


def test_the_rows_where_it_is_undefined_are_named():
    data, loss = dataset([1, 2, 3, 4], [5, -1, 2, -3]), TypedLoss("(p - ln(y))^2")
    with pytest.raises(costlib.InputError, match="2 rows: 2, 4"):
        costlib.descend(costlib.Objective(data, loss))
    with pytest.raises(costlib.InputError, match="2 rows: 2, 4"):
        costlib.cost(loss, data.y, data.y)
    objective = costlib.Objective(dataset([1, 2, 9], [1, 1, 1]), TypedLoss("p - y ln(p)"))
    leap = costlib.descend(objective, learning_rate=4, start=[1, 3])
    assert "undefined on" in str(costlib.diagnose(leap)[0])


@pytest.mark.parametrize(
    ("cost", "typed", "sentence"),
    [
        ("mse", "2(ŷ - y)", "check.right"),
        ("mse", "r", "check.scaled"),
        ("mse", "2(y - p)", "check.flipped"),
        ("huber", "r", "check.wrong"),
        ("huber", "max(-δ, min(r, δ))", "check.right"),
        (TypedLoss("ln(cosh(r))"), "tanh(r)", "check.right"),
        (TypedLoss("|r|^1.5"), "1.5 sqrt(r)", "check.undefined"),
        (TypedLoss("ln(cosh(r))"), "sinh(r)/cosh(r)", "check.right"),
        (BINARY, "(p - y)/(p (1 - p))", "check.right"),
        (BINARY, "-y/p", "check.wrong"),
    ],
)
def test_a_students_derivative_is_checked(cost, typed, sentence):
    check = check_derivative(find_cost(cost), math.e, typed, houses().y)
    assert check_sentence(check).key == sentence


def test_it_is_a_value():
    cauchy = TypedLoss("ln(1 + (r/k)^2)", k=2)
    assert {cauchy} == {pickle.loads(pickle.dumps(cauchy))} != {TypedLoss(cauchy.formula, k=3)}


@pytest.mark.parametrize("loss", [BINARY, TypedLoss("(p - y)^2", "binary"), TYPED_LOSSES[4][1]])
def test_separable_classes_have_no_finite_minimum(loss):
    objective = costlib.Objective(dataset([-1.5, -0.5, 0.5, 1.5], [0, 0, 1, 1]), loss)
    assert (objective.minimum().attained, objective.minimum().certain) == (False, False)
    assert "separable" in [each.kind for each in costlib.diagnose(costlib.descend(objective))]


def test_half_a_cross_entropy_is_pointed_out():
    objective = costlib.Objective(random_data("hinge"), TypedLoss("-y log(p)", "binary"))
    assert "y = 0 costs the same" in str(costlib.diagnose(costlib.descend(objective))[-1])
