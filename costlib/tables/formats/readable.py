"""Loads a path, bytes or an open file as bytes, and decodes bytes as text."""

import bz2
import codecs
import gzip
import io
import json
import lzma
import os
import re
import zlib
from contextlib import suppress
from pathlib import Path
from typing import IO, TypeAlias

import chardet

from costlib.core.errors import InputError
from costlib.core.limits import MAX_FILE_BYTES
from costlib.tables.limits import MEGABYTE

Readable: TypeAlias = str | os.PathLike[str] | bytes | bytearray | memoryview | IO[bytes]

#: Those that a user may choose. With more code pages to guess among, Portuguese is misread.
ENCODINGS = ("utf-8", *(f"cp{page}" for page in (*range(1250, 1258), 850, 932, 936)), "mac_roman")
_GUESSED = ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "cp1252"]
_SIGNATURES = {
    "picture": rb"\x89PNG|\xff\xd8\xff|GIF8[79]a|RIFF....WEBP|II\*\0|MM\0\*|BM....\0{4}|\0...ftyp",
    "pdf": rb"%PDF-",
    "spss": rb"\$FL[23]@",
    "r_data": rb"RD[XAB][23]\n|X\n\0\0\0[\x02\x03]",
    "matlab_hdf5": rb"MATLAB 7\.3 MAT",
    "pickle": rb"\x80[\x02-\x05][\x95c}\](]",
    "archive": rb"\x1f\x8b|Rar!\x1a|7z\xbc\xaf|\xfd7zXZ|BZh[1-9]1AY",
}
_MARKUP = re.compile(rb"\s*(<(!doctype|html|\?xml|table|svg)|\{\\rtf)", re.I)
_CONTROL = re.compile(rb"[\x00-\x08\x0e-\x19]")
_LONE_RETURN = re.compile(rb"\r(?!\r?\n)")
_SNIFFED_BYTES = 8192
_PIECE_BYTES = 1 << 18


def load(source: Readable) -> bytes:
    try:
        data = _first_bytes(source, MAX_FILE_BYTES + 1)
    except (OSError, ValueError, AttributeError) as error:
        raise InputError("table.error.unreadable") from error
    if len(data) > MAX_FILE_BYTES:
        raise InputError("table.error.too_large", limit=MAX_FILE_BYTES // MEGABYTE)
    if kind := refused_kind(data):
        # R compresses its files, so they begin as archives do.
        kind = "r_data" if kind == "archive" and refused_kind(_inside(data)) == "r_data" else kind
        raise InputError(f"table.error.{kind}")
    return data


def refused_kind(data: bytes) -> str | None:
    """What the file is, if it begins as one that never holds a table."""
    return next((kind for kind, start in _SIGNATURES.items() if re.match(start, data, re.S)), None)


def _inside(data: bytes) -> bytes:
    """The first bytes that a compressed file holds, if they can be read."""
    for module in (gzip, lzma, bz2):
        with suppress(OSError, EOFError, zlib.error, lzma.LZMAError):
            return bytes(module.open(io.BytesIO(data)).read(16))
    return b""


def first_characters(data: bytes) -> str:
    """Enough of a text to tell its format by, without the cost of `decode`."""
    return data[:_PIECE_BYTES].decode(json.detect_encoding(data), "replace")


def _first_bytes(source: Readable, count: int) -> bytes:
    if isinstance(source, bytes | bytearray | memoryview):
        return bytes(source[:count])
    if isinstance(source, str | os.PathLike):
        with Path(source).open("rb") as file:
            return file.read(count)
    # An upload that was read on an earlier run of the page is left at its end.
    if source.seekable():
        source.seek(0)
    return bytes(source.read(count))


def decode(data: bytes, chosen: str | None = None) -> tuple[bytes, str]:
    """The text as UTF-8 with plain line feeds, and the encoding that it came in."""
    encoding = (
        chosen
        or chardet.detect(
            data, include_encodings=_GUESSED, max_bytes=len(data) or 1, compat_names=False
        )["encoding"]
    )
    if encoding is None:
        raise InputError("table.error.not_text")
    text = _as_utf8(data, encoding)
    text = text.removeprefix("\ufeff".encode()).rstrip(b"\x1a\0")
    if _LONE_RETURN.search(text):
        text = text.replace(b"\r\n", b"\n").replace(b"\r", b"\n")
    else:
        text = text.replace(b"\r", b"")
    start = text[:_SNIFFED_BYTES]
    if len(_CONTROL.findall(start)) > len(start) // 50:
        raise InputError("table.error.not_text")
    if _MARKUP.match(start):
        raise InputError("table.error.markup")
    return text, encoding


def _as_utf8(data: bytes, encoding: str) -> bytes:
    """A piece at a time: as one Python string, text with an emoji takes four bytes a character."""
    if encoding == "utf-8" and data.isascii():
        return data
    if encoding == "utf-16" and not data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        encoding = "utf-16-le"
    pieces = (data[at : at + _PIECE_BYTES] for at in range(0, len(data), _PIECE_BYTES))
    text = io.BytesIO()
    for piece in codecs.iterdecode(pieces, encoding, errors="replace"):
        text.write(piece.encode())
    return text.getvalue()
