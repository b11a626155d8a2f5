"""Links and workspace files. The fixtures are real ones of each version: never write them anew."""

import hashlib
import json
from dataclasses import fields, replace
from pathlib import Path
from urllib.parse import parse_qsl, urlsplit

import numpy as np
import pandas as pd
import pytest

from costlib import Table, read_table
from costlib.export.saved import address, read_file, read_link, write_file, write_link
from costlib.export.saved.document import OMITTED
from costlib.export.saved.link import without_unused_columns
from costlib.samples import SAMPLES, sample_table
from costlib.text.translator import ENGLISH
from costlib.workspace import Canvas, Settings, Source, Workspace
from costlib.workspace.choosing.first_run import with_chosen_columns
from costlib.workspace.editing.drawing import blank, editable_sketch, with_points
from costlib.workspace.editing.table_edits import without_rows
from costlib.workspace.results.results import Results

FIXTURES = Path(__file__).parents[1] / "fixtures"
LINKS = [
    dict(parse_qsl(urlsplit(link).query))
    for link in (FIXTURES / "links_v1.txt").read_text().split()
]
CHECKSUMS = {
    "xor": "0f066088826e",
    "moons": "a4777a01e323",
    "circles": "4315bcd9abc3",
    "spiral": "75b779b86b26",
    "growth": "6be364c07ee2",
    "s_curve": "e2de354b6ee7",
    "function": "1d5eff57cbef",
    "wave": "940ff892bd9a",
    "marks": "c47f2feaec39",
    "faults": "1c82f836ff55",
    "deliveries": "a373146b7f83",
    "ice_creams": "2ad75179185b",
    "margin": "973c1e69b8bc",
    "line": "cac89f55c97b",
    "outliers": "e8e2783fdd51",
    "curve": "1b875bb9875d",
    "overlapping": "0078e138393b",
    "separable": "ca0277de9d6e",
    "rings": "deaaad544857",
    "blobs": "0858098cca58",
    "iris": "9cc1c345c71b",
    "penguins": "ebae31c948c0",
    "anscombe_1": "468eca83d8b4",
    "anscombe_2": "9165bd4efa54",
    "anscombe_3": "2dfcd7c50505",
    "anscombe_4": "0b881a745511",
}
ROUTES = {
    "link": lambda workspace: read_link(write_link(workspace)),
    "file": lambda workspace: read_file(write_file(workspace)),
}


def uploaded(frame):
    table = frame if isinstance(frame, Table) else Table.from_frame(frame)
    return with_chosen_columns(Source("upload", "mine.csv", table))


def assert_same(opened, sent):
    assert replace(opened, source=sent.source) == sent
    for name in ("kind", "name", "translated", "canvas"):
        assert getattr(opened.source, name) == getattr(sent.source, name)
    table, original = opened.source.table, sent.source.table
    pd.testing.assert_frame_equal(table.frame, original.frame, check_exact=True)
    assert (table.columns, table.total_rows) == (original.columns, original.total_rows)
    np.testing.assert_array_equal(table.lines, original.lines)


def test_a_version_1_link_to_a_sample_keeps_its_defaults():
    opened = read_link(LINKS[0])
    assert (opened.source.name, opened.features, opened.target) == ("anscombe_1", ("x",), "y")
    assert opened.settings == Settings("mse", standardize=True, optimizer="gd", steps=200)
    model = Results(opened, ENGLISH).run(opened.settings).model
    assert (model.weights[0], model.intercept) == pytest.approx((0.5, 3), abs=1e-3)


def test_a_version_1_link_to_a_drawing():
    source = read_link(LINKS[1]).source
    assert (source.kind, source.canvas) == ("drawing", Canvas((0, 10, 0, 10), tuple("ABCDE")))
    assert source.table.frame.to_numpy().tolist() == [[1, 2, "A"], [2.5, 7, "C"], [8, 3.25, "A"]]


@pytest.mark.parametrize("route", ROUTES)
def test_a_version_1_upload_with_every_setting(route):
    content = (FIXTURES / "workspace_v1.json").read_bytes()
    opened = read_link(LINKS[2]) if route == "link" else read_file(content)
    table = opened.source.table
    assert list(table.frame) == ["aluno", "horas", "turno", "situação"]
    np.testing.assert_array_equal(table.frame["horas"], [1.5, 4, np.nan, 2.25, 3, 3.5])
    assert table.lines.tolist() == [4, 5, 7, 8, 9, 10]
    chosen = opened.features, opened.target, opened.positive
    assert chosen == (("horas", "turno"), "situação", "reprovado")
    assert opened.settings == Settings(
        "binary_cross_entropy",
        **{"log_base": 2, "delta": 0.5, "standardize": False, "l2": 0.01, "degree": 2},
        **{"optimizer": "adam", "momentum": 0.8, "rho": 0.95, "beta1": 0.85, "beta2": 0.99},
        **{"learning_rate": 0.05, "decay": 0.1, "steps": 60, "batch_size": 2, "seed": 7},
        **{"start": (0.1, -0.2, 0.3, 0, 1), "axes": (0, 4)},
    )
    compared = [(run.cost, run.optimizer) for run in opened.comparison]
    assert compared == [("sigmoid_mse", "gd"), ("cross_entropy", "newton")]
    assert tuple(Results(opened, ENGLISH).run(opened.settings).params[0]) == opened.settings.start


TYPED_RATES = json.loads((FIXTURES / "typed_rates_v2.json").read_text())


@pytest.mark.parametrize("name", TYPED_RATES)
def test_a_version_2_link_with_a_typed_rate_keeps_its_numbers(name):
    """Each link was written by that version, which also worked out its last step."""
    link, cost, params = TYPED_RATES[name]
    opened = read_link(link)
    for workspace in (opened, read_link(write_link(opened))):
        run = Results(workspace, ENGLISH).run(workspace.settings)
        assert run.costs[-1] == pytest.approx(cost, rel=1e-7)
        assert run.params[-1, :6] == pytest.approx(params, rel=1e-6, abs=1e-9)


def test_a_version_1_file_with_packed_cells():
    frame = read_file((FIXTURES / "workspace_v1_packed.json").read_bytes()).source.table.frame
    assert frame["x"].tolist() == [0, 0.5, 1, 1.5] * 15_000
    assert frame["y"].tolist() == ["sim", "não"] * 30_000


@pytest.mark.parametrize("name", sorted({*SAMPLES, *CHECKSUMS}))
def test_a_sample_never_changes_since_links_name_it(name):
    text = sample_table(name).frame.to_csv(index=False, lineterminator="\n")
    assert hashlib.sha256(text.encode()).hexdigest()[:12] == CHECKSUMS[name]


def test_the_format_covers_the_whole_workspace():
    assert [field.name for field in fields(Settings) if field.compare] == list(OMITTED)
    written = {"source", "features", "target", "positive", "settings", "comparison", "homework"}
    assert {field.name for field in fields(Workspace) if field.compare} == written


@pytest.mark.parametrize("route", ROUTES)
@pytest.mark.parametrize("name", SAMPLES)
def test_every_sample_travels_and_so_does_a_drawing_made_from_it(name, route):
    sample = Workspace.of_sample(name)
    assert ROUTES[route](sample) == sample
    if name in ("marks", "function"):
        # Neither lies on a plane.
        return
    sketch = editable_sketch(Results(sample, ENGLISH))
    slots = None if sketch.slots is None else sketch.slots.tolist()
    drawn = with_points(sample, sketch, {"x": sketch.x, "y": sketch.y, "classes": slots})
    assert_same(ROUTES[route](drawn), drawn)


@pytest.mark.parametrize("route", ROUTES)
@pytest.mark.parametrize("with_classes", [False, True])
def test_an_empty_drawing_travels(route, with_classes):
    assert_same(ROUTES[route](blank(with_classes)), blank(with_classes))


@pytest.mark.parametrize("route", ROUTES)
def test_awkward_cells_and_names_travel(route):
    text = (
        "Title\n\n=1+1;</script>;😀;none;code\n1e300;+;0,1;;007\n\n-2;-;0,30000000000000004;;08\n"
    )
    text += '5e-324;"a\n""b";;;09\n9007199254740993;+;4;;010\nTotal;;;;\n'
    sent = uploaded(read_table(text.encode(), header=3))
    assert_same(ROUTES[route](sent), sent)


@pytest.mark.parametrize("route", ROUTES)
def test_an_edited_sample_travels_with_its_cells(route):
    edited = without_rows(Workspace.of_sample("iris"), [0, 70], ".")
    assert_same(ROUTES[route](edited), edited)


def test_a_totals_row_is_still_pointed_out():
    sent = uploaded(read_table(b"city,x,y\na,1,2\nb,2,5\nc,4,7\nTotal,7,14\n"))
    assert ROUTES["link"](sent).source.table.total_rows == (3,)


def test_a_large_table_needs_a_file_and_comes_back_exact():
    random = np.random.default_rng(0)
    frame = pd.DataFrame({"x": random.normal(size=60_000), "y": random.integers(0, 9, 60_000)})
    frame["note"] = [f"{row} ação " * 9 + "!" for row in range(60_000)]
    frame.loc[::7, ["x", "note"]] = np.nan
    sent = uploaded(frame)
    assert write_link(sent) is None
    assert len(write_file(sent)) < len(frame.to_csv())
    assert_same(ROUTES["file"](sent), sent)


def test_a_link_can_leave_unused_columns_behind():
    sent = uploaded(pd.DataFrame({"name": ["Ana", "Bia", "Eva"], "x": [1, 5, 2], "y": [3, 9, 4]}))
    opened = ROUTES["link"](without_unused_columns(sent))
    assert opened.source.table.frame.to_dict("list") == {"x": [1, 5, 2], "y": [3, 9, 4]}


@pytest.mark.parametrize(
    ("here", "page", "expected"),
    [
        ("http://10.0.0.2:8501", "explorer", "http://10.0.0.2:8501/"),
        ("https://a.example/ml/app/compare", "compare", "https://a.example/ml/app/compare"),
        ("https://a.example/ml/app", "explorer", "https://a.example/ml/app/"),
        ("https://a.example/~/+", "explorer", "https://a.example/"),
        ("https://a.example/~/+/compare", "compare", "https://a.example/compare"),
        ("https://me:secret@a.example/?lang=pt-BR", "explorer", "https://a.example/"),
    ],
)
def test_the_address_is_the_one_a_reader_can_open(here, page, expected):
    assert address(here, page, {"w": "x", "v": "1"}) == f"{expected}?w=x&v=1"


@pytest.mark.parametrize("route", ROUTES)
def test_minus_stays_a_label_after_the_last_plus_is_removed(route):
    signs = uploaded(read_table(b"x,sign\n1,+\n2,-\n4,-\n7,n\n8,n\n"))
    opened = ROUTES[route](without_rows(signs, [0], "."))
    assert opened.source.table.frame["sign"].tolist() == ["-", "-", "n", "n"]


def stored_run(name):
    workspace = read_link(dict(parse_qsl(urlsplit((FIXTURES / name).read_text().strip()).query)))
    return workspace, Results(workspace, ENGLISH).run(workspace.settings)


def test_a_stored_function_of_x_alone_keeps_its_path_in_x():
    _, run = stored_run("link_of_x_alone_v2.txt")
    assert run.params.tolist() == [[pytest.approx(3 - 4 * 0.8**step)] for step in range(6)]


def test_a_version_3_link_has_its_course_and_its_answers():
    workspace, run = stored_run("links_v3.txt")
    assert workspace.homework.answers == ((1, "params", 0, "0.76"),)
    assert (run.settings.notation, run.costs[0]) == ("theta", 7.5)
