"""What a change would otherwise cost the visitor is kept, or can be brought back."""

import gc

import pytest

from costlib import read_table
from costlib.workspace import Source
from costlib.workspace.choosing.first_run import with_chosen_columns
from costlib.workspace.editing.table_edits import with_typed, without_rows
from costlib.workspace.memory import BUDGET, Memo
from costlib.workspace.memory.budget import PROCESS_BYTES
from tests.ui.driver import edit_stage, key, open_app, rerun, scenes, upload, workspace

PUPILS = b"hours,age,grade,result\n1,20,3.5,no\n2,31,4,no\n4,22,6,yes\n3,25,6.5,no\n5,27,9,yes\n"


def select(app, name, value):
    return rerun(app.selectbox(key=key(app, name)).set_value(value))


def go(app, page):
    return rerun(app.switch_page(f"pages/{page}.py"))


def press(app, name):
    return rerun(app.button(key=name).click())


def steps_compared(app):
    return [run.steps for run in workspace(app).comparison]


def with_own_comparison(app):
    rerun(go(app, "compare").text_input(key=key(app, "compared-steps")).set_value("77"))
    assert steps_compared(app) == [77, 200, 200]
    return go(app, "explorer")


def test_an_edited_large_table_outlasts_the_next_upload():
    content = b"x,z,y\n" + b"".join(b"%d.5,%d,%d.25\n" % (k % 97, k % 7, k) for k in range(40_000))
    app = upload(open_app(), "large.csv", content)
    visit = app.session_state["visit"]
    edited = with_typed(visit.workspace, 2, 0, [["-4"]], ".")
    visit.shelf.put(edited, visit.workspace.source)
    visit.workspace = edited
    upload(upload(app, "large.csv", content), "pupils.csv", PUPILS)
    assert workspace(select(app, "source", "own:1")).source.table.frame["x"][0] == -4


def test_a_comparison_outlasts_other_features_and_another_positive_class():
    app = with_own_comparison(upload(open_app(), "pupils.csv", PUPILS))
    runs = workspace(app).comparison
    rerun(app.multiselect(key=key(app, "features")).set_value(["hours"]))
    select(app, "positive", "no")
    assert workspace(go(app, "compare")).comparison == runs


def test_a_comparison_that_another_target_alters_can_be_brought_back():
    app = with_own_comparison(upload(open_app(), "pupils.csv", PUPILS))
    before = workspace(app)
    go(select(app, "target", "grade"), "compare")
    assert steps_compared(app) == [77, 200, 200]
    assert {run.cost for run in workspace(app).comparison} == {"mse"}
    assert workspace(rerun(app.button(key="undo").click())) == before


def test_a_comparison_does_not_stand_in_the_way_of_more_features():
    names = [f"x{k}" for k in range(6)]
    rows = (",".join(str((row * k * 7 + row**2) % 23 / 2) for k in range(7)) for row in range(30))
    app = upload(open_app(), "a.csv", "\n".join([",".join([*names, "y"]), *rows]).encode())
    rerun(app.multiselect(key=key(app, "features")).set_value(["x0"]))
    before = workspace(select(go(app, "compare"), "compared-degree", 6))
    rerun(go(app, "explorer").multiselect(key=key(app, "features")).set_value(names))
    assert workspace(app).features == tuple(names)
    assert workspace(rerun(go(app, "compare").button(key="undo").click())) == before


def test_a_comparison_that_ready_ones_replace_can_be_brought_back():
    app = go(with_own_comparison(open_app()), "compare")
    for name in ("preset-scaling", "preset-half", "remove-run", "undo", "undo"):
        press(app, name)
    assert steps_compared(press(app, "undo")) == [77, 200, 200]
    assert workspace(press(app, "redo")).preset == "scaling"


def test_a_ready_comparison_is_set_up_again_for_other_columns():
    app = go(upload(open_app(), "pupils.csv", PUPILS), "compare")
    rerun(app.button(key="preset-scaling").click())
    go(select(go(app, "explorer"), "target", "grade"), "compare")
    assert [(run.cost, run.standardize) for run in workspace(app).comparison] == [
        ("mse", False),
        ("mse", True),
    ]


def test_a_comparison_on_a_sample_goes_to_the_menu_when_other_data_is_opened():
    app = select(with_own_comparison(open_app()), "source", "sample:iris")
    assert app.selectbox(key=key(app, "source")).options[0].endswith("(my settings)")
    assert steps_compared(select(app, "source", "own:1")) == [77, 200, 200]


@pytest.mark.parametrize("first", ["regression", "cross_entropy"])
def test_work_on_one_lessons_set_up_outlasts_the_next(first):
    def open_set_up(lesson):
        rerun(go(app, lesson).button(key=f"explore-{lesson}").click())
        go(app, "explorer")

    def type_steps(steps):
        rerun(app.text_input(key=key(app, "run-steps")).set_value(str(steps)))

    app = open_app()
    type_steps(11)
    open_set_up(first)
    type_steps(22)
    open_set_up("binary")
    select(app, "source", "sample:spiral")
    steps = [workspace(press(app, "undo")).settings.steps for _ in range(4)]
    assert (steps[1], steps[3]) == (22, 11)


@pytest.mark.parametrize(("line", "right"), [(2, "no"), (4, "yes")])
def test_every_run_follows_a_third_label_and_its_correction(line, right):
    chosen = with_chosen_columns(Source("upload", "a.csv", read_table(PUPILS))).with_positive("no")
    chosen = chosen.with_comparison((chosen.settings.changed(steps=9),))
    mistyped = with_typed(chosen, line, 3, [["yse"]], ".")
    assert {run.cost for run in (mistyped.settings, *mistyped.comparison)} == {"cross_entropy"}
    again = with_typed(with_typed(mistyped, 3, 0, [["2.5"]], "."), line, 3, [["yess"]], ".")
    assert with_typed(again, line, 3, [[right]], ".").choices == chosen.choices


def test_a_full_server_refuses_an_upload_until_a_table_is_removed(monkeypatch):
    content = b"x,y\n" + b"".join(b"%d.5,%d.25\n" % (k % 97, k) for k in range(300_000))
    app = upload(open_app("data"), "first.csv", content)
    before = workspace(app).source.name
    gc.collect()
    monkeypatch.setattr(BUDGET, "limit", PROCESS_BYTES + BUDGET.held + 62_000_000)
    monkeypatch.setattr(
        "costlib.workspace.editing.uploading.reading_memory", lambda *_, **__: 60_000_000
    )
    refusal = upload(app, "second.csv", content).error[0].value
    assert "remove a table" in refusal
    assert "Try again" not in refusal
    assert workspace(app).source.name == before
    rerun(app.button(key="do-remove-own:1").click())
    assert workspace(upload(rerun(app), "second.csv", content)).source.name == "second.csv"


def test_a_server_that_filled_up_still_takes_edits_of_small_data(monkeypatch):
    app = upload(open_app(), "pupils.csv", PUPILS)
    large = Memo(None)
    large.claim(200_000_000)
    monkeypatch.setattr(BUDGET, "limit", PROCESS_BYTES + BUDGET.held + 199_000_000)
    assert workspace(select(app, "run-cost", "sigmoid_mse")).settings.cost == "sigmoid_mse"
    assert len(workspace(go(app, "compare")).comparison) == 3


def test_undoing_an_upload_leaves_later_work_on_the_table_before_it():
    app = upload(upload(open_app(), "a.csv", PUPILS), "b.csv", PUPILS)
    go(select(with_own_comparison(select(app, "source", "own:1")), "source", "own:2"), "data")
    assert steps_compared(rerun(app.button(key="undo").click())) == [77, 200, 200]


def test_an_upload_and_the_work_on_it_can_be_undone_and_redone():
    app = go(with_own_comparison(upload(open_app(), "a.csv", PUPILS)), "data")
    assert workspace(press(press(app, "undo"), "undo")).source.kind == "sample"
    assert steps_compared(press(press(app, "redo"), "redo")) == [77, 200, 200]


def test_undoing_a_stray_click_gives_back_the_sample_itself():
    app = open_app()
    points = scenes(app)["explorer"]["values"]["points"]
    edit_stage(app, points={"x": [*points["x"], 1.0], "y": [*points["y"], 5.0]})
    assert workspace(edit_stage(app, undo=True)).source.is_shared
    assert not app.session_state["visit"].shelf.kept
    assert len(workspace(press(app, "redo")).source.table.frame) == len(points["x"]) + 1


def test_a_table_that_is_removed_for_good_cannot_be_undone_back():
    app = press(upload(open_app("data"), "a.csv", PUPILS), "do-remove-own:1")
    while not app.button(key="undo").disabled:
        assert workspace(press(app, "undo")).source.kind == "sample"
    assert not app.session_state["visit"].shelf.kept


def test_a_ready_comparison_is_set_up_again_when_points_are_erased():
    app = go(go(open_app(), "compare"), "explorer")
    rates, points = workspace(app).comparison, scenes(app)["explorer"]["values"]["points"]
    young = [at for at, age in enumerate(points["x"]) if age < 1]
    edit_stage(app, points={axis: [points[axis][at] for at in young] for axis in "xy"})
    assert workspace(go(app, "compare")).comparison[2].learning_rate > 1.5 * rates[2].learning_rate


def test_drawing_classes_keeps_the_network_and_a_ready_function_is_for_every_run():
    app = press(select(open_app(), "run-family", "network"), "blank_classes")
    assert workspace(app).settings.family.kind == "network"
    press(go(select(app, "source", "sample:function"), "compare"), "compared-function-rosenbrock")
    assert {"100" in run.family.formula for run in workspace(app).comparison} == {True}


def test_reading_an_edited_file_again_leaves_the_edited_table_in_the_menu():
    app = upload(open_app("data"), "a.csv", b"n;x;y\nA;1;2\nB;2;5\nC;4;7\nD;5;9\nTotal;12;23\n")
    visit = app.session_state["visit"]
    edited = without_rows(visit.workspace, [4], ".")
    visit.shelf.put(edited, visit.workspace.source)
    visit.workspace = edited
    select(rerun(app), "read_decimal", ".")
    kept = app.session_state["visit"].shelf.kept.values()
    assert [len(own.source.table.frame) for own in kept] == [4, 5]
