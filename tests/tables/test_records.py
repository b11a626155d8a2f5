"""JSON, ARFF and Parquet: formats that state their names and their numbers."""

import json
from datetime import UTC, date, datetime, time, timedelta
from decimal import Decimal

import numpy as np
import pandas as pd
import pyarrow as pa
import pytest

from costlib import InputError
from costlib.core.limits import MAX_COLUMNS, MAX_ROWS
from costlib.tables import reading_memory
from costlib.tables.limits import MAX_SLOW_FILE_BYTES
from tests.tables.reading import cells, notes, read, refusal, skipped, warnings
from tests.tables.writers import parquet

RECORDS = [{"x": 1, "cor": "ação"}, {"cor": None, "x": 2.5}, {"x": 3, "ok": True}]
COLUMNS = {"x": [1, 2.5, 3], "cor": ["ação", None, None], "ok": [None, None, "True"]}


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("value", [RECORDS, {"count": 3, "tags": ["a"], "data": RECORDS}])
def test_json_records_are_numbered_from_one(value, encoding):
    table = read(json.dumps(value, indent=1, ensure_ascii=False).encode(encoding))
    assert cells(table) == COLUMNS
    assert table.lines.tolist() == [1, 2, 3]


def test_json_lines_keep_their_lines():
    table = read("\n" + "\r\n\r\n".join(map(json.dumps, RECORDS)) + "\n")
    assert cells(table) == COLUMNS
    assert table.lines.tolist() == [2, 4, 6]


def test_no_record_is_taken_for_names_a_title_or_a_footnote():
    rows = [{"2020": "# a", "2021": None}, {}, {"2020": "b", "2021": 1}, {"2020": "Fonte: c"}]
    table = read(json.dumps(rows), header=2)
    assert cells(table) == {"2020": ["# a", "b", "Fonte: c"], "2021": [None, 1, None]}
    assert skipped(table) == [(2, 2, "blank")]


def test_only_numbers_written_as_text_follow_the_decimal_mark():
    table = read('[{"x": 1.234, "y": "1.234"}, {"x": "2.345", "y": "2.345"}]', decimal=",")
    assert cells(table) == {"x": [1.234, 2345], "y": [1234, 2345]}
    assert table.opening.options == ("decimal", "transpose")


def test_nested_json_columns_are_left_out_by_name():
    table = read('[{"x": 1, "y": 2, "tags": ["a"], "place": {"lat": 1}}]')
    assert cells(table) == {"x": [1], "y": [2]}
    assert notes(table)["nested"].values == {"columns": ["tags", "place"]}
    assert warnings(table) == {"nested"}


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("[]", "empty"),
        ("[{}]", "empty"),
        ("[1, 2, 3]", "not_records"),
        ('{"x": {"0": 1}, "y": {"0": 2}}', "not_records"),
        ('{"a": [{"x": 1}], "b": [{"x": 2}]}', "not_records"),
        ('[{"x": 1}, 2]', "not_records"),
        ("[" * 100_000, "not_records"),
        ('[{"x": 1}, {"x": ', "broken_json"),
        ('[{"id": 1, "values": [1, 2]}]', "nested"),
        (json.dumps([{f"x{at}": 1} for at in range(MAX_COLUMNS + 1)]), "too_many_columns"),
        (json.dumps([{f"x{at % 1500}": 1} for at in range(3000)]), "too_many_cells"),
        ('{"x":1}\n' * (MAX_ROWS + 1), "too_many_rows"),
        ('[{"x": 1}]' + " " * MAX_SLOW_FILE_BYTES, "too_large_for_format"),
    ],
    ids=lambda value: value[:20],
)
def test_other_json(text, reason):
    assert refusal(text) == reason


@pytest.mark.parametrize(
    "text", ['[{"x": 1},\n{"x": 2},\n{x: 3}]', '{"x": 1}\n\n{"x": }\n{"x": 2}']
)
def test_damaged_json_names_its_line(text):
    with pytest.raises(InputError, match="line 3"):
        read(text)


@pytest.mark.parametrize("names", ["[m],[s]", "PAR1,PAR2", "% fat,@relation", "{a},b"])
def test_a_csv_that_begins_like_another_format(names):
    assert list(read(f"{names}\n1,2\n3,4\n").frame) == names.split(",")


ARFF = """% Notas

@RELATION 'as notas'
@ATTRIBUTE\t'horas de estudo'\tREAL % por semana
@attribute faltas integer
@attribute "d'água" {manhã, 'à noite'}
@attribute obs string
@attribute dia date "MM/dd/yyyy"
@attribute quando date
@DATA
1.234, 2, manhã, 'it\\'s, 5 % so', 01/02/2024, 2024-01-02T10:00:00
% um comentário
?,3.5,'à noite',"b",'03/04/2024',? % outro
"""


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
def test_arff(encoding):
    table = read(ARFF.replace("\n", "\r\n").encode(encoding), decimal=",")
    assert cells(table) == {
        "horas de estudo": [1.234, None],
        "faltas": [2, 3.5],
        "d'água": ["manhã", "à noite"],
        "obs": ["it's, 5 % so", "b"],
        "dia": ["2024-01-02", "2024-03-04"],
        "quando": ["2024-01-02T10:00:00", None],
    }
    assert table.lines.tolist() == [11, 13]


HEADING = "@relation r\n@attribute x numeric\n@attribute y numeric\n@data\n"


def test_arff_rows_with_tabs():
    assert cells(read(HEADING + "1\t2\n3 ?\n")) == {"x": [1, 3], "y": [2, None]}


@pytest.mark.parametrize(
    ("text", "said"),
    [
        (HEADING + "1,2\n1,2,3\n4,5\n", "line 6"),
        (HEADING + "1,2\n\n1,a\n", "line 7"),
        (HEADING.replace("y numeric", "y colour") + "1,2\n", "line 3"),
        (HEADING.replace("@data", "1,2"), "line 4"),
        (HEADING + "{0 1, 1 2}\n", "sparse"),
        (HEADING.replace("y numeric", "bag relational"), "bag"),
        (HEADING, "no rows"),
        ("@relation r\n@data\n1,2\n", "line 2"),
        (HEADING + "1,2\n" * (MAX_ROWS + 1000), "rows"),
    ],
    ids=lambda value: value[-12:],
)
def test_bad_arff_says_where(text, said):
    with pytest.raises(InputError, match=said):
        read(text)


def test_parquet_types():
    table = read(
        parquet(
            {
                "whole": pa.array([1, None], pa.int8()),
                "single": pa.array([0.5, np.nan], pa.float32()),
                "price": [Decimal("1.234"), Decimal("0.700")],
                "ok": [True, None],
                "label": pa.array([" é ", None]).dictionary_encode(),
                "day": [date(2024, 2, 1), None],
                "midnight": [datetime(2024, 2, 1), datetime(2024, 2, 2)],
                "moment": pa.array(
                    [datetime(2024, 2, 1, 13, tzinfo=UTC), None], pa.timestamp("ns", "-03:00")
                ),
                "hour": [time(10, 30), None],
                "lasted": [timedelta(minutes=1.5), None],
                "nothing": [None, None],
                "list": [[1], [2]],
                "struct": [{"a": 1}, {"a": 2}],
                "bytes": [b"\xff", b""],
            }
        ),
        decimal=",",
    )
    assert cells(table) == {
        "whole": [1, None],
        "single": [0.5, None],
        "price": [1.234, 0.7],
        "ok": ["True", None],
        "label": ["é", None],
        "day": ["2024-02-01", None],
        "midnight": ["2024-02-01", "2024-02-02"],
        "moment": ["2024-02-01 10:00:00", None],
        "hour": ["10:30:00", None],
        "lasted": [90, None],
        "nothing": [None, None],
    }
    assert notes(table)["nested"].values == {"columns": ["list", "struct", "bytes"]}
    assert notes(table)["durations"].values == {"columns": ["lasted"]}


@pytest.mark.parametrize(
    ("index", "first"),
    [
        (pd.RangeIndex(3), {}),
        (pd.Index([7, 2, 4]), {"(index)": [7, 2, 4]}),
        (pd.Index(list("abc"), name="who"), {"who": list("abc")}),
        (pd.RangeIndex(2000, 2015, 5, name="year"), {"year": [2000, 2005, 2010]}),
        (pd.date_range("2024-01-01", periods=3), {"x1": [f"2024-01-0{day}" for day in "123"]}),
    ],
)
def test_the_index_of_pandas_comes_first(index, first):
    frame = pd.DataFrame({"a.b": [1.5, 2, 3], "y": pd.Categorical(list("uvu"))}, index=index)
    expected = first | {"a.b": [1.5, 2, 3], "y": list("uvu")}
    assert list(cells(read(frame.to_parquet())).items()) == list(expected.items())


@pytest.mark.parametrize("kind", [pa.string(), pa.large_string(), pa.string_view()])
@pytest.mark.parametrize("encoding", [None, "PLAIN", "DELTA_BYTE_ARRAY", "DELTA_LENGTH_BYTE_ARRAY"])
def test_every_copy_of_a_parquet_text_counts(kind, encoding, monkeypatch):
    options = {"use_dictionary": False, "column_encoding": {"text": encoding}} if encoding else {}
    texts = pa.array(["a" * 10_000] * 300, kind)
    data = parquet({"text": texts, "y": range(300)}, row_group_size=200, **options)
    assert cells(read(data))["text"] == texts.to_pylist()
    monkeypatch.setattr("costlib.tables.limits.MAX_UNPACKED_BYTES", 2_900_000)
    with pytest.raises(InputError, match="Unpacked"):
        reading_memory(data)


def test_bad_parquet():
    whole = parquet({"x": [1, 2], "y": [3, 4]})
    assert refusal(whole[:-20]) == refusal(whole[:30] + whole[-8:]) == "broken_parquet"
    latin = pa.array(["ação".encode("cp1252")]).view(pa.string())
    assert refusal(parquet({"x": latin})) == "broken_parquet"
    assert refusal(whole[:-4] + b"PARE") == "password"
    assert refusal(parquet({"x": pa.array([], pa.int8())})) == "no_rows"
    assert refusal(parquet({"x": [[1]]})) == "nested"
    zeros = np.zeros(MAX_ROWS + 1, np.int8)
    assert refusal(parquet({"x": zeros})) == "too_many_rows"
    assert refusal(parquet(dict.fromkeys("abcd", zeros[1:]))) == "too_many_cells"


def test_a_parquet_footer_damaged_anywhere_gives_a_table_or_a_refusal():
    whole, outcomes = parquet({"x": [1.5, None], "y": ["a", "b"]}, store_schema=False), set()
    for at in range(len(whole) - 8 - int.from_bytes(whole[-8:-4], "little"), len(whole) - 8):
        try:
            outcomes.add(len(read(whole[:at] + b"\x7f" + whole[at + 1 :]).frame))
        except InputError as error:
            outcomes.add(error.key)
    assert outcomes >= {2, "table.error.broken_parquet"}
