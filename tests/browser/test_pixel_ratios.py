"""The overlay, measured on the screen's own pixels, on dense screens and after a browser zoom."""

import base64
import io
import math
import time

import numpy as np
import pytest
from PIL import Image, ImageColor
from scipy import ndimage

from tests.browser.harness import StageDriver

BALL_RADIUS = 5.5
MINIMUM, PROBE = "#008a63", "#ff00ff"
# Hides the overlay and the surface, and has Plotly mark the minimum in their place.
MARK_IN_3D = """async (root, colour) => {
    const [star] = root.querySelector("[data-panel=contour] .cs-plot").data.slice(-1);
    const plot = root.querySelector("[data-panel=surface] .cs-plot");
    const at = { x: star.x, y: star.y, z: [Number(root.dataset.finalCost)] };
    const marker = { color: colour, size: 5 };
    root.querySelector("[data-panel=surface] .cs-overlay").style.visibility = "hidden";
    await Plotly.restyle(plot, { hidesurface: true, "contours.z.show": false });
    await Plotly.addTraces(plot, { type: "scatter3d", mode: "markers", ...at, marker });
}"""


class Screen:
    """Playwright fixes a page's pixel ratio, so this sets it through Chromium's own protocol."""

    def __init__(self, page):
        self.page, self.stage = page, StageDriver(page)
        self.chromium = page.context.new_cdp_session(page)

    def become(self, ratio, width=1366, height=768):
        self.ratio = ratio
        metrics = {"width": width, "height": height, "deviceScaleFactor": ratio, "mobile": False}
        self.chromium.send("Emulation.setDeviceMetricsOverride", metrics)

    def blob(self, panel, colour):
        """The centre and radius, in the page's pixels, of the thickest patch of a pure colour."""
        overlay = self.stage.root.locator(f"[data-panel={panel}] .cs-overlay")
        edges = overlay.evaluate("(canvas) => canvas.getBoundingClientRect().toJSON()")
        left, top, right, bottom = (
            round(edges[side] * self.ratio) for side in ("left", "top", "right", "bottom")
        )
        png = base64.b64decode(self.chromium.send("Page.captureScreenshot")["data"])
        picture = Image.open(io.BytesIO(png)).convert("RGB").crop((left, top, right, bottom))
        pure = (abs(np.asarray(picture, int) - ImageColor.getrgb(colour)) < 12).all(axis=2)
        assert pure.any(), f"no {colour} on the {panel}"
        patches, _ = ndimage.label(pure)
        rows, columns = np.nonzero(
            patches == patches.flat[ndimage.distance_transform_edt(pure).argmax()]
        )
        centre = np.array([left + columns.mean(), top + rows.mean()]) + 0.5
        return centre / self.ratio, math.sqrt(len(rows) / math.pi) / self.ratio

    def eventually(self, check, seconds=60):
        deadline = time.monotonic() + seconds
        while True:
            try:
                return check(self)
            except AssertionError:
                if time.monotonic() > deadline:
                    raise
                self.page.wait_for_timeout(100)


@pytest.fixture
def open_at(visit, server):
    def open_screen(ratio):
        screen = Screen(visit("about:blank", {"no_viewport": True}, reduced_motion="reduce"))
        screen.become(ratio)
        screen.page.goto(server)
        screen.stage.ready()
        return screen

    return open_screen


def overlays_have_a_pixel_for_each_of_the_screens(screen):
    sizes = screen.stage.root.locator(".cs-overlay").evaluate_all(
        "(all) => all.map((each) => [each.width, each.height, each.clientWidth, each.clientHeight])"
    )
    sizes = np.array(sizes)
    assert sizes.shape == (4, 4)
    assert sizes[:, :2] == pytest.approx(screen.ratio * sizes[:, 2:], abs=1)


def the_ball_rests_sharp_on_plotlys_star(screen):
    root = screen.stage.root
    star = root.locator("[data-panel=contour] .scatterlayer .point")
    place = star.evaluate("(star) => { const m = star.getScreenCTM(); return [m.e, m.f]; }")
    colour = root.evaluate("(root) => root.style.getPropertyValue('--cs-current')")
    centre, radius = screen.blob("contour", colour)
    assert math.dist(centre, place) < 1
    # Blur eats into the pure colour. A sharp edge takes about one of the screen's pixels at most:
    # at a ratio of 1.25 the canvas may start between two of them.
    assert 0 < (BALL_RADIUS - radius) * screen.ratio < 1.25


def assert_sharp_and_in_place(screen):
    screen.eventually(overlays_have_a_pixel_for_each_of_the_screens)
    screen.eventually(the_ball_rests_sharp_on_plotlys_star)
    screen.stage.press("first")
    screen.stage.until("data.step === '0'")
    star, _ = screen.eventually(lambda screen: screen.blob("surface", MINIMUM))
    screen.stage.root.evaluate(MARK_IN_3D, PROBE)
    mark, _ = screen.eventually(lambda screen: screen.blob("surface", PROBE))
    assert math.dist(star, mark) < 1.5


@pytest.mark.parametrize("ratio", [1.25, 2, 3])
@pytest.mark.few_cases(1)
def test_the_overlay_is_sharp_and_lands_on_plotlys_marks(open_at, ratio):
    assert_sharp_and_in_place(open_at(ratio))


@pytest.mark.parametrize(("before", "zoom"), [(2, 0.75), (1, 1.25)])
@pytest.mark.few_cases(1)
def test_it_still_does_after_a_browser_zoom(open_at, before, zoom):
    screen = open_at(before)
    screen.become(before * zoom, round(1366 / zoom), round(768 / zoom))
    assert_sharp_and_in_place(screen)


def test_it_still_does_when_the_window_moves_to_a_denser_screen(open_at):
    """Only the ratio changes, as it also does when a page zooms a frame of a fixed size."""
    screen = open_at(1)
    screen.become(2)
    # An emulated ratio, unlike a real one, reaches media queries only with some other change.
    screen.page.emulate_media(contrast="more")
    assert_sharp_and_in_place(screen)
