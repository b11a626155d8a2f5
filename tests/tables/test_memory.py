"""What the estimate counts. Whether its factors are right is for the benchmarks to measure."""

import pytest

from costlib import InputError
from costlib.core.limits import MAX_ROWS
from costlib.tables import reading_memory
from costlib.tables.formats.text_size import text_size
from tests.tables.test_workbook_size import USE, book, column

ROWS = 60_000


@pytest.mark.parametrize(
    ("names", "row", "encoding"),
    [
        ("a,b,c\n", "1.5,20,300\n", "ascii"),
        ("a;b;c\r\n", "1,5;ação;3\r\n", "cp1252"),
        ("a;b;c\r", "1,5;ação;3\r", "utf-8"),
        ("a\tb\tc\n", "1,5\t漢字\t3\n", "utf-16"),
        ("ação\tb\tc\n", "1,5\tx\t3\n", "utf-16-le"),
        ("a,b,c\n", '"1,5","2,25","x, y, z"\n', "ascii"),
        ("a b c\n", "1.5    20   300\n", "ascii"),
        ('"a,b,c"\n', '"1.5,20,300"\n', "ascii"),
    ],
)
def test_lines_cells_and_bytes_are_counted(names, row, encoding):
    text = names + row * ROWS
    size = text_size(text.encode(encoding), None)
    assert size.width == 3
    assert ROWS < size.lines < ROWS + 10
    assert 3 * ROWS < size.cells < 3 * ROWS + 30
    assert 1 <= size.text_bytes / len(text.encode()) < 1.2


def test_lines_that_will_be_left_out_are_counted():
    size = text_size(b"a,b\n" + b"1,2\n3,4\n5,6\n7,8\n\n,\n# x,y\n1,2\n1,2,3\n" * 100, None)
    assert (size.blank_lines, size.odd_lines) == (100, 400)


def test_only_columns_of_words_count_as_words():
    size = text_size(b"a,b\n" + b"12345,abcdefghij\n" * ROWS, None)
    assert size.word_bytes == pytest.approx(10 * ROWS, rel=0.01)


def test_a_workbook_is_charged_for_every_copy_of_a_shared_string():
    assert reading_memory(book(column(USE, 2_000))) > 2 * 2_000 * 30_000


@pytest.mark.parametrize(
    "content", [b"", b"\n", b"1", b'"', b"\xff\xfe", b"\0" * 99, b"sep=;", b",,\n,,", b"a" * 10**6]
)
def test_odd_files_have_an_estimate(content):
    assert reading_memory(content) > len(content)


def test_too_many_rows_are_refused_as_such_but_blank_lines_are_not():
    with pytest.raises(InputError) as caught:
        reading_memory(b"1,2\n" * (MAX_ROWS + 1_000))
    assert caught.value.key == "table.error.too_many_rows"
    assert reading_memory(b'1,2\n"",""\n' * MAX_ROWS) > 16 * MAX_ROWS
