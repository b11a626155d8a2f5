"""Quantile, Poisson and hinge, against statsmodels and scikit-learn."""

import math

import numpy as np
import pytest
import statsmodels.api as sm
from scipy.stats import poisson
from sklearn.metrics import hinge_loss, mean_pinball_loss
from sklearn.svm import SVC

import costlib
from tests.datasets import dataset, random_data
from tests.seeds import seeds

SEEDS = seeds(8, few=4)


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("seed", SEEDS)
def test_quantile(seed):
    data, tau = random_data("quantile", seed=seed), (0.1, 0.5, 0.75, 0.9)[seed % 4]
    fit = sm.QuantReg(data.y, sm.add_constant(data.x)).fit(tau, p_tol=1e-10, max_iter=5000)
    objective = costlib.Objective(data, "quantile", tau=tau)
    best, theirs = objective.minimum(), mean_pinball_loss(data.y, fit.fittedvalues, alpha=tau)
    assert (best.cost, best.certain) == (pytest.approx(theirs, rel=1e-5), True)
    assert costlib.descend(objective).status == "converged"


@pytest.mark.parametrize("seed", SEEDS)
def test_poisson(seed):
    data = random_data("poisson", seed=seed)
    data = dataset(data.x, data.y * 10 ** (seed % 4))
    fit = sm.GLM(data.y, sm.add_constant(data.x), family=sm.families.Poisson()).fit()
    objective = costlib.Objective(data, "poisson", log_base=2)
    best = objective.minimum()
    assert (best.cost, best.certain) == (pytest.approx(-fit.llf / len(data) / math.log(2)), True)
    assert [best.model.intercept, *best.model.weights] == pytest.approx(fit.params, abs=1e-6)
    assert costlib.descend(objective).status == "converged"


@pytest.mark.parametrize("seed", SEEDS)
def test_hinge(seed):
    data, strength = random_data("hinge", seed=seed), (0.01, 0.2)[seed % 2]
    x = (data.x - data.x.mean(axis=0)) / data.x.std(axis=0)
    fit = SVC(kernel="linear", C=1 / (2 * len(data) * strength), tol=1e-9).fit(x, data.y)
    theirs = hinge_loss(data.y, fit.decision_function(x)) + strength * np.sum(fit.coef_**2)
    objective = costlib.Objective(data, "hinge", l2=strength)
    best = objective.minimum()
    assert (best.cost, best.certain) == (pytest.approx(theirs, rel=1e-6), True)
    assert best.params[:-1] == pytest.approx(fit.coef_[0], abs=1e-4)
    assert costlib.descend(objective).status == "converged"


def test_hinge_reaches_zero_on_separable_classes():
    objective = costlib.Objective(dataset([-1.5, -0.5, 0.5, 1.5], [0, 0, 1, 1]), "hinge")
    assert (objective.minimum().cost, objective.minimum().attained) == (0, True)
    assert costlib.descend(objective).status == "converged"


def test_losses_of_predictions():
    assert costlib.loss("poisson", [0, 3], [2, 2]) == pytest.approx(-poisson.logpmf([0, 3], 2))
    assert costlib.loss("quantile", [5, 5], [3, 7], tau=0.9) == pytest.approx([1.8, 0.2])
    for labels in ([0, 1, 1], [-1, 1, 1]):
        assert costlib.loss("hinge", labels, [0.5, 0.25, 3]).tolist() == [1.5, 0.75, 0]


def test_poisson_names_a_negative_target():
    with pytest.raises(costlib.InputError, match="y has −2"):
        costlib.Objective(dataset([1, 2, 3], [4, -2, 0]), "poisson")
