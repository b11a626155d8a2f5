"""What a visit downloads and what that costs the server, against Streamlit's own routes. Linux."""

import sys
import time
import urllib.request
from collections.abc import Iterator
from pathlib import Path
from statistics import median

from playwright.sync_api import Browser, BrowserContext, sync_playwright

from benchmarks.browser import BASELINE, FIRST_TIMES, PLAYING, chart_is_painted
from benchmarks.common import Row, speed_row
from tests.browser.harness import LAPTOP, ROOT, StageDriver, launch, running_app, settle

VISITORS = 40
# 1.6 Mbit/s, in bytes.
PHONE_LINE = {"offline": False, "latency": 150, "downloadThroughput": 2e5, "uploadThroughput": 1e5}
_AS_STREAMLIT_SERVES = """
from costlib.ui.session import streamlit_private
from streamlit.web import cli
streamlit_private.answer_first = lambda respond: None
cli.main()"""
PLAIN_ROUTES = [sys.executable, "-c", _AS_STREAMLIT_SERVES, "run", str(ROOT / "app.py")]


def measure() -> Iterator[Row]:
    with sync_playwright() as playwright:
        browser = launch(playwright)
        with running_app(PLAIN_ROUTES) as (address, server):
            slow_first, slow_second, files = _two_visits(browser, address)
            slow_cpu = _cpu_to_serve(files, server.pid)
        with running_app() as (address, server):
            first, second, files = _two_visits(browser, address)
            cpu = _cpu_to_serve(files, server.pid)
            start = median(_on_a_phones_line(browser, address, PLAYING) for _ in range(3))
        with running_app(BASELINE) as (address, _):
            browser.new_page().goto(address)
            time.sleep(10)
            slow_start = _on_a_phones_line(browser, address, chart_is_painted(0.1))
    result = f"{second / 1e3:,.0f} KB against {slow_second / 1e3:,.0f}"
    result += f"; a first visit, {first / 1e3:,.0f} KB against {slow_first / 1e3:,.0f}"
    yield "files fetched on a second visit", result, "100 KB", second < 100e3
    yield speed_row(f"server CPU to send the stage to {VISITORS} new visitors", cpu, slow_cpu, 5)
    yield speed_row("a cold page to playing, on a phone's line", start, slow_start, 2)


def _two_visits(browser: Browser, address: str) -> tuple[int, int, list[str]]:
    with browser.new_context(**LAPTOP) as context:
        _visit(context, address)  # Until its first run of a page, the server is only Streamlit's.
    with browser.new_context(**LAPTOP) as context:
        (first, files), (second, _) = _visit(context, address), _visit(context, address)
    return first, second, sorted({file for file in files if "/component/" in file})


def _visit(context: BrowserContext, address: str) -> tuple[int, list[str]]:
    page, sizes, files = context.new_page(), [], []
    network = context.new_cdp_session(page)
    network.send("Network.enable")
    network.on("Network.loadingFinished", lambda done: sizes.append(done["encodedDataLength"]))
    page.on("request", lambda request: files.append(request.url))
    page.goto(address)
    StageDriver(page).ready()
    settle(page)
    page.close()
    return sum(sizes), files


def _cpu_to_serve(files: list[str], process: int) -> float:
    def used() -> float:
        fields = Path(f"/proc/{process}/stat").read_text().rpartition(")")[2].split()
        return (int(fields[11]) + int(fields[12])) / 100

    direct, before = urllib.request.build_opener(urllib.request.ProxyHandler({})), used()
    for file in files * VISITORS:
        with direct.open(urllib.request.Request(file, headers={"Accept-Encoding": "gzip"})) as got:
            got.read()
    return used() - before


def _on_a_phones_line(browser: Browser, address: str, condition: str) -> float:
    with browser.new_context(**LAPTOP) as context:
        page = context.new_page()
        network = context.new_cdp_session(page)
        network.send("Network.enable")
        network.send("Network.emulateNetworkConditions", PHONE_LINE)
        page.add_init_script(FIRST_TIMES % f"() => {condition}")
        page.goto(address, wait_until="commit")
        return float(page.evaluate("window.firstTimes[0]"))
