"""Marks the tests that `make test-seeds` runs."""

import pytest


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    for item in items:
        if "seed" in item.fixturenames:
            item.add_marker("seeded")
