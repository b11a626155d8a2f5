"""Progress for long work. Each update also lets Streamlit stop the work for a newer rerun."""

import time
from collections.abc import Iterator
from contextlib import contextmanager

import streamlit as st

from costlib.core.progress import listening
from costlib.text import Translator

_PATIENCE = 0.4
_INTERVAL = 0.15


@contextmanager
def showing_progress(
    t: Translator, name: str = "progress", at_once: bool = False
) -> Iterator[None]:
    """`name` tells apart two uses on one page."""
    slot = st.container(key=f"floating-{name}").empty()
    due = time.monotonic() + (0 if at_once else _PATIENCE)

    def update(task: str, fraction: float) -> None:
        nonlocal due
        if time.monotonic() >= due:
            slot.progress(min(max(fraction, 0.0), 1.0), t(f"progress.{task}"))
            due = time.monotonic() + _INTERVAL

    try:
        with listening(update):
            yield
    finally:
        slot.empty()
