"""What .xlsx, .xls and .ods have in common, and how the last two could grow in the engine."""

import io
from datetime import date

import openpyxl
import pandas as pd
import pytest
import xlwt

from costlib import InputError
from costlib.tables import reading_memory
from costlib.tables.formats.workbooks import merges
from costlib.tables.formats.workbooks.xls import Xls
from tests.tables.reading import cells, notes, read, refusal, saved, warnings, workbook
from tests.tables.test_workbook_size import book
from tests.tables.writers import ods, ods_cell, ods_row, xls


def merged_xlsx(rows, ranges):
    book = openpyxl.Workbook()
    for row in rows:
        book.active.append(row)
    for top, bottom, left, right in ranges:
        book.active.merge_cells(None, top + 1, left + 1, bottom + 1, right + 1)
    return saved(book)


def merged_xls(rows, ranges):
    return xls(ranges, a=rows)


def merged_ods(rows, ranges):
    rows = [list(row) for row in rows]
    for top, bottom, left, right in ranges:
        spans = f'table:number-rows-spanned="{bottom - top + 1}" '
        spans += f'table:number-columns-spanned="{right - left + 1}"'
        rows[top][left] = ods_cell(rows[top][left], spans)
    return ods(a=[ods_row(*row or [None]) for row in rows])


each_format = pytest.mark.parametrize("merged", [merged_xlsx, merged_xls, merged_ods])
NAMES = ["class", "x", "y"]


@each_format
def test_a_label_merged_down_belongs_to_each_row_and_a_title_to_none(merged):
    rows = [
        ["Marks"],
        [],
        NAMES,
        ["a", 1, 2],
        [None, 3, 5],
        [None, 4, 9],
        ["b", 6, 1],
        [None, 7, 3],
    ]
    table = read(merged(rows, [(0, 1, 0, 2), (3, 4, 0, 0), (6, 9, 0, 0)]))
    assert cells(table)["class"] == ["a", "a", None, "b", "b"]
    assert notes(table)["merged_down"].values == {"labels": ["a", "b"]}
    assert (table.dialect.header, warnings(table)) == (3, set())


@each_format
def test_a_merged_number_is_repeated_with_a_warning(merged):
    table = read(merged([NAMES, ["a", 1.234, 2], ["b", None, 5]], [(1, 2, 1, 1)]), decimal=",")
    assert cells(table)["x"] == [1.234, 1.234]
    assert notes(table)["merged_numbers"].values == {"count": 1, "lines": [2]}
    assert warnings(table) == {"merged_numbers"}


@each_format
def test_a_row_made_taller_by_merging_is_one_row(merged):
    rows = [NAMES, ["a", 1, 2], [], ["b", 3, 5]]
    assert cells(read(merged(rows, [(1, 2, at, at) for at in range(3)])))["x"] == [1, 3]


def test_the_copies_of_merged_text_are_limited(monkeypatch):
    monkeypatch.setattr(merges, "MAX_MERGED_BYTES", 9)
    rows = [NAMES, ["abcde", 1, 2], [None, 3, 5], [None, 4, 9]]
    assert refusal(merged_xlsx(rows, [(1, 3, 0, 0)])) == "too_much_merged"


def in_xlsx(rows):
    return workbook(cover=[["=1+1"]], a=[["=A2" if v is ... else v for v in row] for row in rows])


def in_xls(rows):
    return xls(a=[[xlwt.Formula("A2") if v is ... else v for v in row] for row in rows])


def in_ods(rows):
    formula = ods_cell(None, 'table:formula="of:=[.A2]"')
    return ods(a=[ods_row(*(formula if v is ... else v for v in row)) for row in rows])


@pytest.mark.parametrize("with_formulas", [in_xlsx, in_xls, in_ods])
def test_formulas_saved_without_their_values(with_formulas):
    table = read(with_formulas([["x", "y", "z"], [1, 2, ...], [3, 5, ...]]))
    assert notes(table)["unsaved_formulas"].values == {"count": 2}
    assert "unsaved_formulas" in warnings(table)
    assert refusal(with_formulas([["x", "y"], [1, ...], [3, ...]])) == "unsaved_formulas"
    assert refusal(with_formulas([["x", "y"], [..., ...]])) == "unsaved_formulas"


@pytest.mark.parametrize("prefix", ["", "x:"])
@pytest.mark.parametrize(
    ("cell", "unsaved"),
    [
        ('<c r="C1"><f>A1</f><v>1</v></c>', False),
        ('<c r="C1" t="str"><f>""</f><v></v></c>', False),
        ('<c r="C1" t="str"><f>A1</f></c>', True),
        ('<c r="C1"><f t="shared" si="0"/></c>', True),
        ('<c r="C1"><f>A1</f><v/></c>', True),
    ],
)
def test_a_formula_whose_value_is_an_empty_text_was_saved(cell, unsaved, prefix):
    row = f'<row><c r="A1"><v>1</v></c><c r="B1"><v>2</v></c>{cell}</row>'
    row += '<row><c r="A2"><v>5</v></c><c r="B2"><v>3</v></c></row>'
    assert ("unsaved_formulas" in notes(read(book(row, prefix=prefix)))) == unsaved


def test_an_ods_from_another_program():
    file = io.BytesIO()
    frame = pd.DataFrame({"dia": [date(2024, 2, 1)] * 2, "ação": [1.234, 5], "ok": [True, False]})
    with pd.ExcelWriter(file, engine="odf") as writer:
        frame[:0].to_excel(writer, sheet_name="capa")
        frame.to_excel(writer, sheet_name="dados", index=False, startrow=2, startcol=1)
    table = read(file.getvalue(), sheet="dados")
    assert cells(table) == {"dia": ["2024-02-01"] * 2, "ação": [1.234, 5], "ok": ["True", "False"]}
    assert (table.sheets, table.lines.tolist()) == (("capa", "dados"), [4, 5])


def across(value, count):
    return ods_cell(value, f'table:number-columns-repeated="{count}"')


def test_the_empty_cells_that_pad_an_ods_cost_nothing():
    rows = [ods_row("x", "y", across(None, 16_000)), ods_row(across(7, 2), repeated=2)]
    data = ods(a=[*rows, ods_row(across(None, 16_002), repeated=1_048_000)])
    assert cells(read(data)) == {"x": [7, 7], "y": [7, 7]}
    assert reading_memory(data) < 50_000_000


SPACES = ods_cell("a b").replace("a b", 'a<text:s text:c="100000000"/>b')


@pytest.mark.parametrize(
    ("sheets", "reason"),
    [
        ([[ods_row(1, repeated=2_000_000)]], "too_many_rows"),
        ([[ods_row(across(None, 5_000), 1)]], "too_many_columns"),
        (
            [[ods_row(across(1, 2_000)), ods_row(None, repeated=9_000), ods_row(1)]],
            "too_many_cells",
        ),
        ([[ods_row(across(1, 2_000), repeated=1_000)]] * 2, "too_many_cells_together"),
        ([[ods_row(across("a" * 1_000, 100), repeated=1_000)]], "too_much_text"),
        ([[ods_row(SPACES)]], "too_much_text"),
        ([[ods_row(1, repeated="many")]], "broken_workbook"),
        ([["<table:table-row>"]], "broken_workbook"),
    ],
)
def test_an_ods_is_refused_before_the_engine_repeats_its_cells(sheets, reason):
    with pytest.raises(InputError) as caught:
        reading_memory(ods(**dict(zip("ab", sheets, strict=False))))
    assert caught.value.key == f"table.error.{reason}"


def test_an_ods_with_a_password():
    assert refusal(ods("<manifest:encryption-data/>", a=[ods_row(1)])) == "password"


def test_the_shared_strings_of_an_xls_are_measured_across_its_records():
    texts = ["a" * 9_000, "ação" * 3_000, "漢字" * 6_000, *(f"é{at}" for at in range(3_000))]
    data = xls(a=[[text, text] for text in texts])
    assert Xls(data)._sheets[0].size.shared_bytes == 2 * len("".join(texts).encode())
    assert cells(read(data, header=0))["x2"] == texts


def test_bad_xls():
    assert refusal(xls(a=[["a" * 30_000]] * 3_000)) == "too_much_text"
    assert refusal(xls(a=[[1], *[[]] * 60_000, [None] * 200 + [1]])) == "too_many_cells"
    whole = xls(a=[["x", "y"], [1, 2]])
    assert refusal(whole[:2_000]) == "broken_workbook"
    name = "Workbook".encode("utf-16-le")
    assert refusal(whole.replace(name, "Document".encode("utf-16-le"))) == "other_zip"
    # The record after the first becomes the one that announces a password.
    assert refusal(whole.replace(b"\xe1\0\2\0\xb0\4", b"\x2f\0\2\0\1\0")) == "password"


@pytest.mark.parametrize(("style", "noted"), [("0%", True), ("0.0%", True), ("0.00", False)])
def test_percentages_in_an_xls_are_pointed_out(style, noted):
    table = read(xls(style=xlwt.easyxf(num_format_str=style), a=[["x", "y"], [0.125, 1]]))
    assert ("stored_percent" in notes(table)) == noted
