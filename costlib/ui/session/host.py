"""Keeps the server's process within a small host's processors and memory."""

import asyncio
import gc
import io
import os
import sys
from threading import Lock

from starlette.datastructures import FormData, Headers, UploadFile
from starlette.formparsers import MultiPartParser
from threadpoolctl import threadpool_limits

from costlib.ui.loading import load_solvers_in_the_background
from costlib.ui.session import state, streamlit_private
from costlib.ui.session.scripts import lasting_response
from costlib.ui.session.updates import restart_if_updated
from costlib.workspace.memory import BUDGET, NoRoom
from costlib.workspace.memory.allocator import avoid_fragmentation, release_freed_memory
from costlib.workspace.memory.footprint import unshared

#: The type of an upload that there was no room to receive. Its content is the bytes that it needed.
TURNED_AWAY = "application/x-costscape-turned-away"
_SWEEP_SECONDS, _SECONDS_BETWEEN_LOOKS = 5.0, 2.0
_SECONDS_TO_BEGIN_A_DOWNLOAD, _SECONDS_FOR_A_FIRST_PAGE = 20.0, 3.0

_prepared = Lock()
_parse_upload = MultiPartParser.parse


def prepare() -> None:
    """Configures the server. Calling it again changes nothing."""
    BUDGET.visitors_own = _visitors_own
    if not streamlit_private.is_served() or not _prepared.acquire(blocking=False):
        return
    # The arrays are thin, so more threads only get in each other's way. The library holds on to
    # the thread that sets this, and a page's thread holds its visitor's data.
    streamlit_private.on_server_loop(0, lambda: threadpool_limits(1, "blas"))
    # SciPy brings a library of its own, which loads later.
    os.environ["OPENBLAS_NUM_THREADS"] = "1"
    streamlit_private.answer_first(lasting_response)
    streamlit_private.keep_downloads_for(_SECONDS_TO_BEGIN_A_DOWNLOAD)
    avoid_fragmentation()
    # Beside long work, each message would otherwise wait 5 ms for the interpreter.
    sys.setswitchinterval(0.001)
    BUDGET.held_elsewhere = streamlit_private.bytes_in_transit
    # Any upload over 1 MB would otherwise pass through a temporary file.
    MultiPartParser.spool_max_size = sys.maxsize
    MultiPartParser.parse = _receive_upload  # type: ignore[method-assign,assignment]
    streamlit_private.on_server_loop(_SWEEP_SECONDS, _sweep)
    streamlit_private.on_server_loop(_SECONDS_FOR_A_FIRST_PAGE, load_solvers_in_the_background)
    _watch_for_updates()


def _watch_for_updates() -> None:
    restart_if_updated()
    streamlit_private.on_server_loop(_SECONDS_BETWEEN_LOOKS, _watch_for_updates)


def _visitors_own() -> list[object]:
    """Nothing, outside a page's thread."""
    if not streamlit_private.is_in_a_page():
        return []
    visit = state.visit()
    steps = *visit.history.past, *visit.history.undone
    had = visit.workspace, *visit.shelf.kept.values(), *(step.workspace for step in steps)
    return [visit, *had, *(workspace.source.memo for workspace in had)]


def _sweep() -> None:
    """Frees expired sessions. That takes a full collection, which may otherwise be hours away."""
    streamlit_private.on_server_loop(_SWEEP_SECONDS, _sweep)
    if streamlit_private.close_expired_sessions():
        gc.collect()
        BUDGET.settle()
        release_freed_memory()


async def _receive_upload(parser: MultiPartParser) -> FormData:
    """Holds memory for an upload, which Streamlit reads whole before any page hears of it."""
    declared = parser.headers.get("content-length", "")
    size = int(declared) if declared.isdigit() else streamlit_private.largest_upload()
    try:
        # The upload is briefly in memory twice: as it arrived, and as it is handed on.
        while not BUDGET.try_to_hold(parser, unshared(2 * size)):
            await asyncio.sleep(0.1)
    except NoRoom:
        async for _ in parser.stream:
            pass
        reason, kind = io.BytesIO(b"%d" % (2 * size)), Headers({"content-type": TURNED_AWAY})
        return FormData([("file", UploadFile(reason, filename="refused", headers=kind))])
    try:
        return await _parse_upload(parser)
    finally:
        BUDGET.hold(parser, {})
