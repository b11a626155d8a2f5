"""Reads the answers that a student types into fields."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field

from costlib.core.checking.marking import size_of
from costlib.core.checking.search import QUANTITIES, Answer, Quantity, Search
from costlib.core.checking.ways import RIGHT
from costlib.core.checking.written import Written
from costlib.core.courses import written_order
from costlib.core.errors import InputError
from costlib.text import Message

#: The position of a field that lists all of a quantity's values.
ALL = -1
#: A step, a quantity and a position.
Field = tuple[int, str, int]
_GROUPED = re.compile(r"[-+−]?[1-9]\d{0,2}([.,])\d{3}(\1\d{3})*((?!\1)[.,]\d+)?")


@dataclass
class Typed:
    answers: list[Answer] = field(default_factory=list)
    #: Why each of the other fields could not be read.
    unread: dict[Field, Message] = field(default_factory=dict)


def read_typed(search: Search, fields: Iterable[tuple[int, str, int, str]]) -> Typed:
    """Leaves out a field that this run has no place for."""
    run, typed = search.run, Typed()
    found: dict[tuple[int, Quantity], dict[int, Written]] = {}
    for step, name, place, text in fields:
        quantity = QUANTITIES[[*map(str, QUANTITIES)].index(name)]
        size = size_of(run, quantity)
        if step >= len(run.costs) or not size or not ALL <= place < size:
            continue
        true = search.values(RIGHT, step, quantity, {})
        assert true is not None
        try:
            texts = _listed(search, text, quantity, size) if place == ALL else {place: text}
            values = {at: nearest_reading(each, float(true[at])) for at, each in texts.items()}
            found.setdefault((step, quantity), {}).update(values)
        except InputError as error:
            typed.unread[step, name, place] = error.message
    for (step, quantity), own in found.items():
        typed.answers.append(
            Answer(step, quantity, tuple(map(own.get, range(size_of(run, quantity)))))
        )
    return typed


def nearest_reading(text: str, true: float) -> Written:
    """1.234 and 1,234 each have two readings, and a right answer must not fail for the other."""
    text = text.rpartition("=")[2].rpartition("≈")[2].strip().removesuffix("...").removesuffix("…")
    grouped = _GROUPED.fullmatch(text)
    if not grouped:
        return Written.of(text)
    readings = [text.replace(grouped[1], ""), *([] if grouped[2] or grouped[3] else [text])]
    return min(map(Written.of, readings), key=lambda each: abs(each.value - true))


def _listed(search: Search, text: str, quantity: Quantity, size: int) -> dict[int, str]:
    bare = re.sub(r"[()\[\]]", " ", re.sub(r" ?/ ?", "/", text.rpartition("=")[2])).strip(" ,;")
    parts = re.split(r"\s*;\s*|\s*,\s+|\s+", bare)
    parts = parts if len(parts) == size else [each for part in parts for each in part.split(",")]
    if len(parts) != size:
        what = Message(f"marked.quantity.{quantity}")
        raise InputError("marked.error.count", what=what, given=len(parts), size=size)
    run = search.run
    order = written_order(run.objective.family, run.settings.notation)
    return dict(zip(range(size) if quantity == "predictions" else order, parts, strict=True))
