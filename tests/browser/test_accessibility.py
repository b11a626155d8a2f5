import os

import pytest

from costlib.ui import routes
from tests.browser.harness import PHONE, ROOT

AXE = ROOT / ".venv/js/node_modules/axe-core/axe.min.js"
# What we render, as against Streamlit's own widgets.
OURS = (
    "[data-testid=stage], .cs-cells, [data-testid=stHtml],"
    "[data-testid=stMain] [data-testid=stMarkdown]"
)
SERIOUS = """async (ours) => (await axe.run(ours)).violations
    .filter((found) => ["serious", "critical"].includes(found.impact))
    .map((found) => `${found.id}: ${found.nodes[0].html}`)"""


@pytest.mark.parametrize("name", [*routes.TOOLS, *routes.LESSONS])
def test_axe_finds_nothing_serious_and_a_phone_needs_no_sideways_scroll(visit, name):
    if not AXE.exists() and not os.environ.get("CI"):
        pytest.skip("axe-core is installed by `make check`.")
    page = visit("/" if name == "explorer" else f"/{name}", PHONE, reduced_motion="reduce")
    page.locator(".cs-cells input" if name == "data" else "[data-revision]").first.wait_for()
    if name == "explorer":
        page.get_by_text("Inside this step").click()
        page.get_by_text("each example's loss").wait_for()
    page.add_script_tag(path=AXE)
    for scheme in ("light", "dark"):
        page.emulate_media(color_scheme=scheme)
        page.wait_for_timeout(1500)
        assert page.evaluate(SERIOUS, OURS) == []
    assert page.evaluate("document.querySelector('[data-testid=stMain]').scrollWidth") <= 390
