"""A course's conventions, and the numbers that its sheets ask for, on screen."""

import numpy as np
import pytest

from tests.lessons import reading
from tests.ui.driver import edit_stage, key, open_app, rerun, said, scenes, upload, workspace
from tests.ui.test_explorer import select, type_in
from tests.ui.test_models import in_every_view_and_export, press, run_of

SHEET = b"x,y\n1,2\n2,4\n3,5\n"
CARS = b"year,price\n2010,20000\n2014,31000\n2018,45000\n2022,55500\n"


def panel(app, name, page="explorer"):
    return scenes(edit_stage(app, page, panels=[name]))[page]["panels"][0]


def switch(app, name, value):
    return rerun(app.toggle(key=key(app, name)).set_value(value))


def sheet():
    return edit_stage(upload(open_app(course="ng"), "sheet.csv", SHEET), rate=0.1)


def test_the_course_in_the_address_stays_for_the_next_table_and_gives_its_steps():
    (table,) = panel(edit_stage(sheet(), digits="5"), "steps")["tables"]
    assert table["heads"] == ["step", "θ0", "θ1", "J", "∂J/∂θ0", "∂J/∂θ1"]
    assert table["rows"][0] == ["0", "0.00000", "0.00000", "7.50000", "−3.66667", "−8.33333"]
    assert table["rows"][2][1:3] == ["0.53000", "1.20444"]


def test_inside_a_step_writes_the_gradients_sum_out():
    inspector = scenes(edit_stage(sheet(), inspect=True))["explorer"]["inspector"]
    assert "(−2·1 − 4·2 − 5·3)/3" in str(inspector)


def test_a_start_follows_the_notation_and_is_echoed():
    app = type_in(sheet(), "run-start", "[-1, 2/3]")
    assert workspace(app).settings.start == pytest.approx((2 / 3, -1))
    assert "θ0 = −1, θ1 = 0.6666667" in said(app)


def test_a_start_is_in_the_users_own_units():
    app = type_in(upload(open_app(), "cars.csv", CARS), "run-start", "w = 3000, b = -6010000")
    run = run_of(app)
    assert run.settings.standardize
    assert run.costs[0] == pytest.approx(np.mean(np.array([0, 1000, -1000, 500]) ** 2))


def test_a_new_case_is_predicted_and_said_to_be_outside_the_data():
    app = type_in(switch(upload(open_app(), "cars.csv", CARS), "case", True), "case-0", "2030")
    line = np.polyfit([2010, 2014, 2018, 2022], [20000, 31000, 45000, 55500], 1)
    assert f"price = {np.polyval(line, 2030):.0f}" in said(app).replace("\u202f", "")
    assert "runs only from" in said(app)


@pytest.mark.parametrize("course", ["statquest", "scikit_learn"])
def test_the_conventions_work_in_every_view_and_export(course):
    app = select(open_app(), "run-course", course)
    type_in(type_in(app, "run-schedule", "1/(100 + t)"), "run-tolerance", "1/1000")
    in_every_view_and_export(type_in(switch(app, "case", True), "run-fixed", "w = -28"))


def test_one_free_parameter_gets_the_slope_in_place_of_the_landscapes():
    app = switch(sheet(), "run-intercept", False)
    shown = scenes(app)["explorer"]["panels"]
    assert not {"surface", "contour"} & {each["kind"] for each in shown}
    (tangent,) = next(each for each in shown if each["kind"] == "slope")["layers"]
    assert tangent["slopes"][0] == pytest.approx(-25 / 3)
    assert tangent["next"][0] == pytest.approx(2.5 / 3)


def test_a_cut_along_one_of_two_parameters_is_its_partial_derivative():
    (tangent,) = panel(edit_stage(sheet(), along=1), "slope")["layers"]
    b = np.array(tangent["places"])
    assert tangent["cuts"][0] == pytest.approx(((b[:, None] - [2, 4, 5]) ** 2).mean(1) / 2, 1e-4)
    assert tangent["slopes"][0] == pytest.approx(-11 / 3)


def test_a_sum_and_a_mean_are_a_ready_comparison():
    app = press(rerun(sheet().switch_page("pages/compare.py")), "preset-sum_mean")
    firsts = sorted(track["costs"][0] for track in scenes(app)["compare"]["tracks"])
    assert firsts == pytest.approx([7.5, 22.5])


def test_the_best_cost_by_hand_is_kept_while_the_answer_is_hidden():
    app = edit_stage(sheet(), hidden=True)
    for params in [1.5, 1], [1, 1]:
        edit_stage(app, start={"params": params, "byHand": True})
    # The first line's errors are 0.5, 0 and 0.5.
    assert "so far is 0.08333" in scenes(app)["explorer"]["byHand"]


def test_the_lesson_reproduces_mazurs_example():
    app = reading.open_lesson("networks")
    tables = [table for each in scenes(app)["backprop"]["panels"] for table in each["tables"]]
    new = {float(row[1]): float(row[3]) for row in tables[-1]["rows"]}
    assert "0.298371109" in tables[1]["title"]
    assert new[0.4] == pytest.approx(0.35891648, abs=1e-8)
    assert new[0.15] == pytest.approx(0.149780716, abs=1e-9)
    assert new[0.35] == 0.35


def test_a_long_run_sends_no_more_than_a_short_one_and_can_stop_anywhere():
    app = type_in(sheet(), "run-steps", "100000")
    (track,) = scenes(edit_stage(app, around=77_777))["explorer"]["tracks"]
    assert len(track["steps"]) <= 1_040
    assert {77_776, 77_777, 77_778, 100_000} <= {*track["steps"]}
