"""What holds for every format."""

import json

import numpy as np
import pandas as pd
import pytest

from costlib.export.table_csv import table_csv
from costlib.tables import Table, read_opening, reading_memory, with_file_details
from costlib.text import ENGLISH
from costlib.workspace import Source
from tests.shared_data import FOLDER, needs_shared, shared_json
from tests.tables.reading import cells, read
from tests.tables.writers import arff, ods, ods_row, parquet, xls, zipped

COLUMNS = {"x": [1.234, 0.1 + 0.7, 3.0], "label": ["ação", "NA", "b"], "y": [2.345, 1e-300, 4.5]}
FRAME = pd.DataFrame(COLUMNS)
ROWS = [list(COLUMNS), *zip(*COLUMNS.values(), strict=True)]
FILES = {
    "xls": xls(a=ROWS),
    "ods": ods(a=[ods_row(*row) for row in ROWS]),
    "json": json.dumps(FRAME.to_dict("records")).encode(),
    "arff": arff(FRAME),
    "parquet": parquet(COLUMNS),
}
FILES |= {f"{name} in a zip": zipped({"data": data}) for name, data in FILES.items()}
each_file = pytest.mark.parametrize("data", FILES.values(), ids=FILES)


def download(data):
    return table_csv(Source("upload", "a", read(data), content=data), ENGLISH).decode("utf-8-sig")


@each_file
def test_typed_numbers_are_exact_whatever_the_decimal_mark(data):
    table = read(data, decimal=",")
    assert (cells(table)["x"], cells(table)["y"]) == (COLUMNS["x"], COLUMNS["y"])
    assert reading_memory(data) > len(data)


@each_file
def test_the_download_has_the_files_cells(data):
    rows = ["x,label,y", "1.234,ação,2.345", "0.7999999999999999,NA,1e-300", "3,b,4.5"]
    assert download(data).split() == rows


@each_file
def test_a_saved_copy_gets_its_details_back(data):
    table = read(data)
    back = with_file_details(Table.from_frame(table.frame, table.lines), data, {})
    assert (back.dialect, back.opening) == (table.dialect, read_opening(data))
    assert back.opening.lines[0][1] == "x | label | y"


def test_zipped_text_keeps_its_marks_in_the_download():
    assert download(zipped({"a.csv": "x;y\n1,50;2\n"})).split() == ["x;y", "1,50;2"]


@pytest.mark.parametrize(
    "data", [parquet({"n": [2**53 + 1, 5]}), b'[{"n": 9007199254740993}, {"n": 5}]']
)
def test_a_long_whole_number_keeps_its_last_digit(data):
    assert download(data).split() == ["n", "9007199254740993", "5"]


@needs_shared
@pytest.mark.parametrize("kind", ["xls", "ods", "json", "arff", "parquet", "zip"])
def test_the_shared_marks(kind):
    cases = {case["file"]: case for case in shared_json("first_run/expected.json", [])}
    frame, case = read(FOLDER / "first_run" / f"marks.{kind}").frame, cases[f"marks.{kind}"]
    assert len(frame) == case["rows"]
    assert np.polyfit(frame["hours"], frame["mark"], 1)[0] == pytest.approx(case["slope"])
