import io
import zipfile
from datetime import date, time

import openpyxl
import pytest

from costlib.tables.limits import MAX_UNPACKED_BYTES
from tests.tables.reading import cells, read, refusal, saved, warnings, workbook

ROWS = [["x", "y"], [1.234, 2], [2.345, 0.1 + 0.7]]


def zipped(**parts):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for name, content in parts.items():
            archive.writestr(name, content)
    return file.getvalue()


@pytest.mark.parametrize("decimal", [None, ","])
def test_stored_numbers_owe_nothing_to_the_decimal_mark(decimal):
    table = read(workbook(a=ROWS), decimal=decimal)
    assert cells(table) == {"x": [1.234, 2.345], "y": [2, 0.1 + 0.7]}
    assert not table.notes


def test_titles_dates_text_numbers_and_errors():
    rows = [
        [],
        [None, "Vendas"],
        [None, "dia", "hora", "preço", 2020, "pago"],
        [None, date(2024, 2, 1), time(10, 30), "R$ 1.200,50", 1, True],
        [None, date(2024, 2, 2), time(11, 0), "3,5", "#DIV/0!", False],
        [None, date(2024, 2, 3), time(12, 0), "4", 0, True],
    ]
    table = read(workbook(a=rows))
    assert cells(table) == {
        "dia": ["2024-02-01", "2024-02-02", "2024-02-03"],
        "hora": ["10:30:00", "11:00:00", "12:00:00"],
        "preço": [1200.5, 3.5, 4],
        "2020": [1, None, 0],
        "pago": ["True", "False", "True"],
    }
    assert table.lines.tolist() == [4, 5, 6]


def test_the_first_sheet_with_a_table_unless_one_is_chosen():
    data = workbook(vazia=[], capa=[["Relatório", 2024]], dados=ROWS, outra=[["z"], [7], [8]])
    table = read(data)
    assert (table.dialect.sheet, table.sheets) == ("dados", ("vazia", "capa", "dados", "outra"))
    assert cells(read(data, sheet="outra")) == {"z": [7, 8]}
    assert refusal(data, sheet="vazia") == "empty"
    assert refusal(data, sheet="nenhuma") == "no_such_sheet"


def test_a_csv_opened_into_column_a_is_split():
    table = read(workbook(a=[["x,y"], ["1.5,2"], ["3,4.25"]]))
    assert cells(table) == {"x": [1.5, 3], "y": [2, 4.25]}


def test_a_column_that_excel_half_converted_is_pointed_out():
    assert "partly_text" in warnings(read(workbook(a=[["x", "y"], [1234, 1], ["1.5", 2]])))


def test_two_far_cells_are_refused_before_the_space_between_is_allocated():
    book = openpyxl.Workbook()
    book.active["A1"] = book.active["ALL900000"] = 1
    assert refusal(saved(book)) == "too_many_cells"


def test_formatting_far_from_the_table_does_not_count():
    book = openpyxl.Workbook()
    for row in ROWS:
        book.active.append(row)
    book.active["ALL900000"].number_format = "0.00"
    assert read(saved(book)).frame.shape == (2, 2)


def test_bad_workbooks():
    assert refusal(workbook(a=ROWS)[:900]) == "broken_zip"
    assert refusal(zipped(**{"xl/workbook.xml": "<<"})) == "broken_workbook"
    assert refusal(zipped(**{"word/document.xml": "<a/>"})) == "other_zip"
    vast = zipped(**{"xl/workbook.xml": bytes(MAX_UNPACKED_BYTES + 1)})
    assert refusal(vast) == "too_large_unpacked"


@pytest.mark.parametrize(("style", "noted"), [("0%", True), ("0.0%", True), ("0.00", False)])
def test_percentages_are_read_as_stored_and_pointed_out(style, noted):
    book = openpyxl.Workbook()
    for row in (["x", "rate"], [1, 0.125], [2, 0.5]):
        book.active.append(row)
    book.active["B2"].number_format = style
    table = read(saved(book))
    assert cells(table)["rate"] == [0.125, 0.5]
    assert any(note.key == "table.note.stored_percent" for note in table.notes) == noted
