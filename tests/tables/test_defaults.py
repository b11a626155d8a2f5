import numpy as np
import pandas as pd
import pytest

from costlib.core.errors import InputError
from costlib.core.limits import MAX_FEATURES
from costlib.tables import Table, default_features, default_target, defaults, is_classification
from tests.tables.reading import cells, read

ROWS = 12
VARYING = [float(n * n % 17) + 0.5 for n in range(ROWS)]


def table_of(**columns):
    return Table.from_frame(pd.DataFrame(columns))


MIXED = {
    "n": ("id", range(1, ROWS + 1)),
    "PassengerId": ("id", range(500, 500 + 3 * ROWS, 3)),
    "Cód. loja": ("id", [7, 9] * 6),
    "idade": ("number", VARYING),
    "ano": ("number", range(2000, 2000 + ROWS)),
    "cor": ("category", ["a", "b", "c"] * 4),
    "y": ("number", VARYING[::-1]),
    "dia": ("date", [f"{day:02}/02/2024" for day in range(1, ROWS + 1)]),
    "Data da venda": ("date", range(45306, 45306 + ROWS)),
    "mês": ("date", ["jan/24", "fev/24"] * 6),
    "nome": ("text", [f"Pessoa {n}" for n in range(ROWS)]),
    "país": ("constant", ["BR"] * ROWS),
    "obs": ("empty", [None] * ROWS),
}


def test_kinds_and_the_defaults_that_follow():
    table = table_of(**{name: values for name, (_, values) in MIXED.items()})
    assert [column.kind for column in table.columns] == [kind for kind, _ in MIXED.values()]
    assert default_target(table) == "y"
    assert default_features(table, "y") == ["idade", "ano", "cor"]


def test_a_count_of_the_rows_is_a_feature_where_nothing_else_is():
    assert default_features(table_of(x=range(ROWS), y=VARYING), "y") == ["x"]


def test_a_second_column_that_counts_is_still_the_target():
    assert default_target(table_of(x=VARYING, y=range(ROWS))) == "y"


def test_an_unnamed_index_is_never_chosen():
    table = Table.from_frame(read('"","y"\n"1",2.5\n"4",3\n"9",7\n').frame)
    with pytest.raises(InputError, match="no column from which"):
        default_features(table, default_target(table))


def test_mostly_empty_columns_are_passed_over():
    sparse = [1.0, 2.0, 4.0] + [None] * (ROWS - 3)
    table = table_of(a=sparse, b=[None, *VARYING[1:]], y=VARYING, side=sparse)
    assert default_target(table) == "y"
    assert default_features(table, "y") == ["b"]


def test_features_stay_within_the_limits(monkeypatch):
    rng = np.random.default_rng(0)
    numbers = {f"f{n}": rng.random(ROWS) for n in range(MAX_FEATURES - 1)}
    table = table_of(three=["a", "b", "c"] * 4, two=["a", "b"] * 6, **numbers, y=VARYING)
    assert default_features(table, "y") == ["two", *numbers]
    monkeypatch.setattr(defaults, "MAX_CELLS", ROWS * 2 * 5)
    assert len(default_features(table, "y")) == 5


@pytest.mark.parametrize("columns", [{"a": [1, 1], "b": ["x", "x"]}, {"a": [1], "b": [2]}, {}])
def test_no_usable_target(columns):
    with pytest.raises(InputError):
        default_target(table_of(**columns))


@pytest.mark.parametrize(
    ("values", "expected"),
    [
        (["a", "b", "c"] * 2, True),
        ([0.5, 1.5, 0.5], True),
        ([1, 2, 3] * 2, True),
        ([1, 2, 3, 4], False),
        ([0.5, 1.5, 2.5] * 3, False),
        (list(range(20)) * 3, False),
    ],
)
def test_is_classification(values, expected):
    assert is_classification(table_of(y=values), "y") is expected


def test_from_frame_tidies_an_edited_frame():
    frame = pd.DataFrame(
        [[1, "Sim", True, np.inf], [None, " sim", False, 2.0], [3, None, True, 3.0]],
        columns=["a", "a", "", 5],
        index=[7, 8, 9],
    )
    table = Table.from_frame(frame, lines=[2, 4, 5])
    assert cells(table) == {
        "a": [1, None, 3],
        "a (2)": ["Sim", "Sim", None],
        "x3": ["True", "False", "True"],
        "5": [None, 2, 3],
    }
    assert (table.lines.tolist(), table.frame.index.tolist()) == ([2, 4, 5], [0, 1, 2])
    assert [column.gaps for column in table.columns] == [1, 1, 0, 1]
