"""The link: a page's address, with the packed workspace in its query."""

from collections.abc import Mapping
from dataclasses import replace
from urllib.parse import urlencode, urlsplit

from costlib.core.errors import InputError
from costlib.export.saved.document import (
    VERSION,
    check_version,
    goes_by_name,
    read_document,
    write_document,
)
from costlib.export.saved.reading import Damaged, compact, pack, parse, require, unpack
from costlib.workspace import Workspace

#: The version comes last: chat programs would drop a final "-" or "_" from the packed part.
PARAMETERS = ("w", "v")
#: Proxies commonly refuse a request line of over 8 KB.
MAX_LINK_LENGTH = 6_000
MAX_UNPACKED_BYTES = 1_000_000
_MOST_CELLS = 50_000
# Community Cloud shows an app in a frame, whose own address has this after the host.
_CLOUD_FRAME = "/~/+"


def write_link(workspace: Workspace) -> dict[str, str] | None:
    """The link's query, or None where the workspace is too large for one."""
    frame = workspace.source.table.frame
    hopeless = frame.size > _MOST_CELLS or frame.memory_usage().sum() > MAX_UNPACKED_BYTES
    if hopeless and not goes_by_name(workspace.source):
        return None
    if (table := workspace.source.table).spellings:
        # They would leave less room for rows, and change no result.
        plain = replace(workspace.source, table=replace(table, spellings={}), content=None)
        workspace = replace(workspace, source=plain)
    content = compact(write_document(workspace, brief=True))
    packed = pack(content, level=9)
    if len(content) > MAX_UNPACKED_BYTES or len(packed) > MAX_LINK_LENGTH:
        return None
    return {"w": packed, "v": str(VERSION)}


def read_link(query: Mapping[str, str]) -> Workspace:
    try:
        version = query.get("v", "")
        require(version.isascii() and version.isdigit() and len(version) < 10)
        check_version(int(version))
        return read_document(parse(unpack(query.get("w", ""), MAX_UNPACKED_BYTES)))
    except Damaged:
        raise InputError("share.error.damaged_link") from None


def address(here: str, page: str, query: Mapping[str, str]) -> str:
    """`here` is the address at which the sender has `page` open."""
    parts = urlsplit(here)
    root = parts.path.replace(_CLOUD_FRAME, "", 1).rstrip("/").removesuffix(f"/{page}")
    host = parts.netloc.rpartition("@")[2]
    path = f"{root}/{'' if page == 'explorer' else page}"
    return parts._replace(netloc=host, path=path, query=urlencode(query), fragment="").geturl()


def without_unused_columns(workspace: Workspace) -> Workspace:
    """A class list's names need not travel with its marks."""
    table, used = workspace.source.table, {*workspace.features, workspace.target}
    columns = tuple(column for column in table.columns if column.name in used)
    table = replace(table, frame=table.frame[[column.name for column in columns]], columns=columns)
    return replace(workspace, source=replace(workspace.source, table=table, content=None))
