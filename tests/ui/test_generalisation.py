from dataclasses import replace
from io import StringIO

import numpy as np
import pandas as pd
import pytest

import costlib
from costlib.export.saved import read_file, write_file
from costlib.text import ENGLISH
from costlib.views.registry import VIEWS
from costlib.workspace import Source, Workspace
from costlib.workspace.choosing.set_ups import SET_UPS
from costlib.workspace.results.results import Results
from tests.ui.driver import edit_stage, open_app, rerun, said, scenes, workspace
from tests.ui.test_explorer import final_cost, select, type_in


def run_of(made):
    return Results(made, ENGLISH).run(made.settings)


def set_up(name):
    return select(open_app(), "source", f"set-up:{name}")


@pytest.mark.parametrize(("sample", "cost"), [("outliers", "huber"), ("iris", "cross_entropy")])
def test_held_out_rows_take_no_part(sample, cost):
    before = Workspace.of_sample(sample).with_settings(cost=cost, held_out=0.3, degree=2)
    # Under the other rules a row whose cells change is another row.
    before = before.with_settings(split_by="position")
    frame, rows = before.source.table.frame.copy(), run_of(before).held_out.data.rows
    frame.loc[rows, frame.select_dtypes("number").columns] *= -40
    after = replace(before, source=Source("upload", "", costlib.Table.from_frame(frame)))
    lands = [Results(each, ENGLISH).landscape([each.settings]).costs for each in (before, after)]
    ours, theirs = run_of(before), run_of(after)
    assert np.array_equal(ours.params, theirs.params)
    assert np.array_equal(*lands)
    assert ours.objective.minimum().cost == theirs.objective.minimum().cost
    assert theirs.held_out_costs[-1] > 10 * ours.held_out_costs[-1]


def test_overfitting_is_said_and_a_click_on_a_degree_ends_it():
    app = set_up("overfitting")
    assert "The model overfits" in said(app)
    scene = scenes(app)["explorer"]
    degree, curve = scene["panels"][1:3]
    assert degree["tool"]["options"] == list(range(1, 13))
    assert 0 < curve["jump"]["step"] == np.argmin(scene["tracks"][0]["heldCosts"]) < 200
    assert sum(scene["values"]["heldOut"]) in (9, 10)
    assert "overfits" not in said(edit_stage(app, **{degree["tool"]["value"]: 3}))
    assert workspace(app).settings.degree == 3


def test_the_threshold_moves_the_decisions_and_not_the_run():
    app = set_up("rare_class")
    assert "Balance the classes (another problem)" in [button.label for button in app.button]
    before = scenes(app)["explorer"]
    after = scenes(edit_stage(app, threshold=0.1))["explorer"]
    assert (after["play"], after["finalCost"]) == (before["play"], before["finalCost"])
    found = [scene["panels"][2]["layers"][0]["counts"][-1][1][1] for scene in (before, after)]
    assert found[0] < 7 < found[1]


def test_l1_drops_a_term_that_l2_keeps():
    made = SET_UPS["penalties"].workspace()
    ridge, lasso = (Results(made, ENGLISH).run(run).model.weights for run in made.comparison)
    assert (ridge[1] != 0, lasso[1] == 0, lasso[0] != 0) == (True, True, True)
    app = type_in(
        select(open_app(), "source", "sample:marks"), "run-l1", str(made.comparison[1].l1)
    )
    assert ("·study" in said(app), "·shoe" in said(app)) == (True, False)


def test_a_drawing_with_too_few_points_waits_for_more():
    app = select(rerun(open_app().button(key="blank_line").click()), "held_out", 0.3)
    points = {"x": list(range(10)), "y": [1.5, 2, 2, 3, 5, 5, 6, 8, 8, 9.5]}
    few = edit_stage(app, points={axis: values[:3] for axis, values in points.items()})
    assert "too few to hold out" in str(scenes(few)["explorer"]["panels"])
    assert final_cost(edit_stage(app, points=points)) < 1
    assert "On the 3 held-out rows" in said(app)


@pytest.mark.parametrize(
    ("sample", "cost"),
    [
        ("marks", "quantile"),
        ("ice_creams", "poisson"),
        ("wave", "typed"),
        ("faults", "hinge"),
        ("separable", "cross_entropy"),
        ("rings", "typed"),
        ("iris", "cross_entropy"),
    ],
)
@pytest.mark.few_cases(5)
def test_everything_at_once_in_every_view_and_export(sample, cost):
    app = select(select(open_app(), "source", f"sample:{sample}"), "run-cost", cost)
    type_in(type_in(select(app, "held_out", 0.25), "run-l1", "0.01"), "run-batch_size", "9")
    if workspace(app).settings.task != "regression":
        rerun(app.toggle(key="run-balanced:en").set_value(True))
    made = workspace(edit_stage(app, inspect=True, threshold=0.4))
    assert read_file(write_file(made)).settings == made.settings
    for page in ("explorer", "compare"):
        rerun(app.switch_page(f"pages/{page}.py"))
        for first in range(0, len(VIEWS), 4):
            panels = scenes(edit_stage(app, page, panels=list(VIEWS)[first:]))[page]["panels"]
            assert all(panel["figure"] or panel["tables"] for panel in panels)
    run, table = run_of(made), made.source.table.frame
    rows = pd.read_csv(StringIO(costlib.export.examples_csv(run)))
    assert rows.iloc[:, 1].tolist() == table[made.features[0]].tolist()
    held = rows[rows["held out"] == 1]
    mean = np.average(held.filter(like="loss").iloc[:, 0], weights=held.get("class weight"))
    assert pd.read_csv(StringIO(costlib.export.trajectory_csv(run)))["held-out cost"].iloc[
        -1
    ] == pytest.approx(mean)
    assert "held-out rows" in costlib.export.html(run)
    assert "held-out cost" in [trace.name for trace in costlib.figures.curve(run).data]
    assert "-open" in costlib.figures.fit(run).to_json()
