import numpy as np
import pytest

import costlib
from costlib.export.saved import read_file
from costlib.export.saved.file import write_file
from costlib.text import ENGLISH
from costlib.views.registry import VIEWS
from costlib.workspace import Workspace
from costlib.workspace.results.results import Results
from tests.ui.driver import edit_stage, key, open_app, rerun, said, scenes, workspace
from tests.ui.test_explorer import final_cost, select, type_in

AWKWARD = ["-r^2", "0", "exp(r^2/1e4)", "ln(r^2)", "sqrt(|r|)", "r^2 - 1000", "r^100/1e99"]
AWKWARD += ["sin(r)", "-ln(1 + |r|)", "sign(r)^2", "p - y ln(p + 1)", "1/(r^2 + 1)", "r^2/y"]


def editor(page=None):
    return select(open_app(page), "compared-cost" if page else "run-cost", "typed")


def test_it_starts_from_the_cost_in_use():
    app = select(open_app(), "run-cost", "huber")
    before = final_cost(app)
    select(app, "run-cost", "typed")
    assert workspace(app).settings.cost.formula.startswith("where(|r| <= δ")
    assert final_cost(app) == pytest.approx(before, rel=1e-3)


def test_a_mistake_stays_in_the_field_over_the_last_good_run():
    app = type_in(editor(), "run-formula", "|r|")
    before = final_cost(app)
    type_in(app, "run-formula", "ln(cosj(r))")
    assert "character 4" in said(app)
    assert app.text_input(key=key(app, "run-formula")).value == "ln(cosj(r))"
    assert (final_cost(app), workspace(app).settings.cost.formula) == (before, "|r|")
    assert "character" not in said(type_in(app, "run-formula", "ln(cosh(r))"))


def test_a_constant_has_a_control_and_is_saved():
    app = type_in(type_in(editor(), "run-formula", "k r^2"), "run-formula-of-k", "2,5")
    x, y = workspace(app).source.table.frame.to_numpy().T
    assert final_cost(app) == pytest.approx(2.5 * np.polyfit(x, y, 1, full=True)[1][0] / len(x))
    assert read_file(write_file(workspace(app))).settings.cost == costlib.TypedLoss("k r^2", k=2.5)


def test_mending_a_typing_mistake_keeps_a_constants_value():
    app = type_in(type_in(editor(), "run-formula", "k r^2"), "run-formula-of-k", "2,5")
    type_in(type_in(app, "run-formula", "j r^2 + 1"), "run-formula", "k (y - y_pred)^2 + 1")
    assert workspace(app).settings.cost == costlib.TypedLoss("k (y - p)^2 + 1", k=2.5)


def test_the_true_derivative_shows_only_on_request():
    app = editor()
    assert r"\partial" not in said(app)
    assert r"\partial" in said(rerun(app.button(key="run-show-derivative").click()))
    assert r"\partial" not in said(type_in(app, "run-formula", "r^4"))


def test_a_derivative_is_checked():
    app = type_in(editor(), "run-derivative", "r")
    assert "0.5 times the true derivative" in said(app)
    assert scenes(app)["check"]["panels"]


@pytest.mark.parametrize("formula", AWKWARD)
@pytest.mark.few_cases(4)
def test_an_awkward_loss_has_every_view_and_export(formula):
    app = edit_stage(type_in(editor(), "run-formula", formula), inspect=True)
    assert workspace(app).settings.cost.formula == formula
    for first in range(0, len(VIEWS), 4):
        assert scenes(edit_stage(app, panels=list(VIEWS)[first:]))["explorer"]["panels"]
    run = Results(workspace(app), ENGLISH).run(workspace(app).settings)
    assert formula in costlib.export.script(run)
    assert all(draw(run).data for draw in (costlib.figures.curve, costlib.figures.fit))
    assert len(scenes(rerun(app.switch_page("pages/compare.py")))["compare"]["tracks"]) == 3


def test_compare_overlays_the_losses():
    app = edit_stage(
        type_in(editor("compare"), "compared-formula", "|r|"), "compare", panels=["loss"]
    )
    typed, _, squared, *_ = scenes(app)["compare"]["panels"][0]["figure"]["data"]
    assert typed["y"] == pytest.approx(np.abs(typed["x"]), rel=1e-3)
    assert squared["y"] == pytest.approx(np.square(squared["x"]), rel=1e-3)


def test_the_offline_page_says_what_was_typed():
    made = Workspace.of_sample("line").with_settings(cost=costlib.TypedLoss("where(r<0, -r, r)"))
    page = costlib.export.html(Results(made, ENGLISH).run(made.settings))
    assert "ℓ = where(r&lt;0, -r, r)" in page
