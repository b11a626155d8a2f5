"""Real drags in the lessons: the picture answers at once, and Python agrees on release."""

import math

import numpy as np
import pytest
from playwright.sync_api import expect

from tests.browser.harness import LAPTOP, PHONE, StageDriver, running_app, settle

expect.set_options(timeout=30_000)

WEEKS, HEIGHTS = np.arange(5), np.array([3, 4, 7, 7, 9])
_STAGES = '[class*="st-key-stage-"]'
_PIXEL = """(plot, [x, y]) => {
  const { left, top } = plot.getBoundingClientRect();
  const { xaxis, yaxis } = plot._fullLayout;
  return [left + xaxis._offset + xaxis.d2p(x), top + yaxis._offset + yaxis.d2p(y)];
}"""


class Section(StageDriver):
    def __init__(self, page, name):
        super().__init__(page, within=page.locator(f".st-key-stage-{name}"))
        self.working = page.locator(f".st-key-working-{name}")
        # Whatever is above has taken its height by the time that the page's end has come.
        page.locator("[class*=st-key-explore-]").wait_for()
        expect(page.get_by_test_id("stage")).to_have_count(page.locator(_STAGES).count())
        self.root.evaluate("(root) => root.scrollIntoView({ block: 'center' })")
        self.ready()

    def at(self, panel, x, y):
        """The page's pixel for a point in the units of the panel at this place."""
        return self.root.locator(".cs-plot").nth(panel).evaluate(_PIXEL, [x, y])

    def readouts(self):
        self.page.evaluate("new Promise((done) => requestAnimationFrame(() => setTimeout(done)))")
        texts = self.root.locator(".cs-readout b").all_inner_texts()
        plain = str.maketrans({"−": "-", ",": ".", "∞": "inf"})
        return [float(text.split()[0].translate(plain)) for text in texts]

    def move(self, panel, start, end):
        """The readouts before the button is let go, which Python's must then equal."""
        revision = self.number("revision")
        self.drag(self.at(panel, *start), self.at(panel, *end), release=False)
        preview = self.readouts()
        assert self.number("revision") == revision
        with self.repainted():
            self.page.mouse.up()
        assert self.readouts() == preview
        return preview

    def shows(self, text):
        expect(self.working).to_contain_text(text)


def type_in(box, text):
    box.fill(text)
    box.press("Enter")


def seedling_cost(w, b=0):
    return pytest.approx(np.mean((w * WEEKS + b - HEIGHTS) ** 2), rel=1e-3)


@pytest.mark.parametrize(
    ("lesson", "language", "section", "value"),
    [
        ("loss_and_cost", "pt-BR", "losses", "16,8"),
        ("regression", "en", "squares", "3.29"),
        ("cross_entropy", "pt-BR", "flower", "0,2877"),
        ("binary", "en", "cat", "0.6931"),
    ],
)
def test_a_deep_link_into_a_cold_server_fits_a_phone(visit, lesson, language, section, value):
    with running_app() as (address, _):
        page = visit(f"{address}/{lesson}?lang={language}", PHONE)
        Section(page, section).shows(value)
        assert page.locator(".katex-error, [data-testid=stException]").count() == 0
        parts = page.locator("[data-testid=stMain], .katex-display, .cs-title")
        too_wide = "(all) => all.filter((e) => e.scrollWidth > e.clientWidth + 2).length"
        assert parts.evaluate_all(too_wide) == 0


def built(page):
    page.locator("[class*=st-key-explore-]").wait_for()
    expect(page.get_by_test_id("stage")).to_have_count(page.locator(_STAGES).count())
    settle(page)


def top_of(page, section):
    return page.locator(f"#{section} [data-heading-text]").bounding_box()["y"]


@pytest.mark.parametrize("device", [PHONE, LAPTOP], ids=["phone", "laptop"])
@pytest.mark.parametrize(
    "address",
    ["loss_and_cost?lang=pt-BR#map", "binary#plateau", "regression#half", "cross_entropy#quiz"],
)
@pytest.mark.few_cases(2)
def test_a_link_to_a_section_lands_on_it(visit, address, device):
    page = visit(f"/{address}", device, reduced_motion="reduce")
    built(page)
    # Just under the bar at the top, which is 48 px high.
    assert 48 <= top_of(page, address.partition("#")[2]) < 110


def test_a_reader_who_scrolls_away_from_a_linked_section_is_not_pulled_back(visit):
    page = visit("/regression#half", reduced_motion="reduce")
    built(page)
    page.mouse.move(100, 400)
    page.mouse.wheel(0, -500)
    page.wait_for_function("document.getElementById('half').getBoundingClientRect().top > 400")
    page.set_viewport_size({"width": 900, "height": 768})
    settle(page)
    assert top_of(page, "half") > 300


def test_two_runs_readouts_take_a_row_each_on_a_phone(visit):
    half = Section(visit("/regression", PHONE, reduced_motion="reduce"), "half")
    tops = half.root.locator(".cs-readout").evaluate_all("(all) => all.map((e) => e.offsetTop)")
    assert tops == [tops[0]] * 3 + [tops[-1]] * 3
    assert tops[0] < tops[-1]


def test_a_section_is_drawn_when_the_reader_comes_near(visit):
    page = visit("/loss_and_cost")
    Section(page, "losses")
    plots = page.locator(".st-key-stage-descent .js-plotly-plot")
    assert plots.count() == 0
    Section(page, "descent")
    assert plots.count() == 4


def test_the_line_is_tilted_and_lifted_until_the_minimum_is_found(visit):
    page = visit("/loss_and_cost")
    losses = Section(page, "losses")
    assert losses.move(0, (3.5, 3.5), (3.5, 7)) == [seedling_cost(2), 2]
    losses.shows("4.8")
    assert Section(page, "bowl").move(1, (1, 16.8), (2.5, 30)) == [seedling_cost(2.5), 2.5]
    expect(page.get_by_text("You found the minimum!")).to_be_visible()
    both = Section(page, "map")
    assert both.move(0, (0, 0), (0, 2)) == [seedling_cost(1, 2), 1, 2]
    assert both.move(1, (1, 2), (1.5, 3)) == [0.3, 1.5, 3]
    expect(page.get_by_text("You found the star!")).to_be_visible()


def test_the_outlier_pulls_one_line_and_not_the_other(visit):
    page = visit("/regression")
    outlier = Section(page, "outlier")
    _, robust = outlier.readouts()
    x, y = [1, 2, 3, 4, 5, 6, 7, 9, 8], [2.4, 3.4, 3.6, 4.6, 4.8, 5.8, 6.1, 7.5, 20]
    slope = pytest.approx(np.polyfit(x, y, 1)[0], rel=1e-3)
    assert outlier.move(0, (8, 16), (8, 20)) == [slope, robust]
    assert Section(page, "constant").move(0, (9, 42), (5, 42)) == [5, 26, 4]


def test_probabilities_are_dragged_as_bars_and_in_the_triangle(visit):
    page = visit("/cross_entropy")
    flower = Section(page, "flower")
    assert flower.move(0, (0, 0.75), (0, 0.5)) == [0.6931]
    expect(page.get_by_label("p(versicolor)").first).to_have_value("0.4")
    assert flower.move(1, (0.4, 0.4), (0.5, 0.8 * math.sqrt(3) / 2)) == [0.2231]
    flower.shows("0.2231")
    assert flower.move(1, (0.5, 0.7), (0.5, -0.1)) == [math.inf]
    expect(page.get_by_text("The loss is infinite")).to_be_visible()
    soft = Section(page, "soft")
    assert soft.move(0, (0, 0.6), (0, 1.1)) == [0.2877]


def test_a_flower_is_picked_on_the_plot(visit):
    page = visit("/cross_entropy", reduced_motion="reduce")
    training = Section(page, "training")
    with training.repainted():
        page.mouse.click(*training.at(0, 6.9, 2.3))
    expect(training.root).to_contain_text("Flower 119, a virginica")
    training.shows(f"{training.readouts()[0]:.4f}")


def test_the_cat_costs_nothing_at_one_and_everything_at_zero(visit):
    page = visit("/binary")
    cat = Section(page, "cat")
    assert cat.move(0, (0.5, 0.7), (1.03, 0.7)) == [1, 0]
    assert cat.move(0, (1, 0), (-0.03, 1)) == [0, math.inf]
    assert Section(page, "sure").move(0, (0.01, 4.6), (0.001, 4.6)) == [0.001, 6.9078, 0.998]
    mean = round(-np.log([0.9, 0.75, 0.8, 0.9]).mean(), 4)
    assert Section(page, "photos").move(0, (3, 0.7), (3, 0.1)) == [mean]


def test_a_typed_probability_keeps_its_digits_in_a_readout_and_through_a_drag(visit):
    page = visit("/binary")
    cat = Section(page, "cat")
    with cat.repainted():
        type_in(page.locator(".st-key-lesson-cat-p-en input"), "0.99999")
    assert cat.readouts() == [0.99999, 0]
    photos = Section(page, "photos")
    with photos.repainted():
        type_in(page.get_by_label("p(cat), row 1"), "0.00004")
    mean = round(-np.log([0.00004, 0.75, 0.8, 0.9]).mean(), 4)
    assert Section(page, "photos").move(0, (3, 0.7), (3, 0.1)) == [mean]


def test_both_descents_start_where_the_map_is_clicked(visit):
    page = visit("/binary", reduced_motion="reduce")
    plateau = Section(page, "plateau")
    with plateau.repainted():
        page.mouse.click(*plateau.at(1, 2, 1))
    start = page.get_by_label("Starting w")
    expect(start).not_to_have_value("-8")
    assert float(start.input_value()) == pytest.approx(2, abs=0.2)
    assert plateau.readouts()[1] < 0.25


def test_a_finger_drags_a_knob_and_scrolls_elsewhere(visit):
    page = visit("/cross_entropy?lang=pt-BR", PHONE)
    flower, screen = Section(page, "flower"), page.context.new_cdp_session(page)

    def swipe(start, end):
        for index, (x, y) in enumerate(np.linspace(start, end, 8).tolist()):
            touch = {
                "type": "touchMove" if index else "touchStart",
                "touchPoints": [{"x": x, "y": y}],
            }
            screen.send("Input.dispatchTouchEvent", touch)
        screen.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})

    with flower.repainted():
        swipe(flower.at(0, 0, 0.75), flower.at(0, 0, 0.5))
    flower.shows("0,6931")
    x, y = flower.at(0, 2, 1)
    swipe((x, y), (x, y - 90))
    flower.until(f"root.getBoundingClientRect().top < {y - 100}")
    assert flower.at(0, 2, 1)[1] < y - 40
    assert flower.readouts() == [0.6931]


def test_the_explorer_button_leads_there_and_back(visit):
    page = visit("/loss_and_cost")
    Section(page, "losses")
    page.get_by_role("button", name="Open this in the explorer").click()
    back = page.get_by_role("button", name="Undo").first
    explorer = StageDriver(page, within=page.locator(".st-key-stage-explorer")).ready()
    assert explorer.number("final-cost") == pytest.approx(0.3)
    with explorer.repainted():
        back.click()
    assert explorer.number("final-cost") > 1


def test_the_next_lesson_opens_at_its_top(visit):
    page = visit("/regression", PHONE)
    Section(page, "squares")
    page.get_by_role("link", name="Next lesson").click()
    expect(page.get_by_role("heading", name="Cross-entropy", exact=True)).to_be_in_viewport()
    Section(page, "flower").shows("0.2877")
