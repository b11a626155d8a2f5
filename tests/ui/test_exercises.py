import pytest

from costlib import make_exercises
from costlib.exercises.making import KINDS
from tests.ui.driver import key, open_app, rerun, said, workspace
from tests.ui.test_explorer import select, type_in


def answer(app, problem, values):
    for place, value in enumerate(values):
        type_in(app, f"answer-{problem}-{place}", f"{value:.4f}".removesuffix(".0000"))
    return app


@pytest.mark.parametrize("kind", KINDS)
def test_a_linked_problem_is_marked_solved_and_opened_in_the_explorer(kind):
    ((exercise,),), problem = make_exercises([kind], seed=7, course="ng"), f"{kind}-7-ng"
    app = answer(open_app("exercises", problem=problem), problem, exercise.answers.values())
    assert "All right!" in said(app)
    assert "cs-lines" in said(rerun(app.button(key=f"solution-{problem}").click()))
    rerun(app.button(key="practice-explore").click())
    assert workspace(app).settings.start == exercise.run.settings.start
    if exercise.run.settings.steps:
        assert workspace(app).settings.learning_rate == exercise.run.learning_rate


def test_a_slip_gets_the_reason_of_check_my_work():
    ((exercise,),) = make_exercises(["gradient"], seed=3)
    cost, *slopes = exercise.answers.values()
    app = open_app("exercises", problem="gradient-3")
    assert "added up" in said(answer(app, "gradient-3-", [3 * cost, *slopes]))


def test_what_went_well_is_remembered():
    ((exercise,),) = make_exercises(["rate"], seed=3)
    app = answer(open_app("exercises", problem="rate-3"), "rate-3-", exercise.answers.values())
    assert "limit 1/1" in said(rerun(app.button(key="practice-weakest").click()))
    assert app.selectbox(key=key(app, "practice-kind")).value != "rate"


def test_a_damaged_link_gives_another_problem():
    assert "incomplete" in open_app("exercises", problem="essay-x").error[0].value


def test_a_teacher_sees_a_variant_in_the_sheets_language_and_cannot_ask_for_too_many():
    app = open_app("exercises")
    rerun(app.segmented_control(key=key(app, "exercises-for")).set_value("teacher"))
    assert "Versão 1" in said(select(app, "class-language", "pt-BR"))
    assert len(app.get("download_button")) == 4
    assert "supervised tests" in said(app)
    assert "1 to 500" in type_in(app, "class-variants", "501").error[0].value
