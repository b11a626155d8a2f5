"""A card that floats over the page, for what the visitor must know about keeping their work."""

import time
from dataclasses import dataclass, field

from costlib.text import Message

_SECONDS_TO_READ = 12


@dataclass(frozen=True)
class Notice:
    message: Message
    #: The Data menu's key of the work to offer as a workspace file.
    offers: str | None = None
    since: float = field(default_factory=time.monotonic)

    @property
    def has_been_read(self) -> bool:
        return time.monotonic() - self.since > _SECONDS_TO_READ
