"""One exercise with its answer fields, as practice and the lessons' quizzes show it."""

from dataclasses import dataclass, replace
from functools import partial

import streamlit as st

from costlib.exercises.exercise import Exercise
from costlib.exercises.marking import Verdict, mark_exercise
from costlib.export.worksheets import inline_picture, rounding_sentence, statement_html
from costlib.text import Translator
from costlib.text.translator import code_span
from costlib.ui.controls.lines import MARKS, show_lines
from costlib.ui.controls.widgets import action, steady_place, text
from costlib.ui.session.kept import Kept


@dataclass(frozen=True)
class Attempt:
    #: The exercise that it belongs to.
    name: str = ""
    texts: tuple[str, ...] = ()
    has_seen_solution: bool = False


def show_statement(exercise: Exercise, t: Translator) -> None:
    statement = exercise.statement(t)
    st.text(f"{statement.text} {rounding_sentence(exercise, t)}")
    if statement.formulas:
        st.markdown(" &emsp; ".join(f"${each}$" for each in statement.formulas))
    rest = replace(statement, text="", formulas=())
    if rest.table or rest.picture:
        st.html(statement_html(rest, str, inline_picture(rest), t).removeprefix("<p></p>"))


def texts_of(exercise: Exercise, name: str, attempt: Attempt) -> tuple[str, ...]:
    has_own = attempt.name == name and len(attempt.texts) == len(exercise.asks)
    return attempt.texts if has_own else ("",) * len(exercise.asks)


def ask(exercise: Exercise, name: str, held: Kept[Attempt], t: Translator) -> None:
    """`name` tells this exercise from any other that `held` has been used for."""
    texts = texts_of(exercise, name, held.value)
    verdicts = mark_exercise(exercise, texts)

    def own() -> Attempt:
        return held.value if held.value.name == name else Attempt(name, ("",) * len(texts))

    def answer(place: int, written: str) -> None:
        old = own().texts
        held.set(replace(own(), texts=(*old[:place], written[:100], *old[place + 1 :])))

    show_statement(exercise, t)
    with st.container(horizontal=True, vertical_alignment="bottom", gap="xsmall"):
        for place, (each, verdict) in enumerate(zip(exercise.asks, verdicts, strict=True)):
            label = f"{code_span(each.label(t))} {_mark(verdict, t)}"
            text(label, f"answer-{name}-{place}", texts[place], partial(answer, place), width=195)
    with steady_place():
        reasons = dict.fromkeys(t.markdown(r) for each in verdicts if each for r in each.reasons)
        if reasons:
            st.container(key=f"reason-{name}").markdown("\n\n".join(reasons))
        elif any(each and each.kind == "wrong" for each in verdicts):
            st.caption(t("practice.no_reason"))
        if all(each and each.kind == "right" for each in verdicts):
            st.success(t("practice.all_right"), icon=":material/check_circle:")
        if own().has_seen_solution:
            show_lines(exercise.solution(t))
        else:
            show = lambda: held.set(replace(own(), has_seen_solution=True))  # noqa: E731
            action(
                t("practice.solution"),
                f"solution-{name}",
                show,
                type="tertiary",
                icon=":material/visibility:",
            )


def _mark(verdict: Verdict | None, t: Translator) -> str:
    if not verdict or verdict.kind == "unread":
        return ""
    return f"{MARKS[verdict.kind]} {t(f'homework.mark.{verdict.kind}')}"
