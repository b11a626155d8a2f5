"""Marks a student's answers to an exercise, with the reasons of "Check my work"."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from costlib.core.checking.marking import mark_answers
from costlib.core.checking.reporting import distinct
from costlib.core.checking.search import Search
from costlib.core.checking.typed_answers import nearest_reading, read_typed
from costlib.core.errors import InputError
from costlib.exercises.exercise import Ask, Exercise
from costlib.text import Message


@dataclass(frozen=True)
class Verdict:
    kind: Literal["right", "wrong", "follows", "unread"]
    reasons: Sequence[Message] = ()


def mark_exercise(exercise: Exercise, texts: Sequence[str]) -> list[Verdict | None]:
    """A verdict for each answer, and None for a blank. A reason is given once."""
    pairs = list(zip(exercise.asks, texts, strict=True))
    if not all(ask.place for ask in exercise.asks):
        return [_alone(ask, text) if text.strip() else None for ask, text in pairs]
    search = Search(exercise.run)
    typed = read_typed(
        search, [(*ask.place, text) for ask, text in pairs if ask.place and text.strip()]
    )
    verdicts = {field: Verdict("unread", [reason]) for field, reason in typed.unread.items()}
    for mark in mark_answers(search, typed.answers):
        slips = [slip for reason in distinct(mark.reasons) for slip in reason.slips]
        reasons = (
            list({slip.kind: slip.message for slip in slips}.values())
            if mark.verdict == "slip"
            else []
        )
        wrong: Literal["wrong", "follows"] = "follows" if mark.verdict == "follows" else "wrong"
        for place, _ in mark.answer.given:
            verdict = Verdict("right") if mark.is_right[place] else Verdict(wrong, reasons)
            verdicts[mark.answer.step, mark.answer.quantity, place] = verdict
            reasons = reasons if mark.is_right[place] else []
    return [verdicts.get(ask.place) if ask.place else None for ask in exercise.asks]


def _alone(ask: Ask, text: str) -> Verdict:
    try:
        written = nearest_reading(text, ask.value)
    except InputError as error:
        return Verdict("unread", [error.message])
    unit = 10.0**-written.places if written.places and written.places > 1 else 0.0

    def gives(value: float) -> bool:
        if ask.is_whole:
            return written.value == value
        # With few digits, the slack of a long calculation would let anything pass.
        slack = min((ask.slack - 1) * unit, 0.05 * abs(value) + unit) if ask.slack > 1 else 0.0
        return written.fits(value - slack, value + slack)

    if gives(ask.value):
        return Verdict("right")
    return Verdict("wrong", [message for message, value in ask.slips if gives(value)])
