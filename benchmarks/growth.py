"""From a table of 5 features to the explorer's scene, at 10,000, 100,000 and 1,000,000 rows."""

import tracemalloc
from collections.abc import Callable, Iterator

import pandas as pd

import costlib
from benchmarks.common import Row, seconds
from costlib.core.landscape.landscape import shared_landscape
from costlib.core.minimum.minimum import is_slow_to_find
from costlib.text import ENGLISH
from costlib.views.scenes import run_scene
from costlib.views.tracks import make_tracks
from tests.datasets import random_data

SIZES = (10_000, 100_000, 1_000_000)
# Ten times the rows may take this many times the time or the memory.
ABOUT_LINEAR = 15


def measure() -> Iterator[Row]:
    for cost in ("mse", "mae", "binary_cross_entropy", "cross_entropy"):
        yield _growth(f"rows to scene, `{cost}`", cost, _to_scene)
    work, result, _, _ = _growth("the exact `mae` minimum", "mae", costlib.Objective.minimum)
    yield work, result, "none: the descent does not wait for it", True


def _to_scene(objective: costlib.Objective) -> object:
    run = costlib.descend(objective)
    # As the explorer does.
    land = shared_landscape([run], 80, with_minimum=not is_slow_to_find(objective.problem))
    return run_scene(make_tracks([run], [land])[0], ENGLISH)


def _growth(name: str, cost: str, work: Callable[[costlib.Objective], object]) -> Row:
    times, peaks = zip(*(_once(cost, rows, work) for rows in SIZES), strict=True)
    result = " / ".join(f"{time:.2f}" for time in times) + " s; "
    result += " / ".join(f"{peak / 1e6:.0f}" for peak in peaks) + " MB"
    growth = max(series[k + 1] / series[k] for series in (times, peaks) for k in (0, 1))
    return name, result, f"at most {ABOUT_LINEAR}× for 10× the rows", growth <= ABOUT_LINEAR


def _once(cost: str, rows: int, work: Callable[[costlib.Objective], object]) -> tuple[float, int]:
    data = random_data(cost, rows, 5)
    frame = pd.DataFrame(data.x, columns=data.features).assign(y=data.y)

    def whole() -> None:
        work(costlib.Objective(costlib.Dataset.from_frame(frame, data.features, "y"), cost))

    time = seconds(whole, repeats=1 if rows > 100_000 else 2)
    tracemalloc.start()
    whole()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return time, peak
