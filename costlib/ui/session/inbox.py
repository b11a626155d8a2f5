"""Queues a visitor's edits, so that each is applied once and in the order it was made."""

from collections import OrderedDict, deque
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from threading import RLock
from typing import Any

_MOST_CONTROLS = 600


@dataclass(frozen=True)
class Edit:
    #: The control's key.
    key: str
    value: Any
    #: What the control showed before, where that is a list.
    before: Sequence[str] | None = None
    #: The edit's time in the browser's journal, in ever-rising milliseconds, or None if Streamlit
    #: reported it. Journal values are as the browser has them, so a choice is its label.
    serial: int | None = None
    is_upload: bool = False


@dataclass(frozen=True)
class Control:
    apply: Callable[[Edit], object]
    #: The lesson section that contains the control.
    section: str | None


class Inbox:
    def __init__(self, applied: int = 0) -> None:
        #: The serial of the last edit taken from the journal.
        self.applied = applied
        #: Whether a page has been drawn. Until then no control is known, so edits must wait.
        self.is_ready = False
        #: The edit that is being applied, and how many have been, counting that one.
        self.current: Edit | None = None
        self.count = 0
        #: A stopped run of the page can overlap with the next one.
        self.lock = RLock()
        self.reported: deque[Edit] = deque()
        # An edit can arrive after its control has left the page, so controls outlast it.
        self.controls: OrderedDict[str, Control] = OrderedDict()

    def register(self, key: str, control: Control) -> None:
        with self.lock:
            self.controls[key] = control
            self.controls.move_to_end(key)
            if len(self.controls) > _MOST_CONTROLS:
                self.controls.popitem(last=False)

    def skip(self, journal: Sequence[Mapping[str, Any]]) -> None:
        """Counts the journal's edits as applied, without applying them."""
        self.applied = max([self.applied, *(entry["serial"] for entry in journal)])

    def take(self, journal: Sequence[Mapping[str, Any]] | None) -> Iterator[Edit]:
        """Yields the edits not yet applied; the browser resends its journal until it has a receipt.
        Streamlit's reports may be stale values, so they count only when there is no journal."""
        while self.reported:
            edit = self.reported.popleft()
            if journal is None:
                yield edit
        for entry in journal if journal and self.is_ready else ():
            if entry["serial"] > self.applied:
                self.applied = entry["serial"]
                parts = entry["key"], entry.get("value"), entry.get("before"), entry["serial"]
                yield Edit(*parts, is_upload=entry.get("isUpload", False))
