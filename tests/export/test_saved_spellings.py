import json
from dataclasses import replace

import pandas as pd
import pytest

from costlib import InputError
from costlib.export.saved import cells
from costlib.export.saved.reading import Damaged
from costlib.export.saved.table import read_table, write_table
from costlib.tables import Table, with_file_details, with_file_spellings
from costlib.tables.edits.editing import with_cells
from tests.export.test_table_csv import MARKS, download, read
from tests.tables.reading import notes, skipped, warnings

SMALL = "x;y\n01;1,5\n2;secret\n3;2\n04;7\n"


def copied(table, packed=False):
    return read_table(json.loads(json.dumps(write_table(table, packed))))


def spelt(text):
    return with_file_spellings(read(text), text.encode())


def test_the_fields():
    written = write_table(spelt(SMALL), False)
    assert (written["separator"], written["decimal"]) == (";", ",")
    assert [column["spellings"] for column in written["columns"]] == [
        {"count": 2, "row_steps": [0, 3], "cells": ["01", "04"]},
        {"count": 1, "row_steps": [1], "cells": ["secret"]},
    ]


def test_nothing_is_written_where_there_is_nothing_to_say():
    written = write_table(Table.from_frame(pd.DataFrame({"x": [1, 2]})), False)
    assert set(written) == {"rows", "columns", "line_steps", "total_rows"}
    assert set(written["columns"][0]) == {"name", "type", "cells"}


@pytest.mark.parametrize("packed", [False, True])
@pytest.mark.parametrize("text", [MARKS, "peso\n1,5\n2\n2,50\n"])
def test_a_saved_table_downloads_as_its_file(text, packed):
    assert download(copied(spelt(text), packed)) == text


def test_spellings_go_with_their_column_or_row():
    table = spelt(SMALL)
    narrower = replace(table, frame=table.frame[["x"]], columns=table.columns[:1])
    for smaller in narrower, table.without_rows([1]):
        assert "secret" not in json.dumps(write_table(smaller, False))


@pytest.mark.parametrize(
    "change",
    [
        {"count": 3},
        {"count": 0, "row_steps": [], "cells": []},
        {"row_steps": [1, 0]},
        {"row_steps": [2, 2]},
        {"row_steps": [2, -1]},
        {"row_steps": [0.5, 1]},
        {"row_steps": [None, 1]},
        {"cells": [1, "04"]},
        {"cells": ["\ud800", "04"]},
        {"more": 1},
    ],
)
def test_damaged_spellings(change):
    written = write_table(spelt(SMALL), False)
    written["columns"][0]["spellings"] |= change
    with pytest.raises(Damaged):
        read_table(written)


@pytest.mark.parametrize("change", [{"separator": ";;"}, {"separator": []}, {"decimal": None}])
def test_damaged_marks(change):
    with pytest.raises(Damaged):
        read_table(write_table(read(SMALL), False) | change)


def test_spellings_count_towards_the_allowance(monkeypatch):
    text = SMALL.replace("secret", "s" * 500)
    bare, full = write_table(read(text), True), write_table(spelt(text), True)
    monkeypatch.setattr(cells, "MAX_UNPACKED_BYTES", 400)
    read_table(bare)
    with pytest.raises(InputError) as caught:
        read_table(full)
    assert caught.value.key == "share.error.too_large"


def test_a_separator_of_the_files_own_is_saved_as_a_usual_one():
    assert download(copied(spelt("sep=:\nx:y\n01:2\n3:4\n"))) == "x,y\n01,2\n3,4\n"


FILE = "Notas\n\nx;y\n01;erro\n02;1,50\n03;3\n04;4\n05;9\n\nFonte: eu\n"


def test_a_saved_copy_gets_its_files_details_back_and_keeps_its_cells():
    table = with_cells(read(FILE, decimal=","), 4, 0, [["1", "5"]], ",").without_rows([2])
    back = with_file_details(copied(table), FILE.encode(), {"decimal": ","})
    assert skipped(back) == [
        (1, 1, "title"),
        (2, 2, "blank"),
        (6, 6, "dropped"),
        (9, 9, "blank"),
        (10, 10, "footer"),
    ]
    assert (back.dialect, back.opening, back.given) == (table.dialect, table.opening, table.given)
    assert "strays" in notes(back).keys() - warnings(back)
    assert download(back, FILE) == "x;y\n1;5\n02;1,50\n04;4\n05;9\n"


def test_a_new_row_on_a_dropped_rows_line_takes_nothing_from_the_file():
    text = "x;y\n1;1\n2;2\n3;3\n4;erro\n"
    table = with_cells(copied(read(text).without_rows([3])), 5, 0, [["9"]], ",")
    assert download(table, text) == "x;y\n1;1\n2;2\n3;3\n9;\n"


@pytest.mark.parametrize(
    ("content", "options", "reason"),
    [
        (FILE.replace("x;y", "x;z"), {}, "other_file"),
        (FILE, {"header": 0}, "other_file"),
        (FILE, {"header": "3"}, "bad_option"),
        (FILE, {"colour": "red"}, "bad_option"),
    ],
)
def test_details_are_refused_from_another_reading(content, options, reason):
    with pytest.raises(InputError) as caught:
        with_file_details(copied(read(FILE)), content.encode(), options)
    assert caught.value.key == f"table.error.{reason}"
