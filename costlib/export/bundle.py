"""The stage's scripts and style, read in a form that one HTML file can hold."""

import base64
import posixpath
import re
from functools import cache
from pathlib import Path

from costlib import views

_FOLDER = Path(views.__file__).parent / "stage"
_PREFIX = "costscape/"
_IMPORT = re.compile(r'^((?:import|export)\b(?:[^";]*\bfrom)? ")(\.[^"]+)(?=";)', re.MULTILINE)


@cache
def import_map() -> dict[str, dict[str, str]]:
    """Every module that `stage.js` needs. A `data:` address has no folder to be relative to, so
    each import is given the module's full name."""
    addresses: dict[str, str] = {}
    waiting = ["stage.js"]
    while waiting:
        if _PREFIX + (name := waiting.pop()) not in addresses:
            code, needed = _with_full_names(name)
            encoded = base64.b64encode(code.encode()).decode()
            addresses[_PREFIX + name] = f"data:text/javascript;charset=utf-8;base64,{encoded}"
            waiting += needed
    return {"imports": addresses}


def stage_style() -> str:
    return (_FOLDER / "stage.css").read_text(encoding="utf-8")


def _with_full_names(name: str) -> tuple[str, list[str]]:
    needed = []

    def rename(found: re.Match[str]) -> str:
        needed.append(posixpath.normpath(posixpath.join(posixpath.dirname(name), found[2])))
        return found[1] + _PREFIX + needed[-1]

    return _IMPORT.sub(rename, (_FOLDER / name).read_text(encoding="utf-8")), needed
