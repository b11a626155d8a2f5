"""A notice is a floating card that warns the visitor when their work cannot be kept."""

import time
from dataclasses import dataclass, field

from costlib.text import Message

_SECONDS_TO_READ = 12


@dataclass(frozen=True)
class Notice:
    message: Message
    #: The shelf key of a workspace that the card offers as a download.
    offers: str | None = None
    since: float = field(default_factory=time.monotonic)

    @property
    def has_been_read(self) -> bool:
        return time.monotonic() - self.since > _SECONDS_TO_READ
