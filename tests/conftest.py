"""Chooses the tests of `make quick`, `make test` and `make test-seeds`."""

import gc
from collections import defaultdict
from functools import cache
from pathlib import Path

import pytest

from tests.seeds import ALL_SEEDS

BROWSER_TESTS = Path(__file__).parent / "browser"
QUICK_TESTS_OF_A_FILE = 3


def pytest_addoption(parser):
    parser.addoption(
        "--quick",
        action="store_true",
        help=f"run one case of each file's first {QUICK_TESTS_OF_A_FILE} tests, with no browser",
    )


def pytest_ignore_collect(collection_path, config):
    # False would overrule pytest's own reasons to ignore a path.
    return True if config.getoption("quick") and collection_path == BROWSER_TESTS else None


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(config, items):
    files = defaultdict(lambda: defaultdict(list))
    for item in items:
        files[item.path][item.originalname].append(item)
        if "seed" in item.fixturenames or item.get_closest_marker("few_cases"):
            item.add_marker("seeded")
    kept = set()
    for tests in files.values():
        if config.getoption("quick"):
            kept.update(cases[0] for cases in list(tests.values())[:QUICK_TESTS_OF_A_FILE])
        else:
            kept.update(case for cases in tests.values() for case in _wanted(cases))
    config.hook.pytest_deselected(items=[item for item in items if item not in kept])
    items[:] = [item for item in items if item in kept]


def _wanted(cases):
    few = cases[0].get_closest_marker("few_cases")
    return cases[: few.args[0]] if few and not ALL_SEEDS else cases


@pytest.fixture(scope="session", autouse=True)
def _short_garbage_collections():
    """The memory budget collects garbage often, and would walk every imported module each time."""
    gc.collect()
    gc.freeze()


@pytest.fixture(scope="session", autouse=True)
def _one_search_for_components():
    """Each new `AppTest` would search all installed packages, which takes longer than a page."""
    from streamlit.components.v2 import manifest_scanner

    with pytest.MonkeyPatch.context() as patch:
        search = cache(manifest_scanner.scan_component_manifests)
        patch.setattr(manifest_scanner, "scan_component_manifests", search)
        yield
