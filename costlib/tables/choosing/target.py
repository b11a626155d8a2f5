"""Ranks the columns as targets, by their names, places and kinds."""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from costlib.core.errors import InputError
from costlib.core.limits import MAX_CLASSES, MAX_FEATURES
from costlib.tables import vocabulary as says
from costlib.tables.arrays import Floats
from costlib.tables.cells.columns import Column
from costlib.tables.choosing.restating import worked_out
from costlib.tables.choosing.sample import sample_of
from costlib.tables.names import INDEX_NAME, ROW_NAME, is_made_up
from costlib.tables.table import Table
from costlib.tables.vocabulary import words_of

# Points for each kind of evidence. Those for names are in `_weight`.
_LAST, _LAST_OF_FLAGS, _FIRST, _FIRST_FLAG, _PASSED_ON, _FIT = 3.0, 1.7, 2.0, 3.2, 1.0, 2.0
_LAST_OF_THE_UNNAMED, _OWN_PARTS = 5.0, 20.0
_MEASURES = says.AMOUNTS | says.LESSER_AMOUNTS | says.COUNTS | says.CIRCUMSTANCES


def ranked_targets(table: Table) -> list[str]:
    """The columns that could be predicted, the likeliest first."""
    if len(table.body) < 2:
        raise InputError("table.error.too_few_rows")
    columns = [column for column in table.columns if column.name not in (INDEX_NAME, ROW_NAME)]
    usable = [column for column in columns if _can_be_target(column, len(table.body))]
    usable = usable or [column for column in columns if column.kind == "id" and column.numeric]
    if not usable:
        raise InputError("table.error.no_target")
    fullest = len(table.body) - min(column.gaps for column in usable)
    # A target that is named as one may be empty in the rows that are to be predicted.
    usable = [
        column
        for column in usable
        if 2 * (len(table.body) - column.gaps) >= fullest
        or " ".join(words_of(column.name)) in says.TARGETS
    ]
    # Copies are ranked apart, so that they take neither the place nor the name of the original.
    copies = _copies(usable)
    usable = [column for column in usable if column.name not in copies]
    scores = _by_fit(table, usable) + _by_name(usable) + _by_place(usable) + _by_difference(usable)
    if all(is_made_up(column.name) for column in columns):
        scores[-1] += _LAST_OF_THE_UNNAMED
    # A sum has nothing to be predicted from, if nearly all the other columns are its parts.
    for whole, parts in worked_out(sample_of(table)[[c.name for c in usable]]).items():
        if len(parts) + 1 >= sum(column.numeric for column in usable):
            scores[[column.name for column in usable].index(whole)] -= _OWN_PARTS
    order = sorted(range(len(usable)), key=lambda at: (scores[at], at), reverse=True)
    return [usable[at].name for at in order] + copies


def is_classification(table: Table, target: str) -> bool:
    """True of text labels, and of a few numbers that are codes and measure nothing."""
    column, words = table.column(target), set() if is_made_up(target) else {*words_of(target)}
    if not column.numeric or column.distinct > MAX_CLASSES:
        return not column.numeric
    cells = table.body[target].dropna()
    levels = sorted(cells.unique().tolist())
    if levels in ([0, 1], [-1, 1]):
        return True
    if words & (says.SORTINGS | says.EVENTS | {"label", "rotulo", "group", "grupo"}):
        return column.classlike or (3 * len(levels) <= len(cells) and not (cells % 1).any())
    if not column.classlike or words & _MEASURES or len(cells) < 2 * len(levels):
        return False
    numbered = levels[0] in (-1, 0, 1) and levels[-1] - levels[0] == len(levels) - 1
    return numbered or (len(levels) == 2 and len(cells) >= 10)


def _can_be_target(column: Column, rows: int) -> bool:
    if column.kind == "id":
        # A class_id names a few classes, not the rows.
        return column.classlike and column.distinct <= min(MAX_CLASSES, rows / 3)
    return column.kind == "number" or (column.kind == "category" and column.distinct <= MAX_CLASSES)


def _copies(columns: Sequence[Column]) -> list[str]:
    """Such as prev_medals, and log_wage beside wage. A table of nothing else has none."""
    joined = {column.name: "".join(words_of(column.name)) for column in columns}
    reworked = {form.format(plain) for plain in joined.values() if plain for form in says.REWORKED}
    earlier = {name for name in joined if says.EARLIER.intersection(words_of(name))}
    copies = [name for name in joined if name in earlier or joined[name] in reworked]
    return copies if len(copies) < len(columns) else []


def _by_name(columns: Sequence[Column]) -> list[float]:
    names = [words_of(column.name) for column in columns]
    uses = Counter(word for words in names for word in set(words))
    # Beside x and z, or x and a column of classes, y is a coordinate.
    classed = _is_classes(columns[-1]) and names[-1] != ["y"]
    on_a_map = ["x"] in names and (["z"] in names or classed)

    def score(column: Column, words: list[str]) -> float:
        if words == ["y"] and on_a_map:
            return _weight("x", column)
        weights = [_weight(word, column) for word in words]
        if len(words) <= 1:
            return sum(weights)
        # A word counts for less within a longer name, and where other columns share it.
        shares = [{0: 0.8, len(words) - 1: 0.9}.get(at, 0.5) for at in range(len(words))]
        parts = [
            weight * share / (1.5 if uses[word] > 1 else 1)
            for word, weight, share in zip(words, weights, shares, strict=True)
            if word not in says.ONLY_ALONE | says.SORTINGS
        ]
        return max([0, *parts]) or min([0, *parts]) / 2

    scores = [score(column, words) for column, words in zip(columns, names, strict=True)]
    if columns[-1].distinct == 2 and not scores[-1]:
        # Where a flag ends the table, those in its middle are a person's history.
        for at in range(3, len(columns) - 1):
            scores[at] *= 0.4 if columns[at].distinct == 2 and scores[at] > 0 else 1
    return scores


def _weight(word: str, column: Column) -> float:
    classes = _is_classes(column)
    weights = (
        (says.TARGETS, 7.0),
        (says.EVENTS, 5.5 if classes or column.classlike else 1.5),
        (says.AMOUNTS, 4.0 if column.numeric else 2.0),
        (says.CLASSES, 3.5 if column.classlike else 0.0),
        (says.SORTINGS, 2.0 if column.classlike else 0.0),
        (says.LESSER_AMOUNTS, 1.5),
        (says.CIRCUMSTANCES, -2.5),
    )
    return next((weight for words, weight in weights if word in words), 0.0)


def _by_place(columns: Sequence[Column]) -> list[float]:
    """Among the usable columns, so the first is the one right after an ID."""
    if len(columns) == 2:
        return [0.0, _LAST]
    scores, flags = [0.0] * len(columns), [column.distinct == 2 for column in columns]
    # A table that opens with a yes or no tends to be about it. Flags at the end are often extras.
    first = _FIRST_FLAG if flags[0] and len(columns) > 4 else _FIRST
    extra = flags[-1] and sum(flags) > 2 and len(columns) > 4 and not _is_circumstance(columns[0])
    last = _LAST_OF_FLAGS if extra else _LAST
    # Beside the one price or value, a last category is a description unless it is named as a class.
    amounts = [c for c in columns if c.numeric and says.AMOUNTS.intersection(words_of(c.name))]
    named = any(_weight(word, columns[-1]) > 0 for word in words_of(columns[-1].name))
    if len(amounts) == 1 and not (columns[-1].numeric or flags[-1] or named):
        last = _PASSED_ON
    for places, score in ((range(len(columns)), first), (range(len(columns))[::-1], last)):
        # A year or a region at either end passes some of its place on.
        for at in places:
            scores[at] += score
            if not _is_circumstance(columns[at]):
                break
            score = _PASSED_ON
    return scores


def _by_difference(columns: Sequence[Column]) -> list[float]:
    """The one column of classes among numbers, the reverse, and names out of a series."""
    classes = [_is_classes(column) for column in columns]
    coded = [column.classlike for column in columns]
    worded = [not column.numeric for column in columns]
    stems = [" ".join(w for w in words_of(c.name) if not w.isdigit()) for c in columns]
    numbered = Counter(stems)
    in_series = [numbered[stem] > 1 for stem in stems]

    def alone(flags: list[bool], value: bool, at: int, others: int) -> bool:
        return flags[at] == value and flags.count(value) == 1 and len(flags) > others

    return [
        # That classes come last is so usual that it says no more than the place does.
        (1.5 if at < len(columns) - 1 else 0.3)
        * any(alone(flags, True, at, 2 if at else 4) for flags in (classes, worded, coded))
        + 2.5 * alone(classes, False, at, 1)
        + 2.0 * alone(in_series, False, at, 2)
        - 1.5 * (3 < numbered[stems[at]] < len(columns))
        for at in range(len(columns))
    ]


def _by_fit(table: Table, columns: Sequence[Column]) -> Floats:
    """A target was collected to be explained, so the others tend to explain it better than they
    explain each other."""
    explained = np.full(len(columns), np.nan)
    places = [at for at, column in enumerate(columns) if column.numeric or column.distinct == 2]
    if not 2 < len(places) <= min(MAX_FEATURES, len(table.body) / 2):
        return np.zeros(len(columns))
    ranks = sample_of(table)[[columns[at].name for at in places]].rank()
    centred = (ranks - ranks.mean()).fillna(0).to_numpy()
    unit = centred / np.maximum(np.linalg.norm(centred, axis=0), 1e-9)
    inverse = np.linalg.inv(unit.T @ unit + 1e-6 * np.eye(len(places)))
    explained[places] = 1 - np.minimum(1 / np.diag(inverse), 1)
    return np.asarray(_FIT * np.nan_to_num(explained - np.nanmedian(explained)))


def _is_classes(column: Column) -> bool:
    return not column.numeric or column.distinct == 2


def _is_circumstance(column: Column) -> bool:
    return says.CIRCUMSTANCES.issuperset(words_of(column.name) or [""])
