import io
import zipfile

import pytest

from costlib.core.limits import MAX_FILE_BYTES, MAX_ROWS
from costlib.tables import reading_memory
from costlib.tables.limits import MAX_ZIP_TABLES
from tests.tables.reading import cells, notes, read, refusal, warnings, workbook
from tests.tables.writers import zipped

SMALL, LARGE = "x,y\n1,2\n", "x;y\n1,5;2\n3;4\n"


def test_what_is_no_table_is_passed_over():
    others = ["README.txt", "a/iris.names", "Index", "__MACOSX/a/._d.csv", "a/.DS_Store", "fit.py"]
    files = dict.fromkeys(others, LARGE * 9) | {"a/": "", "a/licenses.csv": LARGE}
    table = read(zipped(files | {"plot": b"\x89PNG" * 99, "more": zipped({"b.csv": LARGE * 9})}))
    assert cells(table) == {"x": [1.5, 3], "y": [2, 4]}
    assert table.sheets == ("a/licenses.csv",)
    assert not table.notes


def test_several_tables_are_offered_and_the_largest_is_opened():
    data = zipped({"test.csv": SMALL, "train.csv": LARGE, "about.txt": "Some words.\n" * 9})
    table = read(data)
    assert table.sheets == ("test.csv", "train.csv", "about.txt")
    assert table.dialect.sheet == notes(table)["zip_table"].values["file"] == "train.csv"
    assert cells(read(data, sheet="test.csv")) == {"x": [1], "y": [2]}
    assert refusal(data, sheet="other.csv") == "no_such_sheet"


def test_a_table_that_cannot_be_read_gives_way_to_another_with_a_warning():
    data = zipped({"meta.json": '{"title": "a description"}', "data.csv": SMALL})
    assert cells(read(data)) == {"x": [1], "y": [2]}
    assert warnings(read(data)) == {"passed_over"}
    assert refusal(data, sheet="meta.json") == "not_records"


def test_the_sheets_of_a_workbook_inside():
    book = workbook(a=[["x", "y"], [1, 2], [3, 4]], b=[["z"], [7], [8]])
    data = zipped({"book.xlsx": book, "c.csv": SMALL})
    assert read(data).sheets == ("book.xlsx › a", "book.xlsx › b", "c.csv")
    assert cells(read(data, sheet="book.xlsx › b")) == {"z": [7, 8]}


def test_the_estimate_is_for_what_is_inside():
    text = b"x,y\n" + b"1,2\n" * 500_000
    assert reading_memory(zipped({"a.csv": SMALL, "b.csv": text})) == reading_memory(text)


def altered(**fields):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w") as archive:
        archive.writestr("a.csv", LARGE)
        for name, value in fields.items():
            setattr(archive.getinfo("a.csv"), name, value)
    return file.getvalue()


@pytest.mark.parametrize(
    ("make", "reason"),
    [
        (lambda: zipped({}), "no_table_in_zip"),
        (lambda: zipped({"a.zip": zipped({"a.csv": SMALL})}), "no_table_in_zip"),
        (lambda: zipped({"a.csv": SMALL})[:-9], "broken_zip"),
        (lambda: altered(CRC=1), "broken_zip"),
        (lambda: altered(file_size=3, CRC=zipfile.crc32(b"x;y")), "broken_zip"),
        (lambda: altered(flag_bits=1), "password"),
        (lambda: zipped({"a.csv": SMALL}, zipfile.ZIP_BZIP2), "zip_method"),
        (lambda: zipped({"a.csv": bytes(MAX_FILE_BYTES + 1)}), "zip_too_large"),
        (lambda: zipped({"a.csv": "1,2\n" * 2 * MAX_ROWS}), "too_many_rows"),
        (lambda: zipped({str(at): SMALL for at in range(MAX_ZIP_TABLES + 1)}), "too_many_files"),
    ],
)
def test_bad_archives(make, reason):
    assert refusal(make()) == reason
