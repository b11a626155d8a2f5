import math

import pytest

from tests.browser.harness import LAPTOP, PHONE, StageDriver, choose, find_lightest_chromium, launch

CAMERA = """() => document.querySelector('[data-panel=surface] .cs-plot')
    ._fullLayout.scene._scene.getCamera().eye"""
# The centre of the pixels that have a colour, in the page's pixels.
CENTRE_OF_COLOUR = """([canvas, colour]) => {
    const copy = new OffscreenCanvas(canvas.width, canvas.height).getContext("2d");
    copy.drawImage(canvas, 0, 0);
    const { data } = copy.getImageData(0, 0, canvas.width, canvas.height);
    let [x, y, count] = [0, 0, 0];
    for (let i = 0; i < data.length / 4; i++) {
        if (!colour.every((value, part) => Math.abs(data[4 * i + part] - value) < 6)) continue;
        [x, y, count] = [x + (i % canvas.width), y + Math.floor(i / canvas.width), count + 1];
    }
    const box = canvas.getBoundingClientRect();
    const scale = box.width / canvas.width / count;
    return [box.x + x * scale, box.y + y * scale];
}"""
MINIMUM = [0, 138, 99, 255]


def test_it_opens_playing_with_everything_in_view(visit):
    stage = StageDriver(visit()).ready()
    stage.until("Number(data.step) > 3")
    for panel in ("fit", "surface", "contour", "curve"):
        box = stage.root.locator(f"[data-panel={panel}]").bounding_box()
        assert box["y"] + box["height"] <= 768
        assert box["height"] > 220
    equations = stage.page.locator(".cs-equations").bounding_box()
    assert equations["y"] + equations["height"] <= 768


def test_a_diverging_path_leaves_the_contours_and_does_not_scribble_over_them(visit):
    page = visit(reduced_motion="reduce")
    stage = StageDriver(page).ready()
    page.get_by_role("textbox", name="Learning rate").fill("0.6")
    with stage.repainted():
        page.keyboard.press("Enter")

    def picture(step):
        stage.root.locator(".cs-scrubber").fill(str(step))
        stage.until(f"data.step === '{step}'")
        overlay = stage.root.locator("[data-panel=contour] .cs-overlay")
        return overlay.evaluate("(canvas) => canvas.toDataURL()")

    assert picture(1) != picture(12) == picture(30)


def test_buttons_scrubber_and_keyboard_work_without_the_server(visit):
    page = visit()
    stage = StageDriver(page).ready()
    revision = stage.number("revision")
    for action in ("first", "forward", "forward", "back"):
        stage.press(action)
    stage.until("data.step === '1'")
    stage.root.locator(".cs-scrubber").fill("120")
    for press, step in (("ArrowRight", 121), ("End", 200), ("Home", 0)):
        page.keyboard.press(press)
        stage.until(f"data.step === '{step}'")
    assert "step 0/200; J =" in stage.root.locator(".cs-spoken").first.text_content()
    page.keyboard.press("Space")
    stage.until("Number(data.step) > 2")
    assert stage.number("revision") == revision


def test_reduced_motion_shows_the_end_and_stays_there(visit):
    stage = StageDriver(visit(reduced_motion="reduce")).ready()
    assert stage.number("step") == stage.number("steps") == 200


def test_the_surface_rotates_while_playing_and_keeps_its_camera(visit):
    page = visit()
    stage = StageDriver(page).ready()
    before = page.evaluate(CAMERA)
    stage.until("Number(data.step) > 6")
    (x, y), (end, _) = stage.spot("surface", 0.4, 0.5), stage.spot("surface", 0.6, 0.5)
    page.mouse.move(x, y)
    page.mouse.down()
    # At a hand's pace, so that the drag lasts for many frames of the playback.
    for move in range(1, 13):
        page.wait_for_timeout(50)
        page.mouse.move(x + (end - x) * move / 12, y)
    page.mouse.up()
    page.wait_for_timeout(500)
    turned = page.evaluate(CAMERA)
    assert math.dist(turned.values(), before.values()) > 0.2
    with stage.repainted():
        choose(page, "Cost function", "Mean absolute")
    assert page.evaluate(CAMERA) == pytest.approx(turned, abs=0.02)


@pytest.mark.parametrize("density", [2, 1])
@pytest.mark.few_cases(1)
def test_the_overlay_lands_on_plotlys_own_marks_after_a_resize(visit, density):
    page = visit(reduced_motion="reduce", device_scale_factor=density)
    stage = StageDriver(page).ready()
    page.set_viewport_size({"width": 1600, "height": 900})
    page.wait_for_function(
        "document.querySelector('[data-panel=contour] .main-svg').clientWidth > 560"
    )
    page.wait_for_timeout(1000)
    # A click on Plotly's star, through the overlay's arithmetic, must start at the minimum.
    star = stage.root.locator("[data-panel=contour] .scatterlayer .point")
    centre = star.evaluate("(star) => { const m = star.getScreenCTM(); return [m.e, m.f]; }")
    best = stage.number("final-cost")
    stage.drag(centre, centre, release=False)
    page.wait_for_timeout(300)
    previewed = float(stage.root.locator(".cs-readout b").first.text_content())
    assert previewed == pytest.approx(best, rel=0.05)
    page.mouse.up()


def test_the_3d_overlay_lands_where_plotly_finds_the_minimum(visit):
    page = visit(reduced_motion="reduce", device_scale_factor=2)
    stage = StageDriver(page).ready()
    stage.press("first")
    page.wait_for_timeout(1000)
    plot = stage.root.locator("[data-panel=surface] .cs-plot")
    plot.evaluate(
        "(plot) => plot.on('plotly_hover', (event) => (window.hovered = event.points[0].z))"
    )
    canvas = stage.root.locator("[data-panel=surface] .cs-overlay").element_handle()
    x, y = page.evaluate(CENTRE_OF_COLOUR, [canvas, MINIMUM])
    page.mouse.move(x - 1, y)
    page.mouse.move(x, y, steps=3)
    page.wait_for_function("window.hovered !== undefined")
    # The surface rises to over 10,000, and its grid's nearest node is a little off the minimum.
    assert page.evaluate("window.hovered") < 3 * stage.number("final-cost")


def test_inside_a_step_follows_the_scrubber(visit):
    page = visit()
    stage = StageDriver(page).ready()
    with stage.repainted():
        page.get_by_text("Inside this step").click()
    stage.root.locator(".cs-scrubber").fill("7")
    page.get_by_text("Step 7: each example's loss").wait_for()
    losses = stage.root.locator(".cs-part").first.locator("td:nth-child(5)").all_text_contents()
    mean = sum(map(float, losses)) / 30
    assert float(stage.root.locator(".cs-readout b").first.text_content()) == pytest.approx(
        mean, 1e-3
    )


def test_on_a_phone_the_page_scrolls_under_a_finger_and_playback_stays_in_reach(visit):
    page = visit(device=PHONE, locale="pt-BR")
    stage = StageDriver(page).ready()
    finger, cost = page.context.new_cdp_session(page), stage.number("final-cost")
    for panel in ("fit", "surface"):
        x, y = stage.spot(panel, 0.85, 0.25 if panel == "fit" else 0.7)
        before = stage.root.bounding_box()["y"]
        for kind, lift in (("Start", 0), *(("Move", 20 * k) for k in range(1, 8)), ("End", None)):
            points = [] if lift is None else [{"x": x, "y": y - lift}]
            finger.send("Input.dispatchTouchEvent", {"type": f"touch{kind}", "touchPoints": points})
            page.wait_for_timeout(30)
        page.wait_for_timeout(700)
        assert stage.root.bounding_box()["y"] < before - 60
    assert 0 < stage.root.locator("[data-action=play]").bounding_box()["y"] < 120
    assert stage.number("final-cost") == cost
    assert page.evaluate("document.querySelector('[data-testid=stMain]').scrollWidth") <= 390


def test_without_webgl_three_panels_play_and_the_fourth_says_why(playwright, server):
    browser = launch(playwright, "--disable-3d-apis", program=find_lightest_chromium())
    page = browser.new_page(**LAPTOP)
    page.goto(server)
    stage = StageDriver(page).ready()
    stage.until("Number(data.step) > 2")
    assert "needs WebGL" in stage.root.locator("[data-panel=surface]").text_content()
    assert stage.root.locator(".cartesianlayer .subplot").count() == 3
    browser.close()
