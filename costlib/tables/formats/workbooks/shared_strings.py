"""The texts that a workbook stores once, for its cells to name by their index."""

import re
import zipfile
from array import array
from collections.abc import Iterable, Sequence

import numpy as np

from costlib.core.errors import InputError
from costlib.tables.formats.workbooks.parts import parse, refuse
from costlib.tables.formats.zips import PIECE_BYTES, pieces
from costlib.tables.limits import MAX_SHEET_CELLS

_ATTRIBUTES = rb'(?:\s++[\w:]++="[^"<>]*+")*+\s*+'
_OPENING = re.compile(rb"(?:\xef\xbb\xbf)?(?:<\?xml%b\?>)?\s*<sst%b>" % (_ATTRIBUTES, _ATTRIBUTES))
_PLAIN_STRING = re.compile(rb'<si><t(?: xml:space="preserve")?>([^<]*+)</t></si>')


class SharedStrings:
    """The length of each, in bytes."""

    def __init__(self) -> None:
        self.lengths = np.zeros(0, np.int32)
        self.longest = 0

    def add(self, archive: zipfile.ZipFile, part: zipfile.ZipInfo) -> None:
        """Of two parts with one name the engine may take either, so the longer string counts."""
        found = _plain_lengths(pieces(archive, part)) or _any_lengths(pieces(archive, part))
        lengths = np.pad(self.lengths, (0, max(len(found) - len(self.lengths), 0)))
        lengths[: len(found)] = np.maximum(lengths[: len(found)], found)
        self.lengths, self.longest = lengths, int(lengths.max(initial=0))

    def total(self, indices: Sequence[int]) -> int:
        """An index that names no string counts as the longest."""
        places = np.asarray(indices, np.int64)
        known = places[(places >= 0) & (places < len(self.lengths))]
        unknown = len(places) - len(known)
        return int(self.lengths[known].sum(dtype=np.int64)) + unknown * self.longest


def _plain_lengths(xml: Iterable[bytes]) -> Sequence[int] | None:
    """A fast path, or None if the part holds anything but strings with no formatting."""
    found, rest = array("i"), b""
    for place, piece in enumerate(xml):
        opening = None if place else _OPENING.match(piece)
        whole, end, rest = (rest + piece[opening.end() if opening else 0 :]).rpartition(b"</si>")
        texts = _PLAIN_STRING.findall(whole + end)
        if (whole + end).count(b"<") != 4 * len(texts) or len(rest) > PIECE_BYTES:
            return None
        found.extend(map(len, texts))
        _check_count(len(found))
    return found if rest.strip() == b"</sst>" else None


def _any_lengths(xml: Iterable[bytes]) -> Sequence[int]:
    found, inside = array("i"), False

    def opened(name: str, _: object) -> None:
        nonlocal inside
        if name == "si" or name.partition(":")[2] == "si":
            if inside:
                refuse()
            found.append(0)
            _check_count(len(found))
            inside = True

    def closed(name: str) -> None:
        nonlocal inside
        if name == "si" or name.partition(":")[2] == "si":
            inside = False

    def text(piece: str) -> None:
        if inside:
            found[-1] += len(piece)

    parse(xml, opened, closed, text)
    return found


def _check_count(count: int) -> None:
    if count > MAX_SHEET_CELLS:
        raise InputError("table.error.too_many_texts", limit=MAX_SHEET_CELLS)
