"""The field for what a program printed, and what is said of it."""

from dataclasses import dataclass, replace

import streamlit as st

from costlib.core.checking.history import compare_history, search_along, without_a_reason
from costlib.core.checking.printout import MOST_CHARACTERS, read_printout
from costlib.core.checking.search import Answer
from costlib.core.descent.run import Run
from costlib.core.errors import InputError
from costlib.text import Message, Translator
from costlib.ui.controls.widgets import folded, long_text, steady_place
from costlib.ui.homework.reasons import show_explanation
from costlib.ui.session import state
from costlib.views.homework import Explanation, explained
from costlib.workspace.results.results import Results


@dataclass(frozen=True)
class Checked:
    #: The true run, for as many steps as the program took.
    run: Run
    answers: list[Answer]
    said: Explanation | Message
    #: The kind of alert in which a message is shown.
    alert: str = "error"


def printout_field(results: Results) -> None:
    t, printout = results.t, results.workspace.homework.printout
    with folded("", t("homework.program"), "group-program"):
        about = {"placeholder": t("homework.program_placeholder"), "height": 150}
        long_text(t("homework.program_label"), "homework-printout", printout, _paste, **about)
        st.caption(t("homework.program_help"))


def checked(results: Results, run: Run) -> Checked | None:
    workspace, t = results.workspace, results.t

    def compute() -> Checked:
        try:
            answers = read_printout(workspace.homework.printout, run)
            search = search_along(run, answers)
        except InputError as error:
            return Checked(run, [], error.message)
        report = compare_history(search, answers)
        answers = [answer for answer in answers if answer.given]
        if not report.first_wrong or not report.reasons:
            kind = "warning" if report.first_wrong else "success"
            return Checked(search.run, answers, without_a_reason(search, report), kind)
        return Checked(
            search.run, answers, explained(search, report.first_wrong, report.reasons, {}, t)
        )

    key = "printout", results.run_key(workspace.settings), workspace.homework.printout, t.language
    return workspace.source.memo.get(key, compute) if workspace.homework.printout.strip() else None


def show_check(found: Checked | None, t: Translator) -> None:
    with steady_place():
        if not found:
            return
        st.header(t("homework.your_program"), anchor=False)
        if steps := sorted({answer.step for answer in found.answers}):
            what = dict.fromkeys(answer.quantity for answer in found.answers)
            names = [Message(f"marked.quantity.{each}") for each in what]
            st.caption(t("homework.read", what=names, steps=steps))
        if isinstance(found.said, Explanation):
            show_explanation(found.said, "program", t)
        else:
            getattr(st, found.alert)(t.markdown(found.said))


def _paste(text: str) -> None:
    kept = text[: MOST_CHARACTERS + 1]
    state.change(lambda old: replace(old, homework=replace(old.homework, printout=kept)))
