"""Turns scores into predicted classes. A threshold changes these, but never the cost."""

from collections.abc import Iterator

import numpy as np
import scipy

from costlib.core.arrays import Array
from costlib.core.evaluation.held_out import Judged
from costlib.core.limits import SMALLEST_THRESHOLD
from costlib.core.progress import report
from costlib.core.settings import EVEN

_ROC_POINTS = 201
#: The thresholds that a drag can choose.
THRESHOLDS = np.arange(1, 100) / 100


def has_two_classes(of: Judged) -> bool:
    return of.problem.is_classifier and len(of.data.classes.labels) == 2


def border(threshold: float) -> float:
    """The score at which the positive class has probability `threshold`. Hinge uses it too."""
    return float(scipy.special.logit(threshold))


def threshold_at(score: float) -> float:
    return float(np.clip(scipy.special.expit(score), SMALLEST_THRESHOLD, 1 - SMALLEST_THRESHOLD))


def predicted_classes(
    of: Judged, params: Array, threshold: float = EVEN, rows: Array | None = None
) -> Array:
    """Of every example, or of those at `rows`."""
    if rows is not None:
        return classify(of, of.problem.scores(params, of.problem.rows.take(rows)), threshold)
    return np.concatenate([classify(of, scores, threshold) for scores, _ in _blocks(of, params)])


def confusion(of: Judged, path: Array, threshold: float = EVEN) -> Array:
    """Counts rows by (step, true class, predicted class). Ties go to the first or negative one."""
    count = len(of.data.classes.labels)
    totals = np.zeros((len(path), count, count), dtype=int)
    for scores, true in _blocks(of, path):
        totals += _count_per_step(true * count + classify(of, scores, threshold), totals.shape)
    return totals


def accuracy(counts: Array) -> Array:
    return np.trace(counts, axis1=-2, axis2=-1) / counts.sum(axis=(-2, -1))


def precision_and_recall(counts: Array, positive: int) -> tuple[float | None, float | None]:
    hits = counts[positive, positive]
    called, actual = counts[:, positive].sum(), counts[positive].sum()
    return float(hits / called) if called else None, float(hits / actual) if actual else None


def histograms(of: Judged, path: Array) -> Array:
    """Counts rows by (step, is positive, bin). A row in bin k passes k of the `THRESHOLDS`."""
    totals = np.zeros((len(path), 2, len(THRESHOLDS) + 1), dtype=int)
    for scores, true in _blocks(of, path):
        passed = np.searchsorted(scipy.special.logit(THRESHOLDS), _positive_lead(of, scores))
        totals += _count_per_step(
            (true == of.data.classes.positive) * totals.shape[2] + passed, totals.shape
        )
    return totals


def area_under_roc(of: Judged, params: Array) -> float | None:
    """The chance that a positive row outscores a negative one, or None if a class is absent."""
    leads = np.concatenate([_positive_lead(of, scores) for scores, _ in _blocks(of, params)])
    is_positive = of.data.classes.codes == of.data.classes.positive
    positives, negatives = int(is_positive.sum()), int((~is_positive).sum())
    # A tie is half a win.
    rivals, own = np.sort(leads[~is_positive]), np.sort(leads[is_positive])
    wins = (rivals.searchsorted(own, "left") + rivals.searchsorted(own, "right")).sum() / 2
    return float(wins / (positives * negatives)) if positives and negatives else None


def roc_curve(of: Judged, params: Array) -> Array:
    """The false and true positive rates, as two rows, at thresholds on the scores' quantiles."""
    leads = np.concatenate([_positive_lead(of, scores) for scores, _ in _blocks(of, params)])
    is_positive = of.data.classes.codes == of.data.classes.positive
    cuts = np.unique(np.quantile(leads, np.linspace(0, 1, _ROC_POINTS), method="nearest"))
    sides = [np.sort(leads[is_positive == side]) for side in (False, True)]
    above = [1 - np.searchsorted(own, cuts, side="right") / max(len(own), 1) for own in sides]
    return np.column_stack([[1, 1], np.array(above)])


def _blocks(of: Judged, params: Array) -> Iterator[tuple[Array, Array]]:
    """Yields the scores and the true classes, one block of rows at a time."""
    problem, codes, first = of.problem, of.data.classes.codes, 0
    stacked = params.size // problem.size
    for block in problem.rows.blocks(stacked * problem.family.breadth // 4 + 1):
        report("accuracy", first / len(codes))
        yield problem.scores(params, block), codes[first : first + len(block)]
        first += len(block)


def _positive_lead(of: Judged, scores: Array) -> Array:
    """How far the positive class's score is above the negative class's."""
    if scores.shape[-2] == 1:
        return scores[..., 0, :]
    return (scores[..., 1, :] - scores[..., 0, :]) * (1 if of.data.classes.positive else -1)


def classify(of: Judged, scores: Array, threshold: float) -> Array:
    if not has_two_classes(of):
        return scores.argmax(axis=-2)
    is_positive = _positive_lead(of, scores) > border(threshold)
    return (is_positive == bool(of.data.classes.positive)).astype(int)


def _count_per_step(cells: Array, shape: tuple[int, ...]) -> Array:
    each = shape[1] * shape[2]
    numbered = cells + each * np.arange(shape[0])[:, None]
    return np.bincount(numbered.ravel(), minlength=shape[0] * each).reshape(shape)
