"""Small values that a page keeps for the whole visit, and that the browser's copy carries."""

import json
from contextlib import suppress
from dataclasses import dataclass, fields, is_dataclass, replace
from typing import Any, Generic, TypeVar
from zlib import crc32

T = TypeVar("T")


@dataclass
class Kept(Generic[T]):
    value: T

    def set(self, value: T) -> None:
        self.value = value


class KeptValues:
    def __init__(self, stored: dict[str, Any] | None = None) -> None:
        self._live: dict[str, Kept[Any]] = {}
        self._firsts: dict[str, object] = {}
        #: Those from a copy that no page has asked for yet.
        self._stored = stored or {}

    def get(self, name: str, first: T) -> Kept[T]:
        if name not in self._live:
            self._firsts[name], self._live[name] = _plain(first), Kept(first)
            # A release that starts the value elsewhere may also mean something else by it.
            with suppress(KeyError, TypeError, ValueError, AttributeError):
                begun, plain = self._stored.pop(name)
                if begun == _checksum(self._firsts[name]):
                    self._live[name].set(_like(first, plain))
        return self._live[name]

    def changed(self) -> dict[str, Any]:
        """The values that are no longer their first, as JSON values."""
        now = {name: _plain(kept.value) for name, kept in self._live.items()}
        return self._stored | {
            name: [_checksum(self._firsts[name]), plain]
            for name, plain in now.items()
            if plain != self._firsts[name]
        }


def _checksum(plain: object) -> int:
    return crc32(json.dumps(plain).encode())


def _plain(value: Any) -> object:
    if is_dataclass(value):
        return {each.name: _plain(getattr(value, each.name)) for each in fields(value)}
    return list(map(_plain, value)) if isinstance(value, list | tuple) else value


def _like(model: Any, plain: Any) -> Any:
    """The value that `plain` stands for, built of the same types as `model`."""
    if isinstance(plain, dict):
        return replace(model, **{name: _like(getattr(model, name), v) for name, v in plain.items()})
    if isinstance(plain, list):
        items = [_like(model[0] if model else None, each) for each in plain]
        return items if isinstance(model, list) else tuple(items)
    return plain
