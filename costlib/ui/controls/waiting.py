"""Progress for long work. Each update also lets Streamlit stop the work for a newer rerun."""

import time
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager

import streamlit as st

from costlib.core.progress import listening
from costlib.text import Translator
from costlib.ui.session.streamlit_private import give_way

_PATIENCE = 0.4
_INTERVAL = 0.15


@contextmanager
def showing_progress(t: Translator, name: str = "progress") -> Iterator[None]:
    """`name` tells apart two uses on one page."""
    slot = st.container(key=f"floating-{name}").empty()
    due = time.monotonic() + _PATIENCE

    def update(task: str, fraction: float) -> None:
        nonlocal due
        give_way()
        # A workbook's engine reports nothing until it is done, so that bar cannot wait.
        if time.monotonic() >= due or task == "opening":
            slot.progress(min(max(fraction, 0.0), 1.0), t(f"progress.{task}"))
            due = time.monotonic() + _INTERVAL

    try:
        with listening(update):
            yield
    finally:
        slot.empty()


def giving_way() -> AbstractContextManager[None]:
    """For work that nobody is waiting for."""
    return listening(lambda _task, _fraction: give_way())
