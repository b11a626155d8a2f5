"""Checks what a program printed as it descended."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from costlib.core.arrays import Array, checked_whole
from costlib.core.checking.marking import flattened, read_answer, size_of
from costlib.core.checking.reporting import Findings, findings_for, sentences, verdict_only
from costlib.core.checking.search import (
    MOST_STEPS_BY_HAND,
    QUANTITIES,
    Answer,
    OutOfWork,
    Quantity,
    Reason,
    Search,
    overflowed,
)
from costlib.core.checking.slips import Slip
from costlib.core.checking.ways import RIGHT, Way
from costlib.core.checking.written import Written, is_overflow
from costlib.core.descent.descend import most_steps, run_of
from costlib.core.descent.run import Run, checked_run
from costlib.core.descent.steps import take_steps
from costlib.core.errors import InputError
from costlib.core.limits import MAX_STEPS, MAX_WORK
from costlib.text import Message

# Single precision, or a small ε in a logarithm, changes the digits after these.
_TRUSTED_DIGITS = 5
# The first rows tell slips apart, and a few of the later ones confirm them.
_FIRST_ROWS, _LATER_ROWS = 12, 12
_MOST_STEPS_FOR_A_RATE, _FEWEST_NUMBERS = 1_000, 3
# In the gradient alone, each of these gives the very path of some other rate.
_LIKE_ANOTHER_RATE = {"sum", "half", "log_base"}
_RATES_TRIED = 2_000


@dataclass(frozen=True, eq=False)
class Report:
    #: The first answer that is not the true one, if there is any.
    first_wrong: Answer | None
    reasons: Sequence[Reason] = ()


def check_history(run: Run, costs: Any = None, params: Any = None) -> Findings:
    """Checks a program's costs or parameters, which have a row for each step from step 0.

    A row of None is skipped. The findings are `right` alone, `unknown` alone, or every slip that
    fits. If only the learning rate differs, the kind is `rate`.
    """
    columns: dict[Quantity, Any] = {"cost": costs, "params": params}
    checked_run(run)
    if any(
        not np.iterable(rows) or isinstance(rows, str)
        for rows in columns.values()
        if rows is not None
    ):
        raise InputError("marked.error.rows")
    answers = [
        overflowed(step, quantity, size_of(run, quantity))
        if any(map(is_overflow, flattened(row)))
        else read_answer(run, step, quantity, row)
        for quantity, rows in columns.items()
        for step, row in _numbered(rows)
        if any(each is not None for each in flattened(row))
    ]
    search = search_along(run, answers)
    report = compare_history(search, answers)
    if report.first_wrong and report.reasons:
        return findings_for(search, [(report.first_wrong, report.reasons)])
    return verdict_only(
        "unknown" if report.first_wrong else "right", without_a_reason(search, report)
    )


def _numbered(rows: Any) -> Iterable[tuple[int, Any]]:
    if isinstance(rows, Mapping):
        return ((checked_whole(step, "step", 0, MAX_STEPS), row) for step, row in rows.items())
    return enumerate(() if rows is None else np.asarray(rows) if hasattr(rows, "iloc") else rows)


def without_a_reason(search: Search, report: Report) -> Message:
    """What is said of a history that is right, or that no slip explains."""
    if not (wrong := report.first_wrong):
        diverges = Message("marked.history_diverges") if search.run.diverged else None
        return sentences(Message("marked.history_right"), diverges)
    where = {"what": Message(f"marked.quantity.{wrong.quantity}"), "step": wrong.step}
    return Message("marked.history_unknown" if wrong.given else "marked.history_overflows", where)


def search_along(run: Run, answers: Sequence[Answer]) -> Search:
    """A search on this run or, if the program went on for longer, on one that is as long."""
    if not answers:
        raise InputError("marked.error.nothing")
    last, settings = max(answer.step for answer in answers) + 1, run.settings
    if last > (limit := most_steps(run.objective.problem, settings)) + 1:
        raise InputError("error.too_much_work", limit=limit)
    if last < len(run.costs) or run.decay != 1 or run.is_cut_short:
        return Search(run)
    longer = replace(
        settings, steps=min(last, limit), learning_rate=run.learning_rate, tolerance=None
    )
    return Search(run_of(run.objective, longer))


def compare_history(search: Search, answers: Sequence[Answer]) -> Report:
    ordered = sorted(answers, key=lambda each: (each.step, QUANTITIES.index(each.quantity)))
    ordered = [replace(each, values=tuple(map(_trusted, each.values))) for each in ordered]
    wrong = next((each for each in ordered if not _is_true(search, each)), None)
    if not wrong:
        return Report(None)
    ordered = [each for each in ordered if each.given]
    if not wrong.given:
        return Report(wrong, _overflowing(search, wrong, ordered[:_FIRST_ROWS]))
    later = ordered[_FIRST_ROWS :: max(len(ordered) // _LATER_ROWS, 1)]
    telling = sorted({*ordered[:_FIRST_ROWS], wrong, *later}, key=lambda each: each.step)
    if sum(len(each.given) for each in telling) < _FEWEST_NUMBERS:
        # So few numbers may fit a slip by chance, which the search for one answer allows for.
        with suppress(OutOfWork):
            return Report(wrong, search.reasons(wrong, [{}])[0])
    found: list[Reason] = []
    with suppress(OutOfWork):
        for tier in _tiers(search, telling):
            found += (r for r in tier if all(search.fits(r.way, a, {}, False) for a in telling))
            if found:
                break
        if found and all(reason.kinds <= _LIKE_ANOTHER_RATE for reason in found):
            found += _other_rates(search, telling)
    return Report(wrong, found)


def _overflowing(search: Search, wrong: Answer, others: list[Answer]) -> list[Reason]:
    """The slips that give the other numbers, and no number where the program gave none."""
    found = []
    for reason in search.singles if wrong.step <= MOST_STEPS_BY_HAND else ():
        with suppress(OutOfWork):
            values = search.values(reason.way, wrong.step, wrong.quantity, {})
            has_none = values is not None and not np.isfinite(values).all()
            if has_none and all(search.fits(reason.way, each, {}, False) for each in others):
                found.append(reason)
    return found


def _tiers(search: Search, answers: list[Answer]) -> Iterator[list[Reason]]:
    """The simplest reasons come first, and the others are made only if they are needed."""
    yield search.singles
    yield _other_rates(search, answers)
    yield search.pairs


def _trusted(written: Written | None) -> Written | None:
    if written is None or written.places is None or written.digits <= _TRUSTED_DIGITS:
        return written
    # Near a minimum at 0, what is left is rounding.
    places = min(written.places - written.digits + _TRUSTED_DIGITS, 9)
    return Written(written.value, places, _TRUSTED_DIGITS)


def _is_true(search: Search, answer: Answer) -> bool:
    run = search.run
    if not answer.given:
        return run.diverged and answer.step >= len(run.costs) - 1
    if answer.step >= len(run.costs):
        return search.fits(RIGHT, answer, {}, False)
    recorded = {"cost": run.costs[:, None], "params": run.params, "gradient": run.gradients}
    true = recorded[answer.quantity][answer.step]
    return all(each.fits(true[at], true[at]) for at, each in answer.given)


def _other_rates(search: Search, answers: list[Answer]) -> list[Reason]:
    """The roundest rate that fits, if one does, also where the steps are counted from 1."""
    run = search.run
    early = [each for each in answers if each.step <= _MOST_STEPS_FOR_A_RATE][:_FIRST_ROWS]
    if not search.singles or not early:
        return []
    if _RATES_TRIED * (early[-1].step + 1) * run.objective.problem.work > MAX_WORK / 4:
        return []
    shifts = [r.slips for r in search.singles if r.kinds == {"off_by_one"}]
    for shift in [(), *shifts]:
        best = _closest_rate(run, early, Reason.of(*shift).way)
        for digits in range(1, _TRUSTED_DIGITS + 2):
            rate = float(f"{best:.{digits}g}")
            slip = Slip("rate", {"rate": rate}, {"learning_rate": rate}, {"rate": rate})
            reason = Reason.of(slip, *shift)
            if all(search.fits(reason.way, each, {}, False) for each in answers):
                return [reason]
    return []


def _closest_rate(run: Run, answers: list[Answer], way: Way) -> float:
    """Narrows a range of rates, which descend side by side."""
    settings = replace(run.settings, steps=answers[-1].step + 1) if run.decay == 1 else run.settings
    rates = run.learning_rate * np.geomspace(1e-4, 1e4, 161)
    for _ in range(4):
        with np.errstate(all="ignore"):
            steps = list(take_steps(run.objective.problem, settings, rates[:, None], run.decay))
            misses = sum((_misses(steps, each, way) for each in answers), np.zeros(len(rates)))
        at = int(np.nan_to_num(misses, nan=np.inf).argmin())
        best = rates[at]
        rates = np.geomspace(rates[max(at - 1, 0)], rates[min(at + 1, len(rates) - 1)], 61)
    return float(best)


def _misses(steps: list[tuple[Array, Array, Array]], answer: Answer, way: Way) -> Array | float:
    step = answer.step + (
        way.reading.params_shift if answer.quantity == "params" else way.reading.shift
    )
    if not 0 <= step < len(steps):
        return 0.0
    params, cost, gradient = steps[step]
    values = {"params": params, "cost": cost[:, None], "gradient": gradient}[answer.quantity]
    return sum(((values[:, at] - each.value) / each.width) ** 2 for at, each in answer.given)
