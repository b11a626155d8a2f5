"""A row for each step, with fields for the student's answers and what is said of them."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import partial

import streamlit as st

from costlib.core.arrays import checked_whole
from costlib.core.checking.marking import Mark, mark_answers
from costlib.core.checking.search import Answer, Search
from costlib.core.checking.slips import has_reasons
from costlib.core.checking.typed_answers import ALL, Field, read_typed
from costlib.core.descent.run import Run
from costlib.text import Message, Translator
from costlib.text.translator import code_span
from costlib.ui.controls.lines import MARKS, show_lines
from costlib.ui.controls.widgets import action, steady_place, switch, text, typed_number
from costlib.ui.homework.reasons import show_explanation
from costlib.ui.session import state
from costlib.ui.session.kept import Kept
from costlib.views.homework import Explanation, explained, line_to_compare, worked_step
from costlib.views.wording.names import (
    height_letter,
    height_symbol,
    parameter_names,
    parameter_order,
    prediction_name,
)
from costlib.workspace.results.results import Results

_FIRST_STEPS, _MOST_FIELDS, _MOST_PREDICTIONS = 5, 6, 60
_SHOWN = "lines of working that were asked for"


@dataclass(frozen=True)
class Marked:
    """All that is said of the answers. It is kept, so that one check serves every rerun."""

    answers: list[Answer]
    unread: dict[Field, Message]
    #: By step: each mark, with its explanation or the line to compare.
    marks: dict[int, list[tuple[Mark, Explanation | str]]]


def marked(results: Results, run: Run) -> Marked:
    workspace, t = results.workspace, results.t

    def compute() -> Marked:
        search = Search(run)
        typed = read_typed(search, workspace.homework.answers)
        found = Marked(typed.answers, typed.unread, {})
        for mark in mark_answers(search, typed.answers):
            said: Explanation | str = (
                line_to_compare(search, mark, t) if mark.verdict == "unknown" else ""
            )
            if mark.verdict == "slip":
                said = explained(search, mark.answer, mark.reasons, mark.own, t)
            found.marks.setdefault(mark.answer.step, []).append((mark, said))
        return found

    key = "marked", results.run_key(workspace.settings), workspace.homework.answers, t.language
    return workspace.source.memo.get(key, compute)


def answer_sheet(results: Results, run: Run, found: Marked) -> None:
    t, typed = results.t, results.workspace.homework.answers
    more = state.visit().values.get("homework-more", False)
    is_needed = any(quantity in ("gradient", "predictions") for _, quantity, _, _ in typed)
    has_more, last = more.value or is_needed, len(run.costs) - 1
    another = state.visit().values.get("homework-step", 0)
    with st.container(
        horizontal=True, vertical_alignment="center", horizontal_alignment="distribute"
    ):
        st.header(t("homework.answers"), anchor=False, width="content")
        switch(t("homework.also"), "homework-more", has_more, more.set, disabled=is_needed)
    steps = {*range(_FIRST_STEPS + 1), last, another.value, *(answer[0] for answer in typed)}
    for step in sorted(step for step in steps if step <= last):
        with st.container(key=f"homework-row-{step}"):
            _Row(results, run, found, step, has_more).show()
    with steady_place():
        if last > _FIRST_STEPS + 1:
            text(
                t("homework.another"),
                "homework-step",
                "",
                partial(_add_step, another, last, t),
                width=180,
            )
        if run.is_cut_short:
            st.caption(t("homework.cut_short", step=last))


def _add_step(another: Kept[int], last: int, t: Translator, written: str) -> None:
    another.set(checked_whole(typed_number(written, t) or 0, "step", 0, last))


@dataclass(frozen=True)
class _Row:
    results: Results
    run: Run
    found: Marked
    step: int
    has_more: bool

    def show(self) -> None:
        t, run, step = self.results.t, self.run, self.step
        typed = {each[:3]: each[3] for each in self.results.workspace.homework.answers}
        with st.container(horizontal=True, vertical_alignment="bottom", gap="xsmall"):
            st.markdown(f"**{t('homework.step', step=step)}**", width=64)
            for quantity, place, name in self._fields():
                field = step, quantity, place
                label = f"{code_span(name)} {self._icon(field)}"
                key, width = "answer-{}-{}-{}".format(*field), 260 if place == ALL else 112
                text(label, key, typed.get(field, ""), partial(_answer, field), width=width)
            identity = hash((self.results.workspace.source, self.results.run_key(run.settings)))
            shown = _asked_for(identity).get(step, 0)
            lines = worked_step(Search(run), step, self.has_more, t) if shown else []
            is_done = bool(shown) and shown >= len(lines)
            label = t(
                "homework.hide" if is_done else "homework.next_line" if shown else "homework.show"
            )
            action(
                label,
                f"show-{step}",
                partial(_ask_for_a_line, identity, step, len(lines)),
                type="tertiary",
            )
        with steady_place():
            self._say()
            show_lines([str(line) for line in lines[:shown]])

    def _fields(self) -> Iterator[tuple[str, int, str]]:
        t, objective = self.results.t, self.run.objective
        names, letter = parameter_names(objective, t), height_letter(objective)
        free = [at for at in parameter_order(objective) if objective.problem.is_free[at]]
        has_few = len(names) <= _MOST_FIELDS
        if self.step:
            listed = [
                ("params", ALL, t("homework.listed", first=names[parameter_order(objective)[0]]))
            ]
            yield from [("params", at, names[at]) for at in free] if has_few else listed
        yield "cost", 0, height_symbol(objective, t).removesuffix(" =")
        if self.has_more:
            slopes = [("gradient", at, f"∂{letter}/∂{names[at]}") for at in free]
            yield from slopes if has_few else [("gradient", ALL, t("inspect.g"))]
            if 0 < len(objective.data) * objective.family.outputs <= _MOST_PREDICTIONS:
                yield (
                    "predictions",
                    ALL,
                    t("homework.predictions", name=prediction_name(self.run.settings)),
                )

    def _icon(self, field: Field) -> str:
        """With a word for those who cannot see it."""
        _, quantity, place = field
        for mark, _ in self.found.marks.get(self.step, []):
            own = mark.is_right if place == ALL else mark.is_right[place : place + 1]
            if mark.answer.quantity == quantity and (True in own or False in own):
                kind = (
                    "right"
                    if False not in own
                    else "follows"
                    if mark.verdict == "follows"
                    else "wrong"
                )
                return f"{MARKS[kind]} {self.results.t(f'homework.mark.{kind}')}"
        return ""

    def _say(self) -> None:
        t = self.results.t
        for (step, _, _), reason in self.found.unread.items():
            if step == self.step:
                st.error(t.markdown(reason))
        for mark, said in self.found.marks.get(self.step, []):
            what = Message(f"marked.quantity.{mark.answer.quantity}")
            if isinstance(said, Explanation):
                show_explanation(said, f"{self.step}-{mark.answer.quantity}", t)
            elif mark.verdict == "unknown":
                with st.container(key=f"reason-{self.step}-{mark.answer.quantity}"):
                    st.markdown(
                        t(
                            "homework.unknown" if has_reasons(self.run) else "homework.wrong",
                            what=what,
                        )
                    )
                    show_lines([said])
            elif mark.verdict != "right":
                st.caption(t(f"homework.{mark.verdict}", what=what))


def _ask_for_a_line(identity: int, step: int, count: int) -> None:
    """Once all `count` lines are shown, it hides them."""
    shown = _asked_for(identity).get(step, 0)
    _asked_for(identity)[step] = 0 if 0 < count <= shown else shown + 1


def _asked_for(identity: int) -> dict[int, int]:
    """By step, how many lines have been asked for. Another exercise starts with none."""
    kept: dict[int, dict[int, int]] = state.visit().own(_SHOWN, dict)
    if identity not in kept:
        kept.clear()
    return kept.setdefault(identity, {})


def _answer(field: Field, written: str) -> None:
    state.change(
        lambda old: replace(old, homework=old.homework.with_answer(*field, written[:2_000]))
    )
