"""Rows of words, and rows that sum up a group."""

import pytest

from tests.tables.reading import cells, notes, read, skipped

MARKS = ["Ana;7;8;6,5", "Bia;5;6;7", "Caio;9;9,5;8", "Davi;4;6;5"]


@pytest.mark.parametrize("names", [[], ["nome;p1;p2;p3"]])
@pytest.mark.parametrize("place", [0, 1, 2, 4])
@pytest.mark.parametrize("row", ["Ivo;faltou;faltou;faltou", "Ivo;absent;absent;"])
def test_a_row_of_words_is_one_row_left_out(names, place, row):
    table = read("\n".join([*names, *MARKS[:place], row, *MARKS[place:]]))
    line = len(names) + place + 1
    assert cells(table) == cells(read("\n".join([*names, *MARKS])))
    assert skipped(table) == [(line, line, "words")]
    assert set(notes(table)) - {"no_header"} == {"wordy_rows"}


@pytest.mark.parametrize("row", ["Ivo;faltou;doente;faltou", "Ivo;F;F;F", "Ivo;viajou;viajou;-"])
def test_other_words_in_the_first_row(row):
    table = read("\n".join(["nome;p1;p2;p3", row, *MARKS]))
    assert (skipped(table), set(notes(table))) == ([(2, 2, "words")], {"wordy_rows"})


@pytest.mark.parametrize("place", [0, 2, 4])
def test_a_roll_number_is_no_mark(place):
    rows = [*MARKS[:place], "Ivo;faltou;faltou;faltou", *MARKS[place:]]
    table = read("n;nome;p1;p2;p3\n" + "".join(f"{n + 1};{row}\n" for n, row in enumerate(rows)))
    assert skipped(table) == [(place + 2, place + 2, "words")]


def test_one_after_a_blank_line_is_no_footnote():
    table = read("\n".join(["nome;p1;p2;p3", *MARKS, "", "Ivo;faltou;faltou;faltou"]))
    assert skipped(table) == [(6, 6, "blank"), (7, 7, "words")]


def test_one_deep_in_a_long_file():
    table = read("\n".join(["nome;a;b;c", *MARKS * 100, "Ivo;x;y;z", *MARKS * 100]))
    assert skipped(table) == [(402, 402, "words")]


def test_a_row_with_one_mark_is_kept():
    table = read("\n".join(["nome;p1;p2;p3", *MARKS, "Ivo;faltou;faltou;7"]))
    assert (cells(table)["p3"][-1], table.skipped) == (7, ())


def test_words_that_are_usual_answers_cost_no_row():
    rows = [f"{d},{p},ok\n" for d in ("2", "3", "4", "many") for p in ("2", "4", "more")]
    assert len(read("doors,persons,class\n" + "".join(rows * 5)).frame) == 60


def test_names_may_be_words_of_absence():
    assert list(read("name,absent,sick\nAna,1,2\nBia,3,0\n").frame) == ["name", "absent", "sick"]


@pytest.mark.parametrize(
    "label",
    ["Subtotal {}", "Sub-total {}", "Total {}", "{} Total", "Soma", "Total do grupo {}", "Soma {}"],
)
def test_subtotals_are_pointed_out(label):
    a, b = label.format("A"), label.format("B")
    table = read(f"g,x,y\nA,1,4\nA,2,5\n{a},3,9\nB,3,6\nB,5,8\n{b},8,14\nTotal,11,23\n")
    assert table.total_rows == (2, 5, 6)


@pytest.mark.parametrize(
    ("rows", "totals"),
    [
        ("Total Sul,3,9 RS,1,4 SC,2,5 Total Norte,8,14 AM,3,6 PA,5,8", (0, 3)),
        ("A,10,4 A,20,5 Total A,15,4.5 B,3,6 B,5,8 Total B,4,7", (2, 5)),
        ("A,1,4 B,2,5 C,6,9 Average mark,3,6", (3,)),
        ("Alien,1979,8.5 Total Recall,1990,7.5 Heat,1995,8.3 Up,2009,8.2 Jaws,1975,8.1", ()),
        ("Alien,1979,8.5 Heat,1995,8.3 Mean Girls,2004,7.1 Total Recall,1990,7.5", ()),
    ],
)
def test_a_label_that_may_be_a_name_needs_its_numbers_or_its_group(rows, totals):
    lines = "".join("\n" if c == " " and rows[at - 1].isdigit() else c for at, c in enumerate(rows))
    assert read("g,x,y\n" + lines).total_rows == totals
