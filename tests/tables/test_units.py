import pytest

from costlib import InputError
from costlib.export.saved.reading import Damaged
from costlib.export.saved.table import read_table, write_table
from costlib.tables.edits.editing import with_cells
from tests.export.test_saved_spellings import copied
from tests.export.test_table_csv import download
from tests.tables.reading import cells, notes, read, warnings, workbook
from tests.tables.test_numbers import column

PEOPLE = "altura;peso;nota\n1,75 m;70 kg;7 / 10\n1,6 m;58,5Kg;9 / 10\n1,82 m;81 kg;4 / 10\n"


@pytest.mark.parametrize(
    ("written", "values", "unit"),
    [
        (["70 kg", "82kg", "65 KG", "71 kg", "9 kgs"], [70, 82, 65, 71, 9], "kg"),
        (["1,75 m", "1,6 m"], [1.75, 1.6], "m"),
        (["25 °C", "-3°C", "4,5 ºC"], [25, -3, 4.5], "°C"),
        (["1 ano", "2 anos"], [1, 2], "anos"),
        (["1 mês", "6 meses", "3 meses"], [1, 6, 3], "meses"),
        (["1 quarto", "3 quartos", "", "2 Quartos", "2 quartos"], [1, 3, None, 2, 2], "quartos"),
        (["80\u00a0m²", "1 200 m2", "95 m²"], [80, 1200, 95], "m²"),
        (["60 km/h", "80 km/h"], [60, 80], "km/h"),
        (["10K", "12k", "0", "9K"], [10, 12, 0, 9], "K"),
        (["R$ 3 mil", "R$ 4,5 mil"], [3, 4.5], "R$ mil"),
        (["7 / 10", "9,5 / 10", "0 / 10"], [7, 9.5, 0], "/10"),
        (["7/10", "3/10", "10/10"], [7, 3, 10], "/10"),
        (["07/20", "15/20"], [7, 15], "/20"),
        (["4 out of 5", "2 out of 5"], [4, 2], "/5"),
        (["R$ 5", "6", "R$ 7,50"], [5, 6, 7.5], "R$"),
        (["5%", "12%"], [5, 12], "%"),
    ],
)
def test_one_unit_down_a_column(written, values, unit):
    found, table = column(*written)
    assert (found, table.units) == (values, {"v": unit})
    assert warnings(table) <= {"unitless"}


@pytest.mark.parametrize(
    "written",
    [
        ["70 kg", "154 lb"],
        ["70 kg"] * 30 + ["154 lb"],
        ["7 / 10", "15 / 20"],
        ["7/10", "3/5"],
        ["10K", "950", "12K"],
        ["900K", "1.2M", "15K"],
        ["3 mil", "2 milhões"],
        ["5 m", "6 ms"],
        ["5 mW", "6 MW"],
        ["1,75 m", "1,60 m", "180"],
        ["R$ 5", "US$ 6"],
    ],
)
def test_mixed_units_stay_text_and_are_pointed_out(written):
    values, table = column(*written)
    assert (values, table.units, warnings(table)) == (written, {}, {"mixed_units"})


@pytest.mark.parametrize(
    "written",
    [
        ["120/80", "130/80", "110/80"],
        ["120 / 80", "135 / 90"],
        ["03/2020", "4/2020"],
        ["07/10", "08/10"],
        ["7/10", "25/10", "9/10"],
        ["3/4", "7/10", "1/12"],
        ["5 jan", "6 jan"],
        ["9 am", "10 am"],
        ["1st", "2nd", "4th", "5th"],
        ["1º", "2º"],
        ["1A", "2A", "1B", "3B"],
        ["3G", "4G"],
        ["11 Rondônia", "12 Acre", "13 Amazonas", "14 Roraima"],
    ],
)
def test_what_only_looks_like_a_measure(written):
    values, table = column(*written)
    assert (values, table.units) == (written, {})
    assert "mixed_units" not in notes(table)


def test_fractions_that_could_be_days():
    assert cells(read("dia;y\n7/10;1\n8/10;4\n9/10;2\n"))["dia"] == ["7/10", "8/10", "9/10"]
    assert warnings(column("7/10", "8/10", "9/10")[1]) == {"scores_or_dates"}


def test_a_few_cells_with_a_multiplier_are_strays():
    values, table = column("950", "800", "3 mil", "700", "640")
    assert (values, warnings(table)) == ([950, 800, None, 700, 640], {"strays"})


def test_one_sign_among_plain_numbers_is_not_the_columns_unit():
    assert column("5%", "6", "7")[1].units == {}


def test_a_first_row_whose_measure_is_no_number():
    assert cells(read("k;w\na;1.2.3 kg\nb;5 kg\nc;7 kg\n"))["w"] == [None, 5, 7]


def test_a_number_without_the_unit_is_pointed_out():
    values, table = column("70 kg", "72", "68 kg")
    assert (values, warnings(table)) == ([70, 72, 68], {"unitless"})


@pytest.mark.parametrize("separator", ",;\t")
@pytest.mark.parametrize(
    ("above", "names", "line"),
    [
        ("my height|my weight\n", ["my height", "my weight"], 1),
        ("Class of 2024\n\nh|w\n", ["h", "w"], 3),
        ("", ["x1", "x2"], 0),
    ],
)
def test_the_header_where_every_cell_has_a_unit(separator, above, names, line):
    text = above + "173 cm|70 kg\n168 cm|69 kg\n187 cm|76 kg\n"
    table = read(text.replace("|", separator))
    assert cells(table) == dict(zip(names, ([173, 168, 187], [70, 69, 76]), strict=True))
    assert table.dialect.header == line


def test_names_may_look_like_measures():
    assert cells(read("5 km,10 km\n25,52\n22,47\n")) == {"5 km": [25, 22], "10 km": [52, 47]}


def test_units_in_a_workbook():
    table = read(workbook(a=[["x", "w"], [1, "70 kg"], [2, 72], [4, "68 kg"]]))
    assert (cells(table)["w"], table.units) == ([70, 72, 68], {"w": "kg"})


@pytest.mark.parametrize(
    ("place", "typed", "number", "written"),
    [
        (1, "72 kg", 72, "72 kg"),
        (1, "72", 72, "72"),
        (1, "72.5 KG", 72.5, "72,5 KG"),
        (2, "8/10", 8, "8/10"),
    ],
)
def test_typing_with_or_without_the_unit(place, typed, number, written):
    table = with_cells(read(PEOPLE), 2, place, [[typed]], ",")
    assert table.frame.iloc[0, place] == number
    assert table.without_rows([1]).units == {"altura": "m", "peso": "kg", "nota": "/10"}
    text = download(table, PEOPLE)
    assert text == PEOPLE.replace(PEOPLE.splitlines()[1].split(";")[place], written)
    assert cells(read(text)) == cells(table)


@pytest.mark.parametrize(("place", "typed"), [(1, "154 lb"), (2, "15 / 20"), (1, "5%"), (0, "2K")])
def test_another_unit_is_refused(place, typed):
    with pytest.raises(InputError, match="is not in the unit of"):
        with_cells(read(PEOPLE), 2, place, [[typed]], ",")


def test_correcting_the_odd_unit_makes_numbers():
    table = with_cells(read("x;w\n1;70 kg\n2;154 lb\n3;1,5 kg\n"), 3, 1, [["69 kg"]], ",")
    assert (cells(table)["w"], table.units, warnings(table)) == ([70, 69, 1.5], {"w": "kg"}, set())


def test_thousands_with_a_unit_upload_again_as_thousands():
    text = "x,w\n1,1.250 g\n2,2.500 g\n4,900 g\n"
    assert cells(read(download(read(text, decimal=","), text)))["w"] == [1250, 2500, 900]


@pytest.mark.parametrize("packed", [False, True])
def test_units_are_saved(packed):
    assert copied(read(PEOPLE), packed).units == {"altura": "m", "peso": "kg", "nota": "/10"}


@pytest.mark.parametrize("unit", ["", 5, "k" * 100])
def test_a_damaged_unit(unit):
    written = write_table(read(PEOPLE), False)
    written["columns"][0]["unit"] = unit
    with pytest.raises(Damaged):
        read_table(written)
