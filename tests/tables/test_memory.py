"""Reading in pieces, and the room set aside for it. The benchmarks measure the real peaks."""

import json

import numpy as np
import pyarrow as pa
import pytest

from costlib import InputError, read_table
from costlib.core.limits import MAX_FILE_BYTES, MAX_ROWS
from costlib.tables import grid, reading_memory
from costlib.tables.arrays import joined
from costlib.tables.formats.records import columns, json_file, parquet
from costlib.workspace.memory.budget import PROCESS_BYTES, SMALLEST_HOST
from tests.tables import writers
from tests.tables.test_workbook_size import USE, book, column

WORDS = [f"palavra {'é' * (row % 7)}{row}" for row in range(50)]
RECORDS = [{"word": word, "y": row} for row, word in enumerate(WORDS)]


def test_joined_pieces_are_the_texts_in_order():
    texts = pa.array(["a", "", "ção", "bb", "c"])
    whole = joined([texts[2:4], texts[:0], texts[1:2], texts])
    whole.validate(full=True)
    assert whole.to_pylist() == ["ção", "bb", "", "a", "", "ção", "bb", "c"]
    assert joined([]).to_pylist() == []


@pytest.mark.parametrize(
    "write",
    [
        lambda: b"word,y\n" + "".join("{word},{y}\n".format(**r) for r in RECORDS).encode(),
        lambda: "\n\n".join(map(json.dumps, RECORDS)).encode(),
        lambda: writers.parquet({"word": WORDS, "y": range(50)}),
    ],
)
def test_the_size_of_the_pieces_does_not_change_the_table(write, monkeypatch):
    monkeypatch.setattr(grid, "_PIECE_BYTES", 100)
    monkeypatch.setattr(columns, "_BLOCK_BYTES", 100)
    monkeypatch.setattr(json_file, "_BLOCK_LINES", 7)
    monkeypatch.setattr(parquet, "_BATCH_ROWS", 7)
    assert read_table(write()).frame.to_dict("records") == RECORDS


def test_a_broken_line_of_json_is_named_in_any_block(monkeypatch):
    monkeypatch.setattr(json_file, "_BLOCK_LINES", 7)
    with pytest.raises(InputError) as caught:
        read_table(b'{"x":1}\n\n' * 10 + b'{"x":}\n{"x":1}\n')
    assert (caught.value.key, caught.value.values) == ("table.error.broken_json", {"line": 21})


@pytest.mark.parametrize(
    "write",
    [
        lambda: (b"1," * 99 + b"1\n") * (MAX_FILE_BYTES // 200),
        lambda: b'{"x":10,"y":20}\n' * MAX_ROWS,
        lambda: writers.parquet({"text": ["texto " * 13] * MAX_ROWS, "y": np.arange(MAX_ROWS)}),
        lambda: book(column(USE, 2_700)),
    ],
)
def test_a_file_at_the_limits_is_given_room_on_the_smallest_host(write):
    content = write()
    assert 300_000_000 < len(content) + reading_memory(content) < SMALLEST_HOST - PROCESS_BYTES


def test_what_no_limit_bounds_is_counted_in_full():
    assert reading_memory(b'[{"x":[' + b"[]," * 6_000_000 + b"[]]}]") > SMALLEST_HOST


@pytest.mark.parametrize(
    "content", [b"", b"\n", b"1", b'"', b"\xff\xfe", b"\0" * 99, b"sep=;", b",,\n,,", b"a" * 10**6]
)
def test_odd_files_have_an_estimate(content):
    assert reading_memory(content) > len(content)
