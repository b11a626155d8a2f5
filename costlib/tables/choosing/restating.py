"""Finds columns that only say the target again, so that predicting from them would be no feat."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from costlib.tables.arrays import Floats
from costlib.tables.cells.columns import Column
from costlib.tables.vocabulary import CIRCUMSTANCES, words_of

# On fewer rows, columns agree by chance or by an exercise's design.
_FEWEST_ROWS, _FEWEST_ROWS_OF_A_LAW, _FEWEST_ROWS_FOR_PARTS = 12, 25, 50
# Leaves room for a converted value that was rounded.
_UNEXPLAINED = 2e-5


def restating(sample: pd.DataFrame, target: Column, columns: Sequence[Column]) -> set[str]:
    sample = sample[sample[target.name].notna()]
    found = {column.name for column in columns if _restates(sample, target, column)}
    numbers = [c.name for c in columns if c.kind == "number" and c.name not in found]
    if target.numeric and not target.classlike:
        found |= _parts(sample, target.name, numbers)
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


def _parts(sample: pd.DataFrame, target: str, numbers: list[str]) -> set[str]:
    """A few columns, among many, that add up to the target."""
    rows = sample[[*numbers, target]].dropna().to_numpy()
    if len(rows) < max(_FEWEST_ROWS_FOR_PARTS, 2 * len(numbers)) or np.abs(rows).max() > 1e100:
        return set()
    added = np.linalg.lstsq(rows[:, :-1], rows[:, -1])[0] > 0.5
    adds_up = np.allclose(rows[:, :-1][:, added].sum(axis=1), rows[:, -1], rtol=1e-9, atol=0)
    few = 2 * added.sum() < len(numbers)
    return {name for name, part in zip(numbers, added, strict=True) if part and adds_up and few}
