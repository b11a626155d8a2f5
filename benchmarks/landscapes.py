"""An 80×80 landscape on 100,000 rows, against a NumPy double loop over the grid."""

import time
from collections.abc import Iterator

import numpy as np

import costlib
from benchmarks.common import Row, Textbook, objective, seconds, speed_row

# Cost, features, noise in the classes (0 makes them separable), and the speed-up to reach.
CASES = [
    ("mse", 1, 1.5, 100),
    ("mse", 5, 1.5, 100),
    ("binary_cross_entropy", 1, 1.5, 100),
    ("binary_cross_entropy", 1, 0.0, 100),
    ("mae", 1, 1.5, 5),
    ("binary_cross_entropy", 5, 1.5, 10),
    ("binary_cross_entropy", 5, 0.0, 10),
    ("cross_entropy", 5, 1.5, 10),
    ("cross_entropy", 5, 0.0, 10),
]


def measure() -> Iterator[Row]:
    for case in CASES:
        yield _measure(*case)


def _measure(cost: str, features: int, noise: float, target: float) -> Row:
    chosen = objective(cost, 100_000, features, noise)
    run = costlib.descend(chosen)
    chosen.minimum()

    def afresh() -> costlib.Landscape:
        # The descent has already factored the data, which the landscape must not get for free.
        for cached in ("fast_rows", "gram"):
            vars(chosen.problem).pop(cached, None)
        return costlib.landscape(run)

    ours, land, textbook = seconds(afresh), afresh(), Textbook(chosen)
    start = time.perf_counter()
    exact = np.array([[textbook.value(land.params_at(u, v)) for u in land.u] for v in land.v])
    baseline = time.perf_counter() - start
    error = np.abs(land.costs - exact).max() / np.ptp(exact)
    name = f"landscape, `{cost}`, {features} feature{'s' * (features > 1)}"
    name += ", separable" * (not noise)
    work, result, aim, met = speed_row(name, ours, baseline, target, f"; error {error:.0e}")
    return work, result, f"{aim}; 1e-3", met and error < 1e-3
