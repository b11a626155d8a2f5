"""Progress for long work. Each update also lets other visitors go first, and lets Streamlit stop
the work for a newer rerun."""

import time
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from contextvars import ContextVar

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from costlib.core.progress import listening
from costlib.text import Translator
from costlib.ui.session.page_queue import PAGE_QUEUE
from costlib.ui.session.streamlit_private import give_way

# In seconds.
_PATIENCE, _INTERVAL, _BETWEEN_LOOKS = 0.4, 0.15, 0.005

_bar: ContextVar[DeltaGenerator] = ContextVar("place of the progress bar")


def reserve_bar() -> None:
    """A page has one place for a bar, which floats over it."""
    _bar.set(st.container(key="floating-progress").empty())


@contextmanager
def showing_progress(t: Translator) -> Iterator[None]:
    slot, due, is_shown = _bar.get(), time.monotonic() + _PATIENCE, False
    pause = _Pauses()

    def update(task: str, fraction: float) -> None:
        nonlocal due, is_shown
        pause(task, fraction)
        # A workbook's engine reports nothing until it is done, so that bar cannot wait.
        if time.monotonic() >= due or task == "opening":
            slot.progress(min(max(fraction, 0.0), 1.0), t(f"progress.{task}"))
            due, is_shown = time.monotonic() + _INTERVAL, True

    try:
        with listening(update):
            yield
    finally:
        if is_shown:
            slot.empty()


def giving_way() -> AbstractContextManager[None]:
    """For work that nobody is waiting for."""
    return listening(_Pauses())


class _Pauses:
    """A loop may report at every step, which is more often than is worth looking up."""

    _next_look = 0.0

    def __call__(self, task: str, fraction: float) -> None:
        if time.monotonic() >= self._next_look:
            give_way()
            PAGE_QUEUE.let_quick_pages_pass()
            self._next_look = time.monotonic() + _BETWEEN_LOOKS
