"""Loads the app's modules quickly, which a visitor to a sleeping server has to wait for."""

import gc
import sys
from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def without_collecting() -> Iterator[None]:
    """Modules are never garbage, so looking through them again and again as they load is wasted."""
    if "costlib.ui.shell" in sys.modules:
        yield
        return
    gc.disable()
    try:
        yield
    finally:
        gc.enable()
