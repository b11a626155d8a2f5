"""Chooses decimal marks. A column speaks for itself, and one that cannot follows the others."""

from dataclasses import dataclass

from costlib.tables.notes import Note, remark, warning
from costlib.tables.numerals import OTHER_MARK
from costlib.text import Message


@dataclass(frozen=True)
class Evidence:
    """How many cells of a column read only with each mark, and one that reads with either."""

    column: str
    votes: dict[str, int]
    ambiguous: str | None

    @property
    def mark(self) -> str | None:
        if self.votes["."] == self.votes[","]:
            return None
        return max(self.votes, key=self.votes.__getitem__)


def mark_name(decimal: str) -> Message:
    return Message("table.decimal.comma" if decimal == "," else "table.decimal.point")


def file_decimal(columns: list[Evidence], separator: str | None) -> tuple[str, list[Note]]:
    """The mark for columns that do not show their own, and what to say of the choice."""
    marks = [column.mark for column in columns if column.mark]
    usual = "," if separator == ";" else "."
    decimal = max((usual, OTHER_MARK[usual]), key=marks.count)
    notes = []
    if followers := [column for column in columns if column.ambiguous and not column.mark]:
        settled = len(set(marks)) == 1
        notes.append(
            (remark if settled else warning)(
                "decimal_followed" if settled else "decimal_unsettled",
                columns=[column.column for column in followers],
                example=followers[0].ambiguous,
                mark=mark_name(decimal),
            )
        )
    for column in columns:
        if all(column.votes.values()):
            notes.append(warning("decimal_mixed", column=column.column))
        elif column.mark and len(set(marks)) > 1:
            # One mistyped 3.5 among 1.234 and 2.345 would shrink the rest a thousandfold.
            if column.mark != decimal or (column.ambiguous and marks.count(decimal) == 1):
                say = warning if column.ambiguous else remark
                notes.append(say("decimal_own", column=column.column, mark=mark_name(column.mark)))
    return decimal, notes
