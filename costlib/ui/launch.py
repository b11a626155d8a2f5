"""The `costscape` command: starts the app from any folder, and passes Streamlit's flags on."""

import sys
from pathlib import Path

from streamlit.web import cli

_PACKAGE = Path(__file__).resolve().parents[1]


def app_folder() -> Path:
    """A wheel carries the app inside the package; a clone has it beside the package."""
    packaged = _PACKAGE / "_app"
    return packaged if (packaged / "app.py").exists() else _PACKAGE.parent


def main() -> None:
    cli.main(["run", str(app_folder() / "app.py"), *sys.argv[1:]], prog_name="streamlit")
