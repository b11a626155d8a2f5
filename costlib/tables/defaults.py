"""The target and features with which a table starts, before the user chooses."""

import numpy as np

from costlib.core.errors import InputError
from costlib.core.limits import MAX_CELLS, MAX_CLASSES, MAX_FEATURES
from costlib.tables.cells.columns import Column
from costlib.tables.names import INDEX_NAME
from costlib.tables.table import Table


def default_target(table: Table) -> str:
    """The last column of numbers or classes, passing over mostly empty ones and IDs."""
    if len(table.frame) < 2:
        raise InputError("table.error.too_few_rows")
    columns = [column for column in table.columns if column.name != INDEX_NAME]
    usable = [column for column in columns if _is_target(column, len(table.frame))]
    usable = usable or [column for column in columns if column.kind == "id" and column.numeric]
    if not usable:
        raise InputError("table.error.no_target")
    fullest = len(table.frame) - min(column.gaps for column in usable)
    return [column for column in usable if 2 * (len(table.frame) - column.gaps) >= fullest][-1].name


def _is_target(column: Column, rows: int) -> bool:
    if column.kind == "id":
        # A class_id names a few classes, not the rows.
        return column.classlike and column.distinct <= min(MAX_CLASSES, rows / 3)
    return column.kind == "number" or (column.kind == "category" and column.distinct <= MAX_CLASSES)


def is_classification(table: Table, target: str) -> bool:
    """True of text labels, of two values, and of a few whole numbers that each recur."""
    return table.column(target).classlike


def default_features(table: Table, target: str) -> list[str]:
    """The columns of numbers and categories, or failing those an ID, in the table's order."""
    others = [column for column in table.columns if column.name not in (target, INDEX_NAME)]
    measured = [column for column in others if column.kind in ("number", "category")]
    ids = [column for column in others if column.kind == "id" and column.numeric]
    for candidates, least_share in ((measured, 0.5), (measured, 0.0), (ids[:1], 0.0)):
        if chosen := _affordable(table, table.column(target), candidates, least_share):
            return [column.name for column in others if column.name in chosen]
    if constants := [column.name for column in others if column.kind == "constant"]:
        raise InputError("table.error.one_value", column=constants[-1])
    raise InputError("table.error.no_features", target=target)


def _affordable(
    table: Table, target: Column, candidates: list[Column], least_share: float
) -> set[str]:
    """As many as fit the limits and leave more than `least_share` of the rows without a gap."""
    complete = table.frame[target.name].notna().to_numpy()
    rows = max(int(complete.sum()), 1)
    classes = min(max(target.distinct, 2), MAX_CLASSES) if target.classlike else 2
    room = max(min(MAX_FEATURES, MAX_CELLS // (rows * classes)), 1)
    chosen: set[str] = set()
    for column in sorted(candidates, key=lambda column: (column.gaps, _width(column))):
        if _width(column) > room:
            continue
        remaining = complete & table.frame[column.name].notna().to_numpy()
        if np.count_nonzero(remaining) > max(least_share * rows, 1):
            chosen.add(column.name)
            complete, room = remaining, room - _width(column)
            if not least_share:
                break
    return chosen


def _width(column: Column) -> int:
    return 1 if column.numeric else column.distinct - 1
