"""How a file begins: enough for a user to choose its sheet and its header line."""

from dataclasses import dataclass

from costlib.tables.grid import Grid
from costlib.text.translator import shorten

_LINES = 60
_LONGEST = 60


@dataclass(frozen=True)
class Opening:
    #: The first lines that are not blank: each one's number, and the start of its text.
    lines: tuple[tuple[int, str], ...] = ()
    #: A workbook's sheets, or the tables in a ZIP.
    sheets: tuple[str, ...] = ()
    #: Which of the separator, the decimal mark and the header line there is reason to choose.
    options: tuple[str, ...] = ()


def opening_of(
    grid: Grid, separator: str | None, sheets: tuple[str, ...], options: tuple[str, ...]
) -> Opening:
    def text(row: int) -> str:
        cells = grid.row(row)[:_LONGEST].to_pylist()
        return shorten((separator or " | ").replace("\t", " | ").join(cells), _LONGEST)

    rows = grid.filled_rows[:_LINES]
    return Opening(tuple((int(grid.lines[row]), text(row)) for row in rows), sheets, options)
