import io
import json
import zipfile
from dataclasses import replace
from urllib.parse import parse_qsl, urlsplit

import numpy as np
import pandas as pd
import pytest

from costlib.export.saved import read_link, write_file, write_link
from costlib.ui.sharing import downloads, link
from costlib.workspace import Settings, Workspace
from costlib.workspace.editing.drawing import blank
from tests.export.test_saved import FIXTURES, LINKS
from tests.ui.driver import key, open_app, rerun, said, scenes, upload, workspace

IRIS = Workspace.of_sample("iris").with_settings(steps=30, log_base=2, batch_size=8, seed=5)


def with_control(app, widget=None):
    """A browser would report the open control with every rerun."""
    app.session_state["share"] = True
    return rerun(widget or app)


def link_box(app):
    boxes = [json.loads(part.proto.json) for part in app.get("bidi_component")]
    return next((box for box in boxes if "link" in box), None)


def linked(app):
    return read_link(dict(parse_qsl(urlsplit(link_box(app)["link"]).query)))


def in_address(app):
    return {name: "".join(app.query_params[name]) for name in "wv" if name in app.query_params}


def offered(app):
    return [button.proto.label for button in app.get("download_button")]


def open_file(app, content):
    with_control(app)
    zone = app.file_uploader(key=f"workspace-{app.session_state['workspace-round']}")
    return rerun(zone.upload("saved.json", content))


def with_table(rows):
    frame = pd.DataFrame(np.random.default_rng(0).normal(size=(rows, 2)), columns=["x", "y"])
    return upload(open_app(), "mine.csv", frame.round(4).to_csv(index=False).encode())


def test_nothing_is_made_before_it_is_asked_for(monkeypatch):
    made = []
    for name in ("write_file", "run_page", "standalone_script", "to_csv", "csv_file"):
        monkeypatch.setattr(downloads, name, lambda *given: made.append(given))
    monkeypatch.setattr(link, "write_link", made.append)
    app = open_app()
    assert not made
    assert not offered(app)
    assert "Python script" in offered(with_control(app))
    assert made == [workspace(app)]


def test_very_many_examples_come_in_a_zip(monkeypatch):
    offers = {}
    monkeypatch.setattr(downloads, "_MOST_CSV_BYTES", 100)
    monkeypatch.setattr(
        downloads, "_download", lambda _, make, name, __: offers.update({name: make})
    )
    with_control(open_app(**write_link(Workspace.of_sample("blobs"))))
    with zipfile.ZipFile(io.BytesIO(offers["costscape_examples.zip"]())) as archive:
        examples = pd.read_csv(archive.open("costscape_examples.csv"))
    np.testing.assert_allclose(examples.filter(like="P(").sum(axis=1), 1)
    assert len(examples) == len(Workspace.of_sample("blobs").source.table.frame)


def test_a_sample_gets_its_link_at_once_without_the_senders_language():
    app = with_control(open_app(lang="pt-BR", **write_link(IRIS)))
    assert linked(app) == IRIS
    assert "lang" not in dict(parse_qsl(urlsplit(link_box(app)["link"]).query))
    assert link_box(app)["code"].startswith("data:image/png")


def test_own_data_enters_a_link_only_at_the_press_of_a_button():
    app = with_control(upload(open_app(), "a.csv", b"name,x,y\nAna,1,3\nBia,5,9\nEva,2,4.5\n"))
    assert "will carry your table (3 columns, 3 rows)" in said(app)
    assert link_box(app) is None
    with_control(app, app.button(key="share-create").click())
    assert list(linked(app).source.table.frame) == ["name", "x", "y"]
    with_control(app, app.checkbox(key=key(app, "share-only-used")).check())
    assert link_box(app) is None
    with_control(app, app.button(key="share-create").click())
    assert list(linked(app).source.table.frame) == ["x", "y"]
    assert not in_address(app)


@pytest.mark.parametrize(("rows", "limit"), [(300, "a QR code"), (3000, "a link")])
def test_too_much_data_is_offered_as_a_file(rows, limit):
    app = with_control(with_table(rows))
    with_control(app, app.button(key="share-create").click())
    assert f"too much for {limit}" in said(app)
    assert "code" not in (link_box(app) or {})
    assert (link_box(app) is None) == (limit == "a link")
    assert offered(app).count("Save workspace (JSON)") == 2
    assert ("A ZIP" in said(app)) == (rows > 1000)


@pytest.mark.parametrize("with_classes", [False, True])
def test_an_empty_drawing_can_be_shared_but_not_exported(with_classes):
    app = with_control(open_app(**write_link(blank(with_classes))))
    assert "nothing to export" in said(app)
    assert offered(app) == ["Save workspace (JSON)"]
    assert linked(with_control(app, app.button(key="share-create").click())).is_on_canvas


@pytest.mark.parametrize("page", [None, "compare", "data"])
@pytest.mark.parametrize("query", LINKS)
def test_version_1_links_open_on_every_page(query, page):
    app = open_app(page, **query)
    assert not app.error
    assert workspace(app).settings == read_link(query).settings


def test_a_comparison_travels():
    sent = replace(IRIS, comparison=(IRIS.settings, IRIS.settings.changed(optimizer="adam")))
    app = open_app("compare", **write_link(sent))
    assert len(scenes(app)["compare"]["tracks"]) == 2
    with_control(app)
    assert urlsplit(link_box(app)["link"]).path == "/compare"
    assert linked(app) == sent


def test_the_address_follows_later_changes_and_an_old_one_undoes_none():
    app = open_app(**write_link(IRIS))
    rerun(app.selectbox(key=key(app, "run-optimizer")).select("adam"))
    assert read_link(in_address(app)) == workspace(app) == IRIS.with_settings(optimizer="adam")
    app.query_params.update(write_link(IRIS))
    assert workspace(rerun(app)).settings.optimizer == "adam"


def test_own_data_takes_the_link_out_of_the_address():
    app = upload(open_app(**write_link(IRIS)), "a.csv", b"x,y\n1,3\n5,9\n2,4.5\n")
    assert not in_address(app)
    app = open_app(**write_link(IRIS))
    rerun(app.button(key="blank_line").click())
    assert not in_address(app)


@pytest.mark.parametrize(
    ("query", "words"),
    [
        ({"w": LINKS[0]["w"][:40]}, "incompleto"),
        ({**LINKS[0], "v": "99"}, "versão mais nova"),
        (write_link(replace(IRIS, settings=Settings("mse"))), "espécie"),
    ],
)
def test_a_bad_link_is_explained_and_changes_nothing(query, words):
    app = open_app(lang="pt-BR", **query)
    assert words in app.error[0].value
    assert workspace(app) == Workspace.of_sample("line")
    assert not in_address(app)
    assert not rerun(app.button(key="blank_line").click()).error


def test_a_file_opens_and_a_bad_one_leaves_the_work_alone():
    app = open_file(open_app(), (FIXTURES / "workspace_v1.json").read_bytes())
    opened = workspace(app)
    assert (opened.source.name, opened.settings.optimizer) == ("notas.csv", "adam")
    assert "incomplete" in open_file(app, write_file(IRIS)[:-9]).error[0].value
    assert workspace(app) is opened
