"""The main job in Firefox, and in WebKit, which every iPhone uses."""

import math

import pytest

from tests.browser.harness import running_app
from tests.browser.other_browsers import firefox, opened, webkit

HOUSES = "área;preço\r\n50,0;150\r\n80,0;240\r\n120,0;370\r\n".encode("cp1252")
HAS_WEBGL = "Boolean(document.createElement('canvas').getContext('webgl'))"
EYE = """Object.values(document.querySelector('[data-panel=surface] .cs-plot')
    ._fullLayout.scene._scene.getCamera().eye)"""
PICTURE = "document.querySelector('[data-panel=contour] .cs-overlay').toDataURL()"
LINK = """[...document.querySelectorAll('.st-key-share-link *')]
    .map((each) => each.shadowRoot?.querySelector('input')?.value).find(Boolean)"""


@pytest.fixture(scope="module")
def address():
    """Unlike `server`, this needs no Chromium."""
    with running_app() as (root, _):
        yield root


def upload(window, file):
    file.write_bytes(HOUSES)
    window.find("[data-testid=stSidebar] input[type=file]").send_keys(str(file))
    window.until("Math.abs(data.finalCost - 4.054054) < 1e-5")
    window.until("document.body.textContent.includes('3.149·área')")


def draw(window):
    window.click("[data-action=point]")
    window.stroke("fit", (0.35, 0.2))
    window.until("data.finalCost > 100")
    window.until("/\\b4\\srows/.test(document.body.innerText)")


def play(window):
    window.click("[data-action=first]")
    window.until("data.step === '0'")
    start = window.value(PICTURE)
    window.click("[data-action=play]")
    window.until("data.step > 5")
    assert window.value(PICTURE) != start


def rotate(window):
    if not window.value(HAS_WEBGL):
        assert "needs WebGL" in window.find("[data-panel=surface]").text
        return
    before = window.value(EYE)
    window.stroke("surface", (0.4, 0.5), (0.45, 0.5), (0.5, 0.5), (0.6, 0.5))
    window.wait(lambda: math.dist(window.value(EYE), before) > 0.2, "the camera to turn")


def share(window):
    window.click(".st-key-share button")
    window.click("[class*=st-key-share-create] button")
    return window.until(LINK)


@pytest.mark.parametrize("browser", [firefox, webkit])
def test_upload_draw_play_rotate_and_share(browser, address, tmp_path):
    with opened(browser) as sender:
        sender.visit(f"{address}/?lang=en")
        upload(sender, tmp_path / "casas.csv")
        draw(sender)
        play(sender)
        rotate(sender)
        cost, link = sender.value("data.finalCost"), share(sender)
        assert sender.value("faults") == []
    # A new browser, which has no copy of the visit to fall back on.
    with opened(browser) as reader:
        reader.visit(link)
        assert float(reader.value("data.finalCost")) == pytest.approx(float(cost))
        assert reader.value("faults") == []
