import numpy as np
import pytest
from sklearn import datasets

from costlib.tables import with_file_details
from costlib.tables.edits.editing import with_cells
from tests.export.test_saved_spellings import copied
from tests.export.test_table_csv import PORTUGUESE, download
from tests.seeds import seeds
from tests.tables.reading import cells, notes, read, warnings, workbook

AGES = [23, 41, 35, 67, 52, 19, 44, 30]


def file_of(**columns):
    rows = [columns, *zip(*columns.values(), strict=True)]
    return "".join(",".join(map(str, row)) + "\n" for row in rows)


def column(values, **options):
    table = read(file_of(k=["a"] * len(values), v=values), **options)
    return cells(table)["v"], table


@pytest.mark.parametrize("code", [-200, -999, 9999, 99999, -9999, 999.9, -99, 999, -99.99])
def test_a_repeated_code_is_a_gap_and_is_named(code):
    values, table = column([code, *AGES, code])
    assert (values, warnings(table)) == ([None, *AGES, None], {"gap_codes"})
    assert str(table.notes[0]).startswith(f"{code} lies far from the other values in v,")


@pytest.mark.parametrize("codes", [(-999, 9999), (998, 999), (-999, -888), (-9999, -999)])
def test_two_codes_in_one_column(codes):
    assert column([*AGES, *codes, *codes])[0] == AGES + [None] * 4


@pytest.mark.parametrize(
    "values",
    [
        [0, 0, 0, 1010, 1013, 1009, 1015, 1011, 1008],
        [*AGES, 80, 99, 99],
        [*AGES, 1000, 1000, 5000, 5000],
        [100, 200, 1000] * 4,
        [10, 20, 50, 999] * 3,
        [1, 1, 1, -999, -999],
        [0, 9999, 0, 0, 9999],
        [19, 29, 49, 59, 99, 129, 999, 999],
        [4.99, 9.99, 2.99, 14.99, 7.49, 99.99, 99.99],
        [0] * 40 + [2174, 5178, 7688, 15024, 99999, 99999],
        [-200, -200, 398, -107, 336, -366, 45],
        [-200, -200, 98, -107, 36, -166, 45],
        [-12.5, -31, -8.9, -54, -20.3, -1000, -1000],
        [2.1, -3.4, 5.5, 0.7, -1.2, 4, -100, -100],
        [*AGES, -200],
    ],
)
def test_real_values_are_kept(values):
    assert column(values)[0] == values


@pytest.mark.parametrize("values", [[3, 6, 4, 7, 5, 2, 99], [3, 6, 4, 7] + [999] * 20])
def test_a_lone_99_or_a_code_that_most_rows_have_is_only_pointed_out(values):
    found, table = column(values)
    assert (found, warnings(table)) == (values, {"placeholder"})


def test_one_note_names_every_column_and_a_clear_one_speaks_for_a_wide_one():
    wide = [2, 1479, 310, 880, 45, 1200, 97, 640, -200, -200]
    table = read(file_of(a=[-200, -200, *AGES], b=wide, c=[*AGES, 20, 21]))
    assert table.frame.isna().sum().tolist() == [2, 2, 0]
    assert [note.values["columns"] for note in table.notes] == [["a", "b"]]


def test_codes_can_be_kept_and_a_saved_copy_remembers_it():
    text = file_of(x=range(10), v=[-999, -999, *AGES])
    table = read(text, keep_gap_codes=True)
    assert (cells(table)["v"], table.given) == ([-999, -999, *AGES], {"keep_gap_codes": True})
    back = with_file_details(copied(table), text.encode(), table.given)
    assert (back.given, set(notes(back))) == (table.given, {"gap_codes_kept"})


@pytest.mark.parametrize("code", ["-200,0", "9.999", "999,9"])
def test_the_download_has_the_code(code):
    text = f"x;v\n1;{code}\n2;1,5\n3;{code}\n4;2,5\n5;3\n6;4,5\n7;2\n"
    assert cells(read(text))["v"][:3] == [None, 1.5, None]
    assert download(read(text), text).replace("\r", "") == text


def test_a_workbooks_download_has_the_code():
    book = workbook(a=[["x", "v"], *enumerate([999.9, 999.9, *AGES])])
    assert cells(read(book))["v"][:3] == [None, None, 23]
    assert download(read(book), book, PORTUGUESE).split()[1:4] == ["0;999,9", "1;999,9", "2;23"]


def test_a_column_that_an_edit_makes_numbers_has_its_codes_pointed_out():
    table = read(file_of(x=range(10), v=["2 kg", "3 lb", "4 kg", "7 kg", "5 kg", "3 kg"] + [1] * 4))
    table = with_cells(table, 2, 1, [[str(value)] for value in [*AGES, -999, -999]], ".")
    assert (cells(table)["v"][-1], warnings(table)) == (-999, {"placeholder"})


@pytest.mark.parametrize("seed", seeds(40))
def test_planted_codes_are_found_and_nothing_else(seed):
    rng = np.random.default_rng(seed)
    rows = rng.choice([20, 60, 400])
    real = {
        "ages": rng.integers(18, 91, rows),
        "degrees": rng.normal(12, 8, rows).round(1),
        "answers": rng.integers(1, 6, rows),
        "waits": rng.exponential(5, rows).round(2),
    }
    planted = {name: values.astype(float) for name, values in real.items()}
    for values in planted.values():
        holes = rng.choice(rows, rng.integers(2, rows // 3), replace=False)
        values[holes] = rng.choice([-200, -999, -9999, 9999, 99999, 999.9])
    frame = read(file_of(**planted)).frame
    for name, values in real.items():
        np.testing.assert_array_equal(
            frame[name], np.where(planted[name] == values, values, np.nan)
        )


@pytest.mark.parametrize("seed", seeds(40))
def test_round_numbers_among_their_like_are_never_emptied(seed):
    rng = np.random.default_rng(seed)
    rows = rng.choice([40, 100, 400])
    gains = np.where(rng.random(rows) < 0.2, rng.integers(2000, 30000, rows), 0)
    real = {
        "capped": rng.normal(70, 20, rows).clip(0, 99).round(),
        "floored": rng.normal(0, 120, rows).clip(-200).round(),
        "prices": np.array([float(f"{x:.1g}") for x in rng.lognormal(5, 1.5, rows)]),
        "tags": rng.lognormal(4, 1, rows).round(-1).clip(10, 1000) - 1,
        "top_coded": rng.lognormal(8, 1, rows).clip(0, 9999).round(),
        "gains": np.append(gains[2:], [99999, 99999]),
        "plans": rng.choice([100, 200, 1000], rows),
        "two": rng.choice([1, rng.choice([-999, 9999, 99])], rows),
        "zeros": np.where(rng.random(rows) < 0.1, 0, rng.normal(1000, 5, rows).round()),
    }
    assert cells(read(file_of(**real))) == {name: list(values) for name, values in real.items()}


@pytest.mark.parametrize("name", ["iris", "wine", "breast_cancer", "digits", "linnerud"])
def test_well_known_data_sets_have_no_codes(name):
    data = getattr(datasets, f"load_{name}")().data
    table = read(file_of(**{f"c{place}": values for place, values in enumerate(data.T)}))
    np.testing.assert_array_equal(table.frame, data)
    assert "placeholder" not in notes(table)
