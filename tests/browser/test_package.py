import subprocess
import sys
import sysconfig
import venv
from pathlib import Path

from tests.browser.harness import ROOT, StageDriver, running_app


def test_a_wheel_gives_the_library_and_a_command_that_runs_from_any_folder(visit, tmp_path):
    pip = [sys.executable, "-m", "pip", "--quiet"]
    subprocess.run([*pip, "wheel", "--no-deps", "--wheel-dir", tmp_path, ROOT], check=True)
    places = {"base": tmp_path / "env", "platbase": tmp_path / "env"}
    venv.create(places["base"])
    scripts = Path(sysconfig.get_path("scripts", "venv", places))
    wheel = next(tmp_path.glob("*.whl"))
    subprocess.run([*pip, "--python", places["base"], "install", "--no-deps", wheel], check=True)
    # The dependencies are borrowed from this environment, which saves installing them again.
    packages = Path(sysconfig.get_path("purelib", "venv", places))
    (packages / "borrowed.pth").write_text(sysconfig.get_path("purelib"))

    script = "import costlib, sys; print(costlib.cost('mse', [0], [3]), 'streamlit' in sys.modules)"
    printed = subprocess.check_output([scripts / "python", "-c", script], cwd=tmp_path, text=True)
    assert printed.split() == ["9.0", "False"]

    with running_app([scripts / "costscape"], folder=tmp_path) as (address, _):
        page = visit(f"{address}/compare")
        StageDriver(page).ready()
        background = "getComputedStyle(document.querySelector('.stApp')).backgroundColor"
        assert page.evaluate(background) == "rgb(248, 249, 252)", "the theme travels in the wheel"
