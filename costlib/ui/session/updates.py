"""Restarts the server when its files change, as they do when an update is pushed to a host.

Loaded modules would otherwise stay old, while a page that nobody had visited loaded new code.
Visitors' tabs reconnect by themselves, and take their work up from the browser's copy.
"""

import os
import sys
from contextlib import suppress
from functools import cache
from pathlib import Path

import costlib
from costlib.ui.launch import app_folder

_MOST_DESCRIPTORS = 1024
_SOURCES = (".py", ".js", ".css", ".toml", ".template")


def restart_if_updated() -> None:
    if any(_changed_at(file) != then for file, then in _as_loaded().items()):
        # Streamlit's listening socket would be inherited, and would then block its own port.
        for descriptor in range(3, _MOST_DESCRIPTORS):
            with suppress(OSError):
                os.set_inheritable(descriptor, False)
        # The process keeps its id, so whatever supervises it sees no failure.
        os.execv(sys.executable, sys.orig_argv)


@cache
def _as_loaded() -> dict[str, int | None]:
    folders = Path(costlib.__file__).parent, app_folder() / "pages"
    walked = (each for folder in folders for each in os.walk(folder))
    files = (f"{at}/{name}" for at, _, names in walked for name in names if name.endswith(_SOURCES))
    return {file: _changed_at(file) for file in files}


def _changed_at(file: str) -> int | None:
    try:
        return os.stat(file).st_mtime_ns  # noqa: PTH116
    except FileNotFoundError:
        return None
