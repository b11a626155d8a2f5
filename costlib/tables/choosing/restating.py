"""Finds columns that only say the target again, so that predicting from them would be no feat."""

from collections.abc import Iterator, Sequence

import numpy as np
import pandas as pd

from costlib.tables.arrays import Floats
from costlib.tables.cells.columns import Column
from costlib.tables.vocabulary import CIRCUMSTANCES, TARGETS, words_of

# On fewer rows, columns agree by chance or by an exercise's design.
_FEWEST_ROWS, _FEWEST_ROWS_OF_A_LAW, _FEWEST_ROWS_FOR_PARTS = 12, 25, 8
_ROWS_COMPARED, _MOST_COLUMNS = 200, 60
# Leaves room for a converted value that was rounded.
_UNEXPLAINED = 2e-5


def restating(sample: pd.DataFrame, target: Column, columns: Sequence[Column]) -> set[str]:
    sample = sample[sample[target.name].notna()]
    found = {column.name for column in columns if _restates(sample, target, column)}
    numbers = [name for name in sample if name in {c.name for c in (target, *columns)} - found]
    for whole, parts in worked_out(sample[numbers]).items():
        found |= parts if whole == target.name else {whole} if target.name in parts else set()
    return found


def _restates(sample: pd.DataFrame, target: Column, column: Column) -> bool:
    words = {*words_of(column.name)}
    named_alike = bool(words & {*words_of(target.name)})
    if words & CIRCUMSTANCES and not named_alike:
        return False
    if column.classlike and target.classlike:
        if column.distinct != target.distinct:
            return False
        pairs = sample[[target.name, column.name]].dropna()
        enough = len(pairs) >= max(_FEWEST_ROWS, 3 * target.distinct)
        return enough and len(pairs.drop_duplicates()) == target.distinct == pairs.nunique().min()
    if column.kind != "number" or not target.numeric:
        return False
    y, x = sample[target.name].to_numpy(), sample[column.name].to_numpy()
    y, x = y[~np.isnan(x)], x[~np.isnan(x)]
    with np.errstate(all="ignore"):
        pairs_of = (x, y), (x, np.log(y)), (np.log(x), y)
        fewest = _FEWEST_ROWS if named_alike else _FEWEST_ROWS_OF_A_LAW
        return len(y) >= fewest and any(_in_line(*pair) for pair in pairs_of)


def _in_line(x: Floats, y: Floats) -> bool:
    x, y = x - x.mean(), y - y.mean()
    return bool((x @ y) ** 2 > (1 - _UNEXPLAINED) * (x @ x) * (y @ y))


def worked_out(sample: pd.DataFrame) -> dict[str, set[str]]:
    """The columns that are the sum or a mean of others, each with its parts."""
    numbers = sample.select_dtypes("number").iloc[:_ROWS_COMPARED, :_MOST_COLUMNS].dropna()
    numbers = numbers.loc[:, numbers.nunique() > 2]
    rows, names = numbers.to_numpy(), [str(name) for name in numbers]
    if len(rows) < _FEWEST_ROWS_FOR_PARTS or len(names) < 3 or np.abs(rows).max() > 1e100:
        return {}
    found = {}
    for place, name in enumerate(names):
        own, others = rows[:, place], np.delete(rows, place, axis=1)
        digits = next(
            (d for d in range(9) if np.allclose(own, own.round(d), rtol=1e-12, atol=0)), 9
        )
        rounding = min(0.51 * 10.0**-digits, 0.2 * own.std()) + 1e-9 * np.abs(own).max()
        for weights in _likely_weights(own, others, place):
            count = np.count_nonzero(weights)
            # An exercise may well set y = x1 + x2.
            is_by_design = name.lower() in TARGETS and 2 * count >= len(weights)
            if count > 1 and not is_by_design and np.abs(others @ weights - own).max() <= rounding:
                found[name] = set(np.delete(names, place)[weights > 0].tolist())
                break
    return found


def _likely_weights(own: Floats, others: Floats, place: int) -> Iterator[Floats]:
    """The sum and the mean of the columns next to it, and those that least squares points to."""
    count = others.shape[1]
    runs = [np.arange(start, place) for start in range(place - 1)]
    runs += [np.arange(place, end) for end in range(place + 2, count + 1)]
    chosen = [np.isin(np.arange(count), run).astype(float) for run in runs]
    if len(own) >= 2 * count:
        fitted = np.linalg.lstsq(others, own)[0]
        chosen.append((fitted > 0.5 * fitted.max()).astype(float))
        # A teacher's weights, such as 0.3 and 0.7.
        if (weights := (20 * fitted).round() / 20).min() >= 0 and np.isclose(weights.sum(), 1):
            yield weights
    for parts in chosen:
        yield from (parts, parts / max(parts.sum(), 1))
