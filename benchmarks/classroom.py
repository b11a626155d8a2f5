"""Forty visitors on one process, each changing a control every 5 s for a minute. Linux only."""

import asyncio
from collections.abc import Iterator

import numpy as np

from benchmarks.common import Row, peak_megabytes
from benchmarks.visitors import lesson
from tests.browser.harness import running_app

VISITORS, CHANGES, PERIOD = 40, 12, 5.0


def _class_of(visitors: int) -> tuple[float, int, float]:
    with running_app() as (address, server):
        waits, errors = asyncio.run(lesson(address, visitors, PERIOD, CHANGES))
        return float(np.percentile(waits, 95)), errors, peak_megabytes(server.pid)


def measure() -> Iterator[Row]:
    alone, _, lean = _class_of(1)
    p95, errors, peak = _class_of(VISITORS)
    result = f"{errors} errors; p95 {p95:.2f} s, {p95 / alone:.1f}× one visitor's; "
    result += f"{peak:.0f} MB, {peak / lean:.1f}×"
    is_met = not errors and p95 < 1 and peak < 600
    yield f"{VISITORS} visitors", result, "no error; 1 s; 600 MB", is_met
