import csv
import io

import numpy as np
import pandas as pd
import pytest

from costlib import read_table
from costlib.export.spreadsheet import csv_bytes, to_csv
from costlib.text import Translator

ENGLISH, PORTUGUESE = Translator("en"), Translator("pt-BR")


def test_each_language_has_its_marks():
    frame = pd.DataFrame({"área": [-1.5, np.nan], "n": [1, 2], "tipo": ["a;b", "c,d"]})
    assert to_csv(frame, PORTUGUESE) == 'área;n;tipo\n-1,5;1;"a;b"\n;2;c,d\n'
    assert to_csv(frame, ENGLISH) == 'área,n,tipo\n-1.5,1,a;b\n,2,"c,d"\n'
    assert csv_bytes("á") == b"\xef\xbb\xbf\xc3\xa1"


@pytest.mark.parametrize("text", ["=1+1", "+A1", "-A1", "@SUM(A1)", "\t=1", " =1", "＝1"])
def test_a_formula_stays_text(text):
    written = to_csv(pd.DataFrame({text: [text, -2.5], "b": [-1.0, 2.0]}), ENGLISH)
    rows = list(csv.reader(io.StringIO(written)))
    assert rows == [[f"'{text}", "b"], [f"'{text}", "-1.0"], ["-2.5", "2.0"]]


def test_a_carriage_return_starts_no_row():
    written = to_csv(pd.DataFrame({"a": ["x\r=1+1"], "b": [1]}), ENGLISH)
    assert written == 'a,b\n"x\n=1+1",1\n'


@pytest.mark.parametrize("t", [ENGLISH, PORTUGUESE], ids=lambda t: t.language)
@pytest.mark.parametrize(
    "values",
    [
        [25.461, 1.234, 999.999],
        [0.1 + 0.2, -1e-300, 1.7e99, 123456789.12345679, np.nan, 5e-7],
        np.random.default_rng(0).lognormal(0, 20, 200),
    ],
    ids=["like thousands", "extremes", "random"],
)
def test_a_download_reads_back_to_the_same_numbers(t, values):
    frame = pd.DataFrame({"a": values, "b": -np.asarray(values), "c": "ação"})
    back = read_table(csv_bytes(to_csv(frame, t))).frame
    pd.testing.assert_frame_equal(back, frame, check_exact=True)
