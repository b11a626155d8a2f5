"""Gives every column a name of its own."""

import re
import unicodedata

from costlib.tables.notes import Note, remark

# The name of row labels that R or pandas wrote without one. It is the same in every language.
INDEX_NAME = "(index)"
# The name of the row numbers that stand in where no column can be a feature.
ROW_NAME = "(row)"


def is_made_up(name: str) -> bool:
    """Whether the name only numbers its column, and so says nothing of what it holds."""
    return bool(re.fullmatch(r"(x|v|var|col|column|unnamed:)?[ _]?\d{1,3}", name, re.IGNORECASE))


def unique_names(written: list[str]) -> tuple[list[str], list[Note]]:
    """An empty name becomes `x3`, after its position, and a repeated one `b (2)`."""
    tidy = [" ".join(unicodedata.normalize("NFC", name).split()) for name in written]
    reserved = set(tidy)
    copies: dict[str, int] = {}
    names: dict[str, None] = {}
    changed = []
    for position, own in enumerate(tidy, start=1):
        name = stem = own or f"x{position}"
        while name in names or (name != own and name in reserved):
            copies[stem] = copies.get(stem, 1) + 1
            name = f"{stem} ({copies[stem]})"
        names[name] = None
        if name != own:
            changed.append(name)
    return list(names), [remark("renamed", names=changed)] if changed and any(tidy) else []
