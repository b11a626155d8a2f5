"""What the reader has to tell the user."""

from dataclasses import dataclass

from costlib.text import Message

LISTED = 13  # One more than a message shows, so that it ends in an ellipsis.


@dataclass(frozen=True)
class Note(Message):
    """An important note is one without which the user could trust a wrong number."""

    important: bool = False


@dataclass(frozen=True, slots=True)
class Skipped:
    """Source lines `first` to `last`, both included, that are not in the table."""

    first: int
    last: int
    reason: Message


def remark(name: str, /, **values: object) -> Note:
    return Note(f"table.note.{name}", values)


def warning(name: str, /, **values: object) -> Note:
    return Note(f"table.note.{name}", values, important=True)
