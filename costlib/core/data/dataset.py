"""The examples to fit: numeric features, and a target that is a number or a class."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from importlib import import_module
from numbers import Real
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import ArrayLike

from costlib.core import limits
from costlib.core.arrays import Array, checked_number, checked_whole, finite_array, lazy, read_only
from costlib.core.data import splitting
from costlib.core.data.columns import (
    Values,
    check_size,
    days_in,
    indicators,
    number_label,
    read_column,
)
from costlib.core.data.labels import fold_label, positive_index
from costlib.core.data.polynomial import term_name, term_powers, terms_of
from costlib.core.errors import InputError

if TYPE_CHECKING:
    import pandas as pd

_FEWEST_HELD_OUT = _FEWEST_TRAINING = 2


@dataclass(frozen=True, eq=False)
class Classes:
    labels: tuple[str, ...]
    #: Each example's index into `labels`.
    codes: Array
    #: The class whose probability a sigmoid predicts. None where there are more than two.
    positive: int | None


@dataclass(frozen=True)
class Origin:
    """The date from which a feature counts days."""

    column: str
    #: Since 1970.
    day: float
    has_year: bool


@dataclass(frozen=True, eq=False)
class Unanswered:
    """The rows that have every feature and no target. They take no part in the fit."""

    #: Their positions in the frame.
    rows: Array
    #: (rows, inputs).
    x: Array

    @classmethod
    def among(cls, inputs: Sequence[Values], known: Sequence[Values], rows: Array) -> Unanswered:
        own = [column.coded_as(like, rows) for column, like in zip(inputs, known, strict=True)]
        is_whole = np.logical_and.reduce([column.present for column in own])
        lines = [values[is_whole] for column in own for _, values in column.encoded()]
        return cls(rows[is_whole], np.array(lines, float).T)


@dataclass(frozen=True, eq=False, repr=False)
class Dataset:
    """Make one with `Dataset.from_frame` or `Dataset.from_arrays`."""

    #: (features + 1, examples): a line for each feature and a line of ones, as descent reads it.
    design: Array
    #: The target's numbers or, for a text target, indices into `labels`.
    y: Array
    features: tuple[str, ...]
    target: str
    labels: tuple[str, ...] | None
    #: Each example's position in the frame.
    rows: Array
    #: How many of the frame's rows had a gap in a chosen column.
    left_out: int = 0
    positive: str | None = None
    #: For polynomial features: the power of each leading feature in each feature.
    powers: Array | None = None
    #: By text column, its labels. All but the first have an indicator among the features.
    categories: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    #: By name, for the features that are dates, and the columns whose cells had a unit.
    origins: Mapping[str, Origin] = field(default_factory=dict)
    units: Mapping[str, str] = field(default_factory=dict)
    unanswered: Unanswered | None = None

    @classmethod
    def from_frame(
        cls,
        frame: pd.DataFrame,
        features: Sequence[str],
        target: str,
        *,
        positive: str | float | None = None,
    ) -> Dataset:
        """Leaves out rows with a gap, and turns a text feature of k values into k − 1 indicators.

        `positive` names the positive class; of more than two it is set against the rest.
        """
        listed = features if np.iterable(features) and not isinstance(features, str) else [features]
        names = list(dict.fromkeys(listed))
        _check_choice(frame, names, target)
        columns = [read_column(frame, name) for name in [*names, target]]
        rows = np.flatnonzero(np.logical_and.reduce([column.present for column in columns]))
        if not len(rows):
            emptiest = min(columns, key=lambda column: int(column.present.sum()))
            raise InputError("error.no_rows", column=emptiest.name)
        *inputs, output = (column.take(rows) for column in columns)
        _check_width(inputs, len(rows))
        encoded = [pair for column in inputs for pair in column.encoded()]
        blank = np.flatnonzero(~columns[-1].present)
        return cls(
            design=_with_ones([values for _, values in encoded]),
            y=read_only(output.values.astype(float)),
            features=tuple(name for name, _ in encoded),
            target=output.name,
            labels=output.labels,
            rows=read_only(rows),
            left_out=len(frame) - len(rows),
            positive=_label(positive),
            categories={each.name: each.labels for each in inputs if each.labels},
            unanswered=Unanswered.among(columns[:-1], inputs, blank) if len(blank) else None,
        )

    @classmethod
    def from_arrays(cls, x: ArrayLike, y: ArrayLike) -> Dataset:
        """`x` has a number or a row for each example, and `y` a number or a label. The features
        are called x, or x1, x2 and so on, and the target y."""
        inputs, truths = finite_array(x, "x"), np.asarray(y)
        inputs = inputs[:, None] if inputs.ndim == 1 else inputs
        if inputs.ndim != 2 or truths.shape not in ((len(inputs),), (len(inputs), 1)):
            raise InputError("error.array_shapes", x=str(inputs.shape), y=str(truths.shape))
        names = [f"x{j + 1}" for j in range(inputs.shape[1])] if inputs.shape[1] != 1 else ["x"]
        # Imported by name, and only now: the rest of the core does without it.
        frame = import_module("pandas").DataFrame(inputs, columns=names)
        return cls.from_frame(frame.assign(y=truths.ravel()), names, "y")

    def __len__(self) -> int:
        return len(self.y)

    def __repr__(self) -> str:
        return f"Dataset({len(self)} rows, features={list(self.features)}, target={self.target!r})"

    @property
    def x(self) -> Array:
        """(examples, features), in original units."""
        return self.design[:-1].T

    @lazy
    def classes(self) -> Classes:
        """The target read as classes, in sorted order."""
        labels, codes = self._all_classes()
        if len(self) == 1 and labels[0] in ("0", "1"):
            # A textbook's one example still has two classes to choose from.
            return Classes(("0", "1"), np.array([int(labels[0])]), 1)
        if len(labels) < 2:
            raise InputError("error.one_class", column=self.target, label=labels[0])
        if self.positive is None:
            self._check_class_count(len(labels))
            return Classes(labels, codes, positive_index(labels) if len(labels) == 2 else None)
        folded = [fold_label(label) for label in labels]
        if fold_label(self.positive) not in folded:
            raise InputError("error.unknown_class", label=self.positive, column=self.target)
        index = folded.index(fold_label(self.positive))
        if len(labels) == 2:
            return Classes(labels, codes, index)
        return Classes((f"≠ {labels[index]}", labels[index]), (codes == index).astype(int), 1)

    @property
    def inputs(self) -> int:
        """How many of the leading features are the user's own, and not products of them."""
        return len(self.features) if self.powers is None else int(self.powers.shape[1])

    def polynomial(self, degree: int) -> Dataset:
        """Adds every product of the features up to `degree`, but no power of an indicator."""
        degree = checked_whole(degree, "degree", 1, limits.MAX_DEGREE)
        if degree == 1:
            return self
        return self.with_terms(term_powers(self.x[:, : self.inputs], degree))

    @property
    def degree(self) -> int:
        return 1 if self.powers is None else int(self.powers.sum(axis=1).max())

    def without_terms(self) -> Dataset:
        if self.powers is None:
            return self
        design = _with_ones(list(self.design[: self.inputs]))
        return replace(self, design=design, features=self.features[: self.inputs], powers=None)

    def split(
        self, share: float, seed: int = 0, *, stratify: bool | None = None
    ) -> tuple[Dataset, Dataset]:
        """The rows to train on, and the `share` that is held out. Unless `stratify` says, that is
        a share of each class where the target is labels, two numbers, or a few whole ones.

        Copies of a row stay on one side, and every category keeps a row to train on.
        """
        share = checked_number(share, "held_out", 0.001, 0.999)
        seed = checked_whole(seed, "seed", 0, limits.LARGEST_SEED)
        stratify = self._looks_like_classes() if stratify is None else stratify
        mask, copies = self.mask_by_position(share, seed, stratify), self.copies()
        is_fair = not np.isin(copies[mask], copies[~mask]).any() and all(
            np.isin(codes[mask], codes[~mask]).all() for codes in self._levels()
        )
        if not is_fair or mask.sum() < _FEWEST_HELD_OUT:
            ranks = splitting.random_ranks(np.arange(len(self)), copies, seed)
            mask = self.mask_by_rank(share, ranks, copies, stratify)
        return self.parted(mask, share)

    def copies(self) -> Array:
        """A group for each example, which it shares with its copies."""
        return splitting.copies_among(self.design[: self.inputs], self.y)

    def mask_by_position(self, share: float, seed: int, stratify: bool) -> Array:
        if stratify:
            return splitting.stratified_mask(*self._all_classes(), share, seed)
        return splitting.mask_by_position(len(self), share, seed)

    def mask_by_rank(
        self, share: float, ranks: Array, groups: Array, as_classes: bool, stratify: bool = True
    ) -> Array:
        """Every class keeps a row to train on, also where the share is not taken from each."""
        classes = self._all_classes()[1] if as_classes else np.zeros(len(self), int)
        strata = classes if stratify else np.zeros_like(classes)
        return splitting.mask_by_rank(ranks, groups, strata, [classes, *self._levels()], share)

    def parted(self, is_held: Array, share: float) -> tuple[Dataset, Dataset]:
        if is_held.sum() < _FEWEST_HELD_OUT or (~is_held).sum() < _FEWEST_TRAINING:
            raise InputError("error.too_few_to_split", count=len(self), percent=100 * share)
        return self.take(np.flatnonzero(~is_held)), self.take(np.flatnonzero(is_held))

    def _levels(self) -> list[Array]:
        """Each category's codes."""
        found = []
        for column, (_, *labels) in self.categories.items():
            lines = [self.features.index(f"{column}={label}") for label in labels]
            found.append((np.arange(1, len(lines) + 1) @ self.design[lines]).astype(int))
        return found

    def take(self, examples: Array) -> Dataset:
        design, y, rows = (
            read_only(a.take(examples, -1)) for a in (self.design, self.y, self.rows)
        )
        return replace(self, design=design, y=y, rows=rows)

    def like(self, other: Dataset, as_classes: bool) -> Dataset:
        """These rows with the polynomial terms of `other` and, if asked, its classes."""
        if self.features[: self.inputs] != other.features[: other.inputs]:
            raise InputError("error.other_columns")
        data = self
        if self.features != other.features:
            data = self.without_terms() if other.powers is None else self.with_terms(other.powers)
        if not as_classes:
            return data
        (labels, codes), known = self._all_classes(), other.classes
        places = {fold_label(label): code for code, label in enumerate(known.labels)}
        rest = 0 if known.labels[0] == f"≠ {known.labels[-1]}" else -1
        y = np.array([places.get(fold_label(label), rest) for label in labels])[codes]
        if y.min() < 0:
            raise InputError("error.unseen_class", label=labels[codes[y.argmin()]])
        positive = None if known.positive is None else known.labels[known.positive]
        return replace(data, y=read_only(y.astype(float)), labels=known.labels, positive=positive)

    def inputs_in(self, frame: pd.DataFrame) -> Array:
        """The inputs, as (rows, inputs), of other rows. A frame's columns are taken by name."""
        names = {" ".join(str(name).split()): name for name in frame.columns}
        found: dict[str, Array] = {}
        for column, labels in self.categories.items():
            if column in names:
                found |= indicators(read_column(frame, names[column]), column, labels)
        for feature, origin in self.origins.items():
            if origin.column in names:
                found[feature] = days_in(frame[names[origin.column]], origin.column) - origin.day
        for feature in self.features[: self.inputs]:
            if feature not in found and " ".join(feature.split()) not in names:
                of_labels = (name for name in self.categories if feature.startswith(f"{name}="))
                raise InputError("error.unknown_column", column=next(of_labels, feature))
            if feature not in found:
                found[feature] = finite_array(frame[names[" ".join(feature.split())]], feature)
        return np.column_stack([found[feature] for feature in self.features[: self.inputs]])

    def feature_names(self, rename: Callable[[str], str]) -> list[str]:
        """The features' names, with `rename` applied inside each power and product."""
        names = [rename(name) for name in self.features[: self.inputs]]
        return names if self.powers is None else [term_name(names, row) for row in self.powers]

    def with_terms(self, powers: Array) -> Dataset:
        own, names = self.x[:, : self.inputs], self.features[: self.inputs]
        check_cells(len(self), len(powers), 2)
        with np.errstate(over="ignore", invalid="ignore"):
            x = list(terms_of(own, powers))
        terms = tuple(term_name(names, row) for row in powers)
        for term, values in zip(terms, x, strict=True):
            check_size(term, values)
        return replace(self, design=_with_ones(x), features=terms, powers=powers)

    def _looks_like_classes(self) -> bool:
        if self.labels is not None:
            return True
        if len(np.unique(self.y[:1_000])) > limits.MAX_CLASSES:
            return False
        values = np.unique(self.y)
        few = len(values) <= min(limits.MAX_CLASSES, len(self) / 4) and not (values % 1).any()
        return few or len(values) == 2

    def _all_classes(self) -> tuple[tuple[str, ...], Array]:
        if self.labels is not None:
            return self.labels, self.y.astype(int)
        values, codes = np.unique(self.y, return_inverse=True)
        if len(values) > 2 and (len(values) > limits.MAX_CLASSES or (values % 1).any()):
            raise InputError("error.continuous_target", column=self.target, count=len(values))
        return tuple(map(number_label, values)), codes

    def _check_class_count(self, count: int) -> None:
        if count > limits.MAX_CLASSES:
            raise InputError(
                "error.too_many_classes", column=self.target, count=count, limit=limits.MAX_CLASSES
            )
        check_cells(len(self), len(self.features), count)


def _label(value: object) -> str | None:
    if isinstance(value, Real):
        return number_label(float(value))
    return None if value is None else str(value)


def _with_ones(lines: list[Array]) -> Array:
    return read_only(np.array([*lines, np.ones(len(lines[0]))], dtype=float))


def check_cells(rows: int, features: int, classes: int) -> None:
    if rows * features * classes > limits.MAX_CELLS:
        raise InputError(
            "error.too_many_cells", count=rows * features * classes, limit=limits.MAX_CELLS
        )


def _check_choice(frame: pd.DataFrame, features: list[str], target: str) -> None:
    if not hasattr(frame, "columns") or not hasattr(frame, "iloc"):
        raise InputError("error.not_a_frame")
    if not features:
        raise InputError("error.no_features")
    if target in features:
        raise InputError("error.target_is_feature", column=target)
    if not len(frame):
        raise InputError("error.empty_table")
    if len(frame) > limits.MAX_ROWS:
        raise InputError("error.too_many_rows", count=len(frame), limit=limits.MAX_ROWS)
    if len(features) > limits.MAX_FEATURES:
        raise InputError("error.too_many_features", count=len(features), limit=limits.MAX_FEATURES)
    for name in [*features, target]:
        if list(frame.columns).count(name) != 1:
            raise InputError("error.unknown_column", column=str(name))


def _check_width(inputs: list[Values], rows: int) -> None:
    width = sum(column.width for column in inputs)
    if width > limits.MAX_FEATURES:
        widest = max(inputs, key=lambda column: column.width)
        raise InputError(
            "error.too_many_indicators", column=widest.name, count=width, limit=limits.MAX_FEATURES
        )
    check_cells(rows, width, 2)
