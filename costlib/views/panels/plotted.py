"""The examples that a panel draws: a sample of the training and the held-out rows together."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from costlib.core.arrays import Array
from costlib.core.data.dataset import Dataset
from costlib.core.descent.run import Run
from costlib.workspace.sketch import MOST_POINTS, shown_rows


@dataclass(frozen=True, eq=False)
class Plotted:
    data: Dataset
    #: Those of `data` to draw, in the table's order.
    rows: Array
    #: The position of each among the training rows, or −1 for one that is held out.
    training: Array

    @property
    def held(self) -> list[int]:
        return [int(position < 0) for position in self.training]


def row_count(run: Run) -> int:
    return len(run.objective.data) + (len(run.held_out.data) if run.held_out else 0)


def plotted(run: Run, most: int = MOST_POINTS) -> Plotted:
    train, rows = run.objective.data, shown_rows(row_count(run), most)
    if not run.held_out:
        return Plotted(train, rows, rows)
    held = run.held_out.data
    picks = np.argsort(np.concatenate([train.rows, held.rows]), kind="stable")[rows]
    is_held = picks >= len(train)
    own, others = np.where(is_held, 0, picks), np.where(is_held, picks - len(train), 0)
    truths = train.classes.codes if run.objective.problem.is_classifier else train.y
    pairs = {"design": train.design, "y": truths, "rows": train.rows}
    merged: dict[str, Any] = {
        name: np.where(is_held, getattr(held, name)[..., others], values[..., own])
        for name, values in pairs.items()
    }
    return Plotted(replace(held, **merged), np.arange(len(rows)), np.where(is_held, -1, picks))
