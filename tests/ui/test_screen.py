import html
import re
from urllib.parse import parse_qsl, urlsplit

import numpy as np
import pytest

from costlib.views import registry
from tests.ui.driver import edit_stage, key, open_app, payloads, rerun, said, scenes, workspace


def panels(app, page="explorer"):
    return [panel["kind"] for panel in scenes(app)[page]["panels"]]


def frame(app):
    return next(each["frame"] for each in payloads(app, "costscape_stage") if "frame" in each)


def pick(app, source):
    return rerun(app.selectbox(key=key(app, "source")).set_value(source))


def groups(app):
    return [group.label for group in app.sidebar.expander if group.label != "More conventions"]


@pytest.mark.parametrize(
    ("query", "shown"),
    [
        ({}, ["fit", "surface", "curve", "contour"]),
        ({"panels": "contour,fit"}, ["contour", "fit"]),
        ({"panels": " Curve,curve,<b>"}, ["curve"]),
        ({"panels": "nonsense", "mode": "nonsense"}, ["fit", "surface", "curve", "contour"]),
        ({"panels": "predicted,confusion"}, ["predicted", "fit"]),
        ({"mode": "present"}, ["contour"]),
        ({"mode": "embed"}, ["fit", "contour"]),
    ],
)
def test_the_address_chooses_the_panels(query, shown):
    assert panels(open_app(**query)) == shown
    assert panels(open_app("compare", **query), "compare") == shown


def test_the_menu_has_the_views_that_apply():
    app = open_app()
    for sample, extra in (("line", ["predicted"]), ("iris", ["confusion"])):
        views = scenes(pick(app, f"sample:{sample}"))["explorer"]["views"]
        assert [view["name"] for view in views][4:8] == ["slope", "steps", "loss", *extra]


def test_a_new_view_is_one_entry(monkeypatch):
    panel = {"id": "own", "kind": "confusion", "title": "Mine", "figure": None, "layers": []}
    monkeypatch.setitem(registry.VIEWS, "confusion", registry.View(lambda _: [panel]))
    app = edit_stage(open_app(), rate=0.0123, panels=["confusion", "curve"])
    assert scenes(app)["explorer"]["panels"][0].items() >= panel.items()


def test_links_and_the_iframe_keep_the_panels_and_a_hidden_answer():
    app = edit_stage(open_app(), panels=["curve"], hidden=True, rate=0.01)
    assert "Exact optimum" not in said(app)
    app.session_state["share"] = True
    (box,) = payloads(rerun(app), "costscape_link")
    framed = html.unescape(re.search('src="(.*?)"', box["iframe"])[1])
    for link, mode in ((box["link"], ""), (framed, "embed")):
        opened = open_app(**dict(parse_qsl(urlsplit(link).query)))
        assert (panels(opened), frame(opened)["mode"]) == (["curve"], mode)
        assert frame(opened)["values"]["hidden"]
        assert workspace(opened).settings.learning_rate == 0.01


def test_a_folded_group_says_what_it_holds():
    app = open_app()
    assert groups(app)[1:] == [
        "No regularisation",
        "**Model** a line",
        "**Training** plain, 200 steps",
    ]
    rerun(pick(app, "sample:curve").text_input(key=key(app, "run-l2")).set_value("0.5"))
    assert groups(app) == [
        "No rows held out",
        "L2 regularisation, λ = 0.5",
        "**Model** degree 3, standardised",
        "**Training** plain, 200 steps",
    ]


def test_the_start_can_be_typed():
    app = open_app()
    rerun(app.text_input(key=key(app, "run-start")).set_value("w = -20, b = 70"))
    x, y = workspace(app).source.table.frame.to_numpy().T
    first = scenes(app)["explorer"]["tracks"][0]["costs"][0]
    assert first == pytest.approx(np.mean((70 - 20 * x - y) ** 2), rel=1e-5)
    assert app.text_input(key=key(app, "run-start")).value == "-20, 70"


def test_each_set_up_shows_what_its_sentence_says():
    app = pick(open_app(), "set-up:high_rate")
    assert "Diverged" in said(app)
    assert "red stripes" in said(edit_stage(app, rate=0.4))
    assert "Diverged" not in said(app)
    assert "The valley is narrow" in said(pick(app, "set-up:narrow_valley"))
    assert "Reached the minimum" in said(
        rerun(app.toggle(key(app, "run-standardize")).set_value(True))
    )
    assert "separated perfectly" in said(pick(app, "set-up:separable"))
    assert ":material/visibility:" not in said(pick(app, "sample:line"))
    assert "two lines" in said(pick(app, "set-up:outlier"))
    assert [run.cost for run in workspace(app).comparison] == ["mse", "mae"]


def test_a_presented_comparison_has_the_controls_of_the_run_that_is_picked():
    app = open_app("compare", mode="present")
    for values in ({"run": "2"}, {"rate": 0.01}, {"cost": "mae"}):
        edit_stage(app, "compare", **values)
    runs = workspace(app).comparison
    assert [run.cost for run in runs] == ["mse", "mse", "mae"]
    assert runs[2].learning_rate == frame(app)["rate"]["value"] == 0.01


def test_a_presented_set_up_keeps_its_point():
    app = edit_stage(pick(open_app(), "set-up:separable"), mode="present")
    assert panels(app) == ["fit", "curve"]
    assert "separated perfectly" in frame(app)["verdict"]
    assert "weights grow" in frame(app)["note"]
