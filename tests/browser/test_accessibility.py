import os

import pytest

from costlib.ui import routes
from tests.browser.harness import LAPTOP, PHONE, ROOT

AXE = ROOT / ".venv/js/node_modules/axe-core/axe.min.js"
VIOLATIONS = """async () => (await axe.run()).violations
    .map((found) => `${found.id}: ${found.nodes[0].html}`)"""
CASES = [(name, PHONE) for name in (*routes.TOOLS, *routes.PRACTICE, *routes.LESSONS)]
CASES.append(("explorer", LAPTOP))


@pytest.mark.parametrize(("name", "device"), CASES)
def test_axe_finds_nothing_and_no_page_scrolls_sideways(visit, name, device):
    if not AXE.exists() and not os.environ.get("CI"):
        pytest.skip("axe-core is installed by `make check`.")
    page = visit("/" if name == "explorer" else f"/{name}", device, reduced_motion="reduce")
    if name == "homework":
        page.get_by_text("Try this example").click()
        page.get_by_role("textbox", name="J").first.fill("30")
        page.keyboard.press("Enter")
        page.get_by_text("Yours", exact=True).wait_for()
    last = {"data": ".cs-cells input", "exercises": ".cs-given"}.get(name, "[data-revision]")
    page.locator(last).first.wait_for()
    if name == "explorer":
        page.get_by_text("Inside this step").click()
        page.get_by_text("each example's loss").wait_for()
    page.add_script_tag(path=AXE)
    for scheme in ("light", "dark"):
        page.emulate_media(color_scheme=scheme)
        page.wait_for_timeout(1500)
        assert page.evaluate(VIOLATIONS) == []
    width = page.evaluate("document.querySelector('[data-testid=stMain]').scrollWidth")
    assert width <= device["viewport"]["width"]
