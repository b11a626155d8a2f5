"""A start as an exercise gives it: `1, 2`, `(0,5; 2)`, `w = 1, b = 2` or `θ0 = 2, θ1 = 1`."""

import re
import unicodedata
from collections.abc import Sequence

from costlib.core.errors import InputError
from costlib.tables import parse_number

_NAMED = re.compile(r"(w|theta|θ|b)_?(\d{0,4}) ?= ?", re.IGNORECASE)


def parse_start(
    text: str, size: int, decimal: str, own: Sequence[str] = ()
) -> tuple[float, ...] | None:
    """None for the usual start. One number alone serves for every parameter.

    `own` names the parameters of a model that is not linear, which has no intercept.
    """
    text = " ".join(unicodedata.normalize("NFKC", text).split())
    names, _, values = (part.strip() for part in re.sub(r"[()\[\]]", "", text).rpartition("="))
    if not names + values:
        return None
    if own:
        named = r"([^\W\d]\w*) ?= ?"
        if names and re.findall(named, text) != list(own):
            raise InputError("start.error.order", names=list(own))
        return _in_order(re.sub(rf"[()\[\]]|{named}", "", text).strip(), size, decimal)
    if names.lower() in ("", "θ", "theta"):
        start = _in_order(values, size, decimal)
        # A textbook's θ begins with θ0, the intercept.
        start = (*start[1:], start[0]) if names else start
    elif "=" not in names and len(listed := re.split(r"[,; ]+", names)) > 1:
        pairs = zip(listed, _in_order(values, len(listed), decimal), strict=True)
        start = _by_name(" ".join(f"{name}={value:.16e}" for name, value in pairs), size, decimal)
    else:
        start = _by_name(f"{names}={values}", size, decimal)
    return start if any(start) else None


def _in_order(text: str, size: int, decimal: str) -> tuple[float, ...]:
    parts = re.split(r" ?; ?| ?, | ", text.rstrip(",; "))
    if len(parts) == 1 and text.count(",") == size - 1:
        if decimal == "," and size == 2 and "." not in text and parse_number(text, ",") is not None:
            raise InputError("start.error.comma", text=text, apart=text.replace(",", "; "))
        parts = text.split(",")
    if len(parts) not in (1, size):
        raise InputError("start.error.count", given=len(parts), size=size)
    return tuple(_number(part, decimal) for part in parts) * (size // len(parts))


def _by_name(text: str, size: int, decimal: str) -> tuple[float, ...]:
    """Number 0 is the intercept, as in the textbooks. What is not named starts at 0."""
    before, *pieces = _NAMED.split(text)
    if before:
        raise InputError("start.error.name", name=before.partition("=")[0].strip())
    start = [0.0] * size
    for name, number, value in zip(pieces[::3], pieces[1::3], pieces[2::3], strict=True):
        place = 0 if name.lower() == "b" and not number else int(number or 1)
        if place >= size or (not number and name.lower() != "b" and size > 2):
            raise InputError("start.error.name", name=name + number)
        start[place - 1] = _number(re.sub(r"[,; ]*(and|e)?[,; ]*$", "", value), decimal)
    return tuple(start)


def _number(text: str, decimal: str) -> float:
    above, bar, below = text.partition("/")
    number, divisor = parse_number(above, decimal), parse_number(below, decimal) if bar else 1
    if number is None or not divisor:
        raise InputError("error.not_a_number", text=text)
    return number / divisor
