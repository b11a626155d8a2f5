"""The app as a host serves it: cold, under a base path, in a sandboxed frame."""

from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread

from tests.browser.harness import StageDriver, running_app

SANDBOX = "allow-forms allow-modals allow-popups allow-same-origin allow-scripts allow-downloads"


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
