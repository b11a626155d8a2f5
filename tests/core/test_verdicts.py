"""What a run is told is true, and a cure cures."""

import os

import numpy as np
import pytest

import costlib
from costlib.core.diagnosis import cures
from costlib.core.optimizers import OPTIMIZERS
from tests.core.oracle import Case, random_case
from tests.datasets import dataset, houses
from tests.seeds import seeds

CASES = int(os.environ.get("PROPERTY_CASES", "420")) // 6
OF_THE_OBJECTIVE = ("cost", "standardize", "l2")


def random_options(case, seed):
    rng = np.random.default_rng([seed, 1])
    rules = [name for name in OPTIMIZERS if (name, case.cost) != ("newton", "mae")]
    return {
        "optimizer": str(rng.choice(rules)),
        "learning_rate": None if rng.random() < 0.3 else 10 ** rng.uniform(-5, 2),
        "steps": int(rng.choice([5, 50, 200])),
        "batch_size": None if rng.random() < 0.8 else 2,
    }


def run_of(case, options):
    objective = case.objective(**{k: v for k, v in options.items() if k in OF_THE_OBJECTIVE})
    return costlib.descend(
        objective, **{k: v for k, v in options.items() if k not in OF_THE_OBJECTIVE}
    )


def first_cure(run):
    return next((finding.fix for finding in costlib.diagnose(run) if finding.fix), None)


def test_one_huge_row_does_not_pass_for_arrival():
    x, y = [*range(10, 90, 10), 5000], [21, 39, 63, 78, 104, 118, 143, 158, 10_000]
    run = costlib.descend(costlib.Objective(dataset(x, y)))
    least = np.mean((np.polyval(np.polyfit(x, y, 1), x) - y) ** 2)
    assert least == pytest.approx(5.11, abs=0.005)
    assert run.costs[run.converged_at] < least + 0.1 < run.costs[run.converged_at - 1] + 0.01
    assert f"in {run.converged_at} steps" in str(costlib.diagnose(run)[0])


@pytest.mark.parametrize("seed", seeds(2 * CASES, few=12))
def test_converged_means_both_parts_of_the_rule(seed):
    case = random_case(seed, ("mse", "mae", "huber", "binary_cross_entropy"))
    run = run_of(case, {**random_options(case, seed), "learning_rate": None})
    best = run.objective.minimum()
    constant = type(case)(0 * case.x, case.y, case.cost, True, 0, case.delta).least_value()
    span, gaps = constant - best.cost, run.costs - best.cost
    first, second, third = (1e-2, 1e-2, 1e-5) if case.cost == "mae" else (1e-4, 1e-3, 1e-8)
    allowed = min(first * span, max(second * best.cost, third * span) if best.attained else np.inf)
    # Where the features explain next to nothing, the rule has a floor.
    floored = span < first * constant
    if run.status == "converged":
        assert gaps[run.converged_at :].max() <= 1.01 * (
            first**2 * constant if floored else allowed
        )
        assert not run.converged_at or gaps[run.converged_at - 1] > 0.99 * allowed
    elif run.status == "out_of_steps":
        assert gaps[-1] > 0.99 * allowed


def not_arriving(case, options):
    """The options, or where they converge, the same with a rate that is too small to."""
    for changes in ({}, {"learning_rate": 1e-5, "steps": 5}, {"learning_rate": 1e-18, "steps": 5}):
        if run_of(case, options | changes).status != "converged":
            return options | changes
    return None


@pytest.mark.parametrize("seed", sorted({*seeds(CASES, few=6), 156, 331, 450, 681}))
def test_pressing_the_first_cure_arrives(seed):
    case = random_case(seed)
    while not (options := not_arriving(case, random_options(case, seed))):
        # This case starts at its minimum, so there is nothing to cure. Draw another.
        case = random_case(seed := seed + 1001)
    run = run_of(case, options)
    assert run.status != "converged"
    least = run.objective.minimum().cost
    for _ in range(4):
        if run.status == "converged":
            break
        if not (cure := first_cure(run)):
            assert "None of the changes" in str(costlib.diagnose(run)[0])
            break
        assert not {"cost", "l2"} & {*cure}
        assert not (case.l2 and "standardize" in cure)
        options |= cure
        before, run = run, run_of(case, options)
        assert run.status == "converged" or run.costs[-1] - least <= (before.costs[-1] - least) / 2
    assert run.status == "converged" or not run.objective.minimum().attained


def test_advice_that_changes_the_problem_comes_later_and_says_so():
    separable = dataset([-1.5, -0.5, 0.5, 1.5], [0, 0, 1, 1])
    run = costlib.descend(costlib.Objective(separable, "binary_cross_entropy"), steps=3)
    verdict, cause = costlib.diagnose(run)
    assert (verdict.kind, "l2" in verdict.fix, "changes the problem" in str(verdict)) == (
        "slow",
        False,
        False,
    )
    assert verdict.fix
    assert (cause.kind, "l2" in cause.fix, "changes the problem" in str(cause)) == (
        "separable",
        True,
        True,
    )


def test_where_nothing_helps_there_is_no_button(monkeypatch):
    monkeypatch.setattr(cures, "_MOST_WORK", 0)
    findings = costlib.diagnose(costlib.descend(costlib.Objective(houses(), standardize=False)))
    assert "None of the changes" in str(findings[0])
    assert not any(finding.fix for finding in findings)


def test_on_many_rows_one_odd_row_does_not_fool_the_cure():
    rng = np.random.default_rng(0)
    x = rng.normal(size=(40_000, 2))
    y, x[5, 0] = 3 * x[:, 0] + rng.normal(size=len(x)), 1e5
    case, options = Case(x, y, "huber", standardize=False, l2=0), {}
    run = run_of(case, options)
    assert run.status == "out_of_steps"
    cured = run_of(case, options | first_cure(run))
    least = run.objective.minimum().cost
    assert cured.costs[-1] - least <= (run.costs[-1] - least) / 2


def test_a_far_start_does_not_loosen_the_test_on_a_constant_target():
    objective = costlib.Objective(dataset([100, 200, 300, 400], [7] * 4), standardize=False)
    run = costlib.descend(objective, start=[1000, 0])
    assert (run.costs[-1] > 1, run.status) == (True, "out_of_steps")


def test_a_rate_that_died_away_is_not_put_down_to_another_valley():
    objective = costlib.Objective(dataset(range(1, 7), [0, 0, 1, 0, 1, 1]), "sigmoid_mse")
    said = str(costlib.diagnose(costlib.descend(objective, learning_rate=1, decay=1e-15))[0])
    assert "valley" not in said
    assert "rate" in said


def test_advice_to_use_mae_comes_with_an_optimiser_that_can():
    x = np.arange(30.0)
    data = dataset(x, 2 * x + np.sin(x) + 90 * (x == 4))
    fix = dict(costlib.diagnose(costlib.descend(costlib.Objective(data), "newton"))[-1].fix)
    objective = costlib.Objective(data, fix.pop("cost"))
    assert costlib.descend(objective, **{"optimizer": "newton", **fix}).status == "converged"
