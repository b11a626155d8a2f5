"""What kind of thing each column of a frame holds."""

from dataclasses import dataclass
from typing import Any, Literal

import numpy as np
import pandas as pd
import pyarrow as pa

from costlib.core.limits import MAX_FEATURES
from costlib.tables import vocabulary as says
from costlib.tables.arrays import Floats, matches
from costlib.tables.cells.dates import read_dates
from costlib.tables.cells.words import DATE
from costlib.tables.names import INDEX_NAME, ROW_NAME, is_made_up
from costlib.tables.vocabulary import words_of

Kind = Literal["number", "category", "text", "date", "id", "constant", "empty"]

_SERIAL_DATES = ((10_000, 60_000), (190001, 210012), (19000101, 21001231))
_FEW = 10
# Fewer rows may all differ by chance.
_MANY_ROWS = 15


@dataclass(frozen=True)
class Column:
    """`numeric` is whether the frame holds it as floats, as it may an ID or a constant.

    `classlike` is whether its values look like classes, however many there are.
    """

    name: str
    kind: Kind
    gaps: int
    distinct: int
    numeric: bool
    classlike: bool


def profile(frame: pd.DataFrame) -> tuple[Column, ...]:
    return tuple(profile_column(frame, place) for place in range(frame.shape[1]))


def profile_column(frame: pd.DataFrame, place: int) -> Column:
    # Of two columns one is the feature and one the target, even if the second counts 1, 2, 3.
    may_count = place == 0 or frame.shape[1] > 2
    return _profile(
        str(frame.columns[place]),
        frame.iloc[:, place],
        may_count,
        place == 0 and frame.shape[1] > 2,
    )


def _profile(name: str, cells: "pd.Series[Any]", may_count: bool, is_first: bool) -> Column:
    present = cells.dropna() if cells.hasnans else cells
    numeric = cells.dtype == np.float64
    kind: Kind
    if numeric:
        values = present.to_numpy()
        levels, counts = np.unique(values, return_counts=True)
        distinct, whole = len(levels), bool((levels == np.floor(levels)).all())
        recurring = distinct <= _FEW and (counts > 1).all()
        classlike = distinct == 2 or (whole and bool(recurring))
        numbers_rows = may_count and whole and _numbers_the_rows(name, values, levels, is_first)
        named = whole and _is_id_name(name, distinct, len(values))
        kind = "id" if numbers_rows or named else "number"
        if whole and distinct and _is_serial_date(name, levels):
            kind = "date"
    else:
        distinct, classlike = present.nunique(), True
        kind = _text_kind(name, present, distinct)
    if distinct < 2:
        kind = "constant" if distinct else "empty"
    return Column(name, kind, len(cells) - len(present), distinct, numeric, classlike)


def _text_kind(name: str, present: "pd.Series[Any]", distinct: int) -> Kind:
    some = present.iloc[:: len(present) // 300 + 1]
    sample, dates = pa.array(some.tolist(), pa.string()), read_dates(some)
    # Names of months that recur are seasons, not points in time.
    months = not np.isnan(dates.days).any() and not matches(sample, r".*\d.*").any()
    if months and distinct < len(present):
        return "category"
    believed = not dates.is_vague or says.names_a_date(name)
    timelike = matches(sample, DATE) | (~np.isnan(dates.days) & believed)
    if timelike.sum() > 0.8 * len(sample):
        return "date"
    if distinct > 2 and _is_id_name(name, distinct, len(present)):
        return "id"
    few = distinct == 2 or (distinct <= 5 and distinct < len(present))
    if few or distinct <= min(len(present) / 2, MAX_FEATURES):
        return "category"
    return "id" if matches(sample, r"[\pL-]{0,4}\d[-\d./]*").all() else "text"


def _numbers_the_rows(name: str, values: Floats, levels: Floats, is_first: bool) -> bool:
    """Counts them from 0 or 1, or gives each a long number of its own. Hours may count too."""
    words = set() if is_made_up(name) else {*words_of(name)}
    measures = says.CIRCUMSTANCES | says.TARGETS | says.AMOUNTS | says.LESSER_AMOUNTS
    if len(levels) < max(0.85 * len(values), 3) or words & measures:
        return False
    if values[0] in (0, 1) and np.array_equal(values, values[0] + np.arange(len(values))):
        return len(values) >= _MANY_ROWS or (words <= says.ROW_NAMES and not is_made_up(name))
    if len(values) < _MANY_ROWS:
        return False
    # Measured amounts do not all have the same number of digits, or else end in zeros.
    digits = np.floor(np.log10(np.maximum(levels, 1))) + 1
    is_long = len(levels) == len(values) and 10 <= digits[0] == digits[-1]
    # Without a name to say otherwise, a first column of six digits or more is a sample's code.
    is_a_code = is_first and words <= says.ROW_NAMES and np.median(digits) >= 6
    return bool((is_long or is_a_code) and (values % 10 > 0).mean() > 0.5)


def _is_serial_date(name: str, levels: Floats) -> bool:
    """A date as Excel counts it, 45306, or with its parts run together, 20240115 or 202401."""
    within = any(low <= levels[0] and levels[-1] <= high for low, high in _SERIAL_DATES)
    return (
        within
        and says.names_a_date(name)
        and not np.isnan(read_dates(pd.Series(levels)).days).all()
    )


def _is_id_name(name: str, distinct: int, rows: int) -> bool:
    """`EmployeeNumber` names rows, where `Number of rooms` and `PhoneService` do not."""
    words = words_of(name) or [""]
    if name in (INDEX_NAME, ROW_NAME) or words == ["unnamed", "0"]:
        return True
    # Not a question on a form, nor `Lines of code`.
    is_label = len(words) <= 4 and "?" not in name and words[-2:-1] not in (["of"], ["de"])
    if is_label and {*words} & (says.IDENTIFIERS | says.POSTCODES):
        return True
    if {*words} <= says.SUBJECTS and distinct >= _MANY_ROWS:
        return True
    numbers = words[-1] in says.NUMBERS or (words[0] == "numero" and words[1] in ("do", "da"))
    if numbers and distinct == rows >= (_MANY_ROWS if len(words) == 1 else _MANY_ROWS // 2):
        return True
    serial = words[-1] in says.SERIALS or (words[0] in says.SERIALS and numbers)
    return serial and 2 * distinct > rows
