"""An axis for one of the user's columns, with its unit, or with dates for its ticks."""

import math
from collections.abc import Mapping, Sequence

import numpy as np

from costlib.core.arrays import Array
from costlib.core.data.dataset import Origin
from costlib.text import Translator
from costlib.text.dates import Precision, format_date
from costlib.text.translator import shorten
from costlib.views.panels.style import axis
from costlib.views.wire import Json

_MOST_TICKS = 5
# NumPy's unit, its length in days, how it is written, and the steps that look round.
_SCALES: tuple[tuple[str, float, Precision, tuple[int, ...]], ...] = (
    ("m", 1 / 1440, "minute", (1, 2, 5, 10, 15, 30, 60, 120, 180, 360, 720)),
    ("D", 1, "day", (1, 2, 3, 7, 14)),
    ("M", 30.44, "month", (1, 2, 3, 6)),
    ("Y", 365.25, "year", (1, 2, 5, 10, 20, 50, 100, 200, 500, 1000, 2000, 5000)),
)
_WITHOUT_YEAR: dict[Precision, Precision] = {"day": "day_of_month", "month": "month_name"}
# The days of the years 1 to 9999, from 1970.
_CALENDAR = (-719_162, 2_932_896)


def data_axis(
    name: str,
    bounds: Sequence[float],
    origins: Mapping[str, Origin],
    units: Mapping[str, str],
    t: Translator,
) -> Json:
    if not (origin := origins.get(name)):
        return axis(with_its_unit(name, units, 32), bounds)
    days, precision = _ticks(*np.clip(np.add(bounds, origin.day), *_CALENDAR))
    precision = precision if origin.has_year else _WITHOUT_YEAR.get(precision, precision)
    texts = [format_date(day, t, precision) for day in days]
    ticks = {"tickvals": (days - origin.day).tolist(), "ticktext": texts, "zeroline": False}
    return axis(shorten(origin.column, 32), bounds, **ticks)


def with_its_unit(name: str, units: Mapping[str, str], longest: int) -> str:
    unit = units.get(name)
    return shorten(name, longest) + (f" ({unit})" if unit and f"({unit})" not in name else "")


def _ticks(low: float, high: float) -> tuple[Array, Precision]:
    unit, precision, step = next(
        (unit, precision, step)
        for unit, length, precision, steps in _SCALES
        for step in steps
        if high - low <= _MOST_TICKS * step * length
    )
    first, last = (
        int(np.datetime64(round(edge * 1440), "m").astype(f"datetime64[{unit}]").astype(int))
        for edge in (low, high)
    )
    # Years are round from the year 0, not from 1970.
    shift = 1970 if unit == "Y" else 0
    counts = np.arange(math.ceil((first + shift) / step) * step - shift, last + 1, step)
    days = counts.astype(f"datetime64[{unit}]").astype("datetime64[m]").astype(float) / 1440
    return days[days >= low], precision
