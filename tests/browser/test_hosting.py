"""The app as a host serves it: cold, under a base path, in a sandboxed frame."""

import sys
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread

from costlib.tables import reading_memory
from costlib.workspace.memory.budget import PROCESS_BYTES
from tests.browser.harness import ROOT, StageDriver, running_app, settle, type_in, upload

SANDBOX = "allow-forms allow-modals allow-popups allow-same-origin allow-scripts allow-downloads"
NOTE_WRITES = """
import os, sys
log = open({log!r}, "w", buffering=1)

def note(event, arguments):
    if event == "open" and arguments[2] & (os.O_WRONLY | os.O_RDWR):
        print(arguments[0], file=log)

sys.addaudithook(note)
"""
NOTE_THREADS = """
import sys, threading, time

def note(log=open({log!r}, "w", buffering=1)):
    while not time.sleep(0.5):
        if "costlib.ui.shell" in sys.modules:
            from threadpoolctl import threadpool_info
            print({{pool["num_threads"] for pool in threadpool_info()}}, file=log)

threading.Thread(target=note, daemon=True).start()
"""


def test_a_deep_link_into_a_cold_server_gets_the_shell_and_its_language(visit):
    with running_app() as (address, _):
        page = visit(f"{address}/compare?lang=pt-BR")
        StageDriver(page).ready()
        assert page.get_by_role("heading", name="Comparar execuções").is_visible()
        page.get_by_role("link", name="Explorar").click()
        page.get_by_role("heading", name="Erro quadrático médio").wait_for()
        assert page.evaluate("document.documentElement.lang") == "pt-BR"


def test_it_plays_under_a_base_path_inside_a_sandboxed_frame(visit, tmp_path):
    with running_app(base_path="course/app") as (address, _):
        frame = f'<iframe src="{address}/" sandbox="{SANDBOX}" width=1340 height=740></iframe>'
        (tmp_path / "index.html").write_text(frame)
        handler = partial(SimpleHTTPRequestHandler, directory=tmp_path)
        with ThreadingHTTPServer(("127.0.0.1", 0), handler) as host:
            Thread(target=host.serve_forever, daemon=True).start()
            page = visit(f"http://127.0.0.1:{host.server_port}/")
            stage = StageDriver(page, within=page.frame_locator("iframe")).ready()
            stage.until("Number(data.step) > 2")
            assert stage.root.locator("[data-panel=surface] .gl-container canvas").count() == 1
            host.shutdown()


def test_an_upload_touches_no_disk(visit, tmp_path, monkeypatch):
    """The server notes each file that it opens for writing, through Python's audit hook."""
    (tmp_path / "sitecustomize.py").write_text(NOTE_WRITES.format(log=str(tmp_path / "writes")))
    monkeypatch.setenv("PYTHONPATH", str(tmp_path))
    monkeypatch.setenv("PYTHONDONTWRITEBYTECODE", "1")
    content = b"x,y\n" + b"".join(b"%d.5,%d.25\n" % (k % 977, k) for k in range(200_000))
    with running_app() as (address, _):
        page = visit(address)
        StageDriver(page).ready()
        before = (tmp_path / "writes").read_text()
        file = {"name": "large.csv", "mimeType": "text/csv", "buffer": content}
        page.locator("[data-testid=stSidebar] input[type=file]").set_input_files(file)
        page.get_by_role("link", name="000 rows").wait_for()
        assert (tmp_path / "writes").read_text() == before


def test_the_app_itself_sets_one_blas_thread(visit, tmp_path, monkeypatch):
    log = tmp_path / "threads"
    (tmp_path / "sitecustomize.py").write_text(NOTE_THREADS.format(log=str(log)))
    monkeypatch.setenv("PYTHONPATH", str(tmp_path))
    with running_app() as (address, _):
        page = visit(address)
        StageDriver(page).ready()
        page.wait_for_timeout(1500)
    assert log.read_text().split()[-1] == "{1}"


def test_a_full_server_says_so_and_frees_a_dropped_session_on_time(visit, monkeypatch):
    """There is room to read and hold one such file, and not two."""
    content = b"x,y\n" + b"".join(b"%d.5,%d.25\n" % (k % 977, k) for k in range(400_000))
    needed = max(len(content) + reading_memory(content), 66_000_000 + 3 * len(content))
    monkeypatch.setenv("COSTSCAPE_MEMORY_BYTES", str(PROCESS_BYTES + needed + 5_000_000))
    command = [sys.executable, "-m", "streamlit", "run", str(ROOT / "app.py")]
    with running_app([*command, "--server.disconnectedSessionTTL=1"]) as (address, _):
        first, second = visit(address), visit(address)
        for page in (first, second):
            StageDriver(page).ready()
        upload(second, "far too large.csv", content.replace(b"\n", b",1.5" * 20 + b"\n"))
        second.get_by_text("more memory than the server has").wait_for()
        upload(first, "first.csv", content)
        first.get_by_role("link", name="000 rows").wait_for()
        upload(second, "second.csv", content)
        second.get_by_text("The server is full").wait_for()
        type_in(first, "Steps", 30)
        first.keyboard.press("Enter")
        StageDriver(first).until("data.steps === '30'")
        first.close()
        second.wait_for_timeout(8000)
        upload(second, "second.csv", content)
        second.get_by_role("link", name="000 rows").wait_for()


def test_a_download_waits_for_a_slow_phone_while_others_work(visit):
    page, other = visit("/data"), visit("/data")
    page.evaluate(
        "() => { HTMLAnchorElement.prototype.click = function () { window.file = this.href; }; }"
    )
    other.get_by_role("button", name="Remove line 1", exact=True).wait_for()
    settle(page)
    page.get_by_role("button", name="Download").click()
    address = page.wait_for_function("window.file").json_value()
    for line in (1, 2, 3):
        other.get_by_role("button", name=f"Remove line {line}", exact=True).click()
        other.get_by_text(f"{30 - line} rows · 2 columns").wait_for()
        settle(other, 200)
    assert len(page.request.get(address).text().splitlines()) == 31
