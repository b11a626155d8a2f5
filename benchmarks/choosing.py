"""What choosing adds to a first run, against the same run with its columns and settings given."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np
import pandas as pd

import costlib
from benchmarks.common import Row, seconds
from costlib.text import ENGLISH
from costlib.workspace import Source
from costlib.workspace.choosing.first_run import with_chosen_columns
from costlib.workspace.choosing.following import after_new_columns
from costlib.workspace.results.results import Results

ROWS, MOST_ADDED = 100_000, 0.5


def measure() -> Iterator[Row]:
    for classes, task in ((0, "a number"), (2, "two classes"), (3, "three classes")):
        for apart, valley in ((1.0, ""), (0.01, ", in a narrow valley")):
            yield _added(f"choosing, {task}{valley}", _table(classes, apart))


def _added(work: str, table: costlib.Table) -> Row:
    chosen = after_new_columns(with_chosen_columns(Source("upload", "", table)), ENGLISH)

    def given() -> str:
        afresh = replace(chosen, source=replace(chosen.source))
        return Results(afresh, ENGLISH).run(chosen.settings).status

    ours, baseline = seconds(lambda: costlib.explore(table).status), seconds(given)
    result = f"{ours / baseline:.1f}× ({ours:.2f} s against {baseline:.2f}); "
    result += f"{chosen.settings.optimizer}, {chosen.settings.steps} steps, {given()}"
    return work, result, f"at most {MOST_ADDED} s more", ours - baseline <= MOST_ADDED


def _table(classes: int, apart: float) -> costlib.Table:
    """An ID, a date, a category and eight numbers, which differ from each other by `apart`."""
    rng = np.random.default_rng(0)
    own = rng.normal(size=(ROWS, 8))
    score = own @ rng.normal(size=8) + rng.normal(0, 2, ROWS)
    frame = pd.DataFrame(rng.normal(size=(ROWS, 1)) + apart * own).add_prefix("x")
    days = pd.Timestamp("2020-01-01") + pd.to_timedelta(rng.integers(0, 2000, ROWS), "D")
    frame = frame.assign(id=range(ROWS), day=days, region=rng.choice(list("NSEW"), ROWS))
    target = pd.qcut(score, classes, labels=list("abc")[:classes]) if classes else score
    return costlib.Table.from_frame(frame.assign(outcome=target))
