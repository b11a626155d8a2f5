"""Every run of a comparison is readable, whatever the others do."""

import json

import numpy as np
import pytest

from costlib.core.costs.registry import COSTS
from costlib.samples import sample_table
from costlib.text import ENGLISH, Translator
from costlib.ui.compare.results import compared_scene, compared_tracks
from costlib.views.scenes import comparison_scene
from costlib.views.wording.run_labels import numbered_runs, run_labels
from costlib.workspace import Settings
from costlib.workspace.results.results import Results
from tests.comparisons import own, rates, ready

SOUND = {"learning_rate": 0.005}, {"learning_rate": 0.16}
PORTUGUESE = Translator("pt-BR")


def tracks_of(workspace):
    return compared_tracks(Results(workspace, ENGLISH))


def scene_of(workspace):
    return json.loads(compared_scene(Results(workspace, ENGLISH), tracks_of(workspace)))


def panel(workspace, kind):
    return next(each for each in scene_of(workspace)["panels"] if each["kind"] == kind)


def test_mse_and_mae_each_fall_from_all_of_their_initial_cost():
    curve = panel(ready("outliers", "mse_mae"), "curve")
    figure, frame = curve["figure"], sample_table("outliers").frame
    mse, mae = (trace["y"] for trace in figure["data"][:2])
    least = np.polyfit(frame["area"], frame["price"], 1, full=True)[1][0]
    assert mse[0] == mae[0] == 100
    assert mse[-1] == pytest.approx(100 * least / np.sum(frame["price"] ** 2), rel=1e-3)
    assert 0 < mae[-1] < 25
    assert figure["layout"]["yaxis"]["title"]["text"] == "&#37; of initial cost"
    assert 100 < figure["layout"]["yaxis"]["range"][1] < 110
    assert curve["layers"][1]["scale"] == pytest.approx(100 / frame["price"].abs().mean())
    assert curve["legend"][0]["label"] == "each cost's minimum"


@pytest.mark.parametrize(
    ("sample", "name", "ratio"), [("line", "half", 0.5), ("overlapping", "bases", 1)]
)
def test_only_costs_in_one_unit_share_a_scale(sample, name, ratio):
    first, second = panel(ready(sample, name), "curve")["figure"]["data"][:2]
    assert second["y"][0] / first["y"][0] == pytest.approx(ratio, rel=1e-4)


@pytest.mark.parametrize(
    ("sample", "sound", "wild"),
    [
        ("iris", [{"learning_rate": 0.1}, {"learning_rate": 4.1}], {"learning_rate": 120}),
        ("line", SOUND, {"optimizer": "rmsprop", "learning_rate": 100}),
        ("line", SOUND, {"learning_rate": 0.4, "batch_size": 1}),
        ("line", SOUND, {"learning_rate": 1e200}),
        ("separable", [{"learning_rate": 0.1}, {"learning_rate": 3}], {"learning_rate": 1e4}),
    ],
)
def test_the_windows_follow_the_runs_that_behave(sample, sound, wild):
    alone, beside = (tracks_of(own(sample, *runs))[0] for runs in (sound, [*sound, wild]))
    for axis in ("u", "v"):
        assert np.ptp(getattr(beside.land, axis)) < 2 * np.ptp(getattr(alone.land, axis))
    top = panel(own(sample, *sound, wild), "curve")["figure"]["layout"]["yaxis"]["range"][1]
    assert 1 < top / alone.run.costs[0] < 1.5


def test_a_lone_run_that_shoots_up_is_shown_whole():
    workspace = own("line", {"optimizer": "rmsprop", "learning_rate": 100})
    (track,) = tracks_of(workspace)
    top = panel(workspace, "curve")["figure"]["layout"]["yaxis"]["range"][1]
    assert top > track.run.costs.max() > 1000 * track.run.costs[0]
    assert track.land.u[-1] > track.run.params[:, 0].max()


def test_a_wild_run_lies_deepest_and_a_noisy_one_behind_a_smooth_one():
    wild, noisy = ({"learning_rate": rate, "batch_size": 1} for rate in (0.4, 0.05))
    tracks = scene_of(own("outliers", noisy, wild, {"learning_rate": 0.05}))["tracks"]
    assert [(track["depth"], track["wild"]) for track in tracks] == [
        (1, False),
        (2, True),
        (0, False),
    ]


def test_a_slices_share_is_that_of_the_paths_on_show():
    # The last rate's first step is already out of view.
    *sound, _ = tracks = tracks_of(rates("curve", 0.01, 0.45, 50))
    covariance = sum(np.cov(track.run.params.T) for track in sound)
    directions = tracks[0].land.plane.directions
    expected = np.trace(directions @ covariance @ directions.T) / np.trace(covariance)
    assert tracks[0].land.share == pytest.approx(expected)
    assert tracks_of(ready("curve", "rates"))[0].land.share > 0.9


@pytest.mark.parametrize("cost", COSTS)
@pytest.mark.parametrize("values", [(1e-300, 1e140), (1e3, 1e140, 1e300)])
def test_any_rates_in_any_units_give_a_scene_with_every_run(cost, values):
    regression = COSTS[cost].task == "regression"
    sample, other = ("curve", "mae") if regression else ("separable", "sigmoid_mse")
    sample = "ice_creams" if cost == "poisson" else sample
    runs = [{"cost": cost, "learning_rate": value, "steps": 9} for value in values]
    curve = panel(own(sample, *runs, runs[-1] | {"cost": other}), "curve")
    low, high = curve["figure"]["layout"]["yaxis"]["range"]
    assert all(low < trace["y"][0] < high for trace in curve["figure"]["data"][: len(runs) + 1])


@pytest.mark.parametrize(
    ("runs", "names"),
    [
        ([{"delta": 2}, {"cost": "mae"}], ["MSE", "MAE"]),
        (
            [{"cost": "huber", "delta": 2}, {"cost": "huber"}, {"delta": 3}],
            ["Huber, δ = 2", "Huber, auto δ", "MSE"],
        ),
        ([{}, {"steps": 50}, {"steps": 1}], ["200 steps", "50 steps", "1 step"]),
        ([{}, {"learning_rate": 0.1}], ["auto α", "α = 0.1"]),
        ([{"learning_rate": 0.48721}, {"learning_rate": 0.48724}], ["α = 0.48721", "α = 0.48724"]),
        ([{"seed": 3}, {"l2": 0.1}], ["λ = 0", "λ = 0.1"]),
        ([{"batch_size": 1}, {"batch_size": 1, "seed": 3}], ["seed 0", "seed 3"]),
        ([{"momentum": 0.5}, {"degree": 2}], ["degree 1", "degree 2"]),
        (
            [{"optimizer": "momentum"}, {"optimizer": "momentum", "momentum": 0.5}],
            ["μ = 0.9", "μ = 0.5"],
        ),
        ([{}, {"decay": 1}, {"decay": 0.1}], ["auto decay", "no decay", "decay to 0.1 × α"]),
        ([{}, {"start": (1, 2.5)}], ["from the origin", "from (1; 2.5)"]),
        ([{"log_base": 2}, {}], ["MSE", "MSE"]),
    ],
)
def test_a_run_is_named_by_the_settings_that_apply_and_differ(runs, names):
    assert run_labels([Settings(**run) for run in runs], ENGLISH) == names


def test_a_batch_as_large_as_the_data_is_named_a_full_batch():
    tracks = tracks_of(own("line", {"batch_size": 5000}, {"batch_size": 4}))
    assert [track.label for track in tracks] == ["full batch", "mini-batch of 4"]


def test_runs_are_listed_as_in_a_sentence():
    title = panel(own("line", {}, {"cost": "mae"}, {"steps": 9}), "contour")["title"]
    assert title.startswith("Runs 1 and 3 · ")
    assert numbered_runs([1], ENGLISH) == "Run 2"
    assert numbered_runs([0, 2, 3], PORTUGUESE) == "Execuções 1, 3 e 4"


def test_a_path_that_covers_another_is_dashed():
    race = tracks_of(ready("line", "optimizers"))
    assert sum(track.is_dashed for track in race if track.run.optimizer in ("adagrad", "rmsprop"))
    apart = own("line", {"start": (-5, 0)}, {"start": (5, 90)})
    assert not any(track.is_dashed for track in tracks_of(apart))


def test_each_run_has_its_own_confusion_matrix():
    workspace = own("iris", {"steps": 1}, {"steps": 200})
    shown = comparison_scene(tracks_of(workspace), ENGLISH, ["confusion"])["panels"]
    right = [np.trace(each["layers"][0]["counts"][-1]) for each in shown]
    assert [each["title"][-1] for each in shown] == ["1", "2"]
    assert right[0] < right[1]
