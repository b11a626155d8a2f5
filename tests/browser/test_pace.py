"""Each edit lands, also for someone who does not wait for the last."""

import pytest

from tests.browser.harness import (
    PHONE,
    StageDriver,
    choose,
    downloaded,
    field,
    pick_run,
    rows,
    saved_workspace,
    settle,
    type_in,
    upload,
)
from tests.browser.line import line_to


def blank(page):
    stage = StageDriver(page).ready()
    with stage.repainted():
        page.get_by_role("button", name="Draw points").click()
    return stage


def test_ten_quick_points_under_mae_keep_the_automatic_rate(visit):
    page = visit()
    stage = blank(page)
    choose(page, "Cost function", "Mean absolute")
    for k in range(10):
        page.mouse.click(*stage.spot("fit", 0.2 + 0.07 * k, 0.7 - 0.05 * k + 0.06 * (k % 2)))
        page.wait_for_timeout(200 + 20 * k)
    rows(page, 10)
    page.get_by_text("Reached the minimum").wait_for()
    assert saved_workspace(page).settings.learning_rate is None


def test_a_rate_that_is_left_by_clicking_the_plot_stays(visit):
    page = visit()
    stage = StageDriver(page).ready()
    for k, rate in enumerate(["0.37", "0.031", "0.29", "0.0042"]):
        type_in(page, "Learning rate α", rate)
        page.mouse.click(*stage.spot("fit", 0.4 + 0.1 * k, 0.1))
        rows(page, 31 + k)
        settle(page, 400)
        assert field(page, "Learning rate α").input_value() == rate


def test_a_refusal_outlasts_the_click_that_left_its_field(visit):
    page = visit()
    stage = StageDriver(page).ready()
    type_in(page, "Steps", "many")
    page.mouse.click(*stage.spot("fit", 0.8, 0.1))
    rows(page, 31)
    settle(page, 1600)
    assert "is not a number" in page.get_by_test_id("stAlertContentError").text_content()
    assert field(page, "Steps").input_value() == "200"
    page.mouse.click(*stage.spot("fit", 0.6, 0.1))
    page.get_by_test_id("stAlertContentError").wait_for(state="detached")


def test_a_rate_keeps_its_value_when_its_label_changes(visit):
    page = visit("/compare")
    StageDriver(page).ready()
    before = saved_workspace(page).comparison
    pick_run(page, 2)
    choose(page, "Optimiser", "Adam")
    settle(page)
    pick_run(page, 0)
    type_in(page, "Steps", 77)
    pick_run(page, 1)
    expected = before[0].changed(steps=77), before[1], before[2].changed(optimizer="adam")
    assert saved_workspace(page).comparison == expected


def test_on_a_slow_line_a_control_ends_on_what_was_last_chosen(visit, server):
    """The server tidies the first text to 50, and that news arrives after the second edit."""
    with line_to(server) as line:
        page = visit(line.address)
        StageDriver(page).ready()
        line.latency = 1.0
        type_in(page, "Steps", "50,0")
        page.keyboard.press("Enter")
        page.wait_for_timeout(750)
        type_in(page, "Steps", "60")
        page.keyboard.press("Enter")
        settle(page, 2500)
        assert field(page, "Steps").input_value() == "60"
        assert saved_workspace(page).settings.steps == 60


@pytest.mark.parametrize("latency", [0.3, 0])
@pytest.mark.few_cases(1)
def test_a_download_has_the_cell_that_was_just_typed(visit, server, latency):
    content = b"id,x,y\n20240001,01,5\n9007199254740993,2.50,absent\n7,3,8\n8,4,9\n9,5,1\n"
    with line_to(server, latency) as line:
        page = visit(f"{line.address}/data")
        page.get_by_role("button", name="Download").wait_for()
        upload(page, "marks.csv", content)
        type_in(page, "y, Line 4", "81")
        assert downloaded(page, "Download") == b"\xef\xbb\xbf" + content.replace(b",8\n", b",81\n")


def test_in_a_lesson_a_drag_comes_after_what_was_typed(visit):
    page = visit("/binary", device=PHONE)
    stage = StageDriver(page).ready()
    box = page.locator("[class*=st-key-lesson-cat-p] input")
    touch = page.context.new_cdp_session(page)

    def drag(start, end):
        for kind, at in (("touchStart", start), ("touchMove", end), ("touchEnd", None)):
            points = [{"x": at[0], "y": at[1]}] if at else []
            touch.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points})

    panel = stage.root.locator("[data-panel]").first.get_attribute("data-panel")
    box.fill("0.11")
    drag(stage.spot(panel, 0.5, 0.5), stage.spot(panel, 0.85, 0.5))
    settle(page)
    page.get_by_role("heading").first.tap()
    settle(page)
    assert float(box.input_value()) > 0.7
    box.fill("0.22")
    box.press("Enter")
    settle(page)
    assert box.input_value() == "0.22"


def test_a_menu_that_is_open_stays_so_while_controls_above_it_come_and_go(visit):
    page = visit()
    StageDriver(page).ready()
    steps = field(page, "Steps")
    choose(page, "Cost function", "Huber")
    field(page, "Huber's δ").wait_for()
    settle(page)
    assert steps.is_visible()


def test_a_cell_that_is_typed_right_after_undo_lands(visit, server):
    with line_to(server) as line:
        page = visit(f"{line.address}/data")
        page.get_by_role("button", name="Download").wait_for()
        upload(page, "a.csv", b"x,y\n1,5\n2,7.5\n4,8\n")
        field(page, "y, Line 2").wait_for()
        line.latency = 0.6
        type_in(page, "y, Line 2", "111")
        page.get_by_role("button", name="Undo").click()
        type_in(page, "y, Line 3", "222")
        assert downloaded(page, "Download").endswith(b"1,5\n2,222\n4,8\n")


def test_what_is_being_typed_outlasts_a_change_of_its_groups_summary(visit, server):
    with line_to(server, 0.6) as line:
        page = visit(line.address, device={"viewport": {"width": 1366, "height": 1250}})
        StageDriver(page).ready()
        choose(page, "Optimiser", "Nesterov")
        type_in(page, "Steps", 389)
        page.get_by_text("Nesterov, 200 steps").wait_for()
        assert saved_workspace(page).settings.steps == 389
