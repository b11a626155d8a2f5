"""Whether a model is any good, in figures that mean the same under every cost."""

from dataclasses import dataclass

import numpy as np

from costlib.core.arrays import Array
from costlib.core.evaluation.decisions import (
    accuracy,
    confusion,
    has_two_classes,
    precision_and_recall,
)
from costlib.core.evaluation.examples import examine
from costlib.core.evaluation.held_out import Judged
from costlib.core.objective import Objective


@dataclass(frozen=True)
class Quality:
    """A figure that does not apply, would divide by zero or is undefined on some row, is None."""

    rows: int
    #: The mean absolute error, in the target's units.
    typical_error: float | None = None
    r2: float | None = None
    accuracy: float | None = None
    #: The training rows' largest class, and the accuracy of always answering it.
    largest_class: str | None = None
    baseline_accuracy: float | None = None
    precision: float | None = None
    recall: float | None = None


def quality(objective: Objective, on: Judged, params: Array, threshold: float) -> Quality:
    if not objective.problem.is_classifier:
        with np.errstate(all="ignore"):
            y, errors = on.data.y, examine(on, params).predictions[0] - on.data.y
            r2 = 1 - float(np.mean(errors**2) / y.var()) if np.ptp(y) else None
        if np.isnan(errors).any():
            return Quality(len(y))
        return Quality(len(y), float(np.abs(errors).mean()), r2)
    classes, (counts,) = objective.data.classes, confusion(on, params[None], threshold)
    largest, precision, recall = int(np.bincount(classes.codes).argmax()), None, None
    if has_two_classes(objective):
        precision, recall = precision_and_recall(counts, classes.positive or 0)
    return Quality(
        len(on.data),
        accuracy=float(accuracy(counts)),
        largest_class=classes.labels[largest],
        baseline_accuracy=float(counts[largest].sum() / counts.sum()),
        precision=precision,
        recall=recall,
    )
