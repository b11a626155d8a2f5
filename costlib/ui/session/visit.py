"""A visit is all that the server knows of one visitor. It can pass from one session to another."""

import secrets
from collections.abc import Callable
from dataclasses import dataclass, field, fields
from typing import Any, Literal, TypedDict, TypeVar, get_args

from costlib.text import Message
from costlib.ui.session.inbox import Edit, Inbox
from costlib.ui.session.kept import KeptValues
from costlib.ui.session.notices import Notice
from costlib.views.registry import Looking
from costlib.workspace import Source, Workspace
from costlib.workspace.history import History
from costlib.workspace.memory import BUDGET
from costlib.workspace.memory.footprint import unshared
from costlib.workspace.shelf import Shelf, is_untouched_sample

T = TypeVar("T")

OPENING_SAMPLE = "line"
# Streamlit's own state for a session, and its socket's buffers.
_SESSION_BYTES = 500_000
_KEPT_ON_START_OVER = ("language", "chosen_language", "tab", "inbox", "page", "trail", "erasures")

#: Where a visitor changes the data by hand.
Editor = Literal["stage", "grid"]


class Erasure(TypedDict):
    #: When the visitor asked for it, by the server's clock.
    at: float
    #: The names of the parts of the browser's copies that must go, or None for everything.
    parts: list[str] | None


@dataclass
class LinkTrail:
    """The links that have been in the address."""

    #: Checksums of the links opened or written. A browser may send an old one again.
    seen: list[int] = field(default_factory=list)
    #: The link that the session began with.
    first_query: dict[str, str] = field(default_factory=dict)
    #: The data that came in a link, and so may stay in the address.
    source: Source | None = None
    #: The workspace that the address encodes, or None if the address is not being updated.
    workspace: Workspace | None = None
    query: dict[str, str] = field(default_factory=dict)


@dataclass(eq=False)
class Visit:
    workspace: Workspace = field(default_factory=lambda: Workspace.of_sample(OPENING_SAMPLE))
    shelf: Shelf = field(default_factory=Shelf)
    language: str = "en"
    chosen_language: str | None = None
    history: History = field(default_factory=History)
    #: The lessons' values and answers, and the keys of the groups that are open.
    values: KeptValues = field(default_factory=KeptValues)
    unfolded: set[str] = field(default_factory=set)
    #: An editor gets a new lineage when the data is changed from elsewhere. That makes its edits
    #: that are still on their way obsolete.
    lineages: dict[Editor, str] = field(default_factory=lambda: dict.fromkeys(get_args(Editor), ""))
    #: Why a change was refused, the edit that asked for it, and the lesson's section it was in.
    refusal: Message | None = None
    refused_edit: Edit | None = None
    refused_in: str | None = None
    #: The step that was on screen when the stage last asked for its sheet. None while it is shut.
    inspected_step: int | None = None
    equal_scale: bool = False
    looking: Looking = Looking()  # noqa: RUF009
    edited_run: int = 0
    #: The page on screen, and one that an edit has asked for.
    page: str | None = None
    destination: str | None = None
    trail: LinkTrail = field(default_factory=LinkTrail)
    inbox: Inbox = field(default_factory=Inbox)
    #: The name of the browser's tab, once it has posted.
    tab: str | None = None
    #: False while the tab has a copy that could not be opened, and must not be overwritten.
    is_kept: bool = True
    notice: Notice | None = None
    #: The latest erasures in this browser, by this tab or another, oldest first.
    erasures: list[Erasure] = field(default_factory=list)
    _pages_state: dict[str, Any] = field(default_factory=dict)

    def __post_init__(self) -> None:
        self.hold_memory(0)

    @property
    def has_work(self) -> bool:
        had = self.workspace, *(step.workspace for step in self.history.past)
        is_as_it_opened = self.workspace.source.name == OPENING_SAMPLE
        return bool(self.shelf.kept) or not (is_as_it_opened and all(map(is_untouched_sample, had)))

    def own(self, name: str, first: Callable[[], T]) -> T:
        """Returns the state that one page keeps under `name`, created by `first` on first use."""
        if name not in self._pages_state:
            self._pages_state[name] = first()
        value: T = self._pages_state[name]
        return value

    def set_own(self, name: str, value: object) -> None:
        self._pages_state[name] = value

    def hold_memory(self, size: int) -> None:
        BUDGET.hold(self, unshared(_SESSION_BYTES + size))

    def renew_lineages(self, but: Editor | None = None) -> None:
        """Names new lineages after the current edit, so that replaying a journal repeats them."""
        edit = self.inbox.current
        name = str(edit.serial) if edit and edit.serial else secrets.token_hex(4)
        self.lineages |= {editor: name for editor in get_args(Editor) if editor != but}

    def start_over(self) -> None:
        blank = Visit()
        for each in fields(self):
            if each.name not in _KEPT_ON_START_OVER:
                setattr(self, each.name, getattr(blank, each.name))
        self.trail.source = self.trail.workspace = None
        self.renew_lineages()
