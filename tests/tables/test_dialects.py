import io

import pytest

from costlib.core.errors import InputError
from costlib.tables import read_table
from costlib.tables.formats import splitting
from tests.tables.reading import cells, read, skipped, warnings

XY = {"x": [1.5, 3.0], "y": [2.0, 4.25]}


@pytest.mark.parametrize(
    ("text", "separator"),
    [
        ("x,y\n1.5,2\n3,4.25\n", ","),
        ("x, y\n1.5, 2\n3, 4.25", ","),
        ("x;y\r\n1,5;2\r\n3;4,25\r\n", ";"),
        ("x;y\r1,5;2\r3;4,25\r\n", ";"),
        ("x;y\r\r\n1,5;2\r\r\n3;4,25\r\r\n", ";"),
        ("x\ty\n1,5\t2\n3\t4,25\n", "\t"),
        ("| x | y |\n| 1.5 | 2 |\n| 3 | 4.25 |\n", "|"),
        ("  x    y\n 1.5\t2 \n   3    4.25\n", " "),
        ("x y\n1,5 2\n3 4,25\n", " "),
        ("# x y\n1.5e+00 2.0e+00\n3.0e+00 4.25e+00\n", " "),
        ('"x","y"\n"1,5",2\n3,"4,25"\n', ","),
        ("x;y;\n1,5;2;\n3;4,25;\n", ";"),
        ("x;y\n1,5;2;\n3;4,25;\n", ";"),
        (";;\n;x;y\n;1,5;2\n;3;4,25\n", ";"),
        ("sep=;\nx;y\n1,5;2\n3;4,25\n", ";"),
        ("sep=~\nx~y\n1.5~2\n3~4.25\n", "~"),
        ('"x,y"\n"1.5,2"\n"3,4.25"\n', ","),
        ("x,y;;\n1.5,2;;\n3,4.25;;\n", ","),
    ],
)
def test_every_dialect_gives_the_same_table(text, separator):
    table = read(text)
    assert cells(table) == XY
    assert table.dialect.separator == separator
    assert not warnings(table)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "cp1252"])
def test_encodings(encoding):
    table = read("aprovação;média\nnão;4,5\nsim;7\n".encode(encoding))
    assert cells(table) == {"aprovação": ["não", "sim"], "média": [4.5, 7]}


def test_utf16_of_few_letters_and_no_byte_order_mark_is_never_read_as_other_characters():
    try:
        outcome = cells(read(("12.5;30\n" * 20).encode("utf-16-le")))
    except InputError as error:
        outcome = error.key
    assert outcome in ("table.error.not_text", {"x1": [12.5] * 20, "x2": [30] * 20})


def test_an_accent_far_into_the_file_is_kept():
    table = read(("a;b\n" + "x;1\n" * 80_000 + "ação;2\n").encode("cp1252"))
    assert table.frame["a"].iloc[-1] == "ação"


def test_paths_bytes_and_files_are_sources(tmp_path):
    data = b"x,y\n1.5,2\n3,4.25\n"
    path = tmp_path / "table.csv"
    path.write_bytes(data)
    already_read = io.BytesIO(data)
    already_read.read()
    for source in (path, str(path), data, bytearray(data), already_read):
        assert cells(read_table(source)) == XY


@pytest.mark.parametrize(
    ("text", "expected", "warned"),
    [
        ("x,y\n1,5\n2,3\n", {"x": [1, 2], "y": [5, 3]}, set()),
        ("1,5\n2,3\n", {"x1": [1, 2], "x2": [5, 3]}, {"several_columns"}),
        ("peso\n1,5\n2,3\n", {"peso": [1.5, 2.3]}, {"one_column"}),
        ("1,5\n2\n4,75\n", {"x1": [1.5, 2, 4.75]}, set()),
        ("1,10\n2,05\n", {"x1": [1.1, 2.05]}, set()),
        ("1 200\n2 300\n", {"x1": [1, 2], "x2": [200, 300]}, {"several_columns"}),
        ("2010\t0,4\n2011\t0,3\n", {"x1": [2010, 2011], "x2": [0.4, 0.3]}, set()),
        ("nome\nAna Maria\nJoão Silva\n", {"nome": ["Ana Maria", "João Silva"]}, set()),
    ],
)
def test_one_column_or_two(text, expected, warned):
    table = read(text)
    assert (cells(table), warnings(table)) == (expected, warned)


def test_a_chosen_separator_overrides_the_guess():
    assert cells(read("1,5\n2,3\n", separator=";")) == {"x1": [1.5, 2.3]}
    assert cells(read("peso\n1,5\n2,3\n", separator=","))["x2"] == [5, 3]


@pytest.mark.parametrize("block_bytes", [1, 7, 1 << 19])
def test_quoted_cells_keep_their_separators_quotes_and_lines(monkeypatch, block_bytes):
    monkeypatch.setattr(splitting, "BLOCK_BYTES", block_bytes)
    table = read('a,b\n"x, ""y""",1\n\n"two\nlines",2\n "spaced, too" ,3\n')
    assert cells(table) == {"a": ['x, "y"', "two\nlines", "spaced, too"], "b": [1, 2, 3]}
    assert table.lines.tolist() == [2, 4, 6]
    assert skipped(table) == [(3, 3, "blank")]


def test_a_stray_quote_swallows_no_rows():
    table = read('a,b,c\n4,"open,3\n2,5" nail,4\n3,"y",5\n')
    assert cells(table) == {"a": [4, 2, 3], "b": ['"open', '5" nail', "y"], "c": [3, 4, 5]}


def test_two_stray_quotes_that_join_rows_are_pointed_out():
    assert "long_quote" in warnings(read('a,b,c\n1,",3\n2,",4\n3,y,5\n'))


@pytest.mark.parametrize("names", ['"When","Hours of study","Mark"', '"Time stamp","a b","c d"'])
def test_spaces_inside_quoted_cells_neither_separate_nor_make_text(names):
    rows = [("1:10:30", " 3 ", "4"), ("2:11:30", "\u00a08", "8\u00a0"), ("3:12:30", "6", "5")]
    text = "".join(f'\n"2031/04/10 {time} PM GMT-3","{x}","{y}"' for time, x, y in rows)
    assert list(cells(read(names + text)).values())[1:] == [[3, 8, 6], [4, 8, 5]]
