import shutil
import sys

from tests.browser.harness import ROOT, StageDriver, rows, running_app, settle, upload


def test_an_update_pushed_under_a_running_app_takes_effect_and_keeps_the_work(visit, tmp_path):
    for folder in ("costlib", "pages", ".streamlit"):
        shutil.copytree(ROOT / folder, tmp_path / folder)
    shutil.copy(ROOT / "app.py", tmp_path)
    command = [sys.executable, "-m", "streamlit", "run", "app.py"]
    with running_app(command, folder=tmp_path) as (address, _):
        page = visit(address)
        StageDriver(page).ready()
        upload(page, "own.csv", b"x,y\n1,2\n2,4\n3,5\n")
        rows(page, 3)
        settle(page)
        # A page that nobody has visited now needs a name that the loaded module lacks.
        with (tmp_path / "costlib/ui/routes.py").open("a") as module:
            module.write('NEWS = "From the update"\n')
        with (tmp_path / "pages/data.py").open("a") as script:
            script.write("from costlib.ui import routes\nst.text(routes.NEWS)\n")
        page.get_by_role("link", name="Data").click()
        page.get_by_text("From the update").wait_for()
        page.get_by_role("heading", name="own.csv").wait_for()
