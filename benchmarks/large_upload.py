"""The server's peak memory while one visitor works on the largest data allowed. Linux only."""

import tempfile
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pandas as pd
from playwright.sync_api import sync_playwright

from benchmarks.common import Row, peak_megabytes
from costlib.core.limits import MAX_CELLS, MAX_ROWS
from tests.browser.harness import LAPTOP, StageDriver, choose, launch, running_app

FEATURES = MAX_CELLS // 2 // MAX_ROWS
SMALLEST_HOST = 690


def measure() -> Iterator[Row]:
    with tempfile.TemporaryDirectory() as folder, running_app() as (address, server):
        file = _largest_table(Path(folder) / "large.csv")
        megabytes = file.stat().st_size / 2**20
        with sync_playwright() as playwright:
            page = launch(playwright).new_page(**LAPTOP, reduced_motion="reduce")
            page.set_default_timeout(180_000)
            page.goto(address)
            stage, idle = StageDriver(page).ready(), peak_megabytes(server.pid)
            for act in (
                lambda: page.locator("input[type=file]").first.set_input_files(file),
                lambda: choose(page, "Cost function", "Mean absolute"),
                lambda: page.get_by_text("Standardise", exact=True).first.click(),
                lambda: choose(page, "Cost function", "Huber"),
            ):
                with stage.repainted():
                    act()
                page.locator("[data-test-script-state=notRunning]").wait_for()
        peak = peak_megabytes(server.pid)
    work = f"one visitor, {MAX_ROWS:,} × {FEATURES} features ({megabytes:.0f} MB), three costs"
    result = f"{peak:.0f} MB, {peak / idle:.1f}× the idle server's"
    yield work, result, f"{SMALLEST_HOST} MB", peak < SMALLEST_HOST


def _largest_table(file: Path) -> Path:
    rng = np.random.default_rng(0)
    x = rng.integers(0, 10**4, (MAX_ROWS, FEATURES)) // (10 if FEATURES > 9 else 1)
    y = (x.mean(axis=1) + rng.integers(0, 1000, MAX_ROWS)).astype(int)
    pd.DataFrame(x).add_prefix("x").assign(y=y).to_csv(file, index=False)
    return file
