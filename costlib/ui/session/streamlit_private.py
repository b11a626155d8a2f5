"""Holds every use of the private API of Streamlit's server. Each has a test of its name."""

from collections.abc import Awaitable, Callable, Iterable, Iterator
from contextlib import contextmanager
from contextvars import Context
from pathlib import Path
from typing import Any
from uuid import uuid4

from starlette.types import ASGIApp, Receive, Scope, Send
from streamlit import config, file_util, runtime
from streamlit.runtime.scriptrunner import get_script_run_ctx
from streamlit.runtime.uploaded_file_manager import UploadedFileRec
from streamlit.web.server.starlette.starlette_gzip_middleware import SelectiveGZipMiddleware

from costlib.ui.session.large_responses import in_pieces


def _context() -> Any:
    return get_script_run_ctx()


def _runtime() -> Any:
    return runtime.get_instance()


def is_served() -> bool:
    """Whether a real server is running, which it is not in tests that only run the pages."""
    return runtime.exists() and type(_runtime()) is runtime.Runtime


def is_in_a_page() -> bool:
    return get_script_run_ctx(suppress_warning=True) is not None


def page_identity() -> str:
    return str(_context().page_script_hash)


def give_way() -> None:
    """Stops this run of the page here, if a newer one is waiting."""
    if context := _context():
        context.yield_check()


@contextmanager
def uninterrupted() -> Iterator[None]:
    """Defers reruns. Streamlit otherwise stops a run at any call, even a read of session state."""
    runner = _context().yield_check.__self__
    before, runner._execing = runner._execing, False
    try:
        yield
    finally:
        runner._execing = before


class _Watched(frozenset[str]):
    """A set of digests that notes which ones it is asked about."""

    asked: set[object]

    def __contains__(self, digest: object) -> bool:
        self.asked.add(digest)
        return super().__contains__(digest)


def refer_only_to_fresh_messages(used_before: Iterable[object]) -> set[object]:
    """Streamlit sends a reference for any large message that the browser said it had. When reruns
    overlap the browser may have dropped an old one since, and it then stops for good.

    Returns the set that fills with the messages which this run uses.
    """
    fresh = _Watched(_context().cached_message_hashes.intersection(used_before))
    fresh.asked = set()
    _context().cached_message_hashes = fresh
    return fresh.asked


def take_upload(file_id: str) -> UploadedFileRec | None:
    """Removes and returns an upload, which Streamlit would hold until the session ends."""
    files, session = _context().uploaded_file_mgr, _context().session_id
    found = files.get_files(session, [file_id])
    files.remove_file(session, file_id)
    return found[0] if found else None


def largest_upload() -> int:
    return int(config.get_option("server.maxUploadSize")) * 2**20


def serve(content: bytes, name: str) -> str:
    """A path at which the browser can fetch `content`, until a later run leaves it out."""
    return str(_runtime().media_file_mgr.add(content, "text/plain", name))


def keep_downloads_for(seconds: float) -> None:
    """Keeps each download's file for `seconds`. Streamlit drops it once any two pages have run,
    which in a busy class is sooner than a phone can ask for it."""
    files = _runtime().media_file_mgr
    make = files.execute_deferred

    def make_and_keep(button: str) -> str:
        address, holder = str(make(button)), uuid4().hex
        with files._lock:
            files._files_by_session_and_coord[holder][button] = Path(address).stem
        on_server_loop(seconds, lambda: files.clear_session_refs(holder))
        return address

    files.execute_deferred = make_and_keep


def bytes_in_transit() -> int:
    """The size of the uploads that are not yet read, and of the files waiting to be fetched."""
    if not is_served():
        return 0
    served = list(_runtime().media_file_mgr._storage._files_by_id.values())
    return int(_runtime().uploaded_file_mgr._total_bytes + sum(len(f.content) for f in served))


def close_expired_sessions() -> int:
    """Closes expired sessions without waiting for another to drop. Call it on the server's loop."""
    server = _runtime()
    with server._session_mgr._storage_lock:
        expired = server._session_mgr._session_storage._cache.expire()
    for _, info in expired:
        info.session.shutdown()
    server.media_file_mgr.remove_orphaned_files()
    return len(expired)


def on_server_loop(seconds: float, task: Callable[[], object]) -> None:
    """Schedules `task` in an empty context, so that it does not keep the caller's session alive."""
    loop = _runtime()._get_async_objs().eventloop
    loop.call_soon_threadsafe(loop.call_later, seconds, task, context=Context())


def static_folder() -> Path:
    return Path(file_util.get_static_dir())


def answer_first(respond: Callable[[Scope], Awaitable[ASGIApp | None]]) -> None:
    """Offers each request to `respond` first. If that returns None, Streamlit handles it."""
    as_usual = SelectiveGZipMiddleware.__call__

    async def handle(self: Any, request: Scope, receive: Receive, send: Send) -> None:
        if response := await respond(request):
            await response(request, receive, send)
        elif request["type"] == "http" and "/media/" in request["path"]:
            await in_pieces(self.app)(request, receive, send)
        else:
            await as_usual(self, request, receive, send)

    SelectiveGZipMiddleware.__call__ = handle  # type: ignore[method-assign,assignment]
