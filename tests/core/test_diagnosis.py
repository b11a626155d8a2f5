import numpy as np
import pytest

import costlib
from costlib.core.costs.registry import COSTS
from tests.datasets import dataset, houses, random_data

OBJECTIVE_OPTIONS = {"cost", "standardize", "l2"}


def run_with(data, options):
    shaping = {key: value for key, value in options.items() if key in OBJECTIVE_OPTIONS}
    rest = {key: value for key, value in options.items() if key not in OBJECTIVE_OPTIONS}
    return costlib.descend(costlib.Objective(data, **shaping), **rest)


def findings(data, options):
    return {finding.kind: finding for finding in costlib.diagnose(run_with(data, options))}


def with_outliers():
    x = np.arange(30.0)
    return dataset(x, 2 * x + np.sin(x) + 90 * np.isin(x, [4, 20]))


def twins(noise):
    data = random_data("mse", features=3)
    a, b, c = data.x.T
    return dataset(np.column_stack([a, b, 1.8 * a + 32 + noise * c]), data.y + 3 * c)


LINE = random_data("mse", features=1)
SEPARABLE = dataset([-1.5, -0.5, 0.5, 1.5], [0, 0, 1, 1])
SICK = [
    ("diverged", houses(), {"standardize": False, "learning_rate": 0.01}),
    ("oscillating", LINE, {"learning_rate": 0.95}),
    ("oscillating", LINE, {"learning_rate": 0.999}),
    ("oscillating", LINE, {"cost": "mae", "learning_rate": 2.0}),
    ("slow", LINE, {"learning_rate": 1e-3}),
    ("slow", LINE, {"steps": 5}),
    ("ill_conditioned", houses(), {"standardize": False}),
    ("ill_conditioned", twins(noise=0.5), {}),
    ("separable", SEPARABLE, {"cost": "binary_cross_entropy"}),
    ("collinear", twins(noise=0), {}),
    ("outliers", with_outliers(), {}),
]


@pytest.mark.parametrize("cost", COSTS)
@pytest.mark.parametrize("features", [1, 3])
def test_a_healthy_run_gets_converged_alone(cost, features):
    assert list(findings(random_data(cost, 200, features), {"cost": cost})) == ["converged"]


@pytest.mark.parametrize(("kind", "data", "options"), SICK)
def test_each_ailment_is_found_and_its_fix_cures_it(kind, data, options):
    finding = findings(data, options)[kind]
    assert kind not in findings(data, {**options, **finding.fix})


def test_a_decaying_rate_calms_noisy_batches():
    options = {"batch_size": 8, "learning_rate": 0.3}
    fix = findings(LINE, options)["oscillating"].fix
    before, after = (run_with(LINE, {**options, **extra}).costs[-20:] for extra in ({}, fix))
    assert np.ptp(after) < np.ptp(before) / 100


def test_findings_carry_the_runs_own_numbers():
    said = str(findings(houses(), {"standardize": False, "learning_rate": 0.01})["diverged"])
    assert "0.01 is above this data's limit of 0.0001287" in said
    assert findings(twins(noise=0), {})["collinear"].columns == ("x1", "x3")
    assert sorted(findings(with_outliers(), {})["outliers"].rows) == [4, 20]


OVERLAPPING = random_data("binary_cross_entropy", features=1)


@pytest.mark.parametrize(
    ("data", "options", "cause"),
    [
        (OVERLAPPING, {"cost": "sigmoid_mse", "learning_rate": 1e-4}, "slow.rate"),
        (SEPARABLE, {"cost": "sigmoid_mse", "learning_rate": 1, "start": [-30, 0]}, "plateau"),
        (LINE, {"learning_rate": 0.1, "decay": 1e-15}, "slow.decay"),
        (
            OVERLAPPING,
            {"cost": "binary_cross_entropy", "learning_rate": 100, "steps": 2},
            "oscillating",
        ),
        (LINE, {"learning_rate": 0.95, "batch_size": 1}, "diverged.too_long"),
    ],
)
def test_the_verdict_names_the_real_cause(data, options, cause):
    verdict = costlib.diagnose(run_with(data, options))[0]
    assert verdict.message.key.startswith(f"finding.{cause}")


def test_a_penalty_does_not_keep_a_rate_that_it_would_make_diverge():
    options = {"cost": "binary_cross_entropy", "learning_rate": 200}
    fix = findings(SEPARABLE, options)["separable"].fix
    assert run_with(SEPARABLE, {**options, **fix}).status == "converged"


def test_jitter_is_put_down_to_the_rate_at_the_end():
    options = {"batch_size": 1, "learning_rate": 0.1, "decay": 0.5}
    assert "at the rate 0.05 " in str(findings(LINE, options)["oscillating"])
