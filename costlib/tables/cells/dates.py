"""Dates, in the usual spellings of English and Portuguese, as days since 1970."""

from dataclasses import dataclass
from typing import Any, Literal

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from costlib.tables.arrays import Floats, Strings, as_mask, matches, strings, strings_of

#: Which way to read 03/04/2024, where the column does not show it.
Order = Literal["day_first", "month_first"]
#: The reading that was taken, where there was another.
Guess = Order | Literal["year_first", "month_and_day", "semesters"]

_MONTHS = (
    "january janeiro jan", "february fevereiro feb fev", "march março marco mar",
    "april abril apr abr", "may maio mai", "june junho jun", "july julho jul",
    "august agosto aug ago", "september setembro sep sept set", "october outubro oct out",
    "november novembro nov", "december dezembro dec dez",
)  # fmt: skip
_MONTH_OF = {word: number for number, words in enumerate(_MONTHS, 1) for word in words.split()}
_WEEKDAY = r"(?:(?:mon|tue|wed|thu|fri|sat|sun|seg|ter|qua|qui|sex|s[aá]b|dom)[\pL-]*\.?,? )?"
_TIME = (
    r"(?:(?:t|,? (?:às |at )?)(?P<hour>\d\d?)[:h]?(?P<minute>\d\d)"
    r"(?::?(?P<second>\d\d(?:\.\d+)?))? ?(?:(?P<half>[ap])\.?m\.?)?"
    r" ?(?:z|utc|gmt|[a-z]{2,3}t)?(?:[-+]\d\d?:?(?:\d\d)?)?)?"
)
_PARTS = {
    "year": r"(?P<year>\d{4})",
    "any_year": r"(?P<year>\d{4}|\d\d)",
    "month": r"(?P<month>\d\d?)",
    "day": r"(?P<day>\d\d?)(?:st|nd|rd|th|º|°)?",
    "named": rf"(?P<named>{'|'.join(_MONTH_OF)})\.?",
    "quarter": r"(?P<quarter>[1-4])",
    "and": r"(?:[-/. ]|, | de | of )",
}
# Of two that fit, the earlier wins. `short` is a day or a year; `first` and `other`, day and month.
_SPELLINGS = [
    f"^{_WEEKDAY}{spelling.format_map(_PARTS)}{_TIME}$"
    for spelling in (
        r"{year}[-/.]{month}[-/.]{day}",
        r"(?P<first>\d\d?)[-/.](?P<other>\d\d?)[-/.]{any_year}",
        r"(?P<year>(?:19|20)\d\d)(?P<month>\d\d)(?P<day>\d\d)",
        r"(?P<year>(?:1[89]|20)\d\d)(?:[-/]|[- ]?m){month}",
        r"{month}[-/](?P<year>(?:1[89]|20)\d\d)",
        r"{day}{and}?{named}{and}?{any_year}",
        r"{named}{and}{day}{and}{any_year}",
        r"{named}{and}?(?P<year>\d{{4}})",
        r"{named}{and}?(?P<short>\d\d?)",
        r"{year}{and}{named}(?:{and}{day})?",
        r"{year}[- /]?[qt]{quarter}",
        r"[qt]{quarter}{and}?{any_year}",
        r"{quarter}[º°o]? ?(?:q|t|tri|trim\.?|trimestre){and}?{any_year}",
        r"(?:{day}{and})?{named}",
        r"(?P<first>\d\d?)/(?P<other>\d\d?)",
    )
]
_LATEST_SHORT_YEAR = 2049
# Databases write this year for "never".
_NO_YEAR = 9999
_EXCEL_DAY_OF_1970 = 25_569
# For dates with no year. Only the second has a 29 February.
_COMMON_YEAR, _LEAP_YEAR = 2001, 2000


@dataclass(frozen=True, eq=False)
class Dates:
    #: Since 1970, with the time of day as a fraction. NaN for a cell that is no date.
    days: Floats
    taken: Guess | None = None
    has_year: bool = True
    #: Like 10/03, which may as well be a score or a blood pressure.
    is_vague: bool = False


def read_dates(cells: "pd.Series[Any]", order: Order | None = None) -> Dates:
    """Time zones are ignored: a date is taken as it is written."""
    if cells.dtype.kind == "f":
        return _from_numbers(cells.to_numpy())
    encoded = strings_of(cells).dictionary_encode()
    parts, rows = _split(pc.utf8_lower(encoded.dictionary)), np.asarray(encoded.indices)
    is_vague = bool((np.isnan(parts["year"]) & ~np.isnan(parts["first"])).any())
    guess = _settle(parts, encoded.dictionary)
    if has_year := not np.isnan(parts["year"]).all():
        parts["year"] = _with_centuries(parts["year"])
    else:
        leaps = (parts["day"] == 29).any() or (parts["first"] == 29).any()
        parts["year"][:] = (_LEAP_YEAR if leaps else _COMMON_YEAR) + _new_years(
            parts["month"], rows
        )
    days, taken = _in_order(parts, order, matches(encoded.dictionary, r"[1-9]\d?/1/.*").all())
    return Dates(days[rows], guess or taken, has_year, is_vague)


def guess_taken(cells: "pd.Series[Any]", order: Order | None) -> Guess | None:
    """As `read_dates(...).taken`, but quick where a few cells leave no doubt."""
    some = cells.iloc[:: len(cells) // 300 + 1]
    return read_dates(some, order).taken and read_dates(cells, order).taken


def _settle(parts: dict[str, Floats], texts: Strings) -> Guess | None:
    """Decides what the short numbers are, by the whole column: days vary most, and years least."""

    def kinds(name: str) -> int:
        return len(np.unique(parts[name][~np.isnan(parts[name])]))

    def move(**sources: str) -> None:
        moved = {name: parts[source].copy() for name, source in sources.items()}
        for source in sources.values():
            parts[source][:] = np.nan
        for name, values in moved.items():
            parts[name] = np.where(np.isnan(values), parts[name], values)

    short, year, first = parts["short"], parts["year"], parts["first"]
    if kinds("short"):
        lone_digits = matches(texts, r"\D*\d").any()
        days = not ((short > 31) | (short == 0)).any() and (
            lone_digits or kinds("short") > kinds("month")
        )
        move(**{"day" if days else "year": "short"})
        return "month_and_day" if days and not lone_digits else None
    if kinds("year") > 1 and matches(texts, r"|\d{4}[-/][12]").all():
        parts["month"] = 6 * parts["month"] - 5
        return "semesters"
    if (
        not kinds("year")
        and np.nanmin(parts["other"], initial=99) > 12
        and kinds("other") < kinds("first")
    ):
        move(month="first", year="other")
    elif not (year > 31).any() and (first > 12).any() and 2 * kinds("first") < kinds("year"):
        move(year="first", month="other", day="year")
        return "year_first"
    return None


def _with_centuries(years: Floats) -> Floats:
    """Two-digit years stay together, so 49 to 60 are 1949 to 1960."""
    short = np.unique(years[years < 100])
    if not len(short):
        return np.where(years == _NO_YEAR, np.nan, years)
    earliest = short[np.diff(short, prepend=short[-1] - 100).argmax()]
    start = 2000 + earliest
    if start + ((short - earliest) % 100).max() > _LATEST_SHORT_YEAR:
        start -= 100
    return np.where(years < 100, start + (years - earliest) % 100, years)


def _in_order(
    parts: dict[str, Floats], order: Order | None, look_american: bool | np.bool_
) -> tuple[Floats, Order | None]:
    """The days, and the order that was taken if both would do."""
    day_first, month_first = (_days(parts, first) for first in ("day", "month"))
    lost = [int(np.isnan(days).sum()) for days in (day_first, month_first)]
    if lost[0] != lost[1] or np.array_equal(day_first, month_first, equal_nan=True):
        return month_first if lost[1] < lost[0] else day_first, None
    evener = _unevenness(month_first) < _unevenness(day_first) / 2
    taken = order or ("month_first" if evener or look_american else "day_first")
    return day_first if taken == "day_first" else month_first, taken


def _from_numbers(values: Floats) -> Dates:
    """As Excel counts them, 45306, or with their parts run together, 20240115 or 202401."""
    largest = np.nanmax(values, initial=0)
    if largest < 1e5:
        return Dates(values - _EXCEL_DAY_OF_1970)
    values = values if largest > 1e7 else 100 * values + 1
    return Dates(_calendar(values // 10_000, values // 100 % 100, values % 100))


def _split(texts: Strings) -> dict[str, Floats]:
    """Each text's parts, by the first spelling that fits it."""
    names = "year", "month", "day", "first", "other", "short", "hour", "minute", "second", "half"
    parts = {name: np.full(len(texts), np.nan) for name in names}
    left = np.arange(len(texts))
    for spelling in _SPELLINGS:
        # Looking is many times faster than extracting.
        fits = as_mask(pc.match_substring_regex(texts.take(left), spelling))
        if fits.any():
            found = pc.extract_regex(texts.take(left[fits]), spelling)
            for field in found.type:
                name, values = _part(field.name, found.field(field.name))
                parts[name][left[fits]] = values
            left = left[~fits]
    return parts


def _part(name: str, texts: Strings) -> tuple[str, Floats]:
    if name in ("named", "half"):
        meanings = _MONTH_OF if name == "named" else {"a": 0, "p": 12, "": np.nan}
        places = np.asarray(pc.index_in(texts, value_set=strings(list(meanings))))
        return "month" if name == "named" else name, np.array([*meanings.values()], float)[places]
    values = np.asarray(pc.if_else(pc.equal(texts, ""), "nan", texts).cast(pa.float64()))
    return ("month", 3 * values - 2) if name == "quarter" else (name, values)


def _days(parts: dict[str, Floats], first: Literal["day", "month"]) -> Floats:
    def part(name: str) -> Floats:
        return np.where(
            np.isnan(parts["first"]), parts[name], parts["first" if name == first else "other"]
        )

    hour = np.where(np.isnan(parts["half"]), parts["hour"], parts["hour"] % 12 + parts["half"])
    seconds = 3600 * hour + 60 * parts["minute"] + np.nan_to_num(parts["second"])
    days = _calendar(parts["year"], part("month"), np.nan_to_num(part("day"), nan=1))
    return np.asarray(days + np.nan_to_num(seconds) / 86_400)


def _calendar(year: Floats, month: Floats, day: Floats) -> Floats:
    """NaN for a day that the month does not have."""
    months = np.nan_to_num(12 * (year - 1970) + month - 1).astype(np.int64).astype("datetime64[M]")
    first, following = ((months + k).astype("datetime64[D]").astype(float) for k in (0, 1))
    real = (year > 0) & (month >= 1) & (month <= 12) & (day >= 1) & (day <= following - first)
    return np.where(real, first + day - 1, np.nan)


def _new_years(months: Floats, rows: Any) -> Floats:
    """November, December, January: the year turns once, where the rows are in order."""
    steps = np.diff(months, prepend=np.nan)
    turns = steps < 0
    in_order = len(months) == len(rows) and turns.sum() == 1 and steps[turns][0] < -6
    return np.cumsum(turns & in_order, dtype=np.float64)


def _unevenness(days: Floats) -> float:
    """01/12/2023, 01/01/2024, 01/02/2024 are evenly spaced only as months."""
    steps = np.diff(np.unique(np.floor(days[~np.isnan(days)])))
    return float(steps.max() / steps.min()) if len(steps) > 1 else 1.0
