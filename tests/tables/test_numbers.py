import random

import pytest

from costlib.tables import parse_number
from tests.tables.reading import cells, notes, read, warnings


def column(*written, **options):
    table = read("k\tv\n" + "".join(f"a\t{cell}\n" for cell in written), **options)
    return cells(table)["v"], table


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("1.234,56", 1234.56),
        ("1,234.56", 1234.56),
        ("1.234.567", 1234567),
        ("1 234,5", 1234.5),
        ("1\u00a0234\u202f567", 1234567),
        ("1'234.5", 1234.5),
        (" R$ 1.200,00 ", 1200),
        ("-R$ 3,50", -3.5),
        ("R$ -3,50", -3.5),
        ("R$ (1.200,50)", -1200.5),
        ("($1,200.50)", -1200.5),
        ("12,50-", -12.5),
        ("R$ -", 0),
        ("3,5 €", 3.5),
        ("12,5%", 12.5),
        (",8", 0.8),
        ("3504.", 3504),
        ("+7", 7),
        ("−2,5", -2.5),
        ("1,5E-03", 0.0015),
        ("0,125", 0.125),
        ("1234,567", 1234.567),
    ],
)
def test_ways_to_write_a_number(text, value):
    assert parse_number(text, ".") == parse_number(text, ",") == value
    assert column(text, "1")[0] == [value, 1]


@pytest.mark.parametrize(
    "text",
    ["", "-", "e", "nan", "inf", "1e999", "1_0", "1,2,3", "1.2.3", "12 34", "1-2", "--1", "١", "%"],
)
def test_what_is_not_a_number(text):
    assert parse_number(text, ".") is None
    assert parse_number(text, ",") is None


def test_the_mark_settles_a_typed_number():
    assert (parse_number("1.234", ","), parse_number("1.234", ".")) == (1234, 1.234)


def test_numbers_are_rounded_as_python_rounds_them():
    rng = random.Random(0)
    written = [f"{rng.random():.25f}e{rng.randint(-320, 300)}" for _ in range(2000)]
    values, _ = column(*(text.replace(".", ",") for text in written))
    assert values == [float(text) for text in written]


@pytest.mark.parametrize(
    ("text", "value", "warned"),
    [
        ('t,v\n"27,3",25.461\n', 25461, False),
        ("t;v\n27.3;25.461\n", 25.461, False),
        ("t;v\n27;25.461\n", 25461, True),
        ("t;v\n27;25,461\n", 25.461, True),
        ("t,v\n27,25.461\n", 25.461, True),
        ("t\tv\n27\t25,461\n", 25461, True),
        ("t;u;v\n2,5;2.5;25.461\n", 25461, True),
    ],
)
def test_an_ambiguous_column_follows_the_file_or_is_pointed_out(text, value, warned):
    table = read(text)
    assert cells(table)["v"] == [value]
    assert ("decimal_unsettled" in warnings(table)) == warned


def test_a_chosen_mark_settles_it():
    table = read("t;v\n27;25.461\n", decimal=".")
    assert (cells(table)["v"], table.notes, table.dialect.decimal) == ([25.461], (), ".")


def test_a_chosen_mark_never_turns_two_and_a_half_into_25():
    values, table = column("2.5", "3.5", decimal=",")
    assert (values, warnings(table)) == ([2.5, 3.5], {"decimal_contrary"})


def test_one_mistyped_cell_does_not_settle_a_column_silently():
    assert warnings(read("x;y\n1.234;1\n2.345;2\n3.5;4\n")) == {"decimal_unsettled"}


def test_both_marks_in_one_column():
    values, table = column("1,5", "2.5", "3,5")
    assert (values, warnings(table)) == ([1.5, 2.5, 3.5], {"decimal_mixed"})


@pytest.mark.parametrize(
    "gap", ["", "NA", "n/a", "?", "-", "...", "#DIV/0!", "#N/D", "#NÚM!", "null"]
)
def test_gaps(gap):
    values, table = column("1.5", gap, "2")
    assert (values, warnings(table)) == ([1.5, None, 2], set())


@pytest.mark.parametrize("stray", ["faltou", "inf", "-Infinity", "1e999", "<0.5", "01/05/2024"])
def test_a_stray_is_a_reported_gap(stray):
    values, table = column("1.5", stray, "2")
    assert (values, warnings(table)) == ([1.5, None, 2], {"strays"})
    assert notes(table)["strays"].values == {
        "column": "v",
        "count": 1,
        "words": [stray],
        "lines": [3],
    }


@pytest.mark.parametrize(
    ("written", "warning"),
    [
        (["12%", "0.5"], "unitless"),
        (["R$ 5", "US$ 6"], "mixed_units"),
        (["21.5", "-9999"], "placeholder"),
        (["178", "-", "24"], "dashes"),
        (["1", "2", "3+"] * 4, "kept_as_text"),
        (["1 Male", "2 Female"], "with_units"),
    ],
)
def test_doubtful_columns_are_pointed_out(written, warning):
    assert warning in warnings(column(*written)[1])


def test_codes_keep_their_zeros():
    values, table = column("01310100", "20040020", "30140071")
    assert values == ["01310100", "20040020", "30140071"]
    assert table.column("v").kind == "id"
    assert column("01", "02", "12")[0] == [1, 2, 12]


def test_labels_are_merged_into_their_commonest_spelling():
    values, _ = column("NÃO", "não", "na\u0303o ", "não", "a  b", "A b", "NA", "None")
    assert values == ["não"] * 4 + ["a  b"] * 2 + [None, "None"]


def test_a_minus_beside_a_plus_is_a_label():
    assert column("+", "-", "+")[0] == ["+", "-", "+"]
