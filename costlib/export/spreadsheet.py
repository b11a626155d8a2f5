"""CSV that a spreadsheet opens rightly in the reader's language."""

import codecs
import io
import zipfile
from collections.abc import Iterable, Mapping
from typing import IO

import pandas as pd

from costlib.text import Translator
from costlib.workspace.memory import BUDGET

_FORMULA_STARTS = ("=", "+", "-", "@", "＝", "＋", "－", "＠")
#: How many cells are written at a time, and the memory that they take meanwhile.
PIECE_CELLS, _PIECE_BYTES = 50_000, 15_000_000


def to_csv(frame: pd.DataFrame, t: Translator, named: bool = True) -> str:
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
        header=[_as_text(str(name)) for name in frame.columns] if named else False,
        index=False,
        lineterminator="\n",
    )


def csv_file(frames: Iterable[pd.DataFrame], t: Translator) -> bytes:
    """One file of frames with the same columns, as `csv_bytes` would give it."""
    whole = io.BytesIO()
    _write(frames, t, whole, whole)
    return whole.getvalue()


def zipped_csv(
    frames: Iterable[pd.DataFrame], t: Translator, name: str, others: Mapping[str, str]
) -> bytes:
    """A ZIP of the texts in `others`, and of `csv_file` under `name`."""
    whole = io.BytesIO()
    with zipfile.ZipFile(whole, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for other, text in others.items():
            archive.writestr(other, text)
        with archive.open(name, "w") as file:
            _write(frames, t, file, whole)
    return whole.getvalue()


def _write(
    frames: Iterable[pd.DataFrame], t: Translator, file: IO[bytes], whole: IO[bytes]
) -> None:
    """Reserves memory as `whole` grows, so that its size need not be foretold."""
    file.write(codecs.BOM_UTF8)
    for place, frame in enumerate(frames):
        BUDGET.reserve(whole.tell() + _PIECE_BYTES)
        file.write(to_csv(frame, t, named=not place).encode(errors="replace"))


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
