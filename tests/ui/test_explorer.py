import numpy as np
import pytest

from costlib.core.minimum import minimum
from costlib.ui.explorer import scene
from tests.ui.driver import edit_stage, key, open_app, rerun, said, scenes, upload, workspace

HOUSES = b"area,price\n50,150\n80,240\n,99\n120,370\n"


def final_cost(app):
    return scenes(app)["explorer"]["finalCost"]


def type_in(app, name, text):
    return rerun(app.text_input(key=key(app, name)).set_value(text))


def select(app, name, value):
    return rerun(app.selectbox(key=key(app, name)).set_value(value))


def test_it_opens_on_a_sample_that_reaches_its_minimum():
    app = open_app()
    x, y = workspace(app).source.table.frame.to_numpy().T
    assert final_cost(app) == pytest.approx(np.mean((np.polyval(np.polyfit(x, y, 1), x) - y) ** 2))
    assert "Reached the minimum" in said(app)


def test_an_upload_starts_a_descent_and_counts_its_gaps():
    app = upload(open_app(), "houses.csv", HOUSES)
    assert final_cost(app) == pytest.approx(4.054054)
    assert said(app).count("price = 3.149·area −\u00a09.054") == 2
    assert "3 rows · 1 more with missing values" in [
        link.proto.label for link in app.get("page_link")
    ]


@pytest.mark.parametrize(
    ("targets", "cost"),
    [
        ("sim não sim não não sim sim não não", "binary_cross_entropy"),
        ("1 2 3 1 2 3 3 2 1", "cross_entropy"),
        ("1.5 2 3 4 7 6 5 9 8", "mse"),
    ],
)
def test_an_upload_gets_a_fitting_cost(targets, cost):
    rows = "".join(f"{x * x}.5,{y}\n" for x, y in enumerate(targets.split()))
    assert workspace(upload(open_app(), "a.csv", f"x,y\n{rows}".encode())).settings.cost == cost


def test_a_refusal_is_said_in_portuguese_and_loses_nothing():
    app = select(upload(open_app(lang="pt-BR"), "h.csv", HOUSES), "source", "sample:penguins")
    before = workspace(app)
    select(app, "run-cost", "cross_entropy")
    assert "é para classificação" in app.error[0].value
    assert "não é um número" in edit_stage(app, rate="rápido").error[0].value
    assert "de 1 a 100\u202f000" in type_in(app, "run-steps", "0").error[0].value
    assert workspace(app) == before
    assert final_cost(select(app, "source", "own:1")) == pytest.approx(4.054054)


def test_a_diverged_run_is_explained_and_its_button_cures_it():
    app = upload(open_app(), "houses.csv", HOUSES)
    rerun(app.toggle(key=key(app, "run-standardize")).set_value(False))
    assert "Diverges for α > 0.0001287" in said(app)
    assert "0.01 is above this data's limit of 0.0001287" in said(edit_stage(app, rate="0,01"))
    rerun(next(button for button in app.button if button.label == "Standardise").click())
    assert final_cost(app) == pytest.approx(4.054054)


def test_the_base_changes_the_unit_and_says_that_the_rate_was_rescaled():
    app = open_app()
    assert app.button_group(key=key(app, "run-base")).disabled
    nats = final_cost(select(app, "source", "sample:overlapping"))
    rerun(app.button_group(key=key(app, "run-base")).set_value("2"))
    assert final_cost(app) == pytest.approx(nats / np.log(2))
    assert r"\log_{2}" in said(app)
    assert "a factor of 0.6931" in said(app)


def test_a_change_of_language_keeps_the_work():
    app = select(open_app(), "run-cost", "mae")
    rerun(app.button_group(key=key(app, "language")).set_value("pt-BR"))
    assert app.title[0].value == "Erro absoluto médio (MAE)"
    assert "idade (anos)" in said(app)


def test_one_visitor_never_sees_anothers_data():
    upload(open_app(), "private.csv", HOUSES)
    other = open_app()
    assert "private.csv" not in other.selectbox(key=key(other, "source")).options


def test_the_descent_does_not_wait_for_a_slow_minimum(monkeypatch):
    monkeypatch.setattr(minimum, "_SLOW_ROWS", 2)
    app, shown = upload(open_app(), "houses.csv", HOUSES), []
    monkeypatch.setattr(scene, "main_stage", lambda _, scene, *more: shown.append(scene))
    select(app, "run-cost", "mae")
    assert ["minimum: " in scene for scene in shown] == [False, True]
    assert "Exact optimum · J = 1.429" in said(app)


def test_a_second_upload_leaves_the_first_in_the_menu():
    app = upload(open_app(), "a.csv", b"x,y\n1,2.5\n2,4\n3,7\n")
    upload(app, "a.csv", b"x,y\n1,2.5\n2,4\n")
    assert app.selectbox(key=key(app, "source")).options[:2] == ["a.csv (2)", "a.csv"]
    assert len(workspace(select(app, "source", "own:1")).source.table.frame) == 3


def test_no_rate_is_called_safe_with_batches():
    app = open_app()
    assert "Diverges for α > 0.4872." in said(app)
    rerun(app.text_input(key=key(app, "run-batch_size")).set_value("1"))
    assert "Diverges for α >" not in said(app)
    assert "Stable for α <" not in said(app)


def test_a_totals_row_is_warned_of_only_while_the_fit_uses_it():
    rows = "city,area,price\nRio,50,150.5\nNatal,80,240\nRio,120,370\nNatal,60,190\n"
    app = upload(open_app(), "a.csv", f"{rows},310,950.5\n".encode())
    assert "summarises" not in said(app)
    rerun(app.multiselect(key=key(app, "features")).set_value(["area"]))
    assert "summarises the other rows" in said(app)


def test_a_cure_names_its_changes_and_advice_says_that_it_is_another_problem():
    app = select(open_app(), "source", "sample:iris")
    cure, advice = (button for button in app.button if button.key.startswith("fix-"))
    assert (cure.label, advice.label) == ("Use momentum", "Add L2 regularisation (another problem)")
    assert "Came very close" in said(rerun(cure.click()))
