"""The explorer's layout, and its stage on a projector, in a course page and in saved pictures."""

import io
from urllib.parse import parse_qsl, urlsplit
from xml.etree import ElementTree

import numpy as np
from PIL import Image, ImageColor
from playwright.sync_api import expect

from costlib.export.saved import read_link
from costlib.views.palette import PALETTE
from tests.browser.harness import (
    PHONE,
    StageDriver,
    choose,
    field,
    saved_workspace,
    settle,
    type_in,
    upload,
)

STILL = {"reduced_motion": "reduce"}


def menu(page, panel, action):
    page.locator(f"[data-panel={panel}] [data-action=views]").click()
    page.locator(f".cs-menu [data-action={action}]").click()


def shown(page, *kinds):
    page.wait_for_function(
        "(kinds) => String([...document.querySelectorAll('[data-panel]')]"
        ".map((panel) => panel.dataset.panel)) === String(kinds)",
        arg=list(kinds),
    )


def share_of_window(page):
    boxes = [panel.bounding_box() for panel in page.locator("[data-panel]").all()]
    width, height = page.viewport_size.values()
    assert all(box["y"] + box["height"] <= height for box in boxes)
    return sum(box["width"] * box["height"] for box in boxes) / (width * height)


def where(picture, colour):
    """The pixels that have one of the palette's colours."""
    pixels = np.asarray(picture.convert("RGB"), int)
    return np.argwhere(np.abs(pixels - ImageColor.getrgb(PALETTE[colour][0])).max(axis=2) < 12)


def on_screen(page, colour):
    return len(where(Image.open(io.BytesIO(page.locator(".cs-grid").screenshot())), colour))


def saved(page, panel, action):
    with page.expect_download() as download:
        menu(page, panel, action)
    return download.value.path()


def test_what_is_always_in_view_fits_a_laptop_and_a_group_stays_as_it_was_left(visit):
    page = visit(**STILL)
    StageDriver(page).ready()
    columns = ",".join(f"feature {k}" for k in range(12))
    cells = np.random.default_rng(0).random((40, 12)).round(3).astype(str)
    lines = [f"{','.join(row)},{'ab'[at % 2]}" for at, row in enumerate(cells)]
    upload(page, "wide.csv", "\n".join([f"{columns},label", *lines]).encode())
    page.get_by_text("Positive class").wait_for()
    settle(page)
    for part in ("[class*=st-key-run-base]", ".cs-rate", "[data-panel=contour]"):
        expect(page.locator(part).first).to_be_in_viewport(ratio=1)
    steps = field(page, "Steps")
    settle(page)
    for name in ("Data", "Explorer"):
        page.get_by_role("link", name=name, exact=True).first.click()
        settle(page)
    expect(steps).to_be_visible()


def test_the_rate_is_dragged_typed_and_made_automatic_beside_play(visit):
    page = visit(device=PHONE, **STILL)
    stage = StageDriver(page).ready()
    page.locator("[data-panel=contour]").scroll_into_view_if_needed()
    expect(page.locator(".cs-rate")).to_be_in_viewport(ratio=1)
    page.locator(".cs-rate-slider").focus()
    page.keyboard.press("End")
    page.get_by_text("Diverged:").wait_for()
    type_in(page, "Learning rate α", "0,05")
    stage.press("auto")
    page.get_by_text("Reached the minimum").wait_for()
    assert saved_workspace(page).settings.learning_rate is None
    expect(field(page, "Learning rate α")).to_have_value("0.16")


def test_a_panels_menu_chooses_the_views_and_a_reload_keeps_them(visit):
    page = visit(**STILL)
    StageDriver(page).ready()
    menu(page, "curve", "panels-2")
    shown(page, "fit", "curve")
    menu(page, "fit", "predicted")
    shown(page, "predicted", "curve")
    menu(page, "curve", "predicted")
    shown(page, "curve", "predicted")
    settle(page)
    page.reload()
    StageDriver(page).ready()
    shown(page, "curve", "predicted")


def test_on_a_projector_the_type_is_large_and_a_clicker_works_at_once(visit):
    page = visit("/?mode=present", **STILL)
    stage = StageDriver(page).ready()
    assert share_of_window(page) > 0.6
    sizes = "(labels) => labels.map((label) => parseFloat(getComputedStyle(label).fontSize))"
    assert min(page.locator(".xtick text, .ytick text").evaluate_all(sizes)) >= 18
    for key, step in (("Home", 0), ("PageDown", 1), ("PageDown", 2), ("PageUp", 1)):
        page.keyboard.press(key)
        stage.until(f"data.step === '{step}'")
    page.keyboard.press("Space")
    stage.until("Number(data.step) > 3")
    with stage.repainted():
        page.get_by_role("combobox", name="Cost function").select_option("half_mse")
    type_in(page, "Learning rate α", 0.3)
    page.keyboard.press("Enter")
    settle(page)
    page.keyboard.press("Home")
    stage.until("data.step === '0'")
    page.keyboard.press("Escape")
    shown(page, "fit", "surface", "curve", "contour")
    settings = saved_workspace(page).settings
    assert (settings.cost, settings.learning_rate) == ("half_mse", 0.3)
    page.get_by_role("button", name="Present").first.click()
    expect(page.get_by_test_id("stSidebar")).to_be_hidden()
    shown(page, "contour")
    page.locator(".cs-rate-slider").click()
    settle(page)
    rate = field(page, "Learning rate α").input_value()
    page.keyboard.press("Home")
    stage.until("data.step === '0'")
    assert field(page, "Learning rate α").input_value() == rate
    page.go_back()
    expect(page.get_by_test_id("stSidebar")).to_be_visible(timeout=30_000)


def test_a_hidden_answer_stays_hidden_through_a_change_until_it_is_asked_for(visit):
    page = visit("/?mode=present&panels=fit,surface,curve,contour", **STILL)
    stage = StageDriver(page).ready()
    assert on_screen(page, "minimum") > 100
    page.get_by_role("button", name="Hide the answer").click()
    type_in(page, "Learning rate α", 0.1)
    page.keyboard.press("Enter")
    settle(page, 2000)
    assert (on_screen(page, "minimum"), stage.number("step")) == (0, 0)
    assert not page.locator("[data-panel=curve] .js-line").count()
    assert "200" not in page.locator(".cs-count").text_content()
    expect(page.get_by_text("Reached the minimum")).to_have_count(0)
    page.get_by_role("button", name="Show the answer").click()
    page.get_by_text("Reached the minimum").wait_for()
    settle(page, 2000)
    assert on_screen(page, "minimum") > 100


def test_an_embedded_stage_fills_its_frame_and_leaves_the_visitors_work_alone(visit, server):
    page = visit(**STILL)
    StageDriver(page).ready()
    choose(page, "Data", "A curve")
    settle(page, 2000)
    page.set_viewport_size({"width": 800, "height": 600})
    page.goto(f"{server}/?embed=true&mode=embed")
    StageDriver(page).ready()
    shown(page, "fit", "contour")
    assert share_of_window(page) > 0.55
    assert page.get_by_test_id("stMain").evaluate("(main) => main.scrollHeight") <= 600
    expect(page.locator("[data-panel=fit]")).to_contain_text("age (years)")
    page.goto(page.get_by_role("link", name="Open in Costscape").get_attribute("href"))
    StageDriver(page).ready()
    assert saved_workspace(page).source.name == "curve"
    page.goto(f"{server}/?embed=true&mode=embed&setup=overfitting&lang=pt-BR")
    link = page.locator("[data-testid=stage] a[href*='w=']").get_attribute("href")
    query = dict(parse_qsl(urlsplit(link).query))
    assert (read_link(query).settings.degree, query["lang"]) == (12, "pt-BR")


def test_saved_pictures_have_the_moving_parts(visit):
    page = visit("/?panels=contour", **STILL)
    stage = StageDriver(page).ready()
    whole = len(where(Image.open(saved(page, "contour", "png")), "current"))
    stage.press("first")
    assert whole > 3 * len(where(Image.open(saved(page, "contour", "png")), "current")) > 0
    svg = ElementTree.parse(saved(page, "contour", "svg")).getroot()
    assert "b: intercept" in "".join(svg.itertext())
    assert svg[-1].tag.endswith("image")
    gif, drawn = Image.open(saved(page, "contour", "gif")), []
    for frame in (0, 3, gif.n_frames - 1):
        gif.seek(frame)
        drawn.append(len(where(gif, "current")))
    assert 0 < drawn[0] < drawn[1] < drawn[2]
    assert len(where(gif, "minimum"))
