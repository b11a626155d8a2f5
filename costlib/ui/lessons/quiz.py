"""Asks a lesson's questions, marks each answer, and shows the working."""

import secrets

import streamlit as st

from costlib.exercises.questions import Question, exercises, questions, sentence_for
from costlib.text import Translator
from costlib.ui.controls.widgets import action
from costlib.ui.lessons.controls import control_row, kept
from costlib.ui.lessons.typed_numbers import read_exactly
from costlib.ui.practice.problem import Attempt, ask
from costlib.ui.session.edits import section


def _fresh_seed() -> int:
    return 1 + secrets.randbelow(2**32)


@section
def quiz(lesson: str, t: Translator) -> None:
    seed = kept(f"quiz-{lesson}", 0)
    seed.set(seed.value or _fresh_seed())
    short = questions(lesson, seed.value, t)
    for index, question in enumerate(short):
        _ask(question, index + 1, f"{lesson}-{seed.value}-{index}", t)
    for number, exercise in enumerate(exercises(lesson, seed.value), len(short) + 1):
        with st.container(border=True, key=f"exercise-{number}"):
            st.markdown(f"**{number}.** {t(f'exercise.{exercise.kind}.title')}")
            attempt = kept(f"attempt-{lesson}-{number}", Attempt())
            ask(exercise, f"{lesson}-{seed.value}-{number}", attempt, t)
    again, icon = t("lesson.quiz.again"), ":material/refresh:"
    action(again, "quiz-again", lambda: seed.set(_fresh_seed()), icon=icon)


def _ask(question: Question, number: int, name: str, t: Translator) -> None:
    reply = kept(f"reply-{name}", "")
    st.session_state.setdefault(f"reply-{name}", reply.value)
    with st.form(f"question-{name}"):
        st.markdown(f"**{number}.** {t(f'lesson.question.{question.name}')}")
        st.latex(question.given)
        with control_row():
            label = t("lesson.quiz.answer")
            # A form sends its fields only with its button, so they are not in the journal.
            text = st.text_input(  # noqa: TID251
                label, key=f"reply-{name}", width=150, autocomplete="off", persist_state="session"
            )
            checked = st.form_submit_button(t("lesson.quiz.check"), key=f"check-{name}")
        if checked and text != reply.value:
            reply.set(text)
            # Only a run of the whole page sends the browser its copy.
            st.rerun()
        if text.strip() or checked:
            _mark(question, text, t)


def _mark(question: Question, text: str, t: Translator) -> None:
    reply = read_exactly(text)
    if reply is None:
        st.info(t("lesson.quiz.not_a_number"), icon=":material/info:")
        return
    verdict = question.verdict(reply)
    if verdict == "right":
        st.success(t("lesson.quiz.right"), icon=":material/check_circle:")
    else:
        hint = t(sentence_for(verdict))
        st.warning(f"{t('lesson.quiz.wrong')} {hint}", icon=":material/cancel:")
    for step in question.working:
        st.latex(step)
