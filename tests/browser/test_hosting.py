"""The app as a host serves it: cold, under a base path, in a sandboxed frame."""

from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread

from tests.browser.harness import StageDriver, running_app

SANDBOX = "allow-forms allow-modals allow-popups allow-same-origin allow-scripts allow-downloads"
NOTE_WRITES = """
import os, sys
log = open({log!r}, "w", buffering=1)

def note(event, arguments):
    if event == "open" and arguments[2] & (os.O_WRONLY | os.O_RDWR):
        print(arguments[0], file=log)

sys.addaudithook(note)
"""


def test_a_deep_link_into_a_cold_server_gets_the_shell_and_its_language(visit):
    with running_app() as (address, _):
        page = visit(f"{address}/compare?lang=pt-BR")
        StageDriver(page).ready()
        assert page.get_by_role("heading", name="Comparar descidas").is_visible()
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
