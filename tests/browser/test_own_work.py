"""A student's own exercise, and their own hand."""

import pytest
from playwright.sync_api import expect

from tests.browser.harness import PHONE, StageDriver, saved_workspace, settle, type_in, upload

SHEET = b"x,y\n1,2\n2,4\n3,5\n"


def test_on_a_phone_six_actions_lead_to_a_reason_that_survives_a_reload(visit):
    page = visit("/", PHONE)
    StageDriver(page).ready()

    def act(target, text=""):
        target.tap()
        page.keyboard.type(text)
        page.wait_for_timeout(300)

    act(page.get_by_test_id("stExpandSidebarButton"))
    act(page.get_by_role("link", name="Homework"))
    act(page.get_by_role("textbox", name="Data, or a function"), "x = 1, 2, 3\ny = 2, 4, 5")
    act(page.get_by_text("Andrew Ng"))
    act(page.get_by_role("textbox", name="θ1").first, "0.7600\n")
    page.get_by_text("another's new value").wait_for()
    settle(page)
    page.reload()
    page.get_by_text("another's new value").wait_for()
    expect(page.get_by_role("textbox", name="θ1").first).to_have_value("0.7600")


def test_answers_that_are_typed_quickly_with_tab_all_land(visit):
    page = visit("/homework?course=ng")
    page.get_by_text("Try this example").click()
    page.get_by_role("textbox", name="θ0").first.click()
    for text in "0.3667", "0.8333", "1.5098":
        page.keyboard.type(text, delay=40)
        page.keyboard.press("Tab")
        page.wait_for_timeout(250)
    settle(page)
    assert page.locator("label", has_text="right").count() == 3


def test_keys_and_the_pointer_move_the_line_and_the_start_and_edit_points(visit):
    page = visit("/?course=ng&answer=hidden")
    stage = StageDriver(page).ready()
    with stage.repainted():
        upload(page, "sheet.csv", SHEET)
    settle(page)
    plot = page.locator("[data-panel=fit] .cs-overlay")
    assert "x from 0.84 to 3.16" in plot.get_attribute("aria-label")
    plot.focus()
    for _ in range(8):
        page.keyboard.press("Shift+ArrowUp")
    page.get_by_text("Your lowest cost by hand").wait_for()
    w, b = saved_workspace(page).settings.start
    assert (w, b > 0) == (0, True)

    page.locator("[data-panel=contour] .cs-overlay").focus()
    with stage.repainted():
        page.keyboard.press("ArrowRight")
    assert saved_workspace(page).settings.start[0] > 0

    page.locator("[data-panel=fit] [data-action=point]").click()
    plot.focus()
    for keys, count in (["ArrowUp"] * 5 + ["Enter"], 4), (["Delete"], 3):
        with stage.repainted():
            for name in keys:
                page.keyboard.press(name)
        assert len(saved_workspace(page).source.table.body) == count
        plot.focus()


def test_dragging_the_best_line_adds_no_point(visit):
    page = visit("/?panels=fit", reduced_motion="reduce")
    stage = StageDriver(page).ready()
    canvas = page.locator("[data-panel=fit] .cs-overlay")
    # The column where the cars leave a gap, searched for the line's own colour.
    down = canvas.evaluate("""(canvas) => {
        const pen = canvas.getContext("2d");
        const { data } = pen.getImageData(canvas.width * 0.43, 0, 1, canvas.height);
        const isOrange = (k) => data[4 * k + 3] > 250 && data[4 * k] > 190;
        const row = [...Array(canvas.height).keys()].find(isOrange);
        return row / canvas.height;
    }""")
    with stage.repainted():
        stage.drag(stage.spot("fit", 0.43, down), stage.spot("fit", 0.43, down + 0.2))
    saved = saved_workspace(page)
    assert len(saved.source.table.body) == 30
    assert saved.settings.start[0] == pytest.approx(-28.21, abs=0.01)
    assert saved.settings.start[1] < 75


def test_forward_moves_one_step_late_in_a_long_run(visit):
    page = visit("/", reduced_motion="reduce")
    stage = StageDriver(page).ready()
    type_in(page, "Steps", "20000\n")
    stage.until("data.steps === '20000' && data.step === '20000'")
    for action, step in ("back", 19_999), ("back", 19_998), ("forward", 19_999):
        stage.press(action)
        stage.until(f"data.step === '{step}'")
