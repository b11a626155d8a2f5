"""The XML inside a workbook, a piece at a time."""

from collections.abc import Callable, Iterable
from xml.parsers import expat

from costlib.core.errors import InputError

# Only lengths matter. With these gone a character is a byte, no entity expands, and the stray
# control characters that the engine forgives are forgiven here too.
_PLAIN = bytes(
    code if (32 <= code < 127 and code != ord("&")) or code in b"\t\n\r" else ord("_")
    for code in range(256)
)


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
