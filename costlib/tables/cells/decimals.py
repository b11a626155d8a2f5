"""Chooses decimal marks. A column speaks for itself, and one that cannot follows the others."""

from dataclasses import dataclass

from costlib.tables.cells.numerals import OTHER_MARK
from costlib.tables.notes import Note, remark, warning
from costlib.text import Message


@dataclass(frozen=True)
class Evidence:
    """How many cells of a column read only with each mark, how many with either, and one such."""

    column: str
    votes: dict[str, int]
    ambiguous: int
    example: str

    @property
    def mark(self) -> str | None:
        if self.votes["."] == self.votes[","]:
            return None
        return max(self.votes, key=self.votes.__getitem__)


def mark_name(decimal: str) -> Message:
    return Message("table.decimal.comma" if decimal == "," else "table.decimal.point")


def file_decimal(columns: list[Evidence], usual: str) -> tuple[str, list[Note]]:
    """The mark for columns that do not show their own, and what to say of the choice."""
    marks = [column.mark for column in columns if column.mark]
    decimal = max((usual, OTHER_MARK[usual]), key=marks.count)
    notes = []
    if followers := [column for column in columns if column.ambiguous and not column.mark]:
        if len(set(marks)) == 1:
            notes.append(remark("decimal_followed", **_reading(followers, decimal)))
        else:
            notes.append(warning("decimal_unsettled", **_reading(followers, decimal)))
    for column in columns:
        if all(column.votes.values()):
            notes.append(warning("decimal_mixed", column=column.column))
        elif column.mark is None:
            continue
        elif _is_thin(column, column.mark, marks, usual):
            notes.append(warning("decimal_unsettled", **_reading([column], column.mark)))
        elif column.mark != decimal:
            notes.append(remark("decimal_own", column=column.column, mark=mark_name(column.mark)))
    return decimal, notes


def late_reading(column: Evidence, mark: str) -> list[Note]:
    """What to say of a column that an edit has turned into numbers."""
    return [warning("decimal_late", **_reading([column], mark))] if column.ambiguous else []


def pasted_marks(columns: list[Evidence], usual: str) -> tuple[dict[str, str], list[Note]]:
    """Each column's mark in a block of cells, with a warning where it changes a `1.234`."""
    shared = file_decimal(columns, usual)[0]
    marks = {column.column: column.mark or shared for column in columns}
    return marks, [
        warning("decimal_pasted", **_reading([column], marks[column.column]))
        for column in columns
        if column.ambiguous and marks[column.column] != usual
    ]


def _is_thin(column: Evidence, mark: str, marks: list[str], usual: str) -> bool:
    """One mistyped 3.5 among 1.234 and 2.345 would shrink the rest a thousandfold."""
    if not column.ambiguous:
        return False
    if marks.count(OTHER_MARK[mark]) >= marks.count(mark):
        return True
    alone = marks.count(mark) == 1
    return alone and column.ambiguous > column.votes[mark] * (20 if mark == usual else 1)


def _reading(columns: list[Evidence], decimal: str) -> dict[str, object]:
    example = columns[0].example
    role = "decimals" if decimal in example else "thousands"
    return {
        "columns": [column.column for column in columns],
        "example": example,
        "role": Message(f"table.decimal.{role}"),
        "mark": mark_name(decimal),
    }
