"""Workbooks that would grow in the engine. The limit is lowered, so that a miss harms nothing."""

import io
import re
import zipfile

import pytest

from costlib import InputError
from costlib.tables.formats.workbooks import shared_strings, size
from costlib.tables.formats.workbooks.xlsx import Xlsx
from tests.tables.reading import cells, read, refusal, workbook
from tests.tables.test_workbooks import zipped

LONG = "a" * 30_000
STRINGS = f"<si><t>x</t></si><si><t>{LONG}</t></si>"
USE = '<c r="A{row}" t="s"><v>1</v></c>'
SHEET = "xl/worksheets/sheet1.xml"


def book(rows, strings=STRINGS, path=SHEET, prefix="", **more):
    def xml(text):
        return re.sub(r"<(/?)(?=\w)", rf"<\1{prefix}", text)

    with zipfile.ZipFile(io.BytesIO(workbook(a=[[1]]))) as archive:
        parts = {name: archive.read(name) for name in archive.namelist() if name != SHEET}
    links = "xl/_rels/workbook.xml.rels"
    parts[links] = parts[links].replace(SHEET.encode(), path.encode())
    parts[path] = xml(f"<worksheet><sheetData>{rows}</sheetData></worksheet>")
    parts["xl/sharedStrings.xml"] = xml(f"<sst>{strings}</sst>")
    return zipped(**parts | more)


def column(cell, count):
    return "".join(f"<row>{cell.format(row=row + 1)}</row>" for row in range(count))


def test_100_000_cells_that_share_30_kb():
    with pytest.raises(InputError, match="80 MB of text"):
        Xlsx(book(column(USE, 100_000)))


@pytest.mark.parametrize(
    ("cell", "options"),
    [
        (USE, {}),
        (USE, {"prefix": "x:"}),
        (USE, {"path": "xl/elsewhere/data.bin"}),
        (USE.replace('"', "'"), {}),
        ('<c t="s"><v>1</v></c>', {}),
        ('<c t="s"><v>1</v></c>', {"prefix": "x:"}),
        ('<c\n t = "s" r="A{row}">\n <v>01</v>\n</c>', {}),
        ('<c r="A{row}" t="s"><v>0</v><v>1</v></c>', {}),
        ('<c r="A{row}" t="s"><f>0</f><v>1</v></c>', {}),
        ('<c t="s"><v>1<!-- -->0</v></c>', {"strings": STRINGS + "<si><t>x</t></si>" * 10}),
        ('<c r="A{row}" t="s"><v>z</v></c>', {"strings": f"<si><t>{LONG}</t></si>"}),
        (USE, {"strings": "<si/><si>" + f"<r><t>{LONG[:100]}</t></r>" * 300 + "</si>"}),
        (USE, {"strings": f"<!-- <si></si> --><si/><si><t>{LONG}</t></si><si><t>x</t></si>"}),
    ],
)
def test_every_use_of_a_shared_string_counts(cell, options, monkeypatch):
    monkeypatch.setattr(size, "MAX_SHEET_TEXT_BYTES", 1_000_000)
    # The engine itself shows that these cells hold the long text.
    assert cells(read(book(column(cell, 33), **options), header=0)) == {"x1": [LONG] * 33}
    assert refusal(book(column(cell, 34), **options)) == "too_much_text"


@pytest.mark.parametrize("cell", ['<c r="A{row}" t="s"><v>0</v></c>', "<c t='s'><v>0</v></c>"])
def test_one_long_text_does_not_count_against_many_short_ones(cell):
    (sheet,) = Xlsx(book(column(cell, 20_000))).sheets
    assert (sheet.rows, sheet.columns, sheet.cells) == (20_000, 1, 20_000)
    assert sheet.shared_bytes == 20_000


@pytest.mark.parametrize(
    "rows",
    [
        "<row><c r='A1'><v>1</v></c><c r='Z200000'><v>1</v></c></row>",
        '<row><c r="Z200000"><v>1</v></c><c r="A1"><v>1</v></c></row>',
        '<row><c r="A1"><v>1</v></c><c r="z200000"><v>1</v></c></row>',
        "<row>" + "<c><v>1</v></c>" * 26 + '</row><row r="200000"><c><v>1</v></c></row>',
    ],
)
def test_far_cells_are_found_however_they_are_written(rows):
    assert refusal(book(rows, path="xl/other.xml")) == "too_many_cells"


def test_strings_that_the_engine_would_number_otherwise_are_refused():
    nested = f"<si><t>x</t><si><t>y</t></si></si><si><t>{LONG}</t></si>"
    assert refusal(book(column(USE, 3), nested)) == "broken_workbook"


@pytest.mark.parametrize("prefix", ["", "x:"])
def test_too_many_different_texts(prefix, monkeypatch):
    monkeypatch.setattr(shared_strings, "MAX_SHEET_CELLS", 1)
    assert refusal(book(column(USE, 3), prefix=prefix)) == "too_many_texts"


def test_a_part_longer_than_it_declares_is_refused():
    file = io.BytesIO(book(column(USE, 3)))
    with zipfile.ZipFile(file, "a") as archive:
        archive.writestr("padding", "")
        archive.getinfo(SHEET).file_size = 5
        archive.getinfo(SHEET).CRC = zipfile.crc32(b"<work")
    with pytest.raises(InputError, match="damaged"):
        Xlsx(file.getvalue())


def test_another_format_inside_is_refused():
    assert refusal(book(column(USE, 3), **{"content.xml": "<a/>"})) == "other_zip"


def test_accents_entities_and_stray_control_characters_are_read():
    strings = "<si><t>a\x0bb</t></si>\r\n<si><t>ação &amp; reação</t></si>"
    assert cells(read(book(column(USE, 2), strings), header=0)) == {"x1": ["ação & reação"] * 2}


def test_a_guarded_formula_loses_its_apostrophe():
    table = read(workbook(a=[["'=x", "y"], ["'-a", 1], ["'tis", 2]]))
    assert cells(table) == {"=x": ["-a", "'tis"], "y": [1, 2]}
