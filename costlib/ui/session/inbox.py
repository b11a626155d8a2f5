"""A visitor's edits, to be applied once each and in the order in which they were made."""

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
    #: From the browser's journal: the time in milliseconds, which always rises. Its values are
    #: as the browser has them, so a choice is a label. None for a value that Streamlit reported.
    serial: int | None = None
    is_upload: bool = False


@dataclass(frozen=True)
class Control:
    apply: Callable[[Edit], object]
    #: The section of a lesson that it is in.
    section: str | None


class Inbox:
    def __init__(self, applied: int = 0) -> None:
        #: The serial of the last edit taken from the journal.
        self.applied = applied
        #: Whether a page has been drawn. Until then no control is known, so edits must wait.
        self.is_ready = False
        #: The edit that is being applied.
        self.current: Edit | None = None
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

    def take(self, journal: Sequence[Mapping[str, Any]] | None) -> Iterator[Edit]:
        """The browser repeats its journal until it has a receipt. What Streamlit reports counts
        only where there is no journal: it cannot tell an edit from a value that is out of date."""
        while self.reported:
            edit = self.reported.popleft()
            if journal is None:
                yield edit
        for entry in journal if journal and self.is_ready else ():
            if entry["serial"] > self.applied:
                self.applied = entry["serial"]
                parts = entry["key"], entry.get("value"), entry.get("before"), entry["serial"]
                yield Edit(*parts, is_upload=entry.get("isUpload", False))
