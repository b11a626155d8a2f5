"""A table's columns and line numbers, written down and read back."""

from typing import Any, get_args

import numpy as np
import pandas as pd
import pyarrow as pa

from costlib.export.saved.cells import (
    Allowance,
    packed_cells,
    plain_cells,
    read_numbers,
    read_texts,
)
from costlib.export.saved.reading import expect, list_of, record, require
from costlib.tables import SEPARATORS, Dialect, Spellings, Table
from costlib.tables.arrays import Integers, equal_to
from costlib.tables.cells.columns import profile
from costlib.tables.cells.dates import Order
from costlib.tables.cells.labels import unify_labels
from costlib.tables.cells.numerals import DECIMALS
from costlib.tables.formats.splitting import USUAL_SEPARATOR
from costlib.tables.limits import check_shape
from costlib.tables.names import unique_names
from costlib.views.wire import Json

_LONGEST_STEP = 2**31
_LONGEST_UNIT = 40


def write_table(table: Table, packed: bool) -> Json:
    allowance = Allowance()

    def cells(column: "pd.Series[Any]") -> object:
        return packed_cells(column, allowance) if packed else plain_cells(column)

    def spellings(name: str) -> Json:
        own = table.spellings.get(name, Spellings())
        rows = np.flatnonzero(np.isin(table.lines, own.lines)) if own else own.lines
        if not len(rows):
            return {}
        steps = cells(pd.Series(np.diff(rows, prepend=0)))
        texts = cells(pd.Series(pd.array(own.at(table.lines[rows]), dtype="str")))
        return {"spellings": {"count": len(rows), "row_steps": steps, "cells": texts}}

    columns = [
        {"name": name, "type": "number" if values.dtype.kind == "f" else "text"}
        | {"cells": cells(values), **spellings(str(name))}
        | ({"unit": table.units[str(name)]} if name in table.units else {})
        for name, values in table.frame.items()
    ]
    return {
        "rows": len(table.frame),
        "columns": columns,
        # Nearly all of these differences are 1, which packs to almost nothing.
        "line_steps": cells(pd.Series(np.diff(table.lines, prepend=0))),
        "total_rows": list(table.total_rows),
        **({"fits_totals": table.fits_totals} if table.total_rows else {}),
        **_write_marks(table.dialect),
        **_write_dates(table),
    }


def _write_dates(table: Table) -> Json:
    """Version 1 knew no dates, so a table that says nothing of them has them as written."""
    return {"dates": table.date_order} if any(c.kind == "date" for c in table.columns) else {}


def _write_marks(dialect: Dialect) -> Json:
    """Only a text file has marks of its own. One of a single column, or with an odd `sep=` line,
    is given the usual separator."""
    if not dialect.is_text:
        return {}
    separator = (
        dialect.separator if dialect.separator in SEPARATORS else USUAL_SEPARATOR[dialect.decimal]
    )
    return {"separator": separator} | ({"decimal": ","} if dialect.decimal == "," else {})


def read_table(written: object) -> Table:
    """Unlike `Table.from_frame` this copies no column, as a large one leaves no room for that.
    It empties `written` as it goes."""
    fields = record(
        written,
        *("rows", "columns", "line_steps"),
        total_rows=[],
        # Up to version 2 they always were.
        fits_totals=True,
        separator=None,
        decimal=".",
        dates="as_written",
    )
    require(fields["dates"] in (None, "as_written", *get_args(Order)))
    require(fields["separator"] in (None, *SEPARATORS) and fields["decimal"] in DECIMALS)
    rows, allowance = expect(fields["rows"], int), Allowance()
    columns = [
        record(each, "name", "type", "cells", spellings=None, unit=None)
        for each in expect(fields["columns"], list)
    ]
    check_shape(rows, len(columns))
    names = [expect(column["name"], str) for column in columns]
    require(names and unique_names(names)[0] == names)
    steps = read_numbers(fields["line_steps"], rows, allowance)
    require(((np.abs(steps) < _LONGEST_STEP) & (steps == np.floor(steps))).all())
    totals = list_of(fields["total_rows"], int)
    require(all(0 <= position < rows for position in totals))
    data = {column["name"]: _read_column(column, rows, allowance) for column in columns}
    lines = np.cumsum(steps.astype(np.int64))
    spellings = {
        column["name"]: _read_spellings(column["spellings"], lines, allowance)
        for column in columns
        if column["spellings"] is not None
    }
    units = {column["name"]: _read_unit(column) for column in columns if column["unit"] is not None}
    # Profiling needs room, which the written cells no longer do.
    fields["columns"].clear()
    del columns
    pa.default_memory_pool().release_unused()
    frame = pd.DataFrame(data, index=pd.RangeIndex(rows), copy=False)
    dialect = Dialect(fields["separator"], fields["decimal"])
    table = Table(frame, profile(frame), lines, dialect=dialect, spellings=spellings, units=units)
    has_dates = any(column.kind == "date" for column in table.columns)
    table = table.with_date_order(fields["dates"] if has_dates else None)
    return table.with_totals(
        sorted(set(totals)), bool(totals) and expect(fields["fits_totals"], bool)
    )


def _read_spellings(written: object, lines: Integers, allowance: Allowance) -> Spellings:
    fields = record(written, "count", "row_steps", "cells")
    count = expect(fields["count"], int)
    require(0 < count <= len(lines))
    steps = read_numbers(fields["row_steps"], count, allowance)
    require(((steps >= 0) & (steps < len(lines)) & (steps == np.floor(steps))).all())
    rows = np.cumsum(steps.astype(np.int64))
    require(steps[1:].all() and rows[-1] < len(lines))
    texts = read_texts(fields["cells"], count, allowance)
    return Spellings().updated(Spellings(lines[rows], texts))


def _read_unit(column: Json) -> str:
    unit = expect(column["unit"], str)
    require(column["type"] == "number" and 0 < len(unit) <= _LONGEST_UNIT)
    return unit


def _read_column(column: Json, rows: int, allowance: Allowance) -> object:
    require(column["type"] in ("number", "text"))
    if column["type"] == "number":
        return read_numbers(column["cells"], rows, allowance)
    texts = read_texts(column["cells"], rows, allowance)
    return unify_labels(column["name"], texts, equal_to(texts, ""))[0]
