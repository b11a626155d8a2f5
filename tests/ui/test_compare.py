import numpy as np
import pytest

from costlib.export.saved import write_link
from costlib.workspace.choosing.presets import PRESETS
from tests.comparisons import rates
from tests.ui.driver import key, open_app, rerun, said, scenes, workspace


def preset(name, sample=None):
    app = open_app("compare")
    if sample:
        rerun(app.selectbox(key=key(app, "source")).set_value(f"sample:{sample}"))
    return rerun(app.button(key=f"preset-{name}").click())


def kinds(app):
    return [panel["kind"] for panel in scenes(app)["compare"]["panels"]]


def test_it_opens_on_a_slow_a_right_and_a_diverging_rate():
    app = open_app("compare")
    table = said(app)
    assert table.index("<td>slow") < table.index("<td>converged") < table.index("<td>diverged")
    assert kinds(app) == ["fit", "surface", "curve", "contour"]
    assert "stability limit" in str(scenes(app)["sweep"]["panels"][0]["legend"])


@pytest.mark.parametrize("name", PRESETS)
def test_each_preset_sets_up_runs_that_differ(name):
    app = preset(name, {"bases": "overlapping", "penalties": "marks", "starts": "xor"}.get(name))
    labels = [readout["label"] for readout in scenes(app)["compare"]["readouts"]]
    assert len(set(labels)) == len(workspace(app).comparison) > 1


def test_other_objectives_get_a_landscape_each_and_share_the_fit():
    assert kinds(preset("mse_mae")) == ["fit", "curve", "contour", "contour"]


@pytest.mark.parametrize(
    ("name", "sample", "factor"), [("half", None, 0.5), ("bases", "overlapping", 1 / np.log(2))]
)
def test_at_one_pinned_rate_the_factor_shows_in_the_cost_and_the_step(name, sample, factor):
    plain, scaled = scenes(preset(name, sample))["compare"]["tracks"]
    assert scaled["costs"][0] == pytest.approx(factor * plain["costs"][0])
    assert scaled["params"][1] == pytest.approx(factor * np.array(plain["params"][1]), rel=1e-5)


def test_runs_can_be_edited_copied_up_to_six_and_removed():
    app = open_app("compare")
    for _ in range(3):
        rerun(app.button(key="add-run").click())
    assert app.button(key="add-run").disabled
    rerun(app.selectbox(key=key(app, "compared-optimizer")).set_value("adam"))
    assert [run.optimizer for run in workspace(app).comparison] == ["gd"] * 5 + ["adam"]
    assert len(workspace(rerun(app.button(key="remove-run").click())).comparison) == 5
    assert workspace(app).settings.optimizer == "gd"


def test_momentum_beats_plain_descent_in_the_race():
    plain, momentum, *_ = scenes(preset("optimizers"))["compare"]["tracks"]
    assert momentum["costs"][-1] < plain["costs"][-1] / 2


def test_three_rates_says_so_where_no_rate_is_too_large():
    assert "no minimum to overshoot" in said(preset("rates", "separable"))
    assert "<td>oscillating" in said(preset("rates", "iris"))


def test_a_stopped_run_says_where_and_why_in_place_of_a_final_cost():
    app = open_app("compare", **write_link(rates("line", 1e200, 0.16, 0.58)))
    table, shown = said(app), scenes(app)
    assert '"Final cost">stopped at step 1: numerical overflow<' in table
    assert '"Final cost">stopped at step 44: the cost blew up to 4.47×10¹⁵<' in table
    assert table.count('"Above the minimum">—<') == 2
    assert [entry.get("stopped") for entry in shown["compare"]["readouts"]] == [
        "overflow at step 1",
        None,
        "diverged, stopped at step 44",
    ]
    overflowed, sound, runaway = shown["sweep"]["panels"][0]["layers"][0]["marks"]
    assert overflowed["at"][1] == runaway["at"][1] > sound["at"][1]


def test_choosing_a_run_changes_nothing_else_in_the_scene_and_builds_none(monkeypatch):
    app = open_app("compare")
    before = scenes(app)["compare"]
    monkeypatch.delattr("costlib.ui.compare.results.comparison_scene")
    rerun(app.button_group(key=key(app, "edited-run")).set_value(2))
    assert before["chosen"] == 0
    assert scenes(app)["compare"] == before | {"chosen": 2}
