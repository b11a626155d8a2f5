"""The workspace file: JSON, with a large table's cells packed."""

import json

from costlib.core.errors import InputError
from costlib.export.saved.document import VERSION, check_version, read_document, write_document
from costlib.export.saved.reading import Damaged, parse, require
from costlib.tables.limits import MEGABYTE
from costlib.workspace import Workspace

FORMAT = "costscape-workspace"
#: The server's limit on uploads, in `.streamlit/config.toml`.
MAX_FILE_BYTES = 120 * 1000 * 1000
_MOST_PLAIN_BYTES = 200_000
_MOST_PARTS = 1_000_000


def write_file(workspace: Workspace) -> bytes:
    packed = workspace.source.table.frame.memory_usage(deep=True).sum() > _MOST_PLAIN_BYTES
    document = {"format": FORMAT, "version": VERSION, **write_document(workspace, packed=packed)}
    content = json.dumps(document, indent=1, allow_nan=False).encode()
    _check_size(content)
    return content


def read_file(content: bytes) -> Workspace:
    if FORMAT.encode() not in content:
        raise InputError("share.error.not_a_workspace")
    _check_size(content)
    document = parse(content)
    if not isinstance(document, dict):
        raise Damaged
    require(document.pop("format", None) == FORMAT)
    check_version(document.pop("version", None))
    return read_document(document)


def _check_size(content: bytes) -> None:
    """Parsed, each value takes tens of bytes, and one emoji makes every character take four."""
    parts = sum(content.count(mark) for mark in b",[{")
    widens = len(content) > 10 * MEGABYTE and not content.isascii()
    if len(content) > MAX_FILE_BYTES or parts > _MOST_PARTS or widens:
        raise InputError("share.error.too_large")
