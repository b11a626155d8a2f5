"""The explorer in headless Chromium, against the same scene as `st.plotly_chart` frames."""

import sys
import time
from collections.abc import Callable, Iterator
from statistics import median

import numpy as np
from playwright.sync_api import Browser, Page, sync_playwright

from benchmarks.common import Row, slower_row, speed_row
from tests.browser.harness import LAPTOP, ROOT, StageDriver, choose, launch, running_app, settle

BASELINE = [sys.executable, "-m", "streamlit", "run", str(ROOT / "benchmarks/frames_app.py")]
RATES = (0.11, 0.12, 0.13, 0.14, 0.15, 0.17, 0.18)
STAGE = "document.querySelector('[data-testid=stage]')?.dataset"
PLAYING = f"Number({STAGE}?.step) > 0"
CHART = "document.querySelector('.js-plotly-plot')"
# Counts the frames in which the picture really changed, over four seconds.
STAGE_FRAMES = """async (panel) => {
    const pen = document.querySelector(`[data-panel=${panel}] .cs-overlay`).getContext("2d");
    let frames = 0;
    const clear = pen.clearRect.bind(pen);
    pen.clearRect = (...area) => (frames++, clear(...area));
    const start = performance.now();
    await new Promise((done) => setTimeout(done, 4000));
    return (1000 * frames) / (performance.now() - start);
}"""
CHART_FRAMES = f"""async () => {{
    let frames = 0;
    {CHART}.on("plotly_animatingframe", () => frames++);
    const start = performance.now();
    await new Promise((done) => setTimeout(done, 4000));
    return (1000 * frames) / (performance.now() - start);
}}"""

# Moves the pointer to and fro, once a frame, for five seconds.
SWEEP = """([x, y]) => {
    const [canvas, end] = [document.elementFromPoint(x, y), performance.now() + 5000];
    const move = (now) => {
        const clientX = x + 150 * Math.sin(now / 300);
        const event = new PointerEvent("pointermove", { clientX, clientY: y, pointerId: 1 });
        canvas.dispatchEvent(event);
        if (now < end) requestAnimationFrame(move);
    };
    requestAnimationFrame(move);
}"""
# Seconds from each move of the slider to the end of the frame that shows it.
DRAG = """async () => {
    const [slider, waits] = [document.querySelector(".cs-rate-slider"), []];
    for (let place = 0; place < Number(slider.max); place++) {
        await new Promise((done) => setTimeout(done, 40));
        const start = performance.now();
        slider.value = place;
        slider.dispatchEvent(new Event("input", { bubbles: true }));
        await new Promise((done) => requestAnimationFrame(() => setTimeout(done)));
        const shown = document.querySelector(".cs-previewing");
        waits.push(shown ? (performance.now() - start) / 1000 : Infinity);
    }
    slider.dispatchEvent(new Event("blur"));
    return waits;
}"""
# Seconds from the page's request to the first frame in which each condition holds.
FIRST_TIMES = """window.firstTimes = [%s].map(async (holds) => {
    do await new Promise(requestAnimationFrame); while (!holds());
    return performance.now() / 1000;
});"""


def measure() -> Iterator[Row]:
    with sync_playwright() as playwright:
        browser = launch(playwright)
        with running_app(BASELINE) as (address, _):
            slow_start, slow_fps, slow_change = _baseline(browser, address)
        with running_app() as (address, _):
            start, flat, whole = _cold(
                browser,
                address,
                PLAYING,
                "document.querySelector('[data-panel=contour] .main-svg')",
                f"{STAGE}?.revision",
            )
            fps, change, drawn, largest = _explorer(browser, address)
            dragged = max(_drags(browser, address))
            built_in, typed = _costs(browser, address)
            judging = list(_judging(browser, address))
    result = f"{fps / slow_fps:.1f}× ({fps:.0f} fps against {slow_fps:.1f})"
    yield "playback, four panels", result, "10×; 50 fps", fps >= max(50, 10 * slow_fps)
    yield speed_row("a typed rate to new plots", change, slow_change, 4)
    yield speed_row("a drawn point to new plots", drawn, slow_change, 4)
    result = speed_row("", dragged, change, 1)[1]
    yield "a dragged α to new plots, against a typed one", result, "50 ms", dragged <= 0.05
    yield slower_row("a typed loss to new plots, against a built-in cost", typed, built_in, 1.5)
    yield from judging
    yield (
        "sent for a change of sample, at most",
        f"{largest / 1e3:.0f} KB",
        "150 KB",
        largest <= 150e3,
    )
    order = f"; 2D at {1000 * flat:,.0f} ms, 3D at {1000 * whole:,.0f}"
    yield speed_row("a cold page to playing", start, slow_start, 1.5, order)


def _until(page: Page, condition: str, act: Callable[[], object]) -> float:
    start = time.perf_counter()
    act()
    page.wait_for_function(f"Boolean({condition})")
    page.evaluate("new Promise(requestAnimationFrame)")
    return time.perf_counter() - start


def _cold(browser: Browser, address: str, *conditions: str) -> list[float]:
    """When each condition first holds, in a browser with an empty cache."""

    def visit() -> list[float]:
        with browser.new_context(**LAPTOP) as context:
            page = context.new_page()
            page.add_init_script(FIRST_TIMES % ", ".join(f"() => {each}" for each in conditions))
            page.goto(address, wait_until="commit")
            return list(page.evaluate("Promise.all(window.firstTimes)"))

    visit()  # Warms the server.
    return [median(times) for times in zip(*(visit() for _ in range(5)), strict=True)]


def _typed(page: Page, rate: float, condition: str) -> float:
    page.get_by_role("textbox", name="Learning rate").fill(str(rate))
    page.wait_for_timeout(700)
    return _until(page, condition, lambda: page.keyboard.press("Enter"))


def chart_is_painted(rate: float) -> str:
    title = f"document.querySelector('.gtitle')?.textContent === 'rate {rate}'"
    button = "document.querySelector('.updatemenu-button')"
    return f"{title} && {CHART}._fullLayout.scene?._scene && {button}"


def _baseline(browser: Browser, address: str) -> tuple[float, float, float]:
    (start,) = _cold(browser, address, chart_is_painted(0.1))
    with browser.new_context(**LAPTOP) as context:
        page = context.new_page()
        _until(page, chart_is_painted(0.1), lambda: page.goto(address))
        change = median(_typed(page, rate, chart_is_painted(rate)) for rate in RATES)
        page.locator(".updatemenu-button").click()
        return start, page.evaluate(CHART_FRAMES), change


def _explorer(browser: Browser, address: str) -> tuple[float, float, float, int]:
    received: list[bytes] = []
    with browser.new_context(**LAPTOP) as context:
        page = context.new_page()
        page.on("websocket", lambda ws: ws.on("framereceived", lambda got: received.append(got)))
        page.goto(address)
        stage = StageDriver(page).ready()
        page.wait_for_timeout(1000)
        fps = page.evaluate(STAGE_FRAMES, "contour")

        def newer() -> str:
            return f"Number({STAGE}.revision) > {stage.number('revision')}"

        def click(across: float) -> float:
            spot = stage.spot("fit", across, 0.1)
            page.wait_for_timeout(700)
            return _until(page, newer(), lambda: page.mouse.click(*spot))

        change = median(_typed(page, rate, newer()) for rate in RATES)
        drawn = median(click(0.5 + 0.06 * k) for k in range(7))
        sizes = []
        for sample in ("Iris", "penguins", "rings", "blobs", "curve", "Overlapping"):
            received.clear()
            with stage.repainted():
                choose(page, "Data", sample)
            settle(page, 500)
            sizes.append(sum(map(len, received)))
    return fps, change, drawn, max(sizes)


def _drags(browser: Browser, address: str) -> Iterator[float]:
    """For a line and for two kinds of classes, the 95th percentile along the slider."""
    with browser.new_context(**LAPTOP) as context:
        page = context.new_page()
        page.goto(address)
        StageDriver(page).ready()
        for sample in ("A line", "Overlapping", "Iris"):
            choose(page, "Data", sample)
            settle(page)
            page.locator(".cs-rate-slider").hover()
            settle(page, 2000)
            yield float(np.percentile(page.evaluate(DRAG), 95))


def _costs(browser: Browser, address: str) -> tuple[float, float]:
    """Each change is to a run that the server has not made before."""
    with browser.new_context(**LAPTOP) as context:
        page = context.new_page()
        page.goto(address)
        stage = StageDriver(page).ready()

        def timed(act: Callable[[], object]) -> float:
            page.wait_for_timeout(1500)
            return _until(page, f"Number({STAGE}.revision) > {stage.number('revision')}", act)

        def pick(name: str) -> float:
            page.get_by_role("combobox", name="Cost function").click()
            option = page.get_by_role("option", name=name).bounding_box()
            assert option
            return timed(lambda: page.mouse.click(option["x"] + 20, option["y"] + 10))

        def type_loss(formula: str) -> float:
            page.get_by_role("textbox", name="Loss ℓ").fill(formula)
            return timed(lambda: page.keyboard.press("Enter"))

        built_in = median(map(pick, ("½ MSE", "Mean absolute", "Huber", "Quantile", "Poisson")))
        pick("Mean squared")
        pick("Write your own")
        formulas = "r^2/2", "|r|", "ln(cosh(r))", "ln(1 + (r/7)^2)", "where(r > 0, 3r^2, r^2)"
        return built_in, median(map(type_loss, formulas))


def _judging(browser: Browser, address: str) -> Iterator[Row]:
    """Each new split needs a new study. With the usual panels it is an ordinary change."""
    with browser.new_context(**LAPTOP) as context:
        page = context.new_page()

        def new_splits(panels: str, revisions: int) -> float:
            page.goto(f"{address}/?panels={panels}")
            stage = StageDriver(page).ready()
            settle(page)
            # A group stays open through a reload.
            if not page.locator("[class*=st-key-group-held-out] details[open]").count():
                page.get_by_text("of the rows held out").click()
            button, times = page.get_by_role("button", name="Another split"), []
            for _ in range(5):
                settle(page)
                done = f"Number({STAGE}.revision) >= {stage.number('revision') + revisions}"
                times.append(_until(page, done, lambda: button.dispatch_event("click")))
            return median(times)

        page.goto(address)
        stage = StageDriver(page).ready()
        choose(page, "Data", "Overfitting")
        settle(page)
        ordinary = new_splits("fit,surface,curve,contour", 1)
        for view in ("degree", "penalty"):
            swept = new_splits(f"fit,surface,curve,{view}", 2)
            yield slower_row(
                f"a change with the `{view}` view, until it is drawn", swept, ordinary, 3
            )
        choose(page, "Data", "A rare class")
        settle(page)
        page.get_by_role("slider", name="Step", exact=True).press("End")
        spot = stage.spot("threshold", 0.5, 0.5)
        stage.drag(spot, spot, release=False)
        page.evaluate(SWEEP, spot)
        fps = page.evaluate(STAGE_FRAMES, "confusion")
        page.wait_for_timeout(1500)
        page.mouse.up()
        settle(page)
        yield "dragging the threshold, four panels", f"{fps:.0f} fps", "50 fps", fps >= 50
        choose(page, "Data", "A spiral")
        settle(page)
        page.get_by_role("slider", name="Step", exact=True).press("Home")
        stage.press("play")
        fps = page.evaluate(STAGE_FRAMES, "fit")
        yield "a network's regions, four panels", f"{fps:.0f} fps", "50 fps", fps >= 50
