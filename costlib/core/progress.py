"""Lets long work say how far it is, so that the app can show it and can stop it."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

Listener = Callable[[str, float], None]

_listener: ContextVar[Listener | None] = ContextVar("progress_listener", default=None)


def report(task: str, fraction: float) -> None:
    """`task` is a key under `progress` in the catalogues. The listener may raise to cancel."""
    if listener := _listener.get():
        listener(task, fraction)


@contextmanager
def listening(listener: Listener) -> Iterator[None]:
    token = _listener.set(listener)
    try:
        yield
    finally:
        _listener.reset(token)
