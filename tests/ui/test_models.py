import pytest

import costlib
from costlib.export.saved import read_file, write_file
from costlib.text import ENGLISH
from costlib.views.registry import VIEWS
from costlib.views.wire import to_json
from costlib.views.wording.run_labels import run_labels
from costlib.workspace.choosing.families import CURVES, FUNCTIONS
from costlib.workspace.results.results import Results
from tests.ui.driver import edit_stage, key, open_app, rerun, said, scenes, upload, workspace
from tests.ui.test_explorer import final_cost, select, type_in


def sample(name):
    return select(open_app(), "source", f"sample:{name}")


def press(app, name):
    return rerun(app.button(key=name).click())


def run_of(app):
    return Results(workspace(app), ENGLISH).run(workspace(app).settings)


def in_every_view_and_export(app):
    made = workspace(edit_stage(app, inspect=True))
    assert read_file(write_file(made)).settings == made.settings
    for page in ("explorer", "compare"):
        rerun(app.switch_page(f"pages/{page}.py"))
        for first in range(0, len(VIEWS), 4):
            panels = scenes(edit_stage(app, page, panels=list(VIEWS)[first:]))[page]["panels"]
            assert all(panel["figure"] or panel["tables"] for panel in panels)
    run = run_of(app)
    assert "<html" in costlib.export.html(run)
    assert len(costlib.export.trajectory_csv(run).splitlines()) == len(run.costs) + 1
    assert all(draw(run).data for draw in (costlib.figures.surface, costlib.figures.contour))


@pytest.mark.parametrize(
    "name", ["penguins", "rings", "iris", "ice_creams", "overlapping", "marks"]
)
@pytest.mark.few_cases(3)
def test_choosing_a_network_gives_settings_that_learn(name):
    app = sample(name)
    linear = final_cost(app)
    assert final_cost(select(app, "run-family", "network")) < 1.02 * linear
    assert scenes(app)["explorer"]["panels"][1]["kind"] == "network"
    in_every_view_and_export(select(app, "held_out", 0.3))


def test_a_networks_controls():
    app = type_in(sample("xor"), "run-hidden", "16, 16; 16")
    assert workspace(app).settings.family.hidden == (16, 16, 16)
    assert len(to_json(scenes(app)["explorer"])) < 400_000
    before = final_cost(app)
    assert final_cost(press(app, "run-another")) != before
    assert "from 1 to 16" in said(type_in(app, "run-hidden", "17"))
    assert "start alike" in said(type_in(app, "run-start", "0"))
    cure = next(button for button in app.button if button.label == "Start from random weights")
    assert "start alike" not in said(rerun(cure.click()))


def test_compare_races_four_starts():
    app = rerun(sample("moons").switch_page("pages/compare.py"))
    assert len({track["costs"][0] for track in scenes(app)["compare"]["tracks"]}) == 4


@pytest.mark.parametrize("name", CURVES)
def test_the_ready_curves(name):
    app = press(select(sample("wave"), "run-family", "curve"), f"run-curve-{name}")
    in_every_view_and_export(app)


def test_a_curve_is_typed_and_started():
    app = type_in(sample("growth"), "run-curve", "y = a x + L")
    type_in(app, "run-curve-of-a", "2,5")
    assert run_of(app).params[0, 0] == 2.5
    assert run_of(type_in(app, "run-curve", "L + a x")).params[0, 1] == 2.5
    type_in(app, "run-curve", "a x + L")
    assert "height (cm) = 3." in said(app)
    assert "character 3" in said(type_in(app, "run-curve", "a kx2"))
    # Another curve's a has nothing to do with this one's, but a mended mistake keeps it.
    assert run_of(type_in(app, "run-curve", "a*exp(k*x)")).params[0, 0] != 2.5
    assert run_of(type_in(app, "run-curve", "ax + L")).params[0, 0] == 2.5


COOLING = "room,minutes,heat\n" + "".join(
    f"{20 + m % 3},{m},{21 + 70 * 0.95**m:.2f}\n" for m in range(0, 60, 2)
)


def test_the_features_that_a_curve_dropped_come_back_with_the_line():
    app = select(upload(open_app(), "cool.csv", COOLING.encode()), "run-family", "curve")
    assert workspace(app).features == ("minutes",)
    assert set(workspace(select(app, "run-family", "linear")).features) == {"room", "minutes"}


def test_a_curve_arrives_on_compare_and_has_no_degree_in_its_label():
    app = rerun(upload(open_app(), "cool.csv", COOLING.encode()).switch_page("pages/compare.py"))
    select(app, "compared-family", "curve")
    runs = workspace(app).comparison
    curve = next(run for run in runs if not run.family.is_linear)
    assert Results(workspace(app), ENGLISH).run(curve).status == "converged"
    line = next(run for run in runs if run is not curve).changed(degree=5)
    labels = run_labels([line, curve], ENGLISH)
    assert labels[0].startswith("polynomial")
    assert "degree" not in labels[1]


@pytest.mark.parametrize("name", FUNCTIONS)
def test_the_ready_functions_hide_what_needs_data(name):
    app = press(sample("function"), f"run-function-{name}")
    landscapes = set() if name in ("parabola", "two_dips") else {"surface", "contour"}
    offered = {view["name"] for view in scenes(app)["explorer"]["views"]}
    assert offered == {"curve", "slope", "steps", *landscapes}
    assert not {key(app, "target"), key(app, "run-cost"), key(app, "held_out")} & {
        box.key for box in app.selectbox
    }
    in_every_view_and_export(app)
    assert len(scenes(press(app, "preset-optimizers"))["compare"]["tracks"]) == 6
    assert "has no data" in said(rerun(app.switch_page("pages/data.py")))


def test_inside_a_step_on_a_function():
    app = edit_stage(
        type_in(sample("function"), "run-start", "x = 1, y = 1"), rate=0.1, inspect=True
    )
    sheet = scenes(app)["explorer"]["inspector"]
    assert (sheet["losses"], sheet["frames"][0]["update"]) == (
        None,
        [[1, 1], [2, 6], [-0.2, -0.6], [0.8, 0.4]],
    )


@pytest.mark.parametrize(
    "formula", ["sqrt(x) + y^2", "ln(1 - x^2 - y^2)", "1/(x y)", "5 + 0x", "exp(x y)", "tan(x)"]
)
def test_an_awkward_function(formula):
    app = type_in(sample("function"), "run-function", formula)
    assert workspace(app).settings.family.formula == formula
    in_every_view_and_export(app)
