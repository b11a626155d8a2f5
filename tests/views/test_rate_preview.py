import base64
import json

import numpy as np
import pytest

import costlib
from costlib.core.descent.rate_paths import kept_steps, rate_paths
from costlib.text import ENGLISH
from costlib.views.panels.arithmetic.inspector import frames_to_work_out, inspector
from costlib.views.rate import slider_rates
from costlib.views.rate_preview import can_preview, rate_preview
from costlib.views.static.figures import lone_track
from costlib.views.wire import to_json
from costlib.workspace import Workspace
from costlib.workspace.results.results import Results
from tests.datasets import houses, random_data

RATES = [1e-3, 0.05, 0.3, 1.5, 40.0, 1e200]
CASES = [
    ("mse", {}, {}),
    ("mae", {}, {"decay": 0.1}),
    ("mse", {"l1": 0.2}, {}),
    ("huber", {"l2": 0.1}, {"optimizer": "momentum", "batch_size": 7, "seed": 3}),
    ("binary_cross_entropy", {"class_weight": "balanced"}, {"optimizer": "adam"}),
    ("cross_entropy", {}, {"optimizer": "rmsprop"}),
    ("binary_cross_entropy", {"family": costlib.Network((3,))}, {}),
]


def preview_of(run):
    rates = slider_rates(run, ENGLISH)
    return rate_preview(lone_track(run), rates, rate_paths(run, rates))


def unpacked(array):
    return np.frombuffer(base64.b64decode(array["bdata"]), array["dtype"])


@pytest.mark.parametrize(("cost", "problem", "plan"), CASES)
def test_each_path_is_the_run_that_its_rate_makes_alone(cost, problem, plan):
    objective = costlib.Objective(random_data(cost, 40, 2), cost, **problem)
    paths = rate_paths(costlib.descend(objective, **plan), RATES)
    for rate, path in zip(RATES, paths, strict=True):
        alone = costlib.descend(objective, learning_rate=rate, **plan)
        assert path.steps[-1] == len(alone.costs) - 1
        assert path.costs == pytest.approx(alone.costs[path.steps], rel=1e-4)
        assert path.params == pytest.approx(alone.params[path.steps], rel=1e-4, abs=1e-9)


@pytest.mark.parametrize(
    ("sample", "changes"),
    [
        ("iris", {}),
        ("overlapping", {}),
        ("line", {"optimizer": "rmsprop"}),
        ("outliers", {"cost": costlib.TypedLoss("ln(1 + (r/2)^2)")}),
    ],
)
def test_a_chaotic_rate_ends_as_its_own_run_does_or_has_no_path(sample, changes):
    workspace = Workspace.of_sample(sample).with_settings(**changes)
    run = Results(workspace, ENGLISH).run(workspace.settings)
    rates = slider_rates(run, ENGLISH)
    paths = dict(zip(rates, rate_paths(run, rates), strict=True))
    assert sum(map(bool, paths.values())) > 20
    for rate in filter(paths.get, rates):
        alone = costlib.descend(run.objective, run.optimizer, rate)
        assert paths[rate].costs[-1] == pytest.approx(alone.costs[-1], rel=1e-6, abs=0)
        assert paths[rate].params[-1] == pytest.approx(alone.params[-1], rel=1e-6, abs=0)


@pytest.mark.parametrize("count", [0, 1, 47, 48, 200, 501, 2000])
def test_kept_steps_have_both_ends_and_both_sides_of_a_zigzag(count):
    steps = kept_steps(count)
    assert (steps[0], steps[-1]) == (0, count)
    assert len(steps) <= 48
    assert (np.diff(steps)[:-1] % 2 == 1).all()


def test_a_preview_on_a_line_is_the_closed_form_of_plain_descent():
    run = costlib.descend(costlib.Objective(houses()), steps=100)
    preview = json.loads(to_json(preview_of(run)))
    path = preview["paths"][preview["rates"].index(0.01)]
    # With a standardised feature, each step leaves 1 − 2α of the way to the mean.
    mean, steps = houses().y.mean(), unpacked(path["steps"])
    assert unpacked(path["way"]["v"]) == pytest.approx(mean * (1 - 0.98**steps), rel=1e-6)
    assert path["last"]["v"] == pytest.approx(mean * (1 - 0.98**100), rel=1e-6)


def test_a_preview_with_held_out_classes_ends_on_that_runs_figures():
    train, held = random_data("binary_cross_entropy", 90, 3).split(0.3, 0)
    objective = costlib.Objective(train, "binary_cross_entropy")
    preview = preview_of(costlib.descend(objective, held_out=held))
    last = preview["paths"][preview["rates"].index(0.02)]["last"]
    alone = costlib.descend(objective, learning_rate=0.02, held_out=held)
    assert last["heldCosts"] == pytest.approx(alone.costs_on(held)[-1], rel=1e-6)
    assert last["accuracy"] == pytest.approx(100 * alone.quality().accuracy, rel=1e-6)


def test_newton_and_large_data_have_no_preview():
    small, large = (costlib.Objective(random_data("mse", rows, 1)) for rows in (1000, 1001))
    assert can_preview(costlib.descend(small))
    assert not can_preview(costlib.descend(small, "newton"))
    assert not can_preview(costlib.descend(large))


@pytest.mark.parametrize(
    "plan", [{}, {"optimizer": "adam", "batch_size": 9}, {"optimizer": "newton"}]
)
def test_one_step_worked_out_alone_is_that_step_of_the_whole_sheet(plan):
    objective = costlib.Objective(
        random_data("binary_cross_entropy", 25, 2), "binary_cross_entropy"
    )
    track, lines = lone_track(costlib.descend(objective, steps=9, **plan)), np.arange(25)
    whole, alone = inspector(track, lines, ENGLISH), inspector(track, lines, ENGLISH, range(6, 7))
    assert alone["frames"] == [None] * 6 + [whole["frames"][6]] + [None] * 3


def test_only_large_data_is_worked_out_a_step_at_a_time():
    small, large = (
        lone_track(costlib.descend(costlib.Objective(random_data("mse", rows, 1))))
        for rows in (100, 200_000)
    )
    assert frames_to_work_out(small, 17) == range(201)
    assert [large.steps[frames_to_work_out(large, k)].tolist() for k in (-1, 17, 999)] == [
        [0],
        [17],
        [200],
    ]
