"""Reads a frame's column into a plain array, of numbers or of indices into sorted labels."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import ArrayLike

from costlib.core.arrays import Array
from costlib.core.data.labels import fold_label, label_order
from costlib.core.errors import InputError
from costlib.core.limits import LARGEST_VALUE, SMALLEST_SPREAD

if TYPE_CHECKING:
    import pandas as pd


@dataclass(frozen=True, eq=False)
class Values:
    name: str
    #: Numbers with NaN for a gap, or indices into `labels` with −1 for a gap.
    values: Array
    labels: tuple[str, ...] | None = None

    @property
    def present(self) -> Array:
        return np.isfinite(self.values) if self.labels is None else self.values >= 0

    @property
    def width(self) -> int:
        return 1 if self.labels is None else max(len(self.labels) - 1, 1)

    def take(self, rows: Array) -> Values:
        """Selects `rows`, and drops the labels that do not occur in them."""
        values = self.values if len(rows) == len(self.values) else self.values[rows]
        if self.labels is None:
            check_size(self.name, values)
            return Values(self.name, values)
        used, codes = np.unique(values, return_inverse=True)
        return Values(self.name, codes, tuple(self.labels[code] for code in used))

    def coded_as(self, known: Values, rows: Array) -> Values:
        """These `rows` with the labels of `known`. Any other label becomes a gap."""
        if self.labels is None or known.labels is None:
            return Values(self.name, self.values[rows])
        codes = {label: code for code, label in enumerate(known.labels)}
        recoded = np.array([*(codes.get(label, -1) for label in self.labels), -1])
        return Values(self.name, recoded[self.values[rows]], known.labels)

    def encoded(self) -> list[tuple[str, Array]]:
        """One-hot encodes labels, omitting the first: it is collinear with the intercept."""
        if self.labels is None:
            return [(self.name, self.values)]
        kept = list(enumerate(self.labels))[-self.width :]
        return [(f"{self.name}={label}", self.values == code) for code, label in kept]


def read_column(frame: pd.DataFrame, name: str) -> Values:
    series = frame[name].infer_objects()
    if series.dtype.kind in "biuf":
        return Values(str(name), series.to_numpy(dtype=float, na_value=np.nan))
    codes, distinct = series.factorize()
    spellings = [" ".join(str(value).split()) for value in distinct]
    first: dict[str, str] = {}
    for spelling in filter(None, spellings):
        first.setdefault(fold_label(spelling), spelling)
    labels = tuple(sorted(first.values(), key=label_order))
    index = {fold_label(label): position for position, label in enumerate(labels)}
    # The last entry is where a gap's code, −1, lands.
    merged = np.array([*(index.get(fold_label(text), -1) for text in spellings), -1])
    return Values(str(name), merged[codes], labels)


def indicators(column: Values, name: str, labels: tuple[str, ...]) -> dict[str, Array]:
    """Encodes new rows of a text column as those with `labels` were encoded."""
    known = {fold_label(label): code for code, label in enumerate(labels)}
    written = column.labels or [number_label(value) for value in column.values]
    codes = np.array([*(known.get(fold_label(label), -1) for label in written), -1])
    codes = codes[column.values] if column.labels else codes[:-1]
    if (codes < 0).any():
        raise InputError("error.unseen_label", column=name, known=labels)
    return dict(Values(name, codes, labels).encoded())


def days_in(column: ArrayLike, name: str) -> Array:
    """The days since 1970 of dates, or of texts such as 2024-03-15."""
    try:
        moments = np.asarray(column, "datetime64[s]")
    except (TypeError, ValueError):
        raise InputError("error.not_dates", column=name) from None
    if np.isnat(moments).any() or np.asarray(column).dtype.kind in "iuf":
        raise InputError("error.not_dates", column=name)
    return moments.astype(float) / 86_400


def check_size(name: str, values: Array) -> None:
    if not np.abs(values).max() <= LARGEST_VALUE:
        raise InputError("error.too_large", column=name, limit=LARGEST_VALUE)
    if 0 < np.ptp(values) < SMALLEST_SPREAD:
        raise InputError("error.too_small", column=name, limit=SMALLEST_SPREAD)


def number_label(value: float) -> str:
    return repr(float(value) + 0.0).removesuffix(".0")
