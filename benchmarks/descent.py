"""200 steps on 100,000 × 5 with every cost recorded, against the textbook NumPy loop."""

from collections.abc import Iterator

import numpy as np

import costlib
from benchmarks.common import Row, Textbook, objective, seconds, speed_row


def measure() -> Iterator[Row]:
    yield from map(_measure, ("mse", "mae", "binary_cross_entropy", "cross_entropy"))


def _measure(cost: str) -> Row:
    data = objective(cost, 100_000, 5).data

    def ours() -> costlib.Run:
        return costlib.descend(costlib.Objective(data, cost), learning_rate=0.01)

    run = ours()
    textbook, size = Textbook(run.objective), run.params.shape[1]
    np.testing.assert_allclose(run.costs, textbook.descend(0.01, 200, size), rtol=1e-9)
    baseline = seconds(lambda: textbook.descend(0.01, 200, size))
    return speed_row(f"200 steps, `{cost}`", seconds(ours), baseline, 1.5)
