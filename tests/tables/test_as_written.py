"""Tables as people type them and are handed them, and the first run on each."""

import gzip
import io
import pickle
import zipfile
from datetime import timedelta

import numpy as np
import pandas as pd
import pytest
import scipy.io

import costlib
from tests.seeds import seeds
from tests.tables.reading import cells, notes, read, refusal, warnings, workbook

HOURS = np.array([1.0, 2.5, 3, 4.5, 6, 7, 8.5, 9])
MARKS = np.array([41.0, 52, 50, 63, 66, 78, 80, 91])
SLOPE = np.polyfit(HOURS, MARKS, 1)[0]
ROWS = "name,hours,mark\n" + "".join(
    f"{name},{x},{y}\n" for name, x, y in zip("ABCDEFGH", HOURS, MARKS, strict=True)
)


def first_run(content, **options):
    return costlib.explore(read(content, **options), steps=0).objective


def slope_of(content):
    return first_run(content).minimum().model.weights[0]


@pytest.mark.parametrize("seed", seeds(40, few=5))
def test_rows_that_summarise_the_others_are_left_out(seed):
    random = np.random.default_rng(seed)
    area = random.uniform(40, 300, random.integers(6, 40)).round(1)
    both = np.column_stack([area, (3100 * area + random.normal(0, 5e4, len(area))).round(2)])
    summaries = {"Total": both.sum(0), "Média": both.mean(0), "Max": both.max(0)}
    summaries |= {"Min": both.min(0), "Desvio padrão": both.std(0, ddof=1)}
    chosen = random.permutation(list(summaries))[: seed % 5 + 1]
    lines = [f"house {n},{x},{y}" for n, (x, y) in enumerate(both)]
    lines += [f"{name},{summaries[name][0]:.2f},{summaries[name][1]:.2f}" for name in chosen]
    content = "\n".join(["house,area,price", *lines])
    assert "totals" in warnings(read(content))
    assert slope_of(content) == pytest.approx(np.polyfit(*both.T, 1)[0])


@pytest.mark.parametrize("row", ["Max,5,60", "Min,9.5,93", "Ivo,5,400"])
def test_a_student_called_max_and_an_outlier_stay(row):
    assert len(first_run(ROWS + row).data) == 9


@pytest.mark.parametrize("row", ["Ivo,-999,60", "Ivo,9999,60", "Ivo,5,-999"])
def test_a_single_gap_code_is_a_gap(row):
    assert slope_of(ROWS + row) == pytest.approx(SLOPE)


@pytest.mark.parametrize(
    "text",
    [
        "x = 1,2,3\ny = 2,4,5",
        "x: 1 2 3; y: 2 4 5",
        "import numpy as np\nx = np.array([1, 2, 3])\ny = np.array([2., 4., 5.])  # marks",
        "x <- c(1, 2, 3)\ny <- c(2, 4, 5)",
        "x = 1,0; 2,0; 3,0\ny = 2,0; 4,0; 5,0",
        "x = [1,0, 2,0, 3,0]\ny = [2,0, 4,0, 5,0]",
        "(1, 2), (2, 4) and (3, 5)",
        "data = [[1, 2], [2, 4], [3, 5]]",
        "x\t1\t2\t3\ny\t2\t4\t5",
        "x | 1 | 2 | 3\ny | 2 | 4 | 5",
    ],
)
def test_an_exercise_is_read_as_it_is_typed(text):
    assert cells(read(text)) == {"x": [1, 2, 3], "y": [2, 4, 5]}


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (
            "horas de estudo = 1, 2\nnota final = 5, 6",
            {"horas de estudo": [1, 2], "nota final": [5, 6]},
        ),
        ("x = 1, 2, 3\ny = 'sim', 'não', 'sim'", {"x": [1, 2, 3], "y": ["sim", "não", "sim"]}),
        ("x = 1, 2, 3\ny = 2, NA, 5", {"x": [1, 2, 3], "y": [2, None, 5]}),
        ("(1,8)\n(2,10)\n(3,13)", {"x": [1, 2, 3], "y": [8, 10, 13]}),
        ("x,1,2,3\ny,,4,5", {"x": [1, 2, 3], "y": [None, 4, 5]}),
        (
            "Mês;Jan;Fev;Mar\nVendas;10;12;15",
            {"Mês": ["Jan", "Fev", "Mar"], "Vendas": [10, 12, 15]},
        ),
    ],
)
def test_lists_may_have_long_names_labels_and_gaps(text, expected):
    assert cells(read(text)) == expected


@pytest.mark.parametrize(
    "text",
    [
        "x,y\n1,2\n2,4\n3,6\n4,8\n5,20",
        "x,y\n-10,-99\n0,1\n1,11\n2,21\n3,31",
        "n,profit\n3,120\n4,340\n1,-99\n6,560\n7,800\n5,410",
        "name,kcal,rating\nTrix,110,27\nSmacks,110,31\nTotal,100,46\nOats,100,51\nKix,110,39",
        "name,score\nAna,7\nBob,10\nCid,8\nDan,6\nMax,10",
        "size,width,price\nPequena,25,30\nGrande,35,50\nMédia,30,40",
    ],
)
def test_an_ordinary_table_keeps_every_row(text):
    assert len(first_run(text).data) == text.count("\n")


def test_three_labelled_rows_are_not_transposed():
    assert read("A,50,2,150\nB,80,3,240\nC,120,4,310").frame.shape == (3, 4)


@pytest.mark.parametrize("row", ["Valor máximo,9,91", "Nota média,5.19,65.1", "Σ,41.5,521"])
@pytest.mark.parametrize("is_first", [True, False])
def test_a_summary_may_come_first_and_have_a_longer_label(row, is_first):
    content = ROWS.replace("\n", f"\n{row}\n", 1) if is_first else ROWS + row
    assert slope_of(content) == pytest.approx(SLOPE)


def test_lists_of_different_lengths_are_refused():
    assert refusal("x = 1, 2, 3\ny = 2, 4") == "uneven_lists"


def test_one_row_of_years_is_a_series_and_any_table_can_be_transposed():
    series = "Country;2019;2020;2021;2022\nBrasil;4,3;4,5;10,1;5,8"
    assert list(cells(read(series)).values()) == [[2019, 2020, 2021, 2022], [4.3, 4.5, 10.1, 5.8]]
    assert read(series, transpose=False).frame.shape[0] == 1
    assert cells(read(ROWS, transpose=True))["B"] == [2.5, 52]


def test_a_counter_and_a_code_without_a_header_are_no_features():
    random = np.random.default_rng(0)
    noise, kinds = random.normal(size=(2, 40)).round(3), np.repeat([2, 4], 20)
    for first in np.arange(1, 41), random.integers(1_000_000, 1_400_000, 40):
        objective = first_run("\n".join(map("{},{},{},{}".format, first, *noise, kinds)))
        assert objective.data.features == ("x2", "x3")
        assert objective.cost == "binary_cross_entropy"


@pytest.mark.parametrize("weights", [(1, 1), (0.5, 0.5), (0.3, 0.7)])
def test_a_column_is_not_predicted_from_its_own_parts(weights):
    tests = np.random.default_rng(0).uniform(2, 10, (3, 30)).round(1)
    frame = pd.DataFrame(tests.T, columns=["hours", "p1", "p2"])
    frame["final"] = (tests[1:].T @ weights).round(2)
    assert costlib.explore(frame).quality().r2 < 0.99


def test_a_first_run_has_no_more_features_than_rows():
    wide = pd.DataFrame(np.random.default_rng(0).normal(size=(8, 20))).add_prefix("gene ")
    assert len(costlib.explore(wide, steps=0).objective.data.features) < 8


def test_a_column_alone_is_fitted_against_the_rows_number():
    assert slope_of("sales\n12\n14.5\n17\n19.5") == pytest.approx(2.5)


def test_declared_categories_stay_categories_and_weights_are_named():
    arff = "@relation r\n@attribute zone {1,7}\n@attribute y real\n@data\n1,2.5\n7,3,{2}\n"
    assert cells(read(arff)) == {"zone": ["1", "7"], "y": [2.5, 3]}
    assert "instance_weights" in warnings(read(arff))
    frame = pd.DataFrame({"zone": pd.Categorical([1, 7]), "y": [2.5, 3]})
    assert cells(read(frame.to_parquet()))["zone"] == ["1", "7"]


def test_text_that_is_not_unicode_names_its_encoding_and_takes_another():
    content = "město,cena\nPlzeň,3\nTřebíč,4\n".encode("cp1250")
    assert "Windows-1252" in str(notes(read(content))["encoding"])
    assert cells(read(content, encoding="cp1250"))["město"] == ["Plzeň", "Třebíč"]
    stray = "preço,área\n1,2\n3,4\n".encode() + b"5,6\n# \xe9"
    assert warnings(read(stray))
    assert list(read(stray, encoding="utf-8").frame) == ["preço", "área"]


def test_quotes_footnote_marks_durations_and_prose():
    assert cells(read("'name','y'\n'Silva, A',2\n'B',3"))["name"] == ["Silva, A", "B"]
    assert cells(read("uf;n\nA;3.281.480(1)\nB;1.200*\nC;830.018"))["n"] == [3281480, 1200, 830018]
    assert cells(read("km,duration\n5,0:25:30\n10,1:02:00"))["duration"] == [1530, 3720]
    book = workbook(runs=[["km", "took"], [5, timedelta(minutes=25)], [10, timedelta(hours=26)]])
    assert cells(read(book))["took"] == [1500, 93600]
    prose = "Ozone\n2 Parameters\nb1 = 500 250\n\nData:  y  x\n 1.5 2\n 2.5 4\n 3 7\n"
    assert cells(read(prose)) == {"y": [1.5, 2.5, 3], "x": [2, 4, 7]}


def test_formulas_saved_as_zeros_are_gaps():
    plain = workbook(
        s=[["hours", "minutes", "mark"], *([n, f"=A{n}*60", 3 * n] for n in (2, 3, 4))]
    )
    file = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(plain)) as old, zipfile.ZipFile(file, "w") as new:
        for name in old.namelist():
            part = old.read(name).replace(b"<v />", b"<v>0</v>").replace(b"<v/>", b"<v>0</v>")
            new.writestr(name, part.replace(b"<v></v>", b"<v>0</v>"))
    table = read(file.getvalue())
    assert cells(table)["minutes"] == [None] * 3
    assert "minutes" in str(notes(table)["uncomputed"])


def written(write):
    file = io.BytesIO()
    write(file)
    return file.getvalue()


ARRAYS = {
    "mat": lambda file: scipy.io.savemat(file, {"y": MARKS, "X": HOURS[:, None], "alpha": 0.1}),
    "npy": lambda file: np.save(file, np.column_stack([HOURS, MARKS])),
    "npz": lambda file: np.savez(file, y=MARKS, x=HOURS),
    "dta": lambda file: pd.DataFrame({"x": HOURS, "y": MARKS}).to_stata(file, write_index=False),
}


@pytest.mark.parametrize("kind", ARRAYS)
def test_arrays_are_read_and_a_broken_file_is_refused(kind):
    content = written(ARRAYS[kind])
    assert slope_of(content) == pytest.approx(SLOPE)
    assert refusal(content[:-30]).startswith("broken")


def test_nothing_is_unpickled(tmp_path):
    class Touching:
        def __reduce__(self):
            return open, (str(tmp_path / "touched"), "w")

    assert refusal(written(lambda file: np.save(file, np.array([Touching()])))) == "broken_arrays"
    assert refusal(pickle.dumps(Touching())) == "pickle"
    assert not list(tmp_path.iterdir())


def test_spss_and_r_files_are_named_in_their_refusal():
    assert refusal(b"$FL2@(#) IBM SPSS STATISTICS" + bytes(200)) == "spss"
    assert refusal(gzip.compress(b"RDX3\nX\n" + bytes(50))) == "r_data"
