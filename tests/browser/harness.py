"""Starts the real app and a real browser. The benchmarks use this too."""

import os
import re
import shutil
import socket
import subprocess
import sys
import time
import urllib.request
from contextlib import contextmanager, suppress
from pathlib import Path

from costlib.export.saved import read_file
from costlib.text import ENGLISH

ROOT = Path(__file__).resolve().parents[2]
LAPTOP = {"viewport": {"width": 1366, "height": 768}}
PHONE = {
    "viewport": {"width": 390, "height": 844},
    "has_touch": True,
    "is_mobile": True,
    "device_scale_factor": 2,
}
PENALTY = ENGLISH("control.l2.label")
_GROUPS = {PENALTY: "penalty", "Standardise": "model"}
_GROUPS |= dict.fromkeys(("Steps", "Start", "Optimiser"), "training")
_QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync"]


def find_chromium():
    names = ("chromium", "chromium-browser", "google-chrome", "google-chrome-stable", "chrome")
    return next(filter(None, map(shutil.which, names)), None)


def find_lightest_chromium():
    """The headless shell is the same engine with no window around it, and opens a page sooner."""
    return shutil.which("chromium-headless-shell") or find_chromium()


def launch(playwright, *flags, program=None):
    program = program or find_chromium() or find_lightest_chromium()
    return playwright.chromium.launch(executable_path=program, args=[*_QUIET, *flags])


@contextmanager
def running_app(command=None, base_path="", folder=ROOT):
    """Yields the address and the process of a server that nobody has visited yet."""
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    command = command or [sys.executable, "-m", "streamlit", "run", str(ROOT / "app.py")]
    flags = [f"--server.port={port}", "--server.address=127.0.0.1", "--server.headless=true"]
    # Community Cloud forces overlapping reruns, which are the harder case.
    flags += ["--logger.level=warning", "--runner.fastReruns=true"]
    flags.append(f"--server.baseUrlPath={base_path}")
    address = f"http://127.0.0.1:{port}/{base_path}".rstrip("/")
    # A host sets no thread count, so the app must.
    environment = {name: value for name, value in os.environ.items() if "_NUM_THREADS" not in name}
    server = subprocess.Popen(
        [*command, *flags], cwd=folder, env=environment, stdout=subprocess.DEVNULL
    )
    try:
        _wait_until_up(address, server)
        yield address, server
    finally:
        server.kill()
        server.wait()


def _wait_until_up(address, server):
    direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    deadline = time.monotonic() + 90
    while server.poll() is None and time.monotonic() < deadline:
        with suppress(OSError), direct.open(f"{address}/_stcore/health", timeout=2):
            return
        time.sleep(0.2)
    raise RuntimeError("The app did not start.")


class StageDriver:
    """One stage of a page or frame, driven as a user would."""

    def __init__(self, page, index=0, within=None):
        self.page = page
        self.root = (within or page).get_by_test_id("stage").nth(index)

    def ready(self):
        self.until("Boolean(data.revision)")
        return self

    def number(self, name):
        """`step`, `steps`, `final-cost` or `revision`."""
        return float(self.root.get_attribute(f"data-{name}") or "nan")

    def until(self, condition):
        """Waits for a JavaScript condition on `data`, the stage's attributes."""
        script = f"(root) => {{ const data = root.dataset; return {condition}; }}"
        deadline = time.monotonic() + 60
        while not self.root.evaluate(script):
            assert time.monotonic() < deadline, f"never true: {condition}"
            self.page.wait_for_timeout(40)

    @contextmanager
    def repainted(self):
        before = self.number("revision")
        yield
        self.until(f"Number(data.revision) > {before}")

    def press(self, action):
        self.root.locator(f'[data-action="{action}"]').first.click()

    def spot(self, panel, across, down):
        """The page's pixel at these shares of a panel's width and height."""
        canvas = self.root.locator(f'[data-panel="{panel}"] .cs-overlay').first
        canvas.scroll_into_view_if_needed()
        box = canvas.bounding_box()
        return box["x"] + across * box["width"], box["y"] + down * box["height"]

    def drag(self, start, end, release=True):
        self.page.mouse.move(*start)
        self.page.mouse.down()
        self.page.mouse.move(*end, steps=6)
        if release:
            self.page.mouse.up()


def unfold(page, control):
    """Opens the side menu's group that holds the control, if it is in one that is folded."""
    if control in _GROUPS:
        group = page.locator(f"[class*=st-key-group-{_GROUPS[control]}] details").first
        if not group.evaluate("(details) => details.open"):
            group.locator("summary").first.click()
            # Its controls are drawn only once it is open.
            group.locator("input").first.wait_for(state="attached")
            settle(page, 200)
        # Any scrolling closes a list, and a group that is unfolding scrolls.
        page.wait_for_function(
            "!document.getAnimations().some((each) => each.effect.target.matches('details'))"
        )


def choose(page, control, option):
    """Picks from a drop-down, both given by a part of their words."""
    unfold(page, control)
    menu = page.get_by_role("combobox", name=control).first
    # The scroll's own event must be over, or it would close the list.
    menu.scroll_into_view_if_needed()
    page.evaluate("new Promise((done) => requestAnimationFrame(() => setTimeout(done)))")
    menu.click()
    if control in ("Data", "Dados"):
        # That menu is long, and draws only the entries in sight.
        page.keyboard.type(option)
    page.get_by_role("option", name=option).first.click()


def field(page, name):
    unfold(page, name)
    return page.get_by_role("textbox", name=name, exact=True)


def flip_standardising(page):
    unfold(page, "Standardise")
    page.get_by_test_id("stSidebar").get_by_text("Standardise", exact=True).click()


def type_in(page, name, text):
    """Leaves the cursor in the field, as a person does until their next click."""
    field(page, name).click()
    page.keyboard.press("ControlOrMeta+a")
    page.keyboard.type(str(text))


def upload(page, name, content):
    file = {"name": name, "mimeType": "text/csv", "buffer": content}
    page.locator("[data-testid=stSidebar] input[type=file]").set_input_files(file)


def rows(page, count):
    page.get_by_role("link", name=re.compile(rf"\b{count} (rows?|linhas?)")).wait_for()


def settle(page, quiet=900):
    """Waits until the page has not run for `quiet` milliseconds."""
    script = """(quiet) => {
        const state = document.querySelector("[data-testid=stApp]")?.dataset.testScriptState;
        if (state !== "notRunning") window.idleSince = undefined;
        return performance.now() - (window.idleSince ??= performance.now()) > quiet;
    }"""
    page.evaluate("window.idleSince = undefined")
    page.wait_for_function(script, arg=quiet, polling=20)


def downloaded(page, button):
    with page.expect_download() as download:
        page.get_by_role("button", name=button).last.click()
    return Path(download.value.path()).read_bytes()


def saved_workspace(page):
    """What the visitor would get from Save, as a workspace."""
    settle(page)
    page.get_by_role("button", name="Share and export").click()
    page.get_by_role("tab", name="Save and open").click()
    content = downloaded(page, "Save workspace")
    page.keyboard.press("Escape")
    return read_file(content)


def pick_run(page, index):
    page.locator("[class*=st-key-edited-run]").get_by_text(str(index + 1), exact=True).click()
