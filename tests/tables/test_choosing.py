import numpy as np
import pandas as pd
import pytest

from costlib.core.errors import InputError
from costlib.core.limits import MAX_FEATURES
from costlib.tables import Table, choose_features, is_classification, ranked_targets
from costlib.tables.choosing import features
from tests.tables.reading import cells, read

ROWS = 12
VARYING = [float(n * n % 17) + 0.5 for n in range(ROWS)]


def table_of(**columns):
    return Table.from_frame(pd.DataFrame(columns))


def default_target(table):
    return ranked_targets(table)[0]


def default_features(table, target):
    return list(choose_features(table, target).chosen)


def reasons(table, target):
    left_out = choose_features(table, target).left_out
    return {name: why.key.removeprefix("left_out.") for name, why in left_out.items()}


def made_up(header, rows=60):
    """Each name ends in a colon and its kind: measured, flag, word, few or counting."""
    rng = np.random.default_rng(0)
    makers = {
        "m": lambda: rng.normal(50, 9, rows).round(2),
        "f": lambda: rng.integers(0, 2, rows),
        "w": lambda: rng.choice(["p", "q", "r"], rows),
        "k": lambda: rng.integers(1, 4, rows),
        "c": lambda: np.arange(1, rows + 1),
    }
    parts = (each.rpartition(":") for each in header.split(","))
    return table_of(**{name: makers[kind]() for name, _, kind in parts})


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
    assert default_features(table, "y") == ["idade", "ano", "cor", "dia", "Data da venda", "mês"]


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
    numbers = {f"f{n}": rng.random(120) for n in range(MAX_FEATURES - 1)}
    table = table_of(three=["a", "b", "c"] * 40, two=["a", "b"] * 60, **numbers, y=rng.random(120))
    assert default_features(table, "y") == ["two", *numbers]
    monkeypatch.setattr(features, "MAX_CELLS", 120 * 2 * 5)
    assert len(default_features(table, "y")) == 5


@pytest.mark.parametrize("columns", [{"a": [1, 1], "b": ["x", "x"]}, {"a": [1], "b": [2]}, {}])
def test_no_usable_target(columns):
    with pytest.raises(InputError):
        default_target(table_of(**columns))


@pytest.mark.parametrize(
    ("values", "expected"),
    [
        (["a", "b", "c"] * 2, True),
        ([0.5, 1.5] * 5, True),
        ([0, 1], True),
        ([2, 4], False),
        ([2, 2, 4, 4, 5, 5], False),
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


@pytest.mark.parametrize(
    ("header", "target"),
    [
        ("a:m,b:m,c:m", "c"),
        ("Nº:c,Sobreviveu:f,Classe:k,Idade:m,Porto:w", "Sobreviveu"),
        ("Preço (R$):m,quartos:k,área:m,bairro:w", "Preço (R$)"),
        ("id:c,kind:w,a:m,b:m,c:m,d:m,e:m", "kind"),
        ("x1:k,x2:m,x3:m,x4:m,x5:m,x6:m", "x6"),
        ("digit:k,pixel0:m,pixel1:m,pixel2:m,pixel3:m", "digit"),
        ("x:m,y:m,colour:w", "colour"),
        ("carat:m,price:m,x:m,y:m,z:m", "price"),
        ("y:m,x:m", "y"),
        ("x:m,w:m,y:f", "y"),
        ("CreditScore:m,Age:m,EstimatedSalary:m,Exited:f", "Exited"),
        ("turma:w,nota:m,horas:m", "nota"),
        ("length:m,diet:w,supplement:w", "length"),
        ("harvest:m,rain:m,sun:m,year:m", "harvest"),
        ("age:m,job:w,loan:f,default:f,calls:m,signed:f", "signed"),
        ("rooms:m,income:m,people:m,house_value:m,setting:w", "house_value"),
        ("Left-handed:k,Response time:m,Span:m", "Span"),
        ("school:f,absences:m,G1:m,G2:m,G3:m", "G3"),
    ],
)
def test_the_target_comes_from_its_name_place_and_kind(header, target):
    assert default_target(made_up(header)) == target


@pytest.mark.parametrize(
    ("header", "target"),
    [
        ("year:m,athletes:m,medals:m,prev_medals:m,prev_3_medals:m", "medals"),
        ("faltas:m,horas:m,prova:m,Nota anterior:m", "prova"),
        ("staff:m,shelves:m,orders:m,last_year_orders:m", "orders"),
        ("cache:m,memory:m,speed:m,estspeed:m", "speed"),
        ("tenure:m,hours:m,pay:m,log_pay:m,tenure_sq:m", "pay"),
    ],
)
def test_an_earlier_or_reworked_copy_is_ranked_last(header, target):
    ranked = ranked_targets(made_up(header))
    assert ranked[0] == target
    assert ranked[-1] == header.split(",")[-1].removesuffix(":m")


@pytest.mark.parametrize(
    ("header", "target"),
    [
        ("a:m,b:m,log_c:m", "log_c"),
        ("loan:m,b:m,loan_status:f", "loan_status"),
        ("prev_a:m,prev_b:m", "prev_b"),
    ],
)
def test_a_name_with_no_original_or_no_rival_keeps_its_place(header, target):
    assert default_target(made_up(header)) == target


@pytest.mark.parametrize(
    ("header", "target"),
    [
        ("age:m,floor:m,mean_price_paid:m,rooms:m,setting:w", "mean_price_paid"),
        ("age:m,floor:m,mean_price_paid:m,rooms:m,home_type:w", "home_type"),
        ("age:m,floor:m,mean_price_paid:m,rooms:m,sold:f", "sold"),
        ("age:m,floor:m,mean_art_score_now:m,mean_gym_score_now:m,house:w", "house"),
    ],
)
def test_a_last_category_gives_way_to_the_one_amount_unless_it_is_a_class(header, target):
    assert default_target(made_up(header)) == target


def test_of_two_ends_the_one_that_the_others_explain_is_the_target():
    x = np.random.default_rng(0).normal(size=(4, 200))
    columns = {"a": x[:3].sum(axis=0) + 0.5 * x[3], "b": x[0], "c": x[1], "d": x[2], "e": x[3] ** 2}
    assert default_target(table_of(**columns)) == "a"


def test_each_column_that_is_left_out_has_its_reason():
    rng, rows = np.random.default_rng(1), 80
    lived = rng.integers(0, 2, rows)
    numbers = rng.choice(900_000, rows, replace=False) + 1000
    columns = {
        "Carimbo de data/hora": [f"{k % 28 + 1:02}/03/2024 10:{k % 60:02}:00" for k in range(rows)],
        "EmployeeNumber": numbers,
        "Number of rooms": numbers % 5,
        "PhoneService": rng.choice(["Yes", "No"], rows),
        "telefone": 11_900_000_000 + numbers,
        "CEP": rng.choice([13_010_000, 13_020_000, 13_030_000], rows),
        "passe": [f"AB {n}" if n % 6 == 0 else str(n) for n in numbers],
        "built": np.where(np.arange(rows) % 20 < 9, np.nan, numbers % 97),
        "age": np.where(np.arange(rows) % 5 == 0, np.nan, numbers % 71),
        "arrived": [f"{k % 24}:{k % 60:02}" for k in range(rows)],
        "alive": np.where(lived, "yes", "no"),
        "survived": lived,
    }
    table = read(pd.DataFrame(columns).to_csv(index=False))
    assert reasons(table, "survived") == {
        "Carimbo de data/hora": "stamp",
        "EmployeeNumber": "id",
        "telefone": "id",
        "CEP": "postcode",
        "passe": "code",
        "built": "gaps",
        "arrived": "time",
        "alive": "restates",
    }


def test_a_target_in_other_units_or_in_parts_is_no_feature_but_a_strong_cause_is():
    rng = np.random.default_rng(2)
    a, b, c, d, e = rng.integers(1, 500, (5, 100)).astype(float)
    y = a + b
    cause = y + rng.normal(0, 3, 100)
    columns = {"lb": (2.20462 * y).round(2), "log": np.log(y).round(4), "cause": cause}
    table = table_of(**columns, a=a, b=b, c=c, d=d, e=e, y=y)
    assert reasons(table, "y") == dict.fromkeys(["lb", "log", "a", "b"], "restates")


def test_an_exact_exercise_keeps_its_features():
    celsius, other = np.arange(0.0, 100, 5), np.arange(20.0) ** 2
    assert default_features(table_of(c=celsius, f=1.8 * celsius + 32), "f") == ["c"]
    assert default_features(table_of(a=celsius, b=other, y=celsius + other), "y") == ["a", "b"]
    hours = table_of(hours=range(1, ROWS + 1), sleep=VARYING, y=VARYING[::-1])
    assert default_features(hours, "y") == ["hours", "sleep"]


def test_a_timestamp_that_is_all_there_is_to_go_by_is_used():
    stamps = [f"2024-03-01 10:{minute:02}" for minute in range(ROWS)]
    assert default_features(table_of(timestamp=stamps, value=VARYING), "value") == ["timestamp"]


def test_whole_marks_are_amounts_and_numbered_labels_are_classes():
    table = table_of(nota=[5, 6, 7] * 14, label=list(range(14)) * 3)
    assert [is_classification(table, name) for name in ("nota", "label")] == [False, True]


@pytest.mark.parametrize(
    ("text", "target", "features"),
    [
        ("quartos;area;preco\n1;40;9\n2;65;15\n3;70;19\n4;120;30\n", "preco", ["quartos", "area"]),
        ("a,b,y\n5,2,1\n7,1,2\n3,9,3\n8,4,4\n", "y", ["a", "b"]),
        (
            "Lines of code,Room number,y\n50,2,1\n7,5,2.5\n30,3,3\n",
            "y",
            ["Lines of code", "Room number"],
        ),
        ("x,w,y\n1.5,0,2\n2,1,5\n4,0,\n7,1,\n3,1,\n", "y", ["x", "w"]),
    ],
)
def test_small_exercises_keep_their_columns(text, target, features):
    assert (default_target(read(text)), default_features(read(text), target)) == (target, features)


def test_a_law_that_holds_exactly_is_no_restatement():
    time, noise = np.arange(2.0, 62), np.arange(60) % 7
    assert not reasons(table_of(time=time, noise=noise, distance=3 * time), "distance")
    assert not reasons(table_of(load=time[:20], noise=noise[:20], y=3 * time[:20]), "y")
