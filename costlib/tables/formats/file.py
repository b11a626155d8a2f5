"""What every format provides. `registry` lists them."""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from costlib.core.errors import InputError
from costlib.tables.grid import Grid
from costlib.tables.notes import Note

#: What a row and a typed cell add to a file's `expanded_bytes`, besides their text.
ROW_BYTES, CELL_BYTES = 14, 16


@dataclass(frozen=True)
class Split:
    """A file's cells, and how they were found."""

    grid: Grid
    notes: list[Note]
    separator: str | None = None
    #: Of delimited text only.
    encoding: str | None = None
    sheet: str | None = None
    sheets: tuple[str, ...] = ()
    #: The arguments of `read_table`, other than the sheet, that can change the table.
    options: tuple[str, ...] = ("separator", "decimal", "header")
    #: Why cells that the user can see are empty here: the refusal, if too little is left.
    loss: InputError | None = None
    #: The cells as the file has them, if `grid` has them transposed.
    as_written: Grid | None = None

    @property
    def is_transposed(self) -> bool:
        return self.as_written is not None


class File(ABC):
    """A file in one format. Making one measures it, and refuses it if it is past a limit."""

    #: Its size once unpacked, with every repeated text written out.
    expanded_bytes: int
    #: The memory that its parser takes for parts that no limit bounds, such as merges.
    parser_bytes = 0
    #: The encoding that the user chose for its text, if any.
    encoding: str | None = None

    def __init__(self, data: bytes) -> None:
        self.data, self.expanded_bytes = data, len(data)

    @staticmethod
    @abstractmethod
    def recognises(data: bytes) -> bool: ...

    @abstractmethod
    def split(self, separator: str | None, sheet: str | None) -> Split: ...


@contextmanager
def refusing_damage(key: str = "table.error.broken_workbook") -> Iterator[None]:
    try:
        yield
    except (InputError, KeyboardInterrupt, SystemExit):
        raise
    # Damage surfaces as many kinds of error, and a panic in the engine is not even an Exception.
    except BaseException as error:
        raise InputError(key) from error
