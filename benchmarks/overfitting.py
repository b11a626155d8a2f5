"""How often the finding `overfitting` is wrong on seeded problems, and what a split costs."""

from collections.abc import Iterator

import numpy as np

import costlib
from benchmarks.common import Row, objective, seconds, slower_row
from costlib import Dataset

_PROBLEMS = 300


def noisy_wave(seed: int) -> tuple[Dataset, Dataset]:
    rng = np.random.default_rng(seed)
    x = rng.uniform(-1, 1, 24)
    return Dataset.from_arrays(x, np.sin(3 * x) + rng.normal(0, 0.3, 24)).split(0.3, seed)


def sound_fit(seed: int) -> costlib.Run:
    """The right model, with at least seven training rows for each parameter."""
    rng, cost = np.random.default_rng(seed), ("mse", "mae", "binary_cross_entropy")[seed % 3]
    features = int(rng.integers(1, 4))
    x = rng.normal(size=(int(rng.choice([10, 20, 50])) * (features + 1), features))
    scores = x @ rng.normal(size=features)
    y = scores + rng.normal(size=len(x)) if seed % 3 < 2 else scores > rng.logistic(size=len(x))
    train, held = Dataset.from_arrays(x, y).split(0.3, seed)
    return costlib.descend(costlib.Objective(train, cost), held_out=held)


def overfitted(seed: int) -> costlib.Run:
    train, held = noisy_wave(seed)
    return costlib.descend(costlib.Objective(train.polynomial(12)), "newton", held_out=held)


def says_overfitting(run: costlib.Run) -> bool:
    return any(finding.kind == "overfitting" for finding in costlib.diagnose(run))


def measure() -> Iterator[Row]:
    alarms = sum(says_overfitting(sound_fit(seed)) for seed in range(_PROBLEMS))
    yield "sound fits said to overfit", f"{alarms} of {_PROBLEMS}", "5%", alarms <= _PROBLEMS / 20
    misses = sum(not says_overfitting(overfitted(seed)) for seed in range(_PROBLEMS))
    yield (
        "degree 12 on 17 rows, passed over",
        f"{misses} of {_PROBLEMS}",
        "5%",
        misses <= _PROBLEMS / 20,
    )
    yield from map(_holding_out, ("mse", "mae", "binary_cross_entropy", "cross_entropy"))


def _holding_out(cost: str) -> Row:
    data = objective(cost, 100_000, 5).data

    def split_run() -> object:
        train, held = data.split(0.3)
        return costlib.descend(costlib.Objective(train, cost), learning_rate=0.01).costs_on(held)

    whole = seconds(lambda: costlib.descend(costlib.Objective(data, cost), learning_rate=0.01), 5)
    return slower_row(f"200 steps with 30% held out, `{cost}`", seconds(split_run, 5), whole, 1.3)
