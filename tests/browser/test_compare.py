"""Finding each run of a comparison, in a real browser."""

from itertools import combinations
from math import dist

import pytest
from playwright.sync_api import expect

from costlib.export.page import comparison_page
from costlib.export.saved import address, write_link
from costlib.text import ENGLISH
from costlib.ui.compare.results import compared_tracks
from costlib.views.palette import PALETTE
from costlib.workspace.results.results import Results
from tests.browser.harness import LAPTOP, PHONE, StageDriver, field, pick_run, type_in
from tests.comparisons import own, ready

STILL = {"reduced_motion": "reduce"}
# Notes on each canvas what was drawn since it was last cleared.
SPY = """() => {
    const pen = CanvasRenderingContext2D.prototype;
    const spy = (name, note) => {
        const draw = pen[name];
        pen[name] = function (...given) {
            note(this, ...given);
            return draw.apply(this, given);
        };
    };
    spy("clearRect", ({ canvas }) => Object.assign(canvas, { words: {}, lines: [] }));
    spy("fillText", ({ canvas }, words, x, y) => canvas.words && (canvas.words[words] = [x, y]));
    spy("stroke", (pen) => pen.canvas.lines?.push([pen.strokeStyle, pen.globalAlpha]));
}"""
RUNS = {PALETTE[f"run{index}"][0]: index + 1 for index in range(6)}


@pytest.fixture
def offline(visit, tmp_path):
    def open_stage(workspace, device=LAPTOP):
        tracks = compared_tracks(Results(workspace, ENGLISH))
        (file := tmp_path / "runs.html").write_text(comparison_page(tracks, ENGLISH), "utf-8")
        return watched(visit(file.as_uri(), device, **STILL))

    return open_stage


def watched(page):
    stage = StageDriver(page).ready()
    page.evaluate(SPY)
    show_step(stage, 200)
    return stage


def show_step(stage, step):
    stage.press("first")
    stage.root.get_by_role("slider").fill(str(step))
    stage.until(f"data.step === '{step}'")


def drawn(stage, panel, what):
    stage.page.evaluate("new Promise((done) => requestAnimationFrame(() => setTimeout(done)))")
    return stage.root.locator(f"[data-panel={panel}] .cs-overlay").evaluate(f"(it) => it.{what}")


def layering(stage, panel="fit"):
    """The runs' numbers from back to front, and those that are drawn at full strength."""
    first_lines = {}
    for colour, opacity in drawn(stage, panel, "lines"):
        if colour in RUNS:
            first_lines.setdefault(RUNS[colour], opacity)
    return list(first_lines), {run for run, opacity in first_lines.items() if opacity == 1}


def entry(stage, number):
    return stage.root.locator(".cs-readout").nth(number - 1)


def test_hover_focus_and_a_press_bring_a_run_to_the_front_over_a_wild_one(offline):
    wild = {"learning_rate": 0.4, "batch_size": 1}
    stage = offline(own("outliers", {"learning_rate": 0.01}, {"learning_rate": 0.1}, wild))
    at_rest = [3, 2, 1], {1, 2}
    panels = ("fit", "surface", "curve", "contour")
    assert [layering(stage, panel) for panel in panels] == [at_rest] * 4
    entry(stage, 3).hover()
    assert [layering(stage, panel) for panel in panels] == [([2, 1, 3], {3})] * 4
    stage.page.mouse.move(0, 0)
    assert layering(stage) == at_rest
    entry(stage, 1).focus()
    stage.page.keyboard.press("Tab")
    assert layering(stage) == ([3, 1, 2], {2})
    stage.page.keyboard.press("Enter")
    entry(stage, 2).blur()
    assert layering(stage) == ([3, 1, 2], {2})
    expect(entry(stage, 2)).to_have_attribute("aria-pressed", "true")


def test_a_tap_brings_a_run_to_the_front_and_another_lets_it_go(offline):
    stage = offline(ready("line", "optimizers"), PHONE)
    entry(stage, 5).tap()
    assert layering(stage)[1] == {5}
    entry(stage, 5).tap()
    assert layering(stage)[1] == {1, 2, 3, 4, 5, 6}


@pytest.mark.parametrize(("name", "count"), [("optimizers", 6), ("rates", 3)])
def test_every_badge_is_in_view_and_clear_of_the_others(offline, name, count):
    stage = offline(ready("line", name))
    for step in (0, 7, 200):
        show_step(stage, step)
        for panel in ("surface", "curve", "contour"):
            places = list(drawn(stage, panel, "words").values())
            width, height = (drawn(stage, panel, side) for side in ("width", "height"))
            assert len(places) == count
            assert all(0 < x < width and 0 < y < height for x, y in places)
            assert min(dist(*pair) for pair in combinations(places, 2)) > 15


def test_a_run_that_comes_back_is_followed_back_onto_the_surface(offline):
    stage = offline(own("line", {}, {"optimizer": "rmsprop", "learning_rate": 100}))
    # Both end at the minimum, so their badges stand on either side of it.
    assert dist(*drawn(stage, "surface", "words").values()) < 45


def test_a_stopped_runs_readout_says_so_once_playback_passes_it(offline):
    stage = offline(ready("line", "rates"))
    show_step(stage, 44)
    expect(entry(stage, 3)).to_have_text("α = 0.58: 4.47×10¹⁵")
    scrubber = stage.root.get_by_role("slider").bounding_box()
    show_step(stage, 45)
    expect(entry(stage, 3)).to_have_text("α = 0.58: diverged, stopped at step 44")
    assert stage.root.get_by_role("slider").bounding_box() == scrubber


def test_the_chosen_run_is_in_front_until_the_runs_change(visit):
    page = visit("/compare", **STILL)
    stage = watched(page)
    show_step(stage, 20)
    with stage.repainted():
        pick_run(page, 2)
    assert layering(stage) == ([2, 1, 3], {3})
    assert stage.number("step") == 20
    expect(field(page, "Learning rate α")).to_have_value("0.58")
    type_in(page, "Learning rate α", 0.6)
    with stage.repainted():
        page.keyboard.press("Enter")
    assert layering(stage) == ([3, 2, 1], {1, 2})


def test_six_long_names_and_their_results_fit_a_phone(visit, server):
    runs = [
        {"cost": cost, "standardize": rate < 1, "learning_rate": rate, "batch_size": 8, "l2": rate}
        for cost in ("half_mse", "huber")
        for rate in (0.0125, 0.1, 3)
    ]
    link = address(server, "compare", write_link(own("line", *runs)))
    page = visit(link, PHONE, locale="pt-BR", **STILL)
    stage = StageDriver(page).ready()
    expect(page.locator(".cs-results td")).to_have_count(42)
    assert len(set(stage.root.locator(".cs-readout").all_inner_texts())) == 6
    overflowing = """(parts) => parts.filter((part) =>
        part.getBoundingClientRect().right > 390 || part.scrollWidth > part.clientWidth + 1)"""
    assert (
        page.locator(".cs-readout, .cs-readout b, .cs-results td").evaluate_all(overflowing) == []
    )
