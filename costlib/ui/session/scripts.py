"""Gets our scripts and style sheets to the browser, with no build step and no other host.

Streamlit lets no browser keep a component's files, and compresses them again for each request.
It does not compress its own at all. So we answer for both, from copies compressed once.
"""

import asyncio
import gzip
import hashlib
import re
from functools import cache
from pathlib import Path
from threading import Lock

from starlette.datastructures import Headers
from starlette.responses import Response
from starlette.types import Scope
from streamlit.components.v1 import declare_component

from costlib.ui.session import streamlit_private

_TYPES = {".js": "text/javascript", ".css": "text/css"}
# At the end of the path, so that a base path may come before it.
_ADDRESS = re.compile(r"/((?:component|static)/(?:[\w.-]+/)+[\w.-]+\.(?:js|css))$")
# Each address holds a digest of its content, so what it stands for never changes.
_HEADERS = {
    "Cache-Control": "public, max-age=31536000, immutable",
    "Content-Encoding": "gzip",
    "Vary": "Accept-Encoding",
    # A sandboxed frame has no origin of its own, and these files are no secret.
    "Access-Control-Allow-Origin": "*",
}

#: Our files by their addresses, as they were when those addresses were made.
_our_files: dict[str, bytes] = {}
_compressing = Lock()


def served(folder: Path, pattern: str = "**/*") -> str:
    """Serves the folder and returns its address. It is declared as a v1 component that is never
    mounted, so that Streamlit answers any request that `lasting_response` does not."""
    fingerprint, files = _snapshot(folder, pattern)
    address = f"component/{declare_component(fingerprint, path=folder).name}"
    _our_files.update({f"{address}/{name}": content for name, content in files.items()})
    return address


@cache
def source_text(file: Path) -> str:
    return file.read_text(encoding="utf-8")


async def lasting_response(request: Scope) -> Response | None:
    found = request.get("method") == "GET" and _ADDRESS.search(request["path"])
    if not found or "gzip" not in Headers(scope=request).get("accept-encoding", ""):
        return None
    address = found[1]
    if address not in _our_files and address not in _streamlit_files():
        return None
    content = await asyncio.to_thread(_compressed_once, address)
    return Response(content, media_type=_TYPES[Path(address).suffix], headers=_HEADERS)


@cache
def _snapshot(folder: Path, pattern: str) -> tuple[str, dict[str, bytes]]:
    """Reads the files once, since an upgrade may change them under the server."""
    digest, files = hashlib.sha256(), {}
    for file in sorted(folder.glob(pattern)):
        if file.suffix in _TYPES:
            name, content = file.relative_to(folder).as_posix(), file.read_bytes()
            digest.update(name.encode() + content)
            files[name] = content
    return f"{folder.name}_{digest.hexdigest()[:10]}", files


@cache
def _streamlit_files() -> dict[str, Path]:
    folder = streamlit_private.static_folder()
    return {file.relative_to(folder).as_posix(): file for file in folder.glob("static/*/*")}


def _compressed_once(address: str) -> bytes:
    """Compresses under a lock, so that forty simultaneous visitors compress a file only once."""
    with _compressing:
        return _compressed(address)


@cache
def _compressed(address: str) -> bytes:
    is_ours = address in _our_files
    content = _our_files[address] if is_ours else _streamlit_files()[address].read_bytes()
    return gzip.compress(content, 6)
