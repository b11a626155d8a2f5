"""The app's answers to a visitor and to a class, against the last release's. Linux only."""

import asyncio
import os
import resource
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, suppress
from functools import partial
from pathlib import Path
from statistics import median
from typing import Any

import numpy as np
from playwright.sync_api import sync_playwright

from benchmarks.common import Row, peak_megabytes, speed_row
from benchmarks.visitors import lesson, visiting
from tests.browser.harness import LAPTOP, ROOT, StageDriver, launch, running_app, settle

RELEASE = "0ac139d"
_LONG_LOSS = "ln(cosh(r/{k})) + ln(1 + (r/3)^2) + sqrt(1 + r^2) + atan(r)^2 + 0.01 r^2 exp(-|r|/50)"
# Seconds from the next release of the pointer to the first frame after the contours have changed.
_UNTIL_NEW_CONTOURS = """() => {
    const plot = document.querySelector("[data-panel=contour] .js-plotly-plot");
    const old = plot.data;
    window.redrawn = new Promise((done) => addEventListener("pointerup", async ({ timeStamp }) => {
        do await new Promise(requestAnimationFrame); while (plot.data === old);
        setTimeout(() => done((performance.now() - timeStamp) / 1000));
    }, { once: true, capture: true }));
}"""


def measure() -> Iterator[Row]:
    with tempfile.TemporaryDirectory() as name:
        archive = subprocess.run(
            ["git", "archive", RELEASE], cwd=ROOT, check=True, capture_output=True
        )
        subprocess.run(["tar", "-x", "-C", name], input=archive.stdout, check=True)
        for folder in ROOT, name:
            subprocess.run([sys.executable, "-m", "compileall", "-q", f"{folder}/costlib"])
        yield from against(Path(name))


def against(old: Path) -> Iterator[Row]:
    def both(work: Callable[[Path], Any]) -> tuple[Any, Any]:
        return work(ROOT), work(old)

    yield speed_row("CPU for `import costlib` and a first `cost`", *both(first_cost), 3)
    yield speed_row("CPU for a cold server's first page", *both(cold_page), 2)
    for query, model, target in ("", "the opening sample", 2.5), ("setup=network", "a network", 4):
        (ours, sent), (theirs, before) = both(partial(changes, query=query))
        more = f"; {sent / 1e3:.0f} KB sent against {before / 1e3:.0f}"
        yield speed_row(f"server CPU for a change on {model}", ours, theirs, target, more)
    for work, *times in zip(("a new cost", "a drawn point"), *both(redraws), strict=True):
        yield speed_row(f"{work} to new flat plots", *times, 3)
    (ours, peak, errors), (theirs, *_) = a_class(ROOT, 200), a_class(old, 100)
    result = f"{ours:.2f} s against {theirs:.2f} for 100; {peak:.0f} MB; {errors} errors"
    is_met = ours <= theirs and peak <= 690 and not errors
    yield "95th percentile of 200 visitors' waits", result, "no longer; 690 MB", is_met
    (quiet, busy), (old_quiet, old_busy) = both(beside_long_work)
    result = f"{busy / quiet:.1f}× the quiet wait ({busy:.2f} s against {quiet:.2f}); "
    result += f"it was {old_busy / old_quiet:.1f}× ({old_busy:.2f} against {old_quiet:.2f})"
    yield "median wait of 40 visitors beside long work", result, "2×", busy <= 2 * quiet


def _served(folder: Path) -> AbstractContextManager[Any]:
    return running_app([sys.executable, "-m", "streamlit", "run", "app.py"], folder=folder)


def _cpu_seconds(process: int) -> float:
    fields = Path(f"/proc/{process}/stat").read_text().rpartition(")")[2].split()
    return (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")


def first_cost(folder: Path) -> float:
    def once() -> float:
        before = resource.getrusage(resource.RUSAGE_CHILDREN)
        code = "import costlib; costlib.cost('mse', [3, 5], [2, 8])"
        subprocess.run([sys.executable, "-c", code], cwd=folder, check=True)
        after = resource.getrusage(resource.RUSAGE_CHILDREN)
        return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime

    return median(once() for _ in range(5))


def cold_page(folder: Path) -> float:
    """From the start of the process, so Streamlit's own start counts too."""

    async def once() -> float:
        with _served(folder) as (address, server):
            async with visiting(address):
                return _cpu_seconds(server.pid)

    return median(asyncio.run(once()) for _ in range(5))


def changes(folder: Path, query: str) -> tuple[float, float]:
    """The CPU seconds and the bytes of a change of the steps or of α, each to a new value."""
    steps, rate = (500, 0.02) if query else (200, 0.1)

    async def work(address: str, process: int) -> tuple[float, float]:
        async with visiting(address, query=query) as visitor:
            await visitor.set("Steps", str(steps - 1))
            rounds, visitor.received = [], 0
            for first in range(1, 41, 5):
                start = _cpu_seconds(process)
                for k in range(first, first + 5):
                    await visitor.set("Steps", str(steps + k))
                    await visitor.set("Learning rate α", f"{rate * (1 + k / 100):.5f}")
                rounds.append((_cpu_seconds(process) - start) / 10)
            # The quickest round is the least disturbed by anything else.
            return min(rounds), visitor.received / 80

    with _served(folder) as (address, server):
        return asyncio.run(work(address, server.pid))


def redraws(folder: Path) -> tuple[float, float]:
    with _served(folder) as (address, _), sync_playwright() as playwright:
        page = launch(playwright).new_page(**LAPTOP)
        page.goto(address)
        stage = StageDriver(page).ready()

        def timed(x: float, y: float) -> float:
            settle(page, 1500)
            page.evaluate(_UNTIL_NEW_CONTOURS)
            page.mouse.click(x, y)
            return float(page.evaluate("window.redrawn"))

        def pick(name: str) -> float:
            page.get_by_role("combobox", name="Cost function").click()
            option = page.get_by_role("option", name=name).bounding_box()
            assert option
            return timed(option["x"] + 20, option["y"] + 10)

        cost = median(map(pick, ("½ MSE", "Mean absolute", "Huber", "Quantile", "Poisson")))
        pick("Mean squared")
        return cost, median(timed(*stage.spot("fit", 0.5 + 0.06 * k, 0.1)) for k in range(7))


def a_class(folder: Path, visitors: int) -> tuple[float, float, int]:
    with _served(folder) as (address, server):
        waits, errors = asyncio.run(lesson(address, visitors, 10, 9))
        return float(np.percentile(waits, 95)), peak_megabytes(server.pid), errors


def beside_long_work(folder: Path) -> tuple[float, float]:
    """The median wait of a class alone, and then while one more visitor keeps the server busy."""

    async def keep_busy(address: str) -> None:
        async with visiting(address, query="panels=fit,curve,degree,penalty") as visitor:
            await visitor.rerun(("group-model", True))
            await visitor.set("Cost function", "Write your own…")
            await visitor.set("Polynomial degree", "12")
            for k in range(2, 1_000):
                await visitor.set("Loss ℓ", _LONG_LOSS.format(k=k))

    async def wait(is_busy: bool) -> float:
        with _served(folder) as (address, _):
            busy = asyncio.create_task(keep_busy(address) if is_busy else asyncio.sleep(1e6))
            waits, _ = await lesson(address, 40, 10, 5)
            busy.cancel()
            with suppress(asyncio.CancelledError):
                await busy
            return median(waits)

    return asyncio.run(wait(False)), asyncio.run(wait(True))
