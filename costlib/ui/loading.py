"""Loads the app's modules quickly, which a visitor to a sleeping server has to wait for."""

import gc
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from importlib import import_module
from threading import Thread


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
        # This counts all that was loaded as old, without looking at any of it.
        gc.freeze()
        gc.unfreeze()
        gc.enable()


def load_solvers_in_the_background() -> None:
    """The first page needs none of SciPy, but a visitor's first other cost does."""

    def load() -> None:
        for part in "special", "optimize", "interpolate":
            import_module(f"scipy.{part}")

    Thread(target=load, daemon=True).start()
