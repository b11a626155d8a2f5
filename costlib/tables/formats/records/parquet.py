"""Parquet. Its footer gives its shape, but not how much text its dictionaries stand for."""

from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from costlib.core.errors import InputError
from costlib.core.limits import MAX_ROWS
from costlib.tables.arrays import joined, release_memory
from costlib.tables.formats.file import CELL_BYTES, File, Split, refusing_damage
from costlib.tables.formats.records.columns import (
    LARGEST_EXACT,
    Cells,
    check_records,
    date_cells,
    number_cells,
    split_of,
    text_cells,
)
from costlib.tables.limits import MAX_UNPACKED_BYTES, MEGABYTE, check_unpacked
from costlib.tables.names import INDEX_NAME
from costlib.tables.notes import remark

_BROKEN = "table.error.broken_parquet"
_LONGEST_FOOTER = 8 * MEGABYTE
_DATE_BYTES = 30
_BATCH_ROWS = 50_000
_PER_SECOND = {"s": 1, "ms": 1e3, "us": 1e6, "ns": 1e9}


class Parquet(File):
    @staticmethod
    def recognises(data: bytes) -> bool:
        # The mark alone could be the name of a CSV's first column.
        return data.startswith(b"PAR1\x15") or data.endswith((b"\0PAR1", b"\0PARE"))

    def __init__(self, data: bytes) -> None:
        super().__init__(data)
        if data.endswith(b"PARE"):
            raise InputError("table.error.password")
        if (footer_bytes := int.from_bytes(data[-8:-4], "little")) > _LONGEST_FOOTER:
            raise InputError(_BROKEN)
        self.parser_bytes = 30 * footer_bytes
        with refusing_damage(_BROKEN):
            self._file = pq.ParquetFile(pa.BufferReader(data), pre_buffer=False)
            fields = list(self._file.schema_arrow)
            self._nested = [field.name for field in fields if not _is_flat(field.type)]
            self._names = list(dict.fromkeys(f.name for f in fields if f.name not in self._nested))
            self._measure(sum(pa.types.is_temporal(field.type) for field in fields))

    def _measure(self, dates: int) -> None:
        """By row groups only: asked about a damaged column chunk, pyarrow ends the process."""
        footer, names = self._file.metadata, set(self._names)
        columns = [column for column in footer.schema if column.path in names]
        groups = [footer.row_group(at) for at in range(footer.num_row_groups)]
        if any(group.num_rows < 0 or group.total_byte_size < 0 for group in groups):
            raise InputError(_BROKEN)
        self._rows, self._columns = sum(group.num_rows for group in groups), len(columns)
        if not self._rows:
            raise InputError("table.error.no_rows")
        check_records(self._rows, self._columns)
        self._pages = sum(group.total_byte_size for group in groups)
        check_unpacked(self._pages)
        self._text_bytes = _DATE_BYTES * self._rows * dates
        for column in columns:
            self._text_bytes += self._text_size(column)
            check_unpacked(self._text_bytes)
        release_memory(self._pages)
        cells = self._rows * self._columns
        self.expanded_bytes = self._pages + self._text_bytes + CELL_BYTES * cells

    def _text_size(self, column: Any) -> int:
        """Found without ever writing out more than the limit."""
        if column.physical_type != "BYTE_ARRAY":
            return int(max(column.length, 0) * self._rows)
        source, footer = pa.BufferReader(self.data), self._file.metadata
        indexed = pq.ParquetFile(source, metadata=footer, read_dictionary=[column.path])
        try:
            return _written_out(indexed, column.path, MAX_ROWS)
        except (OSError, NotImplementedError):
            # The delta encodings cannot be read as a dictionary. No text is longer than the pages.
            return _written_out(self._file, column.path, MAX_UNPACKED_BYTES // self._pages)

    def split(self, separator: str | None, sheet: str | None) -> Split:
        with refusing_damage(_BROKEN):
            about = self._file.schema_arrow.pandas_metadata or {}
            index, described = about.get("index_columns", []), about.get("columns", [])
            declared = {c["field_name"] for c in described if c["pandas_type"] == "categorical"}
            declared |= {f.name for f in self._file.schema_arrow if pa.types.is_dictionary(f.type)}
            columns, durations = self._counted_index(index), []
            # pandas writes its index last, where it would pass for the target.
            for name in sorted(self._names, key=lambda name: name not in index):
                for cells, kind in self._columns_named(name):
                    columns.append(cells._replace(is_category=name in declared))
                    durations += [name] if pa.types.is_duration(kind) else []
                release_memory(self._pages)
            notes = [remark("durations", columns=durations)] if durations else []
            return split_of(columns, np.arange(1, self._rows + 1), self._nested, notes)

    def _columns_named(self, name: str) -> list[tuple[Cells, Any]]:
        """Each with its type. The values as they were read are freed on returning."""
        batches = self._file.iter_batches(_BATCH_ROWS, columns=[name], use_threads=False)
        columns = pa.Table.from_batches(batches).columns
        return [(_cells(_shown_name(name, own.type), own), own.type) for own in columns]

    def _counted_index(self, index: list[Any]) -> list[Cells]:
        """Of an index in even steps, such as years, pandas writes only the ends."""
        named = [each for each in index if isinstance(each, dict) and each["name"] is not None]
        return [
            number_cells(
                str(each["name"]), each["start"] + each["step"] * np.arange(0.0, self._rows)
            )
            for each in named[:1]
            if len(range(each["start"], each["stop"], each["step"])) == self._rows
        ]


def _is_flat(kind: Any) -> bool:
    if pa.types.is_dictionary(kind):
        return _is_flat(kind.value_type)
    others = (pa.null(), pa.string(), pa.large_string(), pa.string_view())
    return bool(pa.types.is_primitive(kind) or pa.types.is_decimal(kind) or kind in others)


def _written_out(file: Any, name: str, step: int) -> int:
    total = 0
    for batch in file.iter_batches(step, columns=[name], use_threads=False):
        for texts in batch.columns:
            if pa.types.is_dictionary(texts.type):
                total += pc.sum(pc.binary_length(texts.dictionary).take(texts.indices)).as_py() or 0
            else:
                total += texts.nbytes
        check_unpacked(total)
    return total


def _shown_name(name: str, kind: Any) -> str:
    """An index with no name labels the rows, unless it holds dates, which are data."""
    if not name.startswith("__index_level_"):
        return name
    return "" if pa.types.is_temporal(kind) else INDEX_NAME


def _cells(name: str, chunks: Any) -> Cells:
    # The library does not check that text is UTF-8.
    chunks.validate(full=True)
    if pa.types.is_dictionary(chunks.type):
        chunks = chunks.cast(chunks.type.value_type)
    if chunks.type in (pa.string(), pa.large_string(), pa.string_view()):
        return Cells(name, joined(text_cells(name, chunk).texts for chunk in chunks.chunks))
    values, kind = chunks.combine_chunks(), chunks.type
    if pa.types.is_boolean(kind):
        return text_cells(name, pc.if_else(values, "True", "False"))
    if pa.types.is_duration(kind):
        return number_cells(name, _floats(values.cast(pa.int64())) / _PER_SECOND[kind.unit])
    if pa.types.is_temporal(kind):
        return date_cells(name, pc.local_timestamp(values) if getattr(kind, "tz", None) else values)
    if pa.types.is_decimal(kind):
        # By way of its digits, since the direct cast does not always give the nearest float.
        values = values.cast(pa.string())
    elif not pa.types.is_floating(kind) and not pa.types.is_integer(kind):
        return text_cells(name, values)
    numbers = _floats(values)
    whole = pa.types.is_integer(kind) or getattr(kind, "scale", None) == 0
    if whole and (np.abs(numbers) >= LARGEST_EXACT).any():
        return text_cells(name, values)
    return number_cells(name, numbers)


def _floats(values: Any) -> Any:
    return values.cast(pa.float64(), safe=False).to_numpy(zero_copy_only=False)
