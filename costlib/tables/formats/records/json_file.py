"""JSON records: an array of objects, an object that holds one such array, or an object a line."""

import io
import json
import re
from array import array
from itertools import chain, islice
from typing import Any

import numpy as np

from costlib.core.errors import InputError
from costlib.tables.arrays import Integers, strings
from costlib.tables.formats.file import File, Split, refusing_damage
from costlib.tables.formats.readable import decode, first_characters
from costlib.tables.formats.records.columns import (
    LARGEST_EXACT,
    Cells,
    check_records,
    number_cells,
    split_of,
    text_cells,
)
from costlib.tables.limits import check_slow_file

# Not any bracket, since a CSV may begin with a unit such as [m].
_OPENING = re.compile(r'\s*+(\[\s*+[\[{]|\{\s*+["}]|\[[^\[\]]*+\]\s*+\Z)')
# What Python takes for an object or an array, however little it holds.
_CONTAINER_BYTES = 200
_BLOCK_LINES = 10_000
_NOT_RECORDS = "table.error.not_records"


class JsonFile(File):
    @staticmethod
    def recognises(data: bytes) -> bool:
        return bool(_OPENING.match(first_characters(data)))

    def __init__(self, data: bytes) -> None:
        super().__init__(data)
        check_slow_file(len(data), "JSON")
        # Parsed, it is many times its size.
        self.expanded_bytes = 3 * len(data)
        self.parser_bytes = _CONTAINER_BYTES * (data.count(b"{") + data.count(b"["))

    def split(self, separator: str | None, sheet: str | None) -> Split:
        with refusing_damage(_NOT_RECORDS):
            records, lines = _records(decode(self.data)[0])
            names = list(dict.fromkeys(chain.from_iterable(records)))
            check_records(len(records), len(names))
            columns, nested = [], []
            for name in names:
                values = [record.get(name) for record in records]
                if {list, dict}.isdisjoint(map(type, values)):
                    columns.append(_cells(name, values))
                else:
                    nested.append(name.encode(errors="replace").decode())
                del values
            del records
            return split_of(columns, lines, nested)


def _records(text: bytes) -> tuple[list[dict[str, Any]], Integers]:
    """With the line of each in JSON Lines, and else its number."""
    try:
        found, is_all = _first_value(text.decode())
        if is_all:
            found = _only_array(found) if isinstance(found, dict) else found
            lines = np.arange(1, len(found) + 1)
        else:
            found, lines = _by_line(text)
    except json.JSONDecodeError as error:
        raise InputError("table.error.broken_json", line=error.lineno) from error
    if not _is_records(found):
        raise InputError(_NOT_RECORDS)
    return found, lines


def _first_value(text: str) -> tuple[Any, bool]:
    """With whether nothing follows it."""
    found, end = json.JSONDecoder().raw_decode(text, len(text) - len(text.lstrip()))
    return found, not text[end:].strip()


def _by_line(text: bytes) -> tuple[Any, Integers]:
    """Many lines at a time as one array, so that their records share their keys."""
    check_records(text.count(b"\n") // 2, 1)
    found, numbers = [], array("i")
    filled = (each for each in enumerate(io.BytesIO(text), 1) if each[1].strip())
    while block := list(islice(filled, _BLOCK_LINES)):
        numbers.extend(number for number, _ in block)
        check_records(len(numbers), 1)
        try:
            found += json.loads(b"[%b]" % b",\n".join(line.strip() for _, line in block))
        except json.JSONDecodeError as error:
            raise InputError("table.error.broken_json", line=block[error.lineno - 1][0]) from error
    if len(found) != len(numbers):
        raise InputError(_NOT_RECORDS)
    return found, np.array(numbers)


def _only_array(holder: dict[str, Any]) -> Any:
    arrays = [value for value in holder.values() if value and _is_records(value)]
    if len(arrays) != 1:
        raise InputError(_NOT_RECORDS)
    return arrays[0]


def _is_records(value: object) -> bool:
    return isinstance(value, list) and all(isinstance(each, dict) for each in value)


def _cells(name: str, values: list[Any]) -> Cells:
    kinds = set(map(type, values)) - {type(None)}
    too_long = int in kinds and any(type(v) is int and abs(v) > LARGEST_EXACT for v in values)
    if kinds <= {int, float} and not too_long:
        return number_cells(name, np.array(values, np.float64))
    cells = text_cells(name, strings(["" if value is None else str(value) for value in values]))
    # Digits alone mean the same with either decimal mark, but a float's point must not be guessed.
    if kinds.isdisjoint({float} if too_long else {int, float}):
        return cells
    numbers = cells.texts.filter(is_number := np.array([type(v) in (int, float) for v in values]))
    stored = np.full(len(values), np.nan)
    stored[is_number] = numbers.cast("float64")
    return cells._replace(stored=stored)
