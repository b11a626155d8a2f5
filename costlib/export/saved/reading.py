"""Takes values out of JSON that anyone may have written."""

import base64
import json
import zlib
from typing import Any, TypeVar

from costlib.core.errors import InputError

T = TypeVar("T")


class Damaged(InputError):
    """The text is not what this format writes. Links and files each have their own words for it."""

    def __init__(self) -> None:
        super().__init__("share.error.damaged_file")


def require(condition: object) -> None:
    if not condition:
        raise Damaged


def expect(value: object, kind: type[T]) -> T:
    if type(value) is not kind:
        raise Damaged
    # JSON can spell half of a surrogate pair, which nothing downstream can encode.
    require(not isinstance(value, str) or value.encode(errors="replace").decode() == value)
    return value


def list_of(value: object, kind: type[T]) -> tuple[T, ...]:
    return tuple(expect(item, kind) for item in expect(value, list))


def record(value: object, *names: str, **optional: object) -> dict[str, Any]:
    """An object with all of `names` and nothing unknown: a misspelt name must not be ignored."""
    fields = expect(value, dict)
    require({*names} <= fields.keys() <= {*names, *optional})
    return optional | fields


def compact(value: object) -> bytes:
    text = json.dumps(value, ensure_ascii=False, allow_nan=False, separators=(",", ":"))
    return text.encode(errors="replace")


def parse(content: bytes) -> Any:
    try:
        return json.loads(content)
    except (ValueError, RecursionError):
        raise Damaged from None


def pack(content: bytes, level: int) -> str:
    return base64.urlsafe_b64encode(zlib.compress(content, level)).decode().rstrip("=")


def unpack(text: str, most_bytes: int) -> bytes:
    """zlib's own checksum shows whether anything was cut off or changed."""
    inflater = zlib.decompressobj()
    try:
        packed = base64.b64decode(text + "=" * (-len(text) % 4), b"-_", validate=True)
        content = inflater.decompress(packed, most_bytes + 1)
    except (ValueError, zlib.error):
        raise Damaged from None
    if len(content) > most_bytes:
        raise InputError("share.error.too_large")
    require(inflater.eof and not inflater.unused_data)
    return content
