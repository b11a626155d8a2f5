"""The XML inside a workbook, a piece at a time."""

import copy
import zipfile
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from xml.parsers import expat

from costlib.core.errors import InputError

PIECE_BYTES = 1 << 18
# Only lengths matter. With these gone a character is a byte, no entity expands, and the stray
# control characters that the engine forgives are forgiven here too.
_PLAIN = bytes(
    code if (32 <= code < 127 and code != ord("&")) or code in b"\t\n\r" else ord("_")
    for code in range(256)
)


def pieces(archive: zipfile.ZipFile, part: zipfile.ZipInfo) -> Iterator[bytes]:
    """The engine reads on past the size that a part declares, so that size must be true."""
    longer, left = copy.copy(part), part.file_size
    longer.file_size += 1
    with archive.open(longer) as file:
        while piece := file.read(PIECE_BYTES):
            if (left := left - len(piece)) < 0:
                raise InputError("table.error.broken_workbook")
            yield piece


def parse(
    xml: Iterable[bytes],
    opened: Callable[[str, dict[str, str]], None],
    closed: Callable[[str], None],
    text: Callable[[str], None],
    aside: Callable[..., None] | None = None,
) -> None:
    """Raises where the XML is not well formed, since the engine might then read it otherwise."""
    parser = expat.ParserCreate("ascii")
    parser.buffer_text = True
    parser.StartElementHandler, parser.EndElementHandler = opened, closed
    parser.CharacterDataHandler, parser.StartDoctypeDeclHandler = text, refuse
    parser.CommentHandler = parser.ProcessingInstructionHandler = aside
    parser.StartCdataSectionHandler = aside
    for place, piece in enumerate(xml):
        whole = piece if place else piece.removeprefix(b"\xef\xbb\xbf").lstrip()
        parser.Parse(whole.translate(_PLAIN))
    parser.Parse(b"", True)


def refuse(*_: object) -> None:
    raise InputError("table.error.broken_workbook")


@contextmanager
def refusing_damage() -> Iterator[None]:
    try:
        yield
    except (InputError, KeyboardInterrupt, SystemExit):
        raise
    # Damage surfaces as many kinds of error, and a panic in the engine is not even an Exception.
    except BaseException as error:
        raise InputError("table.error.broken_workbook") from error
