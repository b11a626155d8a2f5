"""Weka's ARFF. The library reads its rows, and is told that every attribute but a number is a
string: it knows no dates, rounds integers, and can hang on a list of labels that is not closed."""

import csv
import io
import re
from array import array
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice
from typing import Any

import arff
import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from costlib.core.errors import InputError
from costlib.tables.formats.file import CELL_BYTES, File, Split
from costlib.tables.formats.readable import decode, first_characters
from costlib.tables.formats.records.columns import (
    Cells,
    check_records,
    date_cells,
    number_cells,
    split_of,
    text_cells,
)
from costlib.tables.limits import MARGIN_ROWS, MAX_SHEET_CELLS, check_shape
from costlib.tables.notes import warning

_OPENING = re.compile(r"(?:\s++|%[^\r\n]*+)*+@relation\s", re.I)
_DATA = re.compile(rb"^[ \t]*+@data\b.*+\n?", re.I | re.M)
_DECLARATION = re.compile(rb"^[ \t]*+@attribute\b.*+", re.I | re.M)
_QUOTED = r"'(?:[^'\\]|\\.)*+'" + r'|"(?:[^"\\]|\\.)*+"'
_ATTRIBUTE = re.compile(
    rf"\s*@attribute\s+({_QUOTED}|[^\s{{]++)\s*"
    rf"(numeric|real|integer|string|date|relational|\{{)\s*({_QUOTED}|[^\s%]*)",
    re.I,
)
_WEIGHT = re.compile(r",\s*\{[\d.eE+\s-]+\}$")
_JAVA_DATE = {"yyyy": "%Y", "MM": "%m", "dd": "%d", "HH": "%H", "mm": "%M", "ss": "%S", "'": ""}
_BLOCK_CELLS = 100_000
_LONGEST_LINE = 1 << 18


@dataclass(frozen=True)
class _Attribute:
    name: str
    kind: str
    date_format: str

    @property
    def is_number(self) -> bool:
        return self.kind in ("numeric", "real", "integer")


class Arff(File):
    @staticmethod
    def recognises(data: bytes) -> bool:
        return bool(_OPENING.match(first_characters(data)))

    def __init__(self, data: bytes) -> None:
        super().__init__(data)
        text = decode(data)[0]
        if not (marker := _DATA.search(text)):
            raise InputError("table.error.broken_arff", line=text.rstrip().count(b"\n") + 1)
        self._start = marker.end()
        self._has_weights = False
        self._attributes: list[_Attribute] = []
        for declaration in _DECLARATION.finditer(text, 0, self._start):
            self._attributes.append(_attribute(declaration))
            check_records(0, len(self._attributes))
        if not self._attributes:
            raise InputError(
                "table.error.broken_arff", line=text.count(b"\n", 0, marker.start()) + 1
            )
        # Comments and blank lines are counted too.
        rows = text.count(b"\n", self._start) + 1
        check_shape(max(rows - MARGIN_ROWS, 0), len(self._attributes), MAX_SHEET_CELLS)
        self.expanded_bytes += CELL_BYTES * rows * len(self._attributes)

    def split(self, separator: str | None, sheet: str | None) -> Split:
        lines = array("i")
        kinds = [pa.float64() if each.is_number else pa.string() for each in self._attributes]
        blocks: list[list[Any]] = [[] for _ in kinds]
        try:
            rows = arff.load(self._lines(lines), return_type=arff.DENSE_GEN)["data"]
            while block := list(islice(rows, _BLOCK_CELLS // len(kinds))):
                for own, kind, values in zip(blocks, kinds, zip(*block, strict=True), strict=True):
                    own.append(pa.array(values, kind))
        except InputError:
            raise
        except (arff.ArffException, ValueError, csv.Error) as error:
            raise InputError("table.error.broken_arff", line=lines[-1] if lines else 1) from error
        if not lines:
            raise InputError("table.error.no_rows")
        check_records(len(lines), len(kinds))
        columns = [_cells(each, pa.concat_arrays(blocks.pop(0))) for each in self._attributes]
        notes = [warning("instance_weights")] if self._has_weights else []
        return split_of(columns, np.array(lines), notes=notes)

    def _lines(self, numbers: "array[int]") -> Iterator[str]:
        """For the library. The number of each row's line is added to `numbers` as it is taken."""
        yield "@relation table"
        for place, each in enumerate(self._attributes):
            yield f"@attribute x{place} {'numeric' if each.is_number else 'string'}"
        yield "@data"
        text = decode(self.data)[0]
        file = io.BytesIO(text)
        file.seek(self._start)
        for number, written in enumerate(file, text.count(b"\n", 0, self._start) + 1):
            line = written.decode().strip()
            if line.startswith("{"):
                raise InputError("table.error.sparse_arff")
            if len(line) > _LONGEST_LINE:
                raise InputError("table.error.broken_arff", line=number)
            if line and not line.startswith("%"):
                numbers.append(number)
                row = _tidied(line)
                weight = row.endswith("}") and _WEIGHT.search(row)
                self._has_weights |= bool(weight)
                yield row[: weight.start()] if weight else row


def _attribute(declaration: re.Match[bytes]) -> _Attribute:
    if not (found := _ATTRIBUTE.match(declaration[0].decode())):
        line = declaration.string.count(b"\n", 0, declaration.start()) + 1
        raise InputError("table.error.broken_arff", line=line)
    name, kind = _unquoted(found[1]), found[2].lower()
    if kind == "relational":
        raise InputError("table.error.nested", columns=[name])
    return _Attribute(name, kind, _unquoted(found[3]) if kind == "date" else "")


def _unquoted(text: str) -> str:
    return re.sub(r"\\(.)", r"\1", text[1:-1]) if text.startswith(("'", '"')) else text


def _tidied(line: str) -> str:
    """Weka also allows a comment after a row, and tabs or spaces in place of its commas."""
    row, _, comment = line.rpartition(" %")
    if row and "'" not in comment and '"' not in comment:
        line = row
    return line if "," in line or "'" in line or '"' in line else ",".join(line.split())


def _cells(attribute: _Attribute, values: Any) -> Cells:
    if attribute.is_number:
        return number_cells(attribute.name, values.to_numpy(zero_copy_only=False))
    if "dd" in attribute.date_format and "yyyy" in attribute.date_format:
        # The stated format says which is the day, and which the month.
        layout = re.sub("|".join(_JAVA_DATE), lambda m: _JAVA_DATE[m[0]], attribute.date_format)
        moments = pc.strptime(values, layout, "s", error_is_null=True)
        if moments.null_count == values.null_count:
            return date_cells(attribute.name, moments)
    return text_cells(attribute.name, values)._replace(is_category=attribute.kind == "{")
