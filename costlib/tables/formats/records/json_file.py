"""JSON records: an array of objects, an object that holds one such array, or an object a line."""

import json
import re
from itertools import chain
from typing import Any

import numpy as np

from costlib.core.errors import InputError
from costlib.core.limits import MAX_COLUMNS, MAX_ROWS
from costlib.tables.arrays import Integers, strings
from costlib.tables.formats.file import File, Split, refusing_damage
from costlib.tables.formats.readable import DECODER_MEMORY, decode, first_characters
from costlib.tables.formats.records.columns import (
    LARGEST_EXACT,
    Cells,
    check_records,
    number_cells,
    records_memory,
    split_of,
    text_cells,
)
from costlib.tables.limits import check_slow_file

# Not any bracket, since a CSV may begin with a unit such as [m].
_OPENING = re.compile(r'\s*+(\[\s*+[\[{]|\{\s*+["}]|\[[^\[\]]*+\]\s*+\Z)')
_STRING = rb'"(?:[^"\\]++|\\.)*+"?+'
_NEXT_KEY = re.compile(rb'(?:[^"]++|%b(?!\s*+:))*+(%b)?' % (_STRING, _STRING), re.S)
_NOT_RECORDS = "table.error.not_records"


class JsonFile(File):
    @staticmethod
    def recognises(data: bytes) -> bool:
        return bool(_OPENING.match(first_characters(data)))

    def __init__(self, data: bytes) -> None:
        super().__init__(data)
        check_slow_file(len(data), "JSON")
        # Parsed, it is many times its size.
        self.expanded_bytes = 4 * len(data)

    def memory(self, separator: str | None) -> float:
        """Marks within strings are counted too, which only makes it larger."""
        text = decode(self.data)[0]
        objects, pairs, key_bytes = text.count(b"{"), 0, 0
        keys: set[bytes] = set()
        for found in _NEXT_KEY.finditer(text):
            if key := found[1]:
                pairs, key_bytes = pairs + 1, key_bytes + len(key) + 2
                if len(keys) <= MAX_COLUMNS:
                    keys.add(key)
        values = text.count(b",") + objects
        texts = text.count(b'"') // 2 - pairs
        # One character beyond Latin-1 widens the whole of a Python string.
        wide = 1 if text.isascii() else 4
        own_bytes = len(text) - key_bytes
        parsed = 200 * objects + 100 * text.count(b"[") + 40 * (values + pairs) + 60 * texts
        if len(keys) > MAX_COLUMNS:
            parsed += 150 * pairs
        copies = (1 + 2 * wide) * len(text) + (4 if b"\\u" in text else wide) * own_bytes
        words = own_bytes if texts else 0
        table = records_memory(min(objects, MAX_ROWS), len(keys), words)
        return DECODER_MEMORY + copies + parsed + table

    def split(self, separator: str | None, sheet: str | None) -> Split:
        with refusing_damage(_NOT_RECORDS):
            records, lines = _records(decode(self.data)[0].decode())
            names = list(dict.fromkeys(chain.from_iterable(records)))
            check_records(len(records), len(names))
            columns, nested = [], []
            for name in names:
                values = [record.get(name) for record in records]
                if {list, dict}.isdisjoint(map(type, values)):
                    columns.append(_cells(name, values))
                else:
                    nested.append(name.encode(errors="replace").decode())
            del records
            return split_of(columns, lines, nested)


def _records(text: str) -> tuple[list[dict[str, Any]], Integers]:
    """With the line of each in JSON Lines, and else its number."""
    try:
        found, end = json.JSONDecoder().raw_decode(text, len(text) - len(text.lstrip()))
        if text[end:].strip():
            found, lines = _by_line(text)
        else:
            found = _only_array(found) if isinstance(found, dict) else found
            lines = np.arange(1, len(found) + 1)
    except json.JSONDecodeError as error:
        raise InputError("table.error.broken_json", line=error.lineno) from error
    if not _is_records(found):
        raise InputError(_NOT_RECORDS)
    return found, lines


def _by_line(text: str) -> tuple[Any, Integers]:
    """As one array, so that the records share their keys. Each stays on its line."""
    check_records(text.count("\n") // 2, 1)
    lines = text.rstrip().split("\n")
    numbers = np.flatnonzero([bool(line.strip()) for line in lines]) + 1
    check_records(len(numbers), 1)
    for number in numbers[:-1].tolist():
        lines[number - 1] += ","
    lines[0] = "[" + lines[0]
    lines[-1] += "]"
    text = "\n".join(lines)
    del lines
    if len(found := json.loads(text)) != len(numbers):
        raise InputError(_NOT_RECORDS)
    return found, numbers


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
