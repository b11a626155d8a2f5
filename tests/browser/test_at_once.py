"""What shows without waiting: for a release, for Plotly, or for a second download."""

import io
import urllib.request

import numpy as np
import pytest

import costlib
from costlib.text import ENGLISH
from costlib.workspace import Workspace
from costlib.workspace.results.results import Results
from tests.browser.harness import (
    PHONE,
    StageDriver,
    choose,
    field,
    rows,
    running_app,
    settle,
    upload,
)

PICTURES = """[...document.querySelectorAll(".cs-overlay")].map((canvas) => canvas.toDataURL())"""
IMMUTABLE = "public, max-age=31536000, immutable"


def reach_for_the_slider(page):
    settle(page, 300)
    page.locator(".cs-rate-slider").hover()
    page.wait_for_function("window.costscapeRatePreview")


def grab_the_slider(page, share):
    box = page.locator(".cs-rate-slider").bounding_box()
    y = box["y"] + box["height"] / 2
    StageDriver(page).drag((box["x"] + 3, y), (box["x"] + share * box["width"], y), release=False)
    page.wait_for_timeout(200)
    return box


def cost_at(rate):
    workspace = Workspace.of_sample("line")
    objective = Results(workspace, ENGLISH).objective(workspace.settings)
    return costlib.descend(objective, learning_rate=rate).costs[-1]


@pytest.mark.parametrize("share", [0.25, 0.8])
@pytest.mark.few_cases(1)
def test_a_dragged_rate_shows_its_run_before_it_is_let_go(visit, share):
    page = visit(reduced_motion="reduce")
    stage = StageDriver(page).ready()
    settle(page)
    assert not page.evaluate("window.costscapeRatePreview")
    reach_for_the_slider(page)
    before, revision = page.evaluate(PICTURES), stage.number("revision")
    box = grab_the_slider(page, share)
    rate = float(page.locator(".cs-rate-field").input_value())
    shown = page.locator(".cs-readouts").text_content()
    assert ENGLISH.number(cost_at(rate)) in shown
    assert all(old != new for old, new in zip(before, page.evaluate(PICTURES), strict=True))
    assert stage.number("revision") == revision
    assert page.locator(".cs-rate-slider").bounding_box() == pytest.approx(box, abs=1)
    with stage.repainted():
        page.mouse.up()
    assert stage.number("final-cost") == pytest.approx(cost_at(rate))
    assert page.locator(".cs-readouts").text_content() == shown


@pytest.mark.parametrize("name", ["network", "outlier&mode=present", "rare_class", "hinge"])
@pytest.mark.few_cases(2)
def test_a_drag_works_with_the_other_views_and_on_compare(visit, name):
    page = visit(f"/?setup={name}")
    stage = StageDriver(page).ready()
    reach_for_the_slider(page)
    settle(page)
    grab_the_slider(page, 0.3)
    assert page.locator(".cs-previewing").count() == 1
    with stage.repainted():
        page.mouse.up()
    page.locator(".cs-previewing").wait_for(state="detached")


def test_another_runs_paths_are_not_shown_though_its_picture_is_the_same(visit):
    page = visit()
    stage = StageDriver(page).ready()
    # At this rate the run is cut short, so more steps change nothing on the stage.
    with stage.repainted():
        page.locator(".cs-rate-field").fill("5")
        page.keyboard.press("Enter")
    reach_for_the_slider(page)
    field(page, "Steps").fill("3000")
    page.keyboard.press("Enter")
    settle(page, 1500)
    grab_the_slider(page, 0.3)
    assert page.locator(".cs-previewing").count() == 0


def test_on_compare_a_dragged_run_does_not_go_by_its_old_rate(visit):
    page = visit("/compare?mode=present")
    StageDriver(page).ready()
    reach_for_the_slider(page)
    labels = page.locator("button.cs-readout .cs-readout-label")
    grab_the_slider(page, 0.6)
    assert [label.is_visible() for label in labels.all()] == [False, True, True]


def test_a_drag_does_not_give_away_a_hidden_answer(visit):
    page = visit("/?mode=present")
    stage = StageDriver(page).ready()
    reach_for_the_slider(page)
    stage.press("answer")
    step = stage.number("step")
    grab_the_slider(page, 0.8)
    assert page.locator(".cs-previewing").count() == 0
    assert stage.number("step") <= step


def test_flat_panels_play_and_take_points_before_plotly_has_come(visit):
    page, held = visit("/_stcore/health"), []
    page.route("**/plotly.min.js", lambda route: held.append(route))
    page.goto(page.url.removesuffix("_stcore/health"))
    stage = StageDriver(page)
    stage.until("Number(data.step) > 3")
    page.get_by_text("Loading this view").wait_for()
    page.mouse.click(*stage.spot("fit", 0.8, 0.2))
    rows(page, 31)
    assert page.evaluate("window.Plotly") is None
    held[0].continue_()
    stage.ready()
    assert page.locator(".cs-bare, .cs-blank").count() == 0
    assert page.locator(".js-plotly-plot").count() == 4


def test_without_plotly_the_flat_panels_go_on_and_the_surface_says_why_not(visit):
    page = visit("/_stcore/health")
    page.route("**/plotly.min.js", lambda route: route.abort())
    page.goto(page.url.removesuffix("_stcore/health"))
    page.get_by_text("This view could not be loaded").wait_for()
    assert page.locator(".cs-bare").count() == 3


def test_files_are_kept_for_good_under_a_base_path(visit):
    with running_app(base_path="course/week1") as (address, _):
        StageDriver(visit(address)).ready()
        page = visit(address)
        StageDriver(page).ready()
        settle(page)
        fetched = "performance.getEntriesByType('resource').filter((r) => r.transferSize)"
        first = page.evaluate(f"{fetched}.map((r) => r.name)")
        page.goto("about:blank")
        page.goto(address)
        StageDriver(page).ready()
        again = page.evaluate(f"{fetched}.map((r) => r.name)")
        assert not [name for name in again if name.endswith((".js", ".css"))]

        ours = next(name for name in first if name.endswith("/stage.js"))
        streamlits = next(name for name in first if "/static/js/" in name)
        for name in (ours, streamlits):
            headers = page.request.get(name).headers
            assert (headers["cache-control"], headers["content-encoding"]) == (IMMUTABLE, "gzip")
        of_another_release = ours.replace("/stage.js", "0/stage.js")
        assert page.request.get(of_another_release).status == 404
        with urllib.request.build_opener(urllib.request.ProxyHandler({})).open(ours) as plain:
            assert b"export class Stage" in plain.read()


def test_on_large_data_the_step_on_screen_is_worked_out(visit):
    x, file = np.random.default_rng(0).normal(size=120_000), io.BytesIO()
    np.savetxt(
        file, np.column_stack([x, 3 * x + np.sin(9 * x)]), "%g", ",", header="x,y", comments=""
    )
    page = visit()
    stage = StageDriver(page).ready()
    upload(page, "large.csv", file.getvalue())
    rows(page, r"120\s000")
    settle(page)
    stage.press("first")
    stage.press("forward")
    page.get_by_text("Inside this step").click()
    sheet = page.locator(".cs-sheet")
    sheet.get_by_text("step 1", exact=False).first.wait_for()
    for _ in range(3):
        stage.press("forward")
        page.wait_for_timeout(200)
    sheet.get_by_text("step 4", exact=False).first.wait_for()
    # The same step is asked for twice, with the sheet shut in between.
    for _ in range(2):
        stage.press("forward")
        sheet.get_by_text("step 5", exact=False).first.wait_for()
        page.get_by_text("Inside this step").click()
        stage.press("back")
        page.get_by_text("Inside this step").click()
        sheet.get_by_text("step 4", exact=False).first.wait_for()
    stage.press("play")
    page.get_by_text("worked out when you pause").wait_for()


def test_a_set_ups_address_opens_it_once(visit):
    page = visit("/?setup=narrow_valley&lang=pt")
    stage = StageDriver(page).ready()
    settle(page)
    assert "Vale estreito" in page.locator("[class*=st-key-source] input").input_value()
    assert "setup" not in page.url
    with stage.repainted():
        page.locator(".cs-rate-field").fill("0,001")
        page.keyboard.press("Enter")
    settle(page)
    page.reload()
    stage.ready()
    settle(page)
    assert page.locator(".cs-rate-field").input_value() == "0,001"
    # The next link of a class is followed in the same tab, whose visit is taken up again.
    page.goto(page.url.partition("?")[0] + "?setup=poisson&lang=en")
    page.get_by_role("heading", name="Poisson").wait_for()
    settle(page)
    assert page.get_by_role("heading", name="Poisson").count() == 1
    choose(page, "Data", "(my settings)")
    settle(page, 1500)
    assert page.locator(".cs-rate-field").input_value() == "0.001"


def test_an_unknown_set_up_is_named(visit):
    visit("/?setup=*nothing*").get_by_text("no ready set-up called “*nothing*”").wait_for()


def test_number_fields_ask_for_a_keypad_unless_they_need_a_minus(visit):
    page = visit(device=PHONE | {"viewport": {"width": 1000, "height": 900}})
    StageDriver(page).ready()
    for name, mode in (("Steps", "decimal"), ("Start", None)):
        field(page, name).tap()
        assert field(page, name).get_attribute("inputmode") == mode
    assert page.locator(".cs-rate-field").get_attribute("inputmode") == "decimal"


def test_the_first_screen_has_no_more_controls_than_the_first_releases(visit):
    page = visit()
    StageDriver(page).ready()
    # The pointer may start over the side menu, which then shows one more button.
    page.mouse.move(1360, 2)
    settle(page)
    count = page.locator("button, input, select, summary, a").evaluate_all(
        """(all) => all.filter((each) => {
            const { width, top, left } = each.getBoundingClientRect();
            const shows = each.checkVisibility({ visibilityProperty: true, opacityProperty: true });
            return shows && width > 2 && top < innerHeight && left >= 0;
        }).length"""
    )
    # There were 53 at f72cb2f, and Paste, Homework and the first lesson have joined them.
    assert 40 < count <= 56


def test_formulas_that_end_in_any_sign_are_typeset(visit):
    page = visit()
    stage = StageDriver(page).ready()
    for cost in ("MAE", "Huber", "Quantile"):
        with stage.repainted():
            choose(page, "Cost function", cost)
        settle(page)
        assert page.locator(".st-key-headline .katex").count() == 1, cost
        assert page.locator(".katex-error").count() == 0, cost
