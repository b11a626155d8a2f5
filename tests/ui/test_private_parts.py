"""The private parts of Streamlit and Starlette that the app uses, so an upgrade fails by name."""

import asyncio
import inspect
from operator import attrgetter
from pathlib import Path

import pytest
from starlette.formparsers import MultiPartParser
from streamlit.runtime import Runtime, RuntimeConfig
from streamlit.runtime.memory_media_file_storage import MemoryMediaFileStorage
from streamlit.runtime.memory_uploaded_file_manager import MemoryUploadedFileManager
from streamlit.runtime.scriptrunner import ScriptRunContext, ScriptRunner
from streamlit.web.server.starlette.starlette_gzip_middleware import SelectiveGZipMiddleware

from costlib.ui.session import streamlit_private


@pytest.fixture
def runtime(monkeypatch):
    async def built():
        files, uploads = MemoryMediaFileStorage("/media"), MemoryUploadedFileManager("/upload")
        return Runtime(RuntimeConfig("app.py", files, uploads))

    monkeypatch.setattr(Runtime, "_instance", None)
    return asyncio.run(built())


@pytest.mark.parametrize(
    "part",
    [
        "_get_async_objs",
        "_session_mgr._session_storage._cache.expire",
        "_session_mgr._storage_lock",
        "media_file_mgr._files_by_session_and_coord",
        "media_file_mgr._lock",
        "media_file_mgr._storage._files_by_id",
        "media_file_mgr.clear_session_refs",
        "media_file_mgr.execute_deferred",
        "media_file_mgr.remove_orphaned_files",
        "uploaded_file_mgr._total_bytes",
    ],
)
def test_the_runtime_still_has(part, runtime):
    assert attrgetter(part)(runtime) is not None


@pytest.mark.parametrize("part", ["yield_check", "page_script_hash", "uploaded_file_mgr"])
def test_a_runs_context_still_has(part):
    assert part in {*dir(ScriptRunContext), *ScriptRunContext.__annotations__}


def test_a_runs_context_still_asks_its_cached_hashes_before_it_sends_a_reference():
    assert "in self.cached_message_hashes" in inspect.getsource(ScriptRunContext.enqueue)


def test_a_thread_outside_any_page_can_still_be_told():
    assert not streamlit_private.is_in_a_page()


def test_a_run_is_still_stopped_only_while_execing():
    assert "self._execing" in inspect.getsource(
        ScriptRunner._maybe_handle_execution_control_request
    )


def test_requests_still_pass_through_the_gzip_middleware():
    parameters = inspect.signature(SelectiveGZipMiddleware.__call__).parameters
    assert list(parameters) == ["self", "scope", "receive", "send"]


def test_streamlits_scripts_are_still_in_its_static_folder():
    assert any(Path(streamlit_private.static_folder()).glob("static/js/*.js"))


def test_starlette_still_spools_and_parses_uploads_in_one_class():
    assert MultiPartParser.spool_max_size > 0
    assert inspect.iscoroutinefunction(MultiPartParser.parse)
    assert {"headers", "stream"} <= {*inspect.signature(MultiPartParser).parameters}
