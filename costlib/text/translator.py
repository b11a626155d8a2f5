"""Turns keys and values into sentences in one language."""

import re
from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from numbers import Integral, Real
from os.path import commonprefix

from costlib.text.catalogue import catalogue, catalogue_section
from costlib.text.numbers import DIGITS, format_latex, format_number

_LONGEST_QUOTE = 80
_LONGEST_LIST = 12


@dataclass(frozen=True)
class Message:
    """Something to say, not yet in any language. `str()` gives the English."""

    key: str
    values: Mapping[str, object] = field(default_factory=dict)

    def __str__(self) -> str:
        return ENGLISH(self)


class Worded(ABC):
    """A value that knows how it is written in each language."""

    @abstractmethod
    def in_words(self, t: "Translator") -> str: ...


@dataclass(frozen=True)
class Exact(Worded):
    """A number that rounding would make a sentence false of."""

    value: float

    def in_words(self, t: "Translator") -> str:
        return t.number(self.value, 13)


@dataclass(frozen=True)
class Tuple(Worded):
    """Numbers or a formula's names in brackets, parted by what is not the decimal mark."""

    items: Sequence[float | str]

    def in_words(self, t: "Translator") -> str:
        words = [each if isinstance(each, str) else t.number(each) for each in self.items]
        return words[0] if len(words) == 1 else f"({t.apart.join(words)})"


@dataclass(frozen=True)
class Sentences(Worded):
    parts: Sequence[Message]

    def in_words(self, t: "Translator") -> str:
        return " ".join(map(t, self.parts))


@dataclass(frozen=True)
class Translator:
    """`t("key", name=value)` is plain text; `t.markdown(...)` is for whatever renders Markdown.

    A value may be a number, a user's string, a `Message`, or a list of these. A key with `one`
    and `other` forms is chosen by its `count`.
    """

    language: str

    def __call__(self, key: str | Message, /, **values: object) -> str:
        return self._fill(key, values, str)

    def markdown(self, key: str | Message, /, **values: object) -> str:
        """Strings among the values become code spans, so users' text is never interpreted."""
        return self._fill(key, values, code_span)

    @property
    def apart(self) -> str:
        """What stands between the numbers of a list."""
        return "; " if self.decimal_mark == "," else ", "

    def has(self, key: str) -> bool:
        return key in catalogue(self.language)

    def section(self, name: str) -> dict[str, str]:
        """The unfilled texts under `name`, for the stage to fill in the browser."""
        return dict(catalogue_section(self.language, name))

    @property
    def decimal_mark(self) -> str:
        return catalogue(self.language)["format.decimal_mark"]

    def number(self, value: float, digits: int = DIGITS, places: int | None = None) -> str:
        return format_number(value, self.decimal_mark, digits, places)

    def latex(self, value: float, digits: int = DIGITS, places: int | None = None) -> str:
        return format_latex(value, self.decimal_mark, digits, places)

    def _fill(
        self, key: str | Message, values: Mapping[str, object], quote: Callable[[str], str]
    ) -> str:
        if isinstance(key, Message):
            values, key = {**key.values, **values}, key.key
        if not self.has(key) and "count" in values:
            key += ".one" if values["count"] == 1 else ".other"
        written = {name: self._write(value, quote) for name, value in values.items()}
        return catalogue(self.language)[key].format_map(written)

    def _write(self, value: object, quote: Callable[[str], str]) -> str:
        if isinstance(value, Message):
            return self._fill(value, {}, quote)
        if isinstance(value, Worded):
            return value.in_words(self)
        if isinstance(value, Integral):
            return self.number(int(value), places=0)
        if isinstance(value, Real):
            return self.number(float(value))
        if isinstance(value, list | tuple):
            items = [self._write(item, quote) for item in value[:_LONGEST_LIST]]
            return ", ".join(items + ["…"] * (len(value) > _LONGEST_LIST))
        return quote(shorten(str(value), _LONGEST_QUOTE))


def shorten(text: str, longest: int) -> str:
    return text if len(text) <= longest else text[: longest - 1].rstrip() + "…"


def shorten_apart(
    texts: Sequence[str], longest: int, cut: Callable[[str, int], str] = shorten
) -> list[str]:
    """Shortens each text, but never so that two read the same. Texts that would are shown from
    the word in which they first differ, or failing that in full."""
    short = [cut(text, longest) for text in texts]
    for clash in [words for words, times in Counter(short).items() if times > 1]:
        places = [place for place, words in enumerate(short) if words == clash]
        shared = commonprefix([texts[place] for place in places])  # noqa: RUF071
        resume = max(shared.rfind(mark) for mark in " _=") + 1
        for place in places:
            head, rest = texts[place][:resume], texts[place][resume:]
            short[place] = shorten(head, longest // 3 + 1) + shorten(rest, longest)
    return short if len(set(short)) == len(set(texts)) else list(texts)


def code_span(text: str) -> str:
    """Markdown that shows `text` literally, whatever backticks or line ends it holds."""
    fence = "`" * (max(map(len, re.findall("`+", text)), default=0) + 1)
    return f"{fence} {' '.join(text.split())} {fence}"


ENGLISH = Translator("en")
