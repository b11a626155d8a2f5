"""Marks answers that were worked on paper, so that one mistake is reported once."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import Any, Literal

import numpy as np

from costlib.core.arrays import checked_whole
from costlib.core.checking.paper import Own
from costlib.core.checking.reporting import Findings, findings_for, verdict_only
from costlib.core.checking.search import QUANTITIES, Answer, OutOfWork, Quantity, Reason, Search
from costlib.core.checking.ways import RIGHT
from costlib.core.checking.written import Written
from costlib.core.descent.run import Run, checked_run
from costlib.core.errors import InputError
from costlib.text import Message


@dataclass(frozen=True, eq=False)
class Mark:
    answer: Answer
    #: It "follows" rightly from an earlier mistake, or "repeats" a slip that has been reported.
    verdict: Literal["right", "follows", "repeats", "slip", "unknown"]
    #: For each value, whether it is the true one. None for a blank.
    is_right: tuple[bool | None, ...]
    reasons: Sequence[Reason] = ()
    #: The student's own earlier answers, from which it was judged.
    own: Own = field(default_factory=dict)


def check_step(
    run: Run,
    step: int,
    params: Any = None,
    cost: Any = None,
    gradient: Any = None,
    *,
    predictions: Any = None,
) -> Findings:
    """Marks a student's numbers for one step. Each counts to the digits written, and may be text.

    The findings are `right` alone, `unknown` alone, or every slip that fits.
    """
    step = checked_whole(step, "step", 0, len(checked_run(run).costs) - 1)
    given = zip(QUANTITIES, (params, predictions, cost, gradient), strict=True)
    answers = [read_answer(run, step, name, values) for name, values in given if values is not None]
    if not any(answer.given for answer in answers):
        raise InputError("marked.error.nothing")
    search = Search(run)
    marks = mark_answers(search, answers)
    if explained := [mark for mark in marks if mark.verdict == "slip"]:
        return findings_for(search, [(mark.answer, mark.reasons) for mark in explained])
    wrong = [mark.answer for mark in marks if mark.verdict == "unknown"]
    if not wrong:
        return verdict_only("right", Message("marked.right"))
    what = Message(f"marked.quantity.{wrong[0].quantity}")
    skipped = Message("marked.partly_searched") if search.has_skipped else None
    unknown = Message("marked.unknown_at", {"what": what, "step": step})
    return verdict_only("unknown", unknown, skipped)


def size_of(run: Run, quantity: Quantity) -> int:
    problem = run.objective.problem
    sizes = {"cost": 1, "predictions": problem.family.outputs * len(problem.rows)}
    return sizes.get(quantity, problem.size)


def read_answer(run: Run, step: int, quantity: Quantity, values: Any) -> Answer:
    listed = flattened(values)
    if len(listed) != (size := size_of(run, quantity)):
        what = Message(f"marked.quantity.{quantity}")
        raise InputError("marked.error.count", what=what, given=len(listed), size=size)
    written = (None if each is None or each == "" else Written.of(each) for each in listed)
    # Nobody uses the slope of a fixed parameter, so it may be given or not.
    counts = run.objective.problem.is_free if quantity == "gradient" else [True] * size
    own = (each if is_used else None for each, is_used in zip(written, counts, strict=True))
    return Answer(step, quantity, tuple(own))


def flattened(values: Any) -> list[Any]:
    """Numbers may come in parts, as in (w, b). Each keeps its type, and so its digits."""
    if isinstance(values, list | tuple):
        return [each for part in values for each in flattened(part)]
    return list(np.ravel(values)) if hasattr(values, "shape") else [values]


def mark_answers(search: Search, answers: Iterable[Answer]) -> list[Mark]:
    """The marks, in the order in which the answers are worked out."""
    ordered = sorted(answers, key=lambda each: (each.step, QUANTITIES.index(each.quantity)))
    ordered = [answer for answer in ordered if answer.given]
    marks: list[Mark] = []
    for answer in ordered:
        mark = _mark(search, answer, marks)
        if len(mark.reasons) > 1:
            # The other answers may rule some reasons out.
            with suppress(OutOfWork):
                whole = [r for r in mark.reasons if all(search.fits(r.way, a, {}) for a in ordered)]
                mark = replace(mark, reasons=whole or mark.reasons)
        marks.append(mark)
    return marks


def _mark(search: Search, answer: Answer, earlier: list[Mark]) -> Mark:
    fitting = iter(search.fitting(RIGHT, answer, {}))
    is_right = tuple(None if each is None else next(fitting) for each in answer.values)
    if False not in is_right:
        return Mark(answer, "right", is_right)
    own = _own_values(earlier)
    if own and search.fits(RIGHT, answer, own):
        if all(mark.verdict == "right" for mark in earlier):
            return Mark(answer, "right", tuple(None if v is None else True for v in answer.values))
        return Mark(answer, "follows", is_right, own=own)
    bases = [own, {}] if own else [own]
    known = [reason for mark in earlier if mark.verdict == "slip" for reason in mark.reasons]
    with suppress(OutOfWork):
        for base in bases:
            if again := [reason for reason in known if search.fits(reason.way, answer, base)]:
                return Mark(answer, "repeats", is_right, again, base)
        reasons, base = search.reasons(answer, bases)
        if reasons:
            return Mark(answer, "slip", is_right, reasons, base)
    return Mark(answer, "unknown", is_right, own=own)


def _own_values(marks: list[Mark]) -> Own:
    return {
        (mark.answer.step, mark.answer.quantity): mark.answer.numbers
        for mark in marks
        if mark.answer.quantity in ("params", "gradient")
    }
