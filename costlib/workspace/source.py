"""Where the data on screen came from."""

from dataclasses import dataclass, field
from functools import cache
from typing import Literal

from costlib.samples import sample_table
from costlib.tables import Table
from costlib.text import Translator
from costlib.workspace.memo import Memo

Window = tuple[float, float, float, float]

# Enough for a comparison of six runs. A sample's store serves a whole class at once.
_OWN_RESULTS, _SHARED_RESULTS = 36, 150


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
        capacity = _SHARED_RESULTS if self.kind == "sample" else _OWN_RESULTS
        object.__setattr__(self, "memo", Memo(capacity))

    def shown_name(self, column: str, t: Translator) -> str:
        key = f"column.{column}"
        return t(key) if self.translated and t.has(key) else column


@cache
def sample_source(name: str) -> Source:
    return Source("sample", name, sample_table(name), translated=True)
