import json
from datetime import date, timedelta
from decimal import Decimal

import numpy as np
import pandas as pd
import pytest
from sklearn import datasets

import costlib
from costlib.export.saved import read_file, write_file
from costlib.text import ENGLISH, Translator
from costlib.workspace import Source
from costlib.workspace.choosing.first_run import with_chosen_columns
from costlib.workspace.results.results import Results
from tests.seeds import seeds
from tests.shared_data import FOLDER as SHARED
from tests.shared_data import shared_json

EXPECTED = [
    case | {"file": f"{folder}/{case['file']}"}
    for folder in ("first_run", "as_written")
    for case in shared_json(f"{folder}/expected.json", [])
]
OFFSETS = [0, 40, 41, 300, 800]
SALES = [3.0, 9.0, 8.0, 30.0, 95.0]
DATED = "dia;vendas\n" + "".join(
    f"{date(2023, 1, 15) + timedelta(days):%d/%m/%Y};{sales:.0f}\n"
    for days, sales in zip(OFFSETS, SALES, strict=True)
)


@pytest.mark.parametrize("case", EXPECTED, ids=lambda case: case["file"])
def test_each_shared_file_opens_on_the_run_that_its_owner_meant(case):
    run = costlib.explore(SHARED / case["file"])
    data, best = run.objective.data, run.objective.minimum()
    used = {feature.split("=")[0].split(" (days")[0] for feature in data.features}
    assert data.target.startswith(case["target"])
    assert {*used, *data.features} >= set(case.get("uses", ()))
    assert not used & set(case.get("avoids", ()))
    assert case.get("least_rows", 0) <= len(data) == case.get("rows", len(data))
    assert run.status == "converged" or not best.attained
    if "slope" in case:
        assert best.model.weights[0] == pytest.approx(case["slope"])
    if "minimum" in case:
        assert best.cost == pytest.approx(case["minimum"])
    assert run.objective.cost == case.get("cost", run.objective.cost)
    if "r2_under" in case:
        assert run.quality().r2 < case["r2_under"]
    if "note" in case:
        notes = costlib.read_table(SHARED / case["file"]).notes
        assert any(case["note"] in str(note) for note in notes if note.important)


@pytest.mark.parametrize(
    ("name", "cost"),
    [("iris", "cross_entropy"), ("diabetes", "mse"), ("breast_cancer", "binary_cross_entropy")],
)
def test_scikit_learns_frames(name, cost):
    bunch = getattr(datasets, f"load_{name}")(as_frame=True)
    objective = costlib.explore(bunch.frame).objective
    assert (objective.data.target, objective.cost) == ("target", cost)
    assert list(objective.data.features) == list(bunch.feature_names)


def test_a_table_bytes_and_a_frame_give_one_run_and_a_target_can_be_named():
    content = b"a,b,y\n1,5,2\n2,3,5\n3,9,5.5\n4,1,9\n5,2,9.5\n"
    table = costlib.read_table(content)
    runs = [costlib.explore(source) for source in (content, table, table.frame)]
    assert len({run.costs.tobytes() for run in runs}) == 1
    assert costlib.explore(content, target="b").objective.data.target == "b"
    with pytest.raises(costlib.InputError, match="no column called z"):
        costlib.explore(content, "z")


def test_the_first_step_on_a_tame_table_is_the_one_on_paper():
    run = costlib.explore(b"x,y\n1,2\n2,4\n3,5\n4,4\n5,7\n")
    # At 0 the gradient is −2·mean(xy) = −2·76/5 and −2·mean(y) = −2·22/5.
    assert run.params[1] == pytest.approx(run.learning_rate * np.array([30.4, 8.8]))
    assert (run.optimizer, run.status) == ("gd", "converged")
    assert costlib.explore(b"area,price\n50,150\n80,240\n120,370\n").objective.standardize


@pytest.mark.parametrize("seed", seeds(48, few=6))
def test_the_opening_run_arrives_wherever_there_is_a_minimum_and_is_plain_where_that_will_do(seed):
    rng = np.random.default_rng(seed)
    rows, width = rng.choice([12, 40, 300, 12_000]), rng.integers(1, 6)
    shared = rng.normal(size=(rows, 1))
    x = shared + 10.0 ** rng.uniform(-3, 0.5) * rng.normal(size=(rows, width))
    score = (x - shared * (width > 1)) @ rng.normal(size=width)
    score = score / score.std() + rng.normal(size=rows) * rng.choice([0.3, 1])
    y = [score * 100, (score > 0) * 1, np.digitize(score, [-0.5, 0.5])][seed % 3]
    frame = pd.DataFrame(x * 10.0 ** rng.integers(0, 4) + rng.choice([0, 5, 2000])).assign(target=y)
    run = costlib.explore(frame)
    assert run.status == "converged" or not run.objective.minimum().attained
    if rows < 1000 and costlib.descend(run.objective).status == "converged":
        assert (run.optimizer, len(run.costs)) == ("gd", 201)


def test_a_date_is_days_since_the_first_and_its_axis_shows_dates():
    run = costlib.explore(DATED.encode())
    assert run.objective.data.features == ("dia (days since 2023-01-15)",)
    slope = np.polyfit(OFFSETS, SALES, 1)[0]
    assert run.objective.minimum().model.weights[0] == pytest.approx(slope)
    axis = costlib.figures.fit(run, language="pt-BR").layout.xaxis
    ticks = dict(zip(axis.ticktext, axis.tickvals, strict=True))
    assert axis.title.text == "dia"
    assert ticks["2024"] == (date(2024, 1, 1) - date(2023, 1, 15)).days


def test_dates_outlast_a_workspace_file_and_are_labels_in_one_of_version_1():
    workspace = with_chosen_columns(Source("upload", "a.csv", costlib.read_table(DATED.encode())))
    saved = json.loads(write_file(workspace))

    def features(t):
        opened = read_file(json.dumps(saved).encode())
        return Results(opened, t).dataset(opened.settings).features

    assert features(Translator("pt-BR")) == ("dia (dias desde 15/01/2023)",)
    saved["version"], table = 1, saved["source"]["table"]
    del table["dates"], table["separator"], table["decimal"]
    assert [name.split("=")[0] for name in features(ENGLISH)] == ["dia"] * 4


def separable(**columns):
    findings = costlib.diagnose(costlib.explore(pd.DataFrame(columns)))
    return next(finding for finding in findings if finding.kind == "separable")


def test_the_column_or_category_that_separates_the_classes_is_named():
    passed = ["no"] * 4 + ["yes"] * 4
    whole = separable(sleep=[5, 8, 6, 7, 8, 5, 7, 6], hours=[2, 1, 4, 3, 8, 6, 7, 9], passed=passed)
    assert whole.columns == ("hours",)
    assert "hours alone does it: the rows below 6, and no others, are no" in str(whole)
    part = separable(club=list("aabbabcc"), passed=passed)
    assert "All 2 rows where club is c are yes" in str(part)
    first_label = separable(club=list("aabcbcbc"), passed=passed)
    assert "All 2 rows where club is a are no" in str(first_label)
    together = separable(a=[0, 2, 4, 1, 1, 3, 5, 2], b=[4, 2, 0, 1, 5, 3, 1, 5], passed=passed)
    assert not together.columns


def test_a_separating_edge_is_not_rounded():
    found = separable(year=[2018.25, 2019.25, 2020.25, 2020.375, 2022], passed=[0, 0, 0, 1, 1])
    assert "below 2020.375," in str(found)
    days = ["2024-01-20", "2024-02-20", "2024-03-20", "2024-04-20"]
    assert "above 2024-02-20," in str(separable(day=days, passed=["yes", "yes", "no", "no"]))


def test_frames_as_pandas_makes_them():
    index = pd.date_range("2024-01-01", periods=4, name="day")
    columns = {
        "wait": pd.to_timedelta([12, 36, 6, 48], "h"),
        "raw": [b"\xff", b"a", b"b", b"c"],
        "sales": np.array([Decimal("1.5"), "2", pd.NA, 7], object),
    }
    data = costlib.explore(pd.DataFrame(columns, index)).objective.data
    assert (data.x.tolist(), data.y.tolist()) == ([[0, 0.5], [1, 1.5], [3, 2]], [1.5, 2, 7])
    with pytest.raises(costlib.InputError):
        costlib.explore(np.ones((3, 2)))
