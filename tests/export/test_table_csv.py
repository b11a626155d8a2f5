import csv
import io
import random

import numpy as np
import pandas as pd
import pytest

from costlib import read_table
from costlib.export.table_csv import table_csv
from costlib.samples import SAMPLES
from costlib.tables import Table
from costlib.tables.edits.editing import with_cells
from costlib.text import Translator
from costlib.workspace import Source
from costlib.workspace.source import sample_source
from tests.seeds import seeds
from tests.shared_data import FOLDER, needs_shared, shared_json
from tests.tables.reading import cells, warnings, workbook
from tests.tables.test_round_trip import random_file

ENGLISH, PORTUGUESE = Translator("en"), Translator("pt-BR")
MARKS = """matrícula;turma;id;nota;preço;passou
20240001;01;9007199254740993;1,50;R$ 1.234,50;Sim
20240002;02;12;absent;R$ 2,00;sim
20240003;10;13;NA;-R$ 3,00;não
20240004;11;14;-7,5;-;Sim
20240005;12;15;8;+4;NA
20240006;13;16;9,25;5;não
"""


def download(table, content=None, t=ENGLISH):
    content = content.encode() if isinstance(content, str) else content
    written = table_csv(Source("upload", "a.csv", table, content=content), t)
    assert written.startswith(b"\xef\xbb\xbf")
    return written.decode("utf-8-sig")


def read(text, **options):
    return read_table(text.encode(), **options)


@pytest.mark.parametrize("t", [ENGLISH, PORTUGUESE], ids=lambda t: t.language)
@pytest.mark.parametrize(
    "text",
    [
        MARKS,
        'a,b\n"1,5",1.50\n"2,25",2e3\n3,-0\n',
        ",b,b,two  spaces\n0,1,2,3\n1,4,5,6\n2,7,8,10\n",
        'a;b\n1.5;"x;y"\n2.5;"5"" wide"\n3.5;"two\nlines"\n',
        "peso\n1,5\n2\n2,50\n",
    ],
)
def test_an_unedited_file_comes_back_as_it_was(text, t):
    assert download(read(text), text, t) == text


def test_only_edited_cells_change():
    table = with_cells(read(MARKS), 2, 1, [["1"]], ",")
    table = with_cells(table, 3, 3, [["", "2.50"]], ".")
    table = with_cells(table.without_rows([2]), 8, 0, [["7", "03"]], ",")
    table = with_cells(table, 7, 3, [["1.234", "1,234", "NÃO"]], ".")
    assert download(table, MARKS).splitlines()[1:] == [
        "20240001;1;9007199254740993;1,50;R$ 1.234,50;Sim",
        "20240002;02;12;;2,50;sim",
        "20240004;11;14;-7,5;-;Sim",
        "20240005;12;15;8;+4;NA",
        "20240006;13;16;1,234;1.234;NÃO",
        "7;03;;;;",
    ]


def test_a_column_that_an_edit_made_numbers_keeps_its_other_cells():
    text = "x,y\n1,1.50\n2,a\n3,b\n4,c\n"
    table = with_cells(read(text), 3, 1, [["02"], ["3"], ["4"]], ".")
    assert table.column("y").numeric
    assert download(table, text) == "x,y\n1,1.50\n2,02\n3,3\n4,4\n"


def test_titles_and_footnotes_are_left_out_and_tabs_give_way():
    text = "Notas\n\nx\ty\n01\t1,5\n02\t2,0\n\nFonte: eu\n"
    assert download(read(text), text) == "x;y\n01;1,5\n02;2,0\n"


def test_the_file_is_split_again_as_it_was_told_to_be():
    text = "10,20\n01,5\n02,6\n"
    assert download(read(text, separator=",", header=1), text) == text


def test_other_tables_are_plain_and_follow_the_language():
    values = [20240001, -0.5, np.nan, 0.1 + 0.2, 12345678901.5, 1e20]
    table = Table.from_frame(pd.DataFrame({"a": values, "b": list("uvwxyz")}))
    table = with_cells(table, 7, 0, [["2,50", "a;b"]], ",")
    expected = "a,b\n20240001,u\n-0.5,v\n,w\n0.30000000000000004,x\n12345678901.5,y\n1e+20,z\n"
    assert download(table) == expected + "2.50,a;b\n"
    in_portuguese = expected.replace(",", ";").replace(".", ",") + '2,50;"a;b"\n'
    assert download(table, t=PORTUGUESE) == in_portuguese


def test_built_in_names_are_translated():
    source = sample_source(next(iter(SAMPLES)))
    names = table_csv(source, PORTUGUESE).decode("utf-8-sig").splitlines()[0].split(";")
    assert names == [PORTUGUESE(f"column.{name}") for name in source.table.frame]


def test_a_workbook_keeps_its_text_and_writes_its_numbers_plainly():
    data = workbook(a=[["x", "y"], [1.5, "R$ 1.200,50"], [2, "absent"], [3, "3,5"], [4, 7.25]])
    table = read_table(data)
    assert download(table, data, PORTUGUESE) == "x;y\n1,5;R$ 1.200,50\n2;absent\n3;3,5\n4;7,25\n"
    assert download(table, data) == 'x,y\n1.5,"R$ 1.200,50"\n2,absent\n3,"3,5"\n4,7.25\n'


@pytest.mark.parametrize("text", ["-a", "=1+1", "@x", "+A1", "-1-2", "-R$5", "＝1", "'-a", "''=b"])
def test_a_formula_is_guarded_and_comes_back_without_its_apostrophe(text):
    table = Table.from_frame(pd.DataFrame({"n": [-1.5, 2, 3], text: [text, "'tis", "O'Neil"]}))
    written = download(table)
    assert list(csv.reader(io.StringIO(written))) == [
        ["n", f"'{text}"],
        ["-1.5", f"'{text}"],
        ["2", "'tis"],
        ["3", "O'Neil"],
    ]
    assert cells(read(written)) == {"n": [-1.5, 2, 3], text: [text, "'tis", "O'Neil"]}


def test_a_formula_among_numbers_is_guarded():
    text = "x,y\n1,1\n2,=A1\n3,3\n4,4\n"
    assert download(read(text), text) == text.replace("=", "'=")


def test_thousands_stay_thousands_when_the_cell_that_showed_it_goes():
    text = "x;y\n1,5;1,234\n2,5;2,345\n3,5;1,000,000\n"
    written = download(read(text).without_rows([2]), text)
    assert written == "x;y\n1,5;1234\n2,5;2345\n"


def test_a_chosen_mark_brings_its_own_separator_where_nothing_else_shows_it():
    text = "x;y\n1;1.234\n2;2.345\n"
    assert download(read(text, decimal="."), text) == text.replace(";", ",")


def test_decimals_that_look_like_thousands_get_a_fourth_place():
    text = "x;y\n1,5;1.234\n2,5;2.345\n3,5;2.5\n"
    assert download(read(text).without_rows([2]), text) == "x;y\n1,5;1.2340\n2,5;2.3450\n"


def test_a_typed_leading_zero_does_not_turn_numbers_into_codes():
    text = "x,y\n1,100\n2,200\n3,300\n"
    written = download(with_cells(read(text), 2, 1, [["007"]], "."), text)
    assert cells(read(written))["y"] == [7, 200, 300]


def test_rows_beyond_one_block():
    text = "x,y\n" + "".join(f"{row % 97:02},{row % 13}.50\n" for row in range(120_000))
    assert download(read(text), text) == text


def edited_at_random(table, rng):
    numbers = ["1.234", "1,234", "0,5", "2.50", "07", "-3", "R$ 1.200,00", "1e-9", "12345678901,5"]
    for _ in range(rng.randint(0, 6)):
        row, place = rng.randrange(len(table.frame)), rng.randrange(len(table.columns))
        line, mark, action = int(table.lines[row]), rng.choice(".,"), rng.random()
        typed = [
            rng.choice(numbers if column.numeric else ["-a", "'tis", "'=x", 'a "b"; c', "sim"])
            for column in table.columns
        ]
        # A column of percentages refuses a price.
        for at, column in enumerate(table.columns):
            if table.units.get(column.name) == "%" and typed[at].startswith("R$ "):
                typed[at] = typed[at].removeprefix("R$ ") + "%"
        if action < 0.2 and len(table.frame) > 4:
            table = table.without_rows([row])
        elif action < 0.4:
            table = with_cells(table, table.next_line, 0, [typed], mark)
        elif action < 0.5 and 0 < row < len(table.frame) - 1 and table.frame.iloc[row].count() > 1:
            table = with_cells(table, line, place, [[rng.choice(["", "NA"])]], mark)
        else:
            table = with_cells(table, line, place, [typed[place:]], mark)
    return table


@pytest.mark.parametrize("seed", seeds(120, few=12))
def test_a_download_uploads_to_the_same_frame(seed):
    rng = random.Random(seed)
    data, _, decimal, header = random_file(rng)
    doubts = warnings(read_table(data))
    options = {"decimal": decimal} if "decimal_unsettled" in doubts else {}
    options |= {"header": header} if "header" in doubts else {}
    table = edited_at_random(read_table(data, **options), rng)
    for content in data, None:
        back = read(download(table, content, rng.choice([ENGLISH, PORTUGUESE])))
        pd.testing.assert_frame_equal(back.frame, table.frame, check_exact=True)


@needs_shared
@pytest.mark.parametrize("name", [each["file"] for each in shared_json("wild/readings.json", [])])
def test_real_files_upload_to_the_same_frame(name):
    data = (FOLDER / "wild" / name).read_bytes()
    table = read_table(data)
    for t in ENGLISH, PORTUGUESE:
        back = read(download(table, data, t))
        pd.testing.assert_frame_equal(back.frame, table.frame, check_exact=True)
