import pytest

from costlib import InputError, read_table
from costlib.text import ENGLISH
from costlib.workspace import Source, Workspace
from costlib.workspace.choosing.first_run import with_chosen_columns
from costlib.workspace.editing.drawing import blank, editable_sketch
from costlib.workspace.editing.table_edits import with_typed, without_rows
from costlib.workspace.results.left_out import MOST_RANGES, lines_with_gaps
from costlib.workspace.results.results import Results
from tests.tables.reading import workbook
from tests.tables.writers import zipped
from tests.ui.driver import key, open_app, payloads, rerun, said, upload, workspace

SALES = b"Vendas\nloja;area;vendas\nA;1,5;10\nB;2,25;\nC;3;31\nD;4;38\nE;5;52\nTotal;15,75;131\n"


def grid(app):
    return payloads(app, "costscape_grid")[0]


def override(app, option):
    return app.selectbox(key=key(app, f"read_{option}"))


def column(app, name):
    return workspace(app).source.table.frame[name].tolist()


def rows_fitted(app):
    return len(Results(workspace(app), ENGLISH).examples(workspace(app).settings))


def uploaded(content):
    return with_chosen_columns(Source("upload", "a.csv", read_table(content), content=content))


def test_the_preview_has_the_files_lines_and_the_readers_numbers():
    app = upload(open_app("data", lang="pt"), "vendas.csv", SALES)
    assert grid(app)["rows"][1] == {"line": 4, "cells": ["B", "2,25", ""], "flag": "gap"}
    assert [(each["facts"], each["role"]) for each in grid(app)["columns"]] == [
        ("texto livre", ""),
        ("número", "x"),
        ("número · 1 ausente", "y"),
    ]
    assert "4 de 6 linhas em uso" in said(app)
    assert "<td>valor ausente em vendas</td><td>4</td>" in said(app)
    assert "<td>acima da tabela</td><td>1</td>" in said(app)


def test_a_samples_columns_are_translated():
    assert grid(open_app("data", lang="pt"))["columns"][0]["name"] == "idade (anos)"


def test_a_total_is_left_out_and_can_be_fitted_with_one_click():
    app = upload(open_app("data"), "vendas.csv", SALES)
    assert (grid(app)["rows"][-1]["flag"], rows_fitted(app)) == ("total", 4)
    assert rows_fitted(rerun(app.button(key="keep-totals").click())) == 5
    assert rows_fitted(rerun(app.button(key="drop-totals").click())) == 4


def test_an_override_keeps_the_columns_and_the_settings():
    app = upload(open_app("data"), "a.csv", b"a;b;c\n1.234;7;2\n2.345;3;5\n4.567;4;6\n")
    visit = app.session_state["visit"]
    visit.workspace = visit.workspace.with_target("a").with_settings(cost="mae", steps=7)
    assert column(app, "a") == [1234, 2345, 4567]
    rerun(override(rerun(app), "decimal").select("."))
    assert column(app, "a") == [1.234, 2.345, 4.567]
    kept = workspace(app)
    assert (kept.target, kept.features, kept.settings.cost) == ("a", ("b",), "mae")
    rerun(override(app, "header").select(0))
    assert (workspace(app).target, workspace(app).settings.steps) == ("x3", 7)
    assert override(app, "decimal").value == "."


def test_a_declared_separator_is_shown():
    app = upload(open_app("data"), "a.csv", b"sep=:\na:b\n1:2\n3:5\n4:4\n")
    assert override(app, "separator").options[0] == ": (auto)"


def test_a_refused_override_keeps_the_data():
    app = upload(open_app("data"), "vendas.csv", SALES)
    before = workspace(app)
    rerun(override(app, "separator").select("|"))
    assert workspace(app) is before
    assert ["could not be used" in error.value for error in app.error] == [True]
    rerun(app.button(key="dismiss-refused").click())
    assert not app.error
    assert override(app, "separator").value == ""


def test_a_workbook_refused_for_its_first_sheet_reaches_the_choice_of_sheet():
    book = workbook(capa=[["ano"], *[[2024]] * 5], dados=[["x", "y"], [1, 2.5], [3, 4.5], [4, 9]])
    app = upload(open_app(), "a.xlsx", book)
    assert workspace(app).source.kind == "sample"
    rerun(app.switch_page("pages/data.py"))
    rerun(override(app, "sheet").select("dados"))
    assert column(app, "y") == [2.5, 4.5, 9]
    assert not app.error


@pytest.mark.parametrize(
    ("content", "offered"),
    [
        (b'[{"x": 1.234, "y": 2}, {"x": 2, "y": 5}, {"x": 4, "y": 6}]', []),
        (b'[{"x": "1.234", "y": 2}, {"x": "2", "y": 5}, {"x": "4", "y": 6}]', ["decimal"]),
        (workbook(a=[["x", "y"], [1.5, 2], [2, 5], [4, 6]]), ["decimal", "header"]),
        (zipped({"a.csv": SALES, "b.csv": SALES}), ["sheet", "separator", "decimal", "header"]),
    ],
    ids=["typed", "numbers as text", "workbook", "zip"],
)
def test_only_the_choices_that_apply_to_a_format_are_offered(content, offered):
    app = upload(open_app("data"), "a", content)
    assert workspace(app).source.kind == "upload"
    choices = [override(app, each).key for each in (*offered, "transpose")]
    assert [box.key for box in app.main.selectbox] == choices


@pytest.mark.parametrize("content", [b"", b"a,b\n", b"%PDF-1.7", b"PK\x03\x04 broken"])
def test_a_hopeless_file_is_offered_no_choices(content):
    app = upload(open_app("data"), "a.csv", content)
    assert len(app.error) == 1
    assert not app.main.selectbox
    assert workspace(app).source.kind == "sample"


def test_a_typed_table_is_used_until_it_is_undone():
    app = upload(open_app("data", lang="pt"), "vendas.csv", SALES)
    rerun(app.button(key="paste").click())
    app.text_area(key=key(app, "pasted-text")).set_value("só um título")
    rerun(app.button(key="use-pasted").click())
    assert app.error
    assert app.text_area(key=key(app, "pasted-text")).value == "só um título"
    app.text_area(key=key(app, "pasted-text")).set_value(
        "horas  preço\n1,5 1.200\n3 2.500\n4,5 3.100"
    )
    rerun(app.button(key="use-pasted").click())
    assert (column(app, "horas"), column(app, "preço")) == ([1.5, 3, 4.5], [1200, 2500, 3100])
    rerun(app.button(key="undo").click())
    assert workspace(app).source.name == "vendas.csv"


def test_a_large_table_is_shown_a_page_at_a_time():
    names = ",".join(f"c{place}" for place in range(60))
    rows = (",".join(str(row * place % 97) for place in range(60)) for row in range(450))
    app = upload(open_app("data"), "a.csv", "\n".join([names, *rows]).encode())
    assert (len(grid(app)["rows"]), len(grid(app)["columns"])) == (100, 25)
    rerun(app.text_input(key="go-to:en").set_value("333"))
    rerun(app.selectbox(key="column_page:en").select(2))
    assert grid(app)["rows"][0]["line"] == 302
    assert grid(app)["columns"][-1]["name"] == "c59"


def test_the_list_of_gaps_is_bounded():
    rows = (f"{row},{row * 1.5 if row % 3 else ''}" for row in range(900))
    (gaps,) = lines_with_gaps(uploaded("\n".join(["x,y", *rows]).encode()), ENGLISH)
    assert gaps.ranges[:2] == [(2, 2), (5, 5)]
    assert (gaps.count, gaps.unlisted) == (300, 300 - MOST_RANGES)


def test_an_empty_drawing_has_a_row_to_type_in():
    app = rerun(open_app("data").button(key="blank_classes").click())
    assert (grid(app)["rows"], grid(app)["nextLine"]) == ([], 1)


def test_a_drawing_stays_one_and_shows_its_new_points():
    block = [["1", "2", "a"], ["-40", "3", "B"], ["5", "250,5", "c"]]
    drawn = with_typed(blank(with_classes=True), 1, 0, block, ",")
    sketch = editable_sketch(Results(drawn, ENGLISH))
    left, right, bottom, top = sketch.window
    assert drawn.is_on_canvas
    assert (sketch.slots.tolist(), drawn.settings.cost) == ([0, 1, 2], "cross_entropy")
    assert (left < -40, right, bottom, top > 250.5) == (True, 10, 0, True)
    assert without_rows(drawn, range(3), ".").source.table.frame.empty


@pytest.mark.parametrize(
    ("cells", "key"),
    [
        (["1", "", "A"], "data.error.incomplete_point"),
        (["um", "2", "A"], "data.error.incomplete_point"),
        (["1", "2", "7"], "data.error.unknown_class"),
        (["1e300", "2", "A"], "error.too_large"),
    ],
)
def test_a_point_that_could_not_be_drawn_is_refused(cells, key):
    with pytest.raises(InputError) as refused:
        with_typed(blank(with_classes=True), 1, 0, [cells], ".")
    assert refused.value.key == key


def test_editing_a_sample_leaves_it_whole_for_others():
    sample = Workspace.of_sample("penguins")
    edited = without_rows(sample, [0], ".")
    assert (len(sample.source.table.frame), len(edited.source.table.frame)) == (344, 343)
    assert edited.source.kind != "sample"


def test_a_file_with_one_class_is_told_so():
    app = upload(open_app("data"), "a.csv", b"x;y\n1,5;sim\n2,5;sim\n4;sim\n")
    assert "` y ` has one value or class" in app.error[0].value


def test_removing_the_last_word_makes_a_column_of_numbers():
    mixed = uploaded(b"m,y\n1.5,1\n2.3,2\n1.5,4\nlost,5\nlost,7\nlost,8\nlost,9\n")
    assert not mixed.source.table.column("m").numeric
    table = without_rows(mixed, range(3, 7), ".").source.table
    assert table.frame["m"].tolist() == [1.5, 2.3, 1.5]
    assert not any(note.important for note in table.notes)


@pytest.mark.parametrize("page", [(), ("data",)])
def test_a_gap_code_can_be_kept_and_emptied_again(page):
    content = b"x;y\n-200;1,5\n3;2\n5;4\n-200;3\n8;7\n6;5\n4;4,5\n"
    app = upload(open_app(*page), "a.csv", content)
    assert workspace(app).source.table.column("x").gaps == 2
    assert "-200" in app.warning[0].value
    rerun(app.button(key="keep-gap-codes").click())
    assert column(app, "x") == [-200, 3, 5, -200, 8, 6, 4]
    rerun(app.button(key="empty-gap-codes").click())
    assert workspace(app).source.table.column("x").gaps == 2
