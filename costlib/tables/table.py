"""A table, with what is known of where it came from."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Literal

import numpy as np
import pandas as pd
import pyarrow as pa

from costlib.core.arrays import lazy
from costlib.core.errors import InputError
from costlib.tables.arrays import Integers, Mask
from costlib.tables.cells.columns import Column, profile
from costlib.tables.cells.dates import Order, guess_taken
from costlib.tables.cells.labels import read_labels
from costlib.tables.cells.spellings import Spellings
from costlib.tables.cells.totals import LABEL_COLUMNS, summary_rows
from costlib.tables.layout.opening import Opening
from costlib.tables.limits import check_shape
from costlib.tables.names import ROW_NAME, unique_names
from costlib.tables.notes import LISTED, Note, Skipped, remark, warning
from costlib.text import Message


@dataclass(frozen=True)
class Dialect:
    """How a table was read. Only delimited text has an encoding, and a separator if it has several
    columns. `sheet` may be a file in a ZIP. `header` is 0 where no line holds the names."""

    separator: str | None = None
    decimal: str = "."
    header: int = 0
    sheet: str | None = None
    encoding: str | None = None
    transpose: bool = False

    @property
    def is_text(self) -> bool:
        """Whether the table came from a text file, whose marks are then the user's own."""
        return bool(self.encoding or (self.separator and self.sheet is None))


@dataclass(frozen=True, eq=False)
class Table:
    """`frame` has unique names, and columns of floats or of strings, with NaN for gaps."""

    frame: pd.DataFrame
    columns: tuple[Column, ...]
    lines: Integers
    notes: tuple[Note, ...] = ()
    skipped: tuple[Skipped, ...] = ()
    #: The positions of the rows that summarise the others.
    total_rows: tuple[int, ...] = ()
    dialect: Dialect = Dialect()
    opening: Opening = field(default_factory=Opening)
    #: The arguments of `read_table` that were given, and so not guessed.
    given: Mapping[str, Any] = field(default_factory=dict)
    #: Whether cells or rows have changed since it was read.
    edited: bool = False
    #: By column. Those of edited cells; `with_file_spellings` adds the file's.
    spellings: Mapping[str, Spellings] = field(default_factory=dict)
    #: By column, the names that the reader tidied or made up. `with_file_spellings` finds them.
    written_names: Mapping[str, str] = field(default_factory=dict)
    #: By column of numbers, what its cells were written with: `kg`, `R$`, `%`, or `/10` for scores.
    units: Mapping[str, str] = field(default_factory=dict)

    #: Whether `total_rows` count as data after all.
    fits_totals: bool = False
    #: For dates like 03/04/2024; None is guessed. `as_written` uses no column as dates.
    date_order: Order | Literal["as_written"] | None = None

    @classmethod
    def from_frame(
        cls, frame: pd.DataFrame, lines: Sequence[int] | Integers | None = None
    ) -> "Table":
        """Profiles a frame whose numbers are numbers already. Its rows count from 1 by default."""
        check_shape(*frame.shape)
        names, notes = unique_names([str(name) for name in frame.columns])
        data: dict[str, Any] = {}
        labels = []
        for position, name in enumerate(names):
            cells = frame.iloc[:, position].infer_objects()
            if cells.dtype.kind in "iuf" or cells.isna().all():
                values = cells.astype("Float64").to_numpy(np.float64, na_value=np.nan)
                data[name] = np.where(np.isinf(values), np.nan, values)
                continue
            texts = cells.astype("str").str.strip().fillna("")
            strings = pa.chunked_array(pa.array(texts)).combine_chunks()
            data[name], said = read_labels(name, strings)
            notes += said
            if position < LABEL_COLUMNS:
                labels.append(strings)
        typed = pd.DataFrame(data, index=pd.RangeIndex(len(frame)), copy=False)
        totals = summary_rows(labels, typed) if labels else np.zeros(len(frame), np.bool_)
        numbered = np.arange(1, len(frame) + 1) if lines is None else np.asarray(lines, np.int64)
        table = cls(typed, profile(typed), numbered, tuple(notes))
        return table.with_totals(np.flatnonzero(totals)).with_date_order(None)

    @property
    def is_data(self) -> Mask:
        """For each row, whether it takes part in a fit and in what is said of the columns."""
        found = np.ones(len(self.frame), np.bool_)
        found[[] if self.fits_totals else list(self.total_rows)] = False
        return found

    @lazy
    def body(self) -> pd.DataFrame:
        """The frame without the totals that are left out."""
        return self.frame[self.is_data] if self.total_rows and not self.fits_totals else self.frame

    @property
    def sheets(self) -> tuple[str, ...]:
        return self.opening.sheets

    @property
    def next_line(self) -> int:
        """The number for a new row: one that no row has had, in the file or since."""
        last_skipped = self.skipped[-1].last if self.skipped else 0
        return max(int(self.lines.max(initial=0)), last_skipped) + 1

    def column(self, name: str) -> Column:
        for column in self.columns:
            if column.name == name:
                return column
        raise InputError("table.error.no_such_column", column=name)

    def with_totals(self, positions: Sequence[int] | Integers, fits: bool | None = None) -> "Table":
        """The same table, with these rows and no others taken for totals."""
        rows, fits = tuple(map(int, positions)), self.fits_totals if fits is None else fits
        notes = tuple(note for note in self.notes if ".totals" not in note.key)
        table = replace(self, notes=notes, total_rows=rows, fits_totals=fits)
        if rows:
            listed = list(rows[:LISTED])
            words = self.frame.iloc[listed, :LABEL_COLUMNS].select_dtypes(exclude="number")
            named = [next(iter(row.dropna()), "") for _, row in words.iterrows()]
            lines = [
                f"{n} ({own})" if own else str(n)
                for n, own in zip(self.lines[listed], named, strict=True)
            ]
            note = warning("totals_kept" if fits else "totals", count=len(rows), lines=lines)
            table = replace(table, notes=(*notes, note))
        is_stale = self.columns and (rows or self.total_rows)
        return replace(table, columns=profile(table.body)) if is_stale else table

    def with_row_numbers(self) -> "Table":
        """The same table after a first column that counts its rows from 1."""
        frame = self.frame.copy(deep=False)
        frame.insert(0, ROW_NAME, np.cumsum(self.is_data, dtype=float))
        table = replace(
            self, frame=frame, notes=(*self.notes, remark("row_numbers", name=ROW_NAME))
        )
        return replace(table, columns=profile(table.body))

    def with_date_order(self, order: Order | Literal["as_written"] | None) -> "Table":
        """The same table, with a note on each column whose dates could be read another way."""
        notes = [note for note in self.notes if not note.key.startswith("date.taken.")]
        for name in (column.name for column in self.columns if column.kind == "date"):
            cells = self.frame[name]
            if order != "as_written" and (taken := guess_taken(cells, order)):
                values = {"column": name, "example": cells.loc[cells.first_valid_index()]}
                notes.append(Note(f"date.taken.{taken}", values, important=True))
        return replace(self, notes=tuple(notes), date_order=order)

    def without_rows(self, positions: Iterable[int]) -> "Table":
        kept = np.ones(len(self.frame), np.bool_)
        kept[list(positions)] = False
        frame = self.frame.loc[kept].reset_index(drop=True)
        dropped = self.lines[~kept]
        skipped = with_dropped(self.skipped, dropped)
        spellings = {
            name: own.only(~np.isin(own.lines, dropped)) for name, own in self.spellings.items()
        }
        table = replace(self, frame=frame, columns=profile(frame), lines=self.lines[kept])
        table = replace(table, skipped=skipped, spellings=spellings, edited=True)
        totals = np.isin(np.flatnonzero(kept), self.total_rows)
        return table.with_totals(np.flatnonzero(totals))


def with_dropped(skipped: tuple[Skipped, ...], lines: Integers) -> tuple[Skipped, ...]:
    reason = Message("table.skipped.dropped")
    dropped = [Skipped(line, line, reason) for line in lines.tolist()]
    return tuple(sorted([*skipped, *dropped], key=lambda each: each.first))
