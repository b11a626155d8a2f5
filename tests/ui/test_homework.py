from urllib.parse import parse_qsl, urlsplit

import pytest

from costlib.export.saved import read_link, write_link
from tests.ui.driver import key, open_app, payloads, rerun, said, scenes, workspace
from tests.ui.test_explorer import select, type_in


def state(app, text, name="homework-data"):
    return rerun(app.text_area(key=key(app, name)).set_value(text))


def homework(text="x = 1, 2, 3\ny = 2, 4, 5", **query):
    return state(open_app("homework", course="ng", **query), text)


def mark(app, name):
    return app.text_input(key=key(app, f"answer-{name}")).label.split()[-1]


def test_a_wrong_answer_gets_its_reason_on_the_students_own_numbers():
    app = type_in(type_in(homework(), "answer-1-params-1", "0.3667"), "answer-1-params-0", "0.76")
    assert (mark(app, "1-params-1"), mark(app, "1-params-0")) == ("right", "wrong")
    assert "another's new value" in said(app)
    assert "(−2·1 − 4·2 − 5·3)/3" in said(app)
    assert "0.8333" not in said(app)
    *_, theirs = scenes(app)["homework"]["panels"][0]["figure"]["data"]
    assert (theirs["x"], theirs["y"]) == ([0, 0.76], [0, 0.3667])


def test_a_convention_is_adopted_with_one_press():
    app = type_in(homework(), "answer-0-cost-0", "15")
    assert "your course may be right" in said(app)
    rerun(app.button(key="switch-0-cost-half").click())
    assert (workspace(app).settings.cost, mark(app, "0-cost-0")) == ("mse", "right")


def test_the_right_values_come_a_line_at_a_time():
    app = homework()
    counts = [said(rerun(app.button(key="show-1").click())).count("<div>") for _ in range(5)]
    assert counts == [1, 2, 3, 4, 5]
    assert "0.8333" in said(app)


def test_no_reason_is_invented():
    app = type_in(homework(), "answer-1-params-0", "0.9127")
    assert "No common slip" in said(app)
    assert "∂J/∂θ1 = (−2·1 − 4·2 − 5·3)/3" in said(app)


def test_text_that_is_no_number_is_refused_and_kept():
    app = type_in(homework(), "answer-0-cost-0", "<b>seven</b>")
    assert "` <b>seven</b> ` is not a number" in app.error[0].value
    assert app.text_input(key=key(app, "answer-0-cost-0")).value == "<b>seven</b>"
    state(app, "x = 1, 2\ny = 1 +")
    assert app.text_area(key=key(app, "homework-data")).value == "x = 1, 2\ny = 1 +"
    assert workspace(app).homework.answers


def test_answers_travel_in_a_link():
    app = state(type_in(homework(), "answer-1-params-0", "0.76"), "7.5 1.5098", "homework-printout")
    assert read_link(write_link(workspace(app))).homework == workspace(app).homework
    app.session_state["share"] = True
    rerun(rerun(app).button(key="share-create").click())
    (box,) = payloads(app, "costscape_link")
    opened = open_app("homework", **dict(parse_qsl(urlsplit(box["link"]).query)))
    assert mark(opened, "1-params-0") == "wrong"


@pytest.mark.parametrize(
    ("text", "field", "right"),
    [
        ("(w - 3)^2", "1-params-0", "1.4"),
        ("J(w) = 0,5(w-3)^2", "1-params-0", "1,2"),
        ("{(1,2),(2,4),(3,5)}", "0-cost-0", "7.5"),
        ("x = 1, 2, 3, 4\ny = 1, 1, 2, 2", "0-cost-0", "1.25"),
        ("ln(w - 5)", "1-params-0", "9.98"),
        ("x = 1/2; 1; 1,5\ny = 1; 2; 9/2", "0-cost-0", "101/24"),
        ("x = [2]\ny = [3]", "0-cost-0", "4.5"),
        ("x = 2\ny = 5", "1-params-0", "1"),
        ("x = (2, 3), y = 5, alpha = 0.1", "1-params-1", "1.5"),
        ("x = 1, 2, 3, 4\ny = 0, 0, 1, 1", "0-cost-0", "0.6931"),
        ("x1 = 1, 2, 3\nx2 = 0, 1, 5\ny = 2, 4, 5", "1-params-1", "29/30"),
        ("x,y\n1,a\n2,b\n3,c", "0-cost-0", "1,098"),
    ],
)
def test_each_kind_of_exercise(text, field, right):
    assert mark(type_in(homework(text), f"answer-{field}", right), field) == "right"


def test_a_programs_output_names_its_slip_in_portuguese():
    printed = "Iteration 0: Cost 22.5\nIteration 1: Cost 11.68\nIteration 2: Cost 6.1"
    app = state(homework(lang="pt-BR"), printed.replace("11.68", "x"), "homework-printout")
    assert "Seu programa" in said(app)
    app = state(app, "[15.0, 3.01963, 0.64345]", "homework-printout")
    assert "fator 2" in said(app)
    assert "Não" in state(app, "olá", "homework-printout").error[0].value


def test_data_replaces_a_function_and_mending_it_keeps_the_settings():
    app = type_in(homework("J(w,b) = (w-1)^2 + 2b^2"), "homework-start", "3, 1")
    assert mark(type_in(app, "answer-0-cost-0", "6"), "0-cost-0") == "right"
    state(app, "x = 1, 2, 3\ny = 0, 1, 2")
    assert workspace(app).settings.cost == "half_mse"
    select(type_in(app, "homework-l2", "2"), "homework-cost", "cross_entropy")
    settings = workspace(type_in(app, "homework-start", "0.5")).settings
    assert workspace(state(app, "size = 1, 2, 4\ny = 0, 1, 2")).settings == settings
    assert workspace(state(app, "size = 1, 2, 4\ny = 0.5, 1, 2")).settings.cost == "half_mse"
