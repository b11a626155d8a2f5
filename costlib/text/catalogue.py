"""Loads a language's catalogue: one folder of TOML files, flattened to dotted keys."""

import tomllib
from collections.abc import Iterator, Mapping
from functools import cache
from pathlib import Path
from typing import Any

LANGUAGES = {"en": "English", "pt-BR": "Português"}


def match_language(tag: str | None) -> str | None:
    """The language we have for a tag such as `pt`, `pt_PT` or `en-GB`, if any."""
    primary = (tag or "").lower().replace("_", "-").partition("-")[0]
    return next((code for code in LANGUAGES if code.partition("-")[0] == primary), None)


@cache
def catalogue(language: str) -> Mapping[str, str]:
    folder = Path(__file__).parent / language.replace("-", "_")
    return {
        key: text
        for file in sorted(folder.glob("*.toml"))
        for key, text in _flatten(tomllib.loads(file.read_text(encoding="utf-8")))
    }


def _flatten(table: Mapping[str, Any], prefix: str = "") -> Iterator[tuple[str, str]]:
    for name, entry in table.items():
        if isinstance(entry, dict):
            yield from _flatten(entry, f"{prefix}{name}.")
        else:
            yield prefix + name, entry


@cache
def catalogue_section(language: str, name: str) -> Mapping[str, str]:
    prefix, texts = f"{name}.", catalogue(language)
    return {key.removeprefix(prefix): texts[key] for key in texts if key.startswith(prefix)}
