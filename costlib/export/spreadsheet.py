"""CSV that a spreadsheet opens rightly in the reader's language."""

import pandas as pd

from costlib.text import Translator

_FORMULA_STARTS = ("=", "+", "-", "@", "＝", "＋", "－", "＠")


def to_csv(frame: pd.DataFrame, t: Translator) -> str:
    """Numbers keep every digit. Where the decimal mark is a comma, semicolons part the cells."""
    mark = t.decimal_mark
    cells = frame.copy(deep=False)
    for position, (_, column) in enumerate(frame.items()):
        if column.dtype.kind not in "biuf":
            written = column.map(lambda cell: _written(cell, mark), na_action="ignore")
            cells.isetitem(position, written.to_numpy(object))
    return cells.to_csv(
        sep=";" if mark == "," else ",",
        decimal=mark,
        header=[_as_text(str(name)) for name in frame.columns],
        index=False,
        lineterminator="\n",
    )


def csv_bytes(text: str) -> bytes:
    """Without the byte order mark, Excel would read the accents as another encoding's."""
    return text.encode("utf-8-sig", errors="replace")


def _written(cell: object, mark: str) -> str:
    return str(cell).replace(".", mark) if isinstance(cell, int | float) else _as_text(str(cell))


def _as_text(text: str) -> str:
    """An apostrophe keeps a spreadsheet from running what looks like a formula."""
    # The writer quotes a line feed, but would let a lone carriage return end the row.
    text = text.replace("\r\n", "\n").replace("\r", "\n")
    # The reader takes one apostrophe off '-a, so that needs one more.
    return f"'{text}" if text.lstrip("'").lstrip().startswith(_FORMULA_STARTS) else text
