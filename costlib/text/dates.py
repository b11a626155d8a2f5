"""Dates as each language writes them."""

from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Literal

from costlib.text.translator import Translator, Worded

Precision = Literal["year", "month", "month_name", "day", "day_of_month", "minute"]


def format_date(days: float, t: Translator, precision: Precision = "day") -> str:
    """`days` count from 1970."""
    when = datetime(1970, 1, 1) + timedelta(minutes=round(days * 1440))
    name = t("date.months").split()[when.month - 1]
    parts = {"year": when.year, "day": when.day, "name": name}
    texts = {part: str(value) for part, value in parts.items()}
    padded = {"dd": f"{when.day:02}", "mm": f"{when.month:02}", "time": f"{when:%H:%M}"}
    return t(f"date.format.{precision}", **texts, **padded)


@dataclass(frozen=True)
class Day(Worded):
    days: float
    has_year: bool = True

    def in_words(self, t: Translator) -> str:
        day = format_date(self.days, t, "day" if self.has_year else "day_of_month")
        return f"{day} {format_date(self.days, t, 'minute')[-5:]}" if self.days % 1 else day
