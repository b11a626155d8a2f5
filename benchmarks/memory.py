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

from benchmarks.common import Row, peak_megabytes
from benchmarks.visitors import SAMPLE_TITLES, visiting
from costlib import Network
from costlib.core.limits import MAX_CELLS, MAX_ROWS
from costlib.export.saved import address, write_link
from costlib.text import ENGLISH
from costlib.workspace import Workspace
from tests.browser.harness import (
    LAPTOP,
    StageDriver,
    choose,
    downloaded,
    flip_standardising,
    launch,
    running_app,
    settle,
)
from tests.tables.test_workbook_size import book
from tests.tables.writers import parquet

FEATURES = MAX_CELLS // 2 // MAX_ROWS
SMALLEST_HOST = 690
OPENED = "a:has-text('000 rows'), a:has-text('4 rows')"
OUTCOME = f"{OPENED}, [data-testid=stAlertContentError], [data-testid=stException]"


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


def _whole_job(name: str) -> Callable[[Load, dict[str, Path]], None]:
    """Opens the file, holds out 30%, and takes every download, then opens the saved workspace."""

    def apply(load: Load, files: dict[str, Path]) -> None:
        page = load.visitor()
        load.upload([page], files[name])
        page.locator("[class*=st-key-group-held-out] summary").click()
        settle(page)
        with StageDriver(page).repainted():
            choose(page, ENGLISH("control.held_out.label"), "30%")
        load.note(page)
        page.get_by_role("button", name="Share and export").click()
        page.get_by_role("tab", name="Export").click()
        for button in "Python script", "Examples (CSV)":
            downloaded(page, button)
        page.get_by_role("tab", name="Save and open").click()
        files["saved"].write_bytes(downloaded(page, "Save workspace"))
        page.keyboard.press("Escape")
        page.locator(OPENED).first.click()
        downloaded(page, "Download")
        load.note(page)

    return apply


def _opening(name: str) -> Callable[[Load, dict[str, Path]], None]:
    return lambda load, files: load.upload([load.visitor()], files[name])


def _six_networks(load: Load, files: dict[str, Path]) -> None:
    blobs = Workspace.of_sample("blobs")
    deep = blobs.settings.changed(family=Network((16, 16, 16)), steps=5_000)
    runs = tuple(deep.changed(learning_rate=0.01 * count) for count in range(1, 7))
    page = load.visitor()
    page.goto(address(load.address, "compare", write_link(blobs.with_comparison(runs)) or {}))
    page.locator(".cs-results tbody tr").nth(5).wait_for()
    load.note(page)
    load.upload([load.visitor()], files["four rows"])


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


def _settings_on_samples(load: Load, _: dict[str, Path]) -> None:
    async def try_settings(seed: int) -> str:
        async with visiting(load.address, seed) as visitor:
            await visitor.rerun(("group-model", True))
            for sample in SAMPLE_TITLES[seed::4]:
                await visitor.set("Data", sample)
                await visitor.set("Polynomial degree", "3")
                for _ in range(50):
                    await visitor.set("Steps", str(visitor.random.randint(4000, 5000)))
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
    "a workbook whose 100,000 cells share one 30 KB string": _opening("workbook"),
    "the whole job on the largest file": _whole_job("largest"),
    "opening the workspace file of that job": _opening("saved"),
    "the whole job on 48 MB with an 18 KB note on every 500th row": _whole_job("notes"),
    "the whole job on 15 MB of JSON lines": _whole_job("lines"),
    "the whole job on 14 MB of Parquet": _whole_job("parquet"),
    "the whole job on 259,000 × 100 single digits": _whole_job("digits"),
    "six 16-16-16 networks on Three blobs, then a four-row CSV": _six_networks,
}


def measure() -> Iterator[Row]:
    with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
        files = {
            "largest": _table(Path(folder) / "largest.csv", MAX_ROWS),
            "medium": _table(Path(folder) / "medium.csv", 220_000),
            "workbook": _workbook(Path(folder) / "shared.xlsx"),
            "saved": Path(folder) / "saved.json",
        }
        for name, content in _other_files():
            files[name] = Path(folder) / name
            files[name].write_bytes(content)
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


def _other_files() -> Iterator[tuple[str, bytes]]:
    rng = np.random.default_rng(0)
    yield "four rows", b"x,y\n1,2\n2,4\n3,5\n4,9\n"
    frame = pd.DataFrame(rng.integers(0, 1000, (MAX_ROWS, 3)), columns=["a", "b", "y"])
    yield "lines", frame[:600_000].to_json(orient="records", lines=True).encode()
    names = [f"customer {row:07} of the shop on the high street" for row in range(MAX_ROWS)]
    yield "parquet", parquet({"name": names, "x": frame["a"], "y": rng.normal(size=MAX_ROWS)})
    notes = np.full(MAX_ROWS, "", object)
    notes[::500] = [f"{row} " + "lorem ipsum dolor " * 1000 for row in range(MAX_ROWS // 500)]
    frame.insert(2, "note", notes)
    yield "notes", frame.to_csv(index=False).encode()
    digits = pd.DataFrame(rng.integers(0, 10, (259_000, 99))).add_prefix("x")
    yield "digits", digits.assign(y=digits.sum(axis=1)).to_csv(index=False).encode()


def _workbook(file: Path) -> Path:
    cell = '<row r="{0}"><c r="A{0}" t="s"><v>1</v></c></row>'
    file.write_bytes(book("".join(map(cell.format, range(1, 100_001)))))
    return file
