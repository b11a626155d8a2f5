"""Where the data on screen came from."""

from dataclasses import dataclass, field
from functools import cache
from typing import Literal

from costlib.samples import sample_table
from costlib.tables import Table
from costlib.text import Translator
from costlib.workspace.memory import Memo

Window = tuple[float, float, float, float]


@dataclass(frozen=True)
class Canvas:
    """What a drawing is drawn on. Its table's columns are its features and then its target."""

    #: Left, right, bottom, top.
    window: Window
    #: The classes on offer, in the order of their colours. None for a regression.
    classes: tuple[str, ...] | None = None


@dataclass(frozen=True, eq=False)
class Source:
    """Results are kept here and nowhere else, so that they go when a visitor's data goes."""

    kind: Literal["sample", "drawing", "upload"]
    #: A sample's name, a file's, or that of whatever a drawing began as.
    name: str
    table: Table
    #: Whether the columns have the built-in names, which are shown in the reader's language.
    translated: bool = False
    canvas: Canvas | None = None
    #: An upload's bytes, kept so that it can be read again in another way.
    content: bytes | None = field(default=None, repr=False)
    memo: Memo = field(init=False, repr=False)

    def __post_init__(self) -> None:
        object.__setattr__(self, "memo", Memo((self.table, self.content)))

    @property
    def is_shared(self) -> bool:
        """Whether this is a sample as all visitors have it."""
        return self.kind == "sample" and self is sample_source(self.name)

    def shown_name(self, column: str, t: Translator) -> str:
        key = f"column.{column}"
        return t(key) if self.translated and t.has(key) else column


@cache
def sample_source(name: str) -> Source:
    return Source("sample", name, sample_table(name), translated=True)
