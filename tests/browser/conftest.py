import os

import pytest
from playwright.sync_api import sync_playwright

from tests.browser.harness import LAPTOP, find_lightest_chromium, launch, running_app


@pytest.fixture(scope="session")
def playwright():
    if not find_lightest_chromium():
        reason = "Browser tests need Chromium or Chrome on PATH."
        if os.environ.get("CI"):
            pytest.fail(reason)
        pytest.skip(reason)
    with sync_playwright() as driver:
        yield driver


@pytest.fixture(scope="session")
def browser(playwright):
    started = launch(playwright, program=find_lightest_chromium())
    yield started
    started.close()


@pytest.fixture(scope="session")
def server(browser):
    with running_app() as (address, _):
        yield address


@pytest.fixture
def visit(browser, server):
    """Opens a path or an address as a new visitor. Any script error, or any request to another
    host, fails the test."""
    contexts, faults = [], []

    def check(request):
        if request.url.startswith("http") and not request.url.startswith("http://127.0.0.1:"):
            faults.append(f"asked {request.url}")

    def open_page(path="/", device=LAPTOP, **options):
        contexts.append(browser.new_context(**{**device, "locale": "en-US", **options}))
        page = contexts[-1].new_page()
        page.set_default_timeout(60_000)
        page.on("pageerror", lambda error: faults.append(error.stack))
        page.on("request", check)
        page.goto(server + path if path.startswith("/") else path)
        return page

    yield open_page
    for context in contexts:
        context.close()
    assert not faults
