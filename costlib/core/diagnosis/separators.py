"""Names the one column or category, if there is one, that is enough to separate the classes."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from costlib.core.arrays import Array
from costlib.core.data.dataset import Dataset
from costlib.text import Message
from costlib.text.dates import Day
from costlib.text.translator import Exact


class _Found(NamedTuple):
    settles_a_class: bool
    rows: int
    column: str
    sentence: Message


def separator(data: Dataset, wholly: bool) -> tuple[str, Message] | None:
    """The column and a sentence on it. Unless `wholly`, setting some rows apart is enough."""
    codes, labels = data.classes.codes, data.classes.labels
    found = [*_by_numbers(data, codes, labels), *_by_categories(data, codes, labels)]
    enough = [each for each in found if each.settles_a_class or not wholly]
    best = max(enough, key=lambda each: (each.settles_a_class, each.rows), default=None)
    return best and (best.column, best.sentence)


def _by_numbers(data: Dataset, codes: Array, labels: tuple[str, ...]) -> Iterator[_Found]:
    indicators = {f"{name}={label}" for name, own in data.categories.items() for label in own}
    for name, values in zip(data.features[: data.inputs], data.x.T, strict=False):
        for code, label in enumerate(labels) if name not in indicators else ():
            own, rest = values[codes == code], values[codes != code]
            for side, sign in (("above", 1), ("below", -1)):
                edge = (sign * rest).max()
                beyond = int((sign * own > edge).sum())
                if beyond and (sign * own).min() >= edge:
                    words = {**_threshold(data, name, float(sign * edge)), "label": label}
                    whole = beyond == len(own)
                    key = f"finding.separator.{side}_only" if whole else f"finding.separator.{side}"
                    yield _Found(whole, beyond, name, Message(key, words))


def _threshold(data: Dataset, feature: str, edge: float) -> dict[str, object]:
    if origin := data.origins.get(feature):
        return {"column": origin.column, "edge": Day(origin.day + edge, origin.has_year)}
    return {"column": feature, "edge": Exact(edge)}


def _by_categories(data: Dataset, codes: Array, labels: tuple[str, ...]) -> Iterator[_Found]:
    for column, values in data.categories.items():
        places = [data.features.index(f"{column}={value}") for value in values[1:]]
        levels = (data.x[:, places] @ np.arange(1, len(values))).astype(int)
        counts = np.zeros((len(values), len(labels)), int)
        np.add.at(counts, (levels, codes), 1)
        pure = (counts > 0).sum(axis=1) == 1
        if pure.all():
            sentence = Message("finding.separator.column", {"column": column})
            yield _Found(True, len(data), column, sentence)
            continue
        for level in np.flatnonzero((counts == 0).any(axis=1)):
            label = labels[counts[level].argmax() if pure[level] else counts[level].argmin()]
            rows = int(counts[level].sum())
            words = {"column": column, "value": values[level], "label": label, "count": rows}
            key = "finding.separator." + ("always" if pure[level] else "never")
            whole = bool(pure[level]) and rows == counts[:, counts[level].argmax()].sum()
            yield _Found(whole, rows, column, Message(key, words))
