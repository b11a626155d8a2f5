"""The features for a target, and why each other column is left out."""

import re
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from costlib.core.errors import InputError
from costlib.core.limits import MAX_CELLS, MAX_CLASSES, MAX_FEATURES
from costlib.tables import vocabulary as says
from costlib.tables.cells.columns import Column
from costlib.tables.cells.dates import read_dates
from costlib.tables.choosing.restating import restating
from costlib.tables.choosing.sample import sample_of
from costlib.tables.choosing.target import is_classification
from costlib.tables.names import INDEX_NAME
from costlib.tables.table import Table
from costlib.tables.vocabulary import words_of
from costlib.text import Message

# The share of the rows that one column's gaps may cost, and that all of them may.
_MOST_LOST_TO_ONE, _MOST_LOST = 0.3, 0.35
# Where nothing better is left, a column is taken in spite of these reasons, in this order.
_LAST_RESORTS = ("restates", "stamp", "gaps", "id")
_TICKET = re.compile(r"(?=.*[A-Za-z]).*\d{3}.*")


@dataclass(frozen=True)
class Features:
    chosen: tuple[str, ...]
    #: By column, in the table's order.
    left_out: dict[str, Message]


def choose_features(table: Table, target: str) -> Features:
    sample = sample_of(table)
    others = [column for column in table.columns if column.name != target]
    reasons = {c.name: why for c in others if (why := _unfit(table, c, sample[c.name]))}
    fit = [column for column in others if column.name not in reasons]
    echoes = restating(sample, table.column(target), fit[: 2 * MAX_FEATURES])
    reasons |= dict.fromkeys(echoes, "restates")
    reasons |= _unaffordable(table, target, [c for c in fit if c.name not in echoes])
    if len(reasons) == len(others):
        del reasons[_last_resort(table, target, reasons)]

    def message(column: Column) -> Message:
        share = round(100 * column.gaps / len(table.body))
        return Message(f"left_out.{reasons[column.name]}", {"percent": share, "target": target})

    chosen = tuple(column.name for column in others if column.name not in reasons)
    return Features(chosen, {c.name: message(c) for c in others if c.name in reasons})


def _unfit(table: Table, column: Column, sample: "pd.Series[Any]") -> str | None:
    """Why the column is no feature for any target."""
    words = words_of(column.name)
    if column.kind == "date":
        days = read_dates(sample).days
        if np.isnan(days).all():
            return "time"
        timed = np.nansum(days % 1) > 0
        return "stamp" if timed and says.FORM_STAMP.fullmatch(" ".join(words)) else None
    if column.kind in ("id", "text") and 2 * column.gaps > len(table.body):
        return "gaps"
    if column.kind == "id":
        return "postcode" if says.POSTCODES & {*words} else "id"
    if column.kind == "number":
        return "code" if _is_ticket_like(table, column) else None
    if column.kind == "text" and 2 * column.distinct <= len(table.body):
        return "labels"
    return None if column.kind == "category" else column.kind


def _is_ticket_like(table: Table, column: Column) -> bool:
    """Whole numbers that hardly recur, among which the reader met some like `PC 17599`."""
    for note in table.notes:
        if note.key.endswith(".strays") and note.values["column"] == column.name:
            words: Any = note.values["words"]
            coded = sum(bool(_TICKET.fullmatch(word)) for word in words)
            rarely_recur = 2 * column.distinct > len(table.body) - column.gaps
            return coded > 2 and rarely_recur and not (table.body[column.name] % 1 > 0).any()
    return False


def _unaffordable(table: Table, target: str, candidates: list[Column]) -> dict[str, str]:
    """Those that would cost too many rows, or pass the limits."""
    complete = table.body[target].notna().to_numpy()
    rows, classes = max(int(complete.sum()), 1), 2
    if is_classification(table, target):
        classes = min(max(table.column(target).distinct, 2), MAX_CLASSES)
    room = max(min(MAX_FEATURES, MAX_CELLS // (rows * classes)), 1)
    # With more features than rows any fit is perfect, and says nothing.
    is_short = sum(map(_width, candidates)) > rows
    room, reasons = min(room, max(rows // 2, 1)) if is_short else room, {}
    for column in sorted(candidates, key=lambda column: (column.gaps, _width(column))):
        remaining = complete
        if column.gaps:
            remaining = complete & table.body[column.name].notna().to_numpy()
        left, lost = int(remaining.sum()), int(complete.sum() - remaining.sum())
        if lost > _MOST_LOST_TO_ONE * rows or left < max((1 - _MOST_LOST) * rows, 2):
            reasons[column.name] = "gaps"
        elif _width(column) > room:
            reasons[column.name] = (
                "labels" if _width(column) > 1 else "few_rows" if is_short else "limit"
            )
        else:
            complete, room = remaining, room - _width(column)
    return reasons


def _last_resort(table: Table, target: str, reasons: dict[str, str]) -> str:
    present = table.body[target].notna()
    columns = sorted(map(table.column, reasons), key=lambda column: column.gaps)
    for reason in _LAST_RESORTS:
        for column in columns:
            if reasons[column.name] != reason or column.name == INDEX_NAME:
                continue
            readable = column.numeric or column.kind in ("category", "date")
            if readable and (present & table.body[column.name].notna()).sum() > 1:
                return column.name
    if constants := [name for name, reason in reasons.items() if reason == "constant"]:
        raise InputError("table.error.one_value", column=constants[-1])
    raise InputError("table.error.no_features", target=target)


def _width(column: Column) -> int:
    return 1 if column.numeric or column.kind == "date" else column.distinct - 1
