"""The sheet inside a step on 1,000,000 rows, against working out every frame of the run."""

import io
import time
from collections.abc import Iterator

import numpy as np
from playwright.sync_api import Browser, sync_playwright

import costlib
from benchmarks.common import Row, seconds
from costlib.text import ENGLISH
from costlib.views.panels.arithmetic.inspector import inspector
from costlib.views.static.figures import lone_track
from tests.browser.harness import LAPTOP, StageDriver, launch, running_app, settle, upload
from tests.datasets import random_data

ROWS = 1_000_000


def measure() -> Iterator[Row]:
    for cost in ("mse", "binary_cross_entropy"):
        data, file = random_data(cost, ROWS, 2), io.BytesIO()
        np.savetxt(file, np.column_stack([data.x, data.y]), "%g", ",", header="a,b,y", comments="")
        with sync_playwright() as playwright, running_app() as (address, _):
            slowest = max(_waits(launch(playwright), address, file.getvalue()))
        whole = _every_frame(costlib.descend(costlib.Objective(data, cost)))
        result = f"{whole / slowest:.1f}× ({1000 * slowest:,.0f} ms against {1000 * whole:,.0f})"
        yield f"inside a step, `{cost}`, the slowest of four", result, "1 s", slowest <= 1


def _every_frame(run: costlib.Run) -> float:
    track = lone_track(run)
    return seconds(lambda: inspector(track, np.arange(ROWS), ENGLISH), 1)


def _waits(browser: Browser, address: str, file: bytes) -> Iterator[float]:
    """From opening the sheet at the last step, and from each of three steps back, to its table."""
    page = browser.new_page(**LAPTOP)
    page.set_default_timeout(180_000)
    page.goto(address)
    stage = StageDriver(page).ready()
    upload(page, "large.csv", file)
    page.get_by_role("link", name="000 rows").wait_for()
    settle(page, 3000)
    scrubber = page.get_by_role("slider", name="Step", exact=True)
    scrubber.press("End")
    for back in range(4):
        settle(page)
        shown, start = page.locator(".cs-sheet").text_content(), time.perf_counter()
        if back:
            stage.root.locator("[data-action=back]").dispatch_event("click")
        else:
            page.get_by_text("Inside this step").dispatch_event("click")
        changed = "(shown) => document.querySelector('.cs-sheet').textContent !== shown"
        page.wait_for_function(changed, arg=shown)
        yield time.perf_counter() - start
