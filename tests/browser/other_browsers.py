"""Firefox and WebKit as the system has them. Playwright drives only its own builds of these."""

import os
import shutil
import subprocess
from contextlib import contextmanager

import pytest
from selenium import webdriver
from selenium.common.exceptions import (
    ElementClickInterceptedException,
    ElementNotInteractableException,
    NoSuchElementException,
    StaleElementReferenceException,
)
from selenium.webdriver.common.actions.action_builder import ActionBuilder
from selenium.webdriver.common.by import By
from selenium.webdriver.support.wait import WebDriverWait

from tests.browser.harness import ROOT

# `.ci/run` puts geckodriver there, since Debian has none.
_PATH = os.pathsep.join([*os.get_exec_path(), str(ROOT / ".venv/gecko/bin")])
_NOT_YET = (
    ElementClickInterceptedException,
    ElementNotInteractableException,
    NoSuchElementException,
    StaleElementReferenceException,
)


def _program(*names):
    if found := next(filter(None, (shutil.which(name, path=_PATH) for name in names)), None):
        return found
    give_up = pytest.fail if os.environ.get("CI") else pytest.skip
    return give_up(f"This test needs {names[0]} on PATH.")


@contextmanager
def _virtual_screen():
    """Yields a screen's environment. WebKit has no headless mode, and Firefox's has no WebGL."""
    command = [_program("Xvfb"), "-displayfd", "1", "-screen", "0", "1440x1000x24"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as screen:
        try:
            number = int(screen.stdout.readline())
            x11 = {"DISPLAY": f":{number}", "GDK_BACKEND": "x11", "MOZ_ENABLE_WAYLAND": "0"}
            yield os.environ | x11
        finally:
            screen.terminate()


def firefox(environment):
    # This skips under CI too, because a machine without micromamba cannot install the driver.
    if not (geckodriver := shutil.which("geckodriver", path=_PATH)):
        pytest.skip("Firefox needs geckodriver on PATH. `.ci/run` installs it with micromamba.")
    options = webdriver.FirefoxOptions()
    options.binary_location = _program("firefox-esr", "firefox")
    service = webdriver.FirefoxService(geckodriver, env=environment)
    return webdriver.Firefox(options, service)


def webkit(environment):
    service = webdriver.WebKitGTKService(_program("WebKitWebDriver"), env=environment)
    return webdriver.WebKitGTK(webdriver.WebKitGTKOptions(), service)


@contextmanager
def opened(browser):
    """Yields a window of `firefox` or `webkit` that has visited nothing."""
    with _virtual_screen() as environment, browser(environment) as driver:
        driver.set_window_size(1400, 950)
        yield Window(driver)


class Window:
    """A page with one stage. Elements are given by CSS selectors, and are waited for."""

    def __init__(self, driver):
        self.driver = driver

    def wait(self, attempt, what):
        patience = WebDriverWait(self.driver, 90, 0.1, _NOT_YET)
        return patience.until(lambda _: attempt(), f"waited in vain for {what}")

    def find(self, selector):
        return self.wait(lambda: self.driver.find_element(By.CSS_SELECTOR, selector), selector)

    def click(self, selector):
        self.wait(lambda: self.find(selector).click() is None, f"a click on {selector}")

    def value(self, expression):
        """Evaluates JavaScript, in which `data` is the stage's attributes."""
        stage = "document.querySelector('[data-testid=stage]')"
        return self.driver.execute_script(
            f"const data = {stage}?.dataset ?? {{}}; return {expression}"
        )

    def until(self, condition):
        return self.wait(lambda: self.value(condition), condition)

    def visit(self, address):
        """Waits for the stage, and from then on notes script errors in `window.faults`."""
        self.driver.get(address)
        self.value("""[window.faults = [],
            addEventListener("error", (event) => faults.push(event.message)),
            addEventListener("unhandledrejection", (event) => faults.push(`${event.reason}`))]""")
        self.until("data.revision")

    def stroke(self, panel, *spots):
        """Presses the mouse at the first spot and lets go at the last, all as shares of a panel."""
        overlay = f"document.querySelector('[data-panel={panel}] .cs-overlay')"
        box = self.value(f"{overlay}.getBoundingClientRect().toJSON()")
        first, *others = [
            (round(box["x"] + across * box["width"]), round(box["y"] + down * box["height"]))
            for across, down in spots
        ]
        actions = ActionBuilder(self.driver)
        actions.pointer_action.move_to_location(*first).pointer_down()
        for pixel in others:
            actions.pointer_action.move_to_location(*pixel)
        actions.pointer_action.pointer_up()
        actions.perform()
