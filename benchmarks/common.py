"""Seeded data, a stopwatch, and the costs as a textbook writes them in NumPy."""

import re
import time
from collections.abc import Callable
from pathlib import Path

import numpy as np

import costlib
from costlib.core.arrays import Array
from tests.datasets import random_data

#: Work, result, target, and whether it was met.
Row = tuple[str, str, str, bool]


def objective(cost: str, rows: int, features: int, noise: float = 1.5) -> costlib.Objective:
    return costlib.Objective(random_data(cost, rows, features, noise=noise), cost)


def seconds(work: Callable[[], object], repeats: int = 3) -> float:
    """The quickest of a few runs, which is the least disturbed by anything else."""
    times = []
    for _ in range(repeats):
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return min(times)


def peak_megabytes(process: int) -> float:
    status = Path(f"/proc/{process}/status").read_text()
    return int(re.findall(r"VmHWM:\s*(\d+)", status)[0]) * 1024 / 1e6


def speed_row(work: str, ours: float, baseline: float, target: float, more: str = "") -> Row:
    result = f"{baseline / ours:.1f}× ({1000 * ours:,.0f} ms against {1000 * baseline:,.0f}){more}"
    return work, result, f"{target:g}×", baseline / ours >= target


def slower_row(work: str, ours: float, baseline: float, most: float) -> Row:
    result = (
        f"{ours / baseline:.2f}× the time ({1000 * ours:,.0f} ms against {1000 * baseline:,.0f})"
    )
    return work, result, f"at most {most:g}×", ours / baseline <= most


class Textbook:
    """The baseline. Its features are standardised beforehand, outside any timing."""

    def __init__(self, of: costlib.Objective) -> None:
        x, self.cost = of.data.x, of.cost
        standard = (x - x.mean(axis=0)) / x.std(axis=0)
        self.x = np.ascontiguousarray(np.column_stack([standard, np.ones(len(x))]))
        self.y = np.eye(3)[of.data.y.astype(int)] if of.cost == "cross_entropy" else of.data.y

    def value(self, params: Array) -> float:
        return self._forward(params)[0]

    def descend(self, rate: float, steps: int, size: int) -> list[float]:
        params, costs = np.zeros(size), []
        for _ in range(steps + 1):
            cost, slopes = self._forward(params)
            costs.append(cost)
            params = params - rate * np.ravel(slopes().T @ self.x) / len(self.x)
        return costs

    def _forward(self, params: Array) -> tuple[float, Callable[[], Array]]:
        x, y = self.x, self.y
        if self.cost == "cross_entropy":
            z = x @ params.reshape(3, -1).T
            z -= z.max(axis=1, keepdims=True)
            log_p = z - np.log(np.exp(z).sum(axis=1, keepdims=True))
            return -np.sum(y * log_p) / len(x), lambda: np.exp(log_p) - y
        z = x @ params
        if self.cost == "binary_cross_entropy":
            return np.mean(np.logaddexp(0, z) - y * z), lambda: 1 / (1 + np.exp(-z)) - y
        r = z - y
        if self.cost == "mae":
            return np.mean(np.abs(r)), lambda: np.sign(r)
        return np.mean(r**2), lambda: 2 * r
