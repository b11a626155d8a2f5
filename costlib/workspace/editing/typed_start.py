"""Numbers as an exercise gives them: `2/3`, `(0,5; 2)`, `w = 1, b = 2` or `θ0 = 2, θ1 = 1`."""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass

from costlib.core.errors import InputError
from costlib.tables import parse_number

_NAME = r"[^\W\d]\w*(?:\[[^\]=]*\])?"
_TEXTBOOKS = re.compile(r"(w|theta|θ|beta|β|b)_?(\d{0,4})")
_VECTORS = ("θ", "theta", "β", "beta")
_WORDS = {"slope": "w", "inclinação": "w", "intercept": "b", "intercepto": "b", "bias": "b"}


def parse_fraction(text: str, decimal: str) -> float:
    """A number, or one divided by another."""
    above, bar, below = text.replace("÷", "/").partition("/")
    number, divisor = parse_number(above, decimal), parse_number(below, decimal) if bar else 1
    if number is None or not divisor:
        raise InputError("error.not_a_number", text=text)
    return number / divisor


@dataclass(frozen=True)
class Parameters:
    """What typed text may refer to."""

    #: As they are on screen, in the library's order.
    names: Sequence[str]
    #: The positions that a bare list gives, in its order.
    order: Sequence[int]
    decimal: str
    is_linear: bool = True
    has_intercept: bool = True
    fixed: Sequence[int] = ()

    def read(self, typed: str) -> dict[int, float]:
        """The values that the text gives, by position. One number alone serves for all."""
        text = " ".join(unicodedata.normalize("NFKC", typed).split())
        names, equals, values = (part.strip() for part in text.rpartition("="))
        bare = re.sub(r"[()\[\]]", "", values).strip()
        if not equals:
            return self._in_order(bare, self.order) if bare else {}
        if self.is_linear and names.lower() in _VECTORS:
            # A textbook's θ begins with θ0, the intercept.
            places = list(range(len(self.names)))
            return self._in_order(bare, places[-1:] + places[:-1] if self.has_intercept else places)
        if "=" not in names and len(listed := re.findall(_NAME, names)) > 1:
            return self._in_order(bare, list(map(self._place, listed)))
        before, *pieces = re.split(rf"({_NAME}) ?= ?", text)
        if before.strip("([ ") or not pieces:
            raise InputError(
                "start.error.name", name=text.partition("=")[0].strip(), names=list(self.names)
            )
        found: dict[int, float] = {}
        for name, value in zip(pieces[::2], pieces[1::2], strict=True):
            value = re.sub(r"[()\[\]]|[,; ]*(\b(and|e))?[,; ]*$", "", value).strip(",; ")
            is_list = self.is_linear and name.lower() == "w" and name not in self.names
            weights = range(len(self.names) - self.has_intercept)
            found |= self._in_order(value, weights if is_list else [self._place(name)])
        return found

    def _place(self, name: str) -> int:
        """Number 0 is the intercept, as in the textbooks."""
        if name in self.names:
            return list(self.names).index(name)
        found = (
            _TEXTBOOKS.fullmatch(_WORDS.get(name.lower(), name.lower())) if self.is_linear else None
        )
        weights = len(self.names) - self.has_intercept
        if found and (found[2] or found[1] == "b" or weights == 1):
            number = int(found[2] or found[1] != "b")
            if number <= weights and (number or self.has_intercept):
                return (number - 1) % len(self.names)
        raise InputError("start.error.name", name=name, names=list(self.names))

    def _in_order(self, text: str, places: Sequence[int]) -> dict[int, float]:
        text, size = re.sub(" ?/ ?", "/", text), len(places)
        parts = re.split(r" ?; ?| ?, | ", text.rstrip(",; "))
        if len(parts) == 1 and size > 1 and text.count(",") == size - 1:
            is_one = size == 2 and "." not in text and parse_number(text, ",") is not None
            if self.decimal == "," and is_one:
                raise InputError("start.error.comma", text=text, apart=text.replace(",", "; "))
            parts = text.split(",")
        if len(parts) == len(free := [place for place in places if place not in self.fixed]):
            places = free
        elif len(parts) not in (1, size):
            raise InputError("start.error.count", given=len(parts), size=size)
        values = [parse_fraction(part, self.decimal) for part in parts]
        return dict(zip(places, values * (len(places) // len(values)), strict=True))
