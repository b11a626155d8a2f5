"""The server's peak memory under what visitors can do, each load on a new server. Linux only."""

import asyncio
import tempfile
from collections import Counter
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pandas as pd
from playwright.sync_api import Browser, Page, sync_playwright
from websockets.asyncio.client import connect

from benchmarks.classroom import SAMPLE_TITLES, Visitor
from benchmarks.common import Row, peak_megabytes
from costlib.core.limits import MAX_CELLS, MAX_ROWS
from tests.browser.harness import (
    LAPTOP,
    StageDriver,
    choose,
    flip_standardising,
    launch,
    running_app,
    settle,
)
from tests.tables.test_workbook_size import book

FEATURES = MAX_CELLS // 2 // MAX_ROWS
SMALLEST_HOST = 690
OUTCOME = "a:has-text('000 rows'), [data-testid=stAlertContentError], [data-testid=stException]"


class Load:
    def __init__(self, browser: Browser, address: str) -> None:
        self.browser, self.address = browser, address
        self.pages: list[Page] = []
        self.outcomes: list[str] = []

    def visitor(self) -> Page:
        page = self.browser.new_page(**LAPTOP, reduced_motion="reduce")
        page.set_default_timeout(240_000)
        page.goto(self.address)
        StageDriver(page).ready()
        self.pages.append(page)
        return page

    def upload(self, pages: list[Page], file: Path) -> None:
        """All at once."""
        for page in pages:
            page.locator("input[type=file]").first.set_input_files(file)
        for page in pages:
            page.locator(OUTCOME).first.wait_for()
            self.note(page)

    def note(self, page: Page) -> None:
        settle(page, 1500)
        kinds = {"stException": "exception", "stAlertContentError": "refused"}
        shown = (word for name, word in kinds.items() if page.get_by_test_id(name).count())
        self.outcomes.append(next(shown, "served"))


def _largest_with_three_costs(load: Load, files: dict[str, Path]) -> None:
    page = load.visitor()
    load.upload([page], files["largest"])
    for act in (
        lambda: choose(page, "Cost function", "Mean absolute"),
        lambda: flip_standardising(page),
        lambda: choose(page, "Cost function", "Huber"),
    ):
        with StageDriver(page).repainted():
            act()
        load.note(page)


def _eight_visitors(load: Load, files: dict[str, Path]) -> None:
    load.upload([load.visitor() for _ in range(8)], files["medium"])


def _eight_reloads(load: Load, files: dict[str, Path]) -> None:
    """Each time under another name, so that it is not simply recognised."""
    page = load.visitor()
    for count in range(8):
        renamed = files["medium"].with_stem(f"medium{count}")
        renamed.write_bytes(files["medium"].read_bytes())
        load.upload([page], renamed)
        page.reload()
        StageDriver(page).ready()


def _two_of_the_largest(load: Load, files: dict[str, Path]) -> None:
    load.upload([load.visitor(), load.visitor()], files["largest"])
    load.upload([load.visitor()], files["largest"])


def _shared_string(load: Load, files: dict[str, Path]) -> None:
    load.upload([load.visitor()], files["workbook"])


def _settings_on_samples(load: Load, _: dict[str, Path]) -> None:
    async def try_settings(seed: int) -> str:
        stream = f"{load.address.replace('http', 'ws')}/_stcore/stream"
        async with connect(stream, max_size=None, proxy=None, ping_interval=None) as socket:
            visitor = Visitor(socket, seed)
            await visitor.rerun()
            for sample in SAMPLE_TITLES[seed::4]:
                await visitor.rerun(visitor.widgets["Data"].id, sample)
                await visitor.rerun(visitor.widgets["Polynomial degree"].id, "3")
                for _ in range(50):
                    steps = str(visitor.random.randint(4000, 5000))
                    await visitor.rerun(visitor.widgets["Steps"].id, steps)
            return "exception" if visitor.errors else "served"

    async def together() -> list[str]:
        return list(await asyncio.gather(*map(try_settings, range(4))))

    # Playwright has this thread's event loop.
    with ThreadPoolExecutor(1) as thread:
        load.outcomes += thread.submit(asyncio.run, together()).result()


LOADS: dict[str, Callable[[Load, dict[str, Path]], None]] = {
    f"one visitor, {MAX_ROWS:,} × {FEATURES} features, three costs": _largest_with_three_costs,
    "eight visitors, each with a 9.7 MB file": _eight_visitors,
    "one visitor uploads such a file and reloads, eight times": _eight_reloads,
    "two of the largest files at once, then a third": _two_of_the_largest,
    "four visitors try 650 long runs on the samples": _settings_on_samples,
    "a workbook whose 100,000 cells share one 30 KB string": _shared_string,
}


def measure() -> Iterator[Row]:
    with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
        files = {
            "largest": _table(Path(folder) / "largest.csv", MAX_ROWS),
            "medium": _table(Path(folder) / "medium.csv", 220_000),
            "workbook": _workbook(Path(folder) / "shared.xlsx"),
        }
        for work, apply in LOADS.items():
            with running_app() as (address, server), launch(playwright) as browser:
                load = Load(browser, address)
                load.visitor().close()
                idle = peak_megabytes(server.pid)
                apply(load, files)
                peak = peak_megabytes(server.pid)
            outcomes = ", ".join(f"{n} {kind}" for kind, n in Counter(load.outcomes).items())
            result = f"{peak:.0f} MB, {peak / idle:.1f}× the idle server's; {outcomes}"
            met = peak < SMALLEST_HOST and "exception" not in load.outcomes
            yield work, result, f"{SMALLEST_HOST} MB; no exception", met


def _table(file: Path, rows: int) -> Path:
    rng = np.random.default_rng(0)
    x = rng.integers(0, 10**4, (rows, FEATURES))
    y = (x.mean(axis=1) + rng.integers(0, 1000, rows)).astype(int)
    pd.DataFrame(x).add_prefix("x").assign(y=y).to_csv(file, index=False)
    return file


def _workbook(file: Path) -> Path:
    cell = '<row r="{0}"><c r="A{0}" t="s"><v>1</v></c></row>'
    file.write_bytes(book("".join(map(cell.format, range(1, 100_001)))))
    return file
