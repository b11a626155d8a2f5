"""Turns the reasons that fit into findings."""

from collections.abc import Sequence
from contextlib import suppress
from itertools import combinations

import numpy as np

from costlib.core.checking.search import Answer, OutOfWork, Quantity, Reason, Search
from costlib.core.checking.slips import CONVENTIONS, Slip
from costlib.core.diagnosis.finding import Finding
from costlib.text import Message
from costlib.text.translator import Sentences


class CheckFinding(Finding):
    """Its `fix` is the settings under which the student is right, if there are any."""

    def __str__(self) -> str:
        return str(self.message)

    def __repr__(self) -> str:
        return f"{self.kind}: {self}"


class Findings(list[Finding]):
    """A list that reads as sentences when it is a cell's output."""

    def __repr__(self) -> str:
        return "\n".join(map(repr, self))


def sentences(*parts: Message | None) -> Message:
    return Message("marked.sentences", {"parts": Sentences([part for part in parts if part])})


def verdict_only(kind: str, *parts: Message | None) -> Findings:
    return Findings([CheckFinding(kind, sentences(*parts))])


def distinct(reasons: Sequence[Reason]) -> list[Reason]:
    """The likeliest reason of each kind, or pair of kinds."""
    firsts: dict[frozenset[str], Reason] = {}
    for reason in reasons:
        firsts.setdefault(reason.kinds, reason)
    return list(firsts.values())


def findings_for(search: Search, explained: Sequence[tuple[Answer, Sequence[Reason]]]) -> Findings:
    found: dict[str, Finding] = {}
    for answer, reasons in explained:
        for finding in named(reasons, telling_apart(search, distinct(reasons), answer)):
            found.setdefault(finding.kind, finding)
    return Findings(found.values())


def named(reasons: Sequence[Reason], remark: Message | None) -> Findings:
    """A finding for each kind of slip. The last one ends with the `remark`."""
    slips: dict[str, tuple[Slip, Reason]] = {}
    for reason in reasons:
        for slip in reason.slips:
            slips.setdefault(slip.kind, (slip, reason))
    findings = Findings()
    for kind, (slip, reason) in slips.items():
        parts = (
            slip.message,
            Message("marked.convention") if kind in CONVENTIONS else None,
            Message("marked.in_a_pair") if len(reason.slips) > 1 else None,
            remark if len(findings) == len(slips) - 1 else None,
        )
        findings.append(CheckFinding(kind, sentences(*parts), slip.switch))
    return findings


def telling_apart(search: Search, reasons: Sequence[Reason], answer: Answer) -> Message | None:
    """Names the answer that would tell most of several reasons apart."""
    if len(reasons) < 2:
        return None
    step, most, best = min(answer.step, 3), 0, Message("marked.alike")
    asked: list[tuple[int, Quantity]] = [
        (0, "cost"),
        (0, "gradient"),
        (1, "params"),
        (step, "cost"),
    ]
    with suppress(OutOfWork):
        for number, quantity in [*asked, (step + 1, "params"), (step + 2, "params")]:
            if (number, quantity) == (answer.step, answer.quantity) and None not in answer.values:
                continue
            results = [search.values(reason.way, number, quantity, {}) for reason in reasons]
            apart = sum(
                one is None or other is None or not np.allclose(one, other, 1e-3, 1e-4)
                for one, other in combinations(results, 2)
            )
            if apart > most:
                what = Message(f"marked.quantity.{quantity}")
                most, best = apart, Message("marked.apart", {"what": what, "step": number})
    return best
