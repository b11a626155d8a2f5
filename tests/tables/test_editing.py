import math

import pytest

from costlib import InputError, read_table
from costlib.tables import read_opening
from costlib.tables.edits.editing import with_cells
from costlib.workspace import Source
from costlib.workspace.choosing.first_run import with_chosen_columns
from costlib.workspace.editing.table_edits import without_rows

FILE = (
    b"Notas\n\nhoras;nota;turma\n1,5;4;a\n2;erro;b\n3;6,5;a\n4;8;b\n5;9;a\n6;9,5;b\n\nFonte: eu\n"
)


def note(table, name):
    (found,) = (note for note in table.notes if note.key == f"table.note.{name}")
    return found


@pytest.mark.parametrize(
    ("typed", "mark", "number"),
    [("2,5", ",", 2.5), ("2.5", ",", 2.5), ("1.234", ",", 1234), ("1.234", ".", 1.234)],
)
def test_a_typed_number_follows_the_readers_mark(typed, mark, number):
    assert with_cells(read_table(FILE), 4, 0, [[typed]], mark).frame["horas"][0] == number


def test_an_edit_keeps_everything_else():
    table = read_table(FILE)
    edited = with_cells(table, 6, 1, [[""]], ",")
    assert math.isnan(edited.frame["nota"][2])
    assert edited.column("nota").gaps == 2
    assert edited.lines.tolist() == [4, 5, 6, 7, 8, 9]
    assert (edited.notes, edited.skipped) == (table.notes, table.skipped)
    assert edited.frame.drop(2).equals(table.frame.drop(2))
    assert table.frame["nota"][2] == 6.5


def test_a_corrected_cell_is_no_longer_warned_of():
    table = read_table(FILE)
    assert note(table, "strays").important
    assert not note(with_cells(table, 5, 1, [["5"]], ","), "strays").important


def test_correcting_the_last_word_makes_a_column_of_numbers():
    table = read_table(b"x;peso\n1;70 kg\n2;1,5 kg\n3;82 kg\n")
    edited = with_cells(table, 2, 1, [["70"], ["1,5"], ["82"]], ",")
    assert edited.frame["peso"].tolist() == [70, 1.5, 82]


def test_new_rows_are_numbered_past_the_footnotes():
    edited = with_cells(read_table(FILE), 9, 1, [["1", "A"], ["2", "c"]], ",")
    assert edited.lines.tolist() == [4, 5, 6, 7, 8, 9, 12]
    assert edited.frame["turma"].tolist()[-2:] == ["a", "c"]
    assert edited.column("horas").gaps == 1


@pytest.mark.parametrize(
    ("line", "place", "block", "key"),
    [
        (4, 0, [["dois"]], "cell_not_number"),
        (4, 0, [["1e999"]], "cell_not_number"),
        (4, 2, [["a", "b"]], "cells_too_wide"),
        (3, 0, [["1"]], "no_such_row"),
    ],
)
def test_refused_cells(line, place, block, key):
    with pytest.raises(InputError) as refused:
        with_cells(read_table(FILE), line, place, block, ",")
    assert refused.value.key == f"table.error.{key}"


def test_the_opening_numbers_the_lines_that_are_not_blank():
    assert read_opening(FILE).lines[:2] == ((1, "Notas"), (3, "horas;nota;turma"))


def test_the_usual_mark_yields_to_what_the_file_shows():
    unsettled = read_table(b"x\ty\n1.234\t1\n2.345\t3\n", usual_decimal=",")
    assert unsettled.frame["x"].tolist() == [1234, 2345]
    assert note(unsettled, "decimal_unsettled").important
    settled = read_table(b"x\ty\n1.234\t1.5\n2.345\t3\n", usual_decimal=",")
    assert settled.frame["x"].tolist() == [1.234, 2.345]


@pytest.mark.parametrize(("mark", "other"), [(",", "."), (".", ",")])
def test_a_pasted_column_is_read_with_one_mark(mark, other):
    block = [[f"0{other}875"], [f"1{other}125"], [f"1{other}25"]]
    pasted = with_cells(read_table(FILE), 4, 0, block, mark)
    assert pasted.frame["horas"].tolist()[:3] == [0.875, 1.125, 1.25]


@pytest.mark.parametrize(
    ("typed", "numbers"),
    [
        (["3,9", "4,1", "6"], [3.9, 4.1, 6]),
        (["3,912", "4,125", "5,512"], [3.912, 4.125, 5.512]),
        (["1.500", "2.5", "3,125"], [1500, 2.5, 3.125]),
    ],
)
def test_typed_cells_and_the_files_each_keep_their_own_mark(typed, numbers):
    table = read_table(b"x,m\n0.5,1.234\n1.5,2.345\n2,lost\n3,broken\n4,gone\n")
    assert not table.column("m").numeric
    for line, text in enumerate(typed, 4):
        table = with_cells(table, line, 1, [[text]], ",")
    assert table.frame["m"].tolist() == [1.234, 2.345, *numbers]
    assert note(table, "decimal_late").important


@pytest.mark.parametrize("typed", ["pos", "0"])
def test_renaming_the_last_plus_keeps_the_minuses(typed):
    table = read_table(b"x,sign\n1,+\n2,-\n4,-\n7,-\n")
    assert with_cells(table, 2, 1, [[typed]], ".").frame["sign"].tolist() == [typed, "-", "-", "-"]


def test_one_pasted_cell_does_not_shrink_its_neighbours_silently():
    block = [["1.234"], ["2.345"], ["3.5"], ["4.100"]]
    table = with_cells(read_table(FILE), 4, 0, block, ",")
    warned = note(with_cells(table, 4, 0, block, ","), "decimal_pasted")
    assert warned.important
    assert "1.234 pasted into horas" in str(warned)


@pytest.mark.parametrize(("first", "number"), [("1.5", 1.234), ("1,5", 1234), ("1", 1234)])
def test_a_pasted_column_follows_those_pasted_beside_it(first, number):
    table = with_cells(read_table(FILE), 4, 0, [[first, "1.234"]], ",")
    assert table.frame["nota"][0] == number
    assert any(note.key.endswith("decimal_pasted") for note in table.notes) == (number < 2)


@pytest.mark.parametrize("typed", ["1.100", "2,500", "2."])
def test_a_label_is_kept_as_it_is_typed(typed):
    assert with_cells(read_table(FILE), 4, 2, [[typed]], ".").frame["turma"][0] == typed


def test_labels_typed_over_with_numbers_follow_the_page():
    table = read_table(b"x;kind\n1,5;a\n2;b\n")
    for line, text in ((2, "1.234"), (3, "2.345")):
        table = with_cells(table, line, 1, [[text]], ".")
    assert table.frame["kind"].tolist() == [1.234, 2.345]


def test_a_whole_number_typed_with_a_point_cures_a_column_of_decimal_commas():
    table = read_table(b"x;m\n1,5;1.234\n2;2.345\n3;lost\n4;gone\n5;3 kg\n")
    table = with_cells(table, 4, 1, [["2."], ["3"], ["4"]], ".")
    assert table.frame["m"].tolist() == [1234, 2345, 2, 3, 4]


CODES = b"cep,x,y\n01310100,1,2\n20040020,2,5\n30130010,4,6\n40020000,7,9\n"


def test_codes_stay_text_when_the_one_with_a_leading_zero_is_removed():
    workspace = with_chosen_columns(Source("upload", "a.csv", read_table(CODES)))
    workspace = without_rows(workspace, [0], ".")
    assert workspace.source.table.frame["cep"].tolist() == ["20040020", "30130010", "40020000"]


def test_codes_corrected_into_numbers_are_no_longer_called_codes():
    table = read_table(CODES)
    assert note(table, "codes")
    table = with_cells(table, 2, 0, [["1310100"]], ".")
    assert table.frame["cep"][0] == 1310100
    assert not any(note.key.endswith("codes") for note in table.notes)
