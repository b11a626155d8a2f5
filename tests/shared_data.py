"""Other people's data sets, which live beside the project and are never part of it."""

import json
from pathlib import Path

import pytest

FOLDER = Path(__file__).resolve().parents[2] / "shared" / "data"

needs_shared = pytest.mark.skipif(not FOLDER.is_dir(), reason="../shared/data is absent")


def shared_json(name, default):
    path = FOLDER / name
    return json.loads(path.read_text(encoding="utf-8")) if path.exists() else default
