"""Gets our scripts and style sheets to the browser, with no build step and no other host."""

import hashlib
from functools import cache
from pathlib import Path

from streamlit.components.v1 import declare_component


def served(folder: Path) -> str:
    """A v1 component that is never mounted: it only makes Streamlit serve the folder's files."""
    return f"component/{declare_component(_fingerprint(folder), path=folder).name}"


@cache
def source_text(file: Path) -> str:
    return file.read_text(encoding="utf-8")


@cache
def _fingerprint(folder: Path) -> str:
    """Browsers cache these files, so the address changes with their content."""
    digest = hashlib.sha256()
    for file in sorted(folder.rglob("*")):
        if file.suffix in (".js", ".css"):
            digest.update(file.read_bytes())
    return f"{folder.name}_{digest.hexdigest()[:10]}"
