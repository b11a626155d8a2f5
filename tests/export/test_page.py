import base64
import json
import re
import subprocess
import sys
from html.parser import HTMLParser
from pathlib import Path

import pandas as pd
import pytest

import costlib
from costlib.export.bundle import import_map
from tests.datasets import houses

STAGE = Path(costlib.__file__).parent / "views" / "stage"


class Page(HTMLParser):
    def __init__(self, text):
        super().__init__()
        self.tags, self.texts = [], []
        self.feed(text)

    def handle_starttag(self, tag, attributes):
        self.tags.append((tag, dict(attributes)))

    def handle_data(self, text):
        self.texts.append(text)

    def scene(self):
        return json.loads(next(text for text in self.texts if text.startswith('{"play"')))


@pytest.fixture(scope="module")
def run():
    return costlib.descend(costlib.Objective(houses()))


def test_the_page_has_the_panels_the_verdict_and_the_equation(run):
    page = Page(costlib.export.html(run, language="pt-BR"))
    assert ("html", {"lang": "pt-BR"}) in page.tags
    assert "y = 3,149·x1 −\u00a09,054" in page.texts
    assert any(tag == ("p", {"class": "finding converged"}) for tag in page.tags)
    scene = page.scene()
    assert {panel["kind"] for panel in scene["panels"]} == {"fit", "surface", "contour", "curve"}
    assert scene["finalCost"] == pytest.approx(4.054054)
    addresses = [more[name] for _, more in page.tags for name in ("src", "href") if name in more]
    assert addresses == ["data:,"]


@pytest.mark.parametrize("name", ["</script><b>", "<!--<script>", "</title>$style"])
def test_a_name_stays_text(run, name):
    frame = pd.DataFrame({"x": [50, 80, 120], name: [150, 240, 370]})
    named = costlib.descend(costlib.Objective(costlib.Dataset.from_frame(frame, ["x"], name)))
    page = Page(costlib.export.html(named))
    assert page.tags == Page(costlib.export.html(run)).tags
    assert f"{name} = 3.149·x −\u00a09.054" in page.texts


def test_the_modules_change_only_in_what_they_import():
    modules = import_map()["imports"]
    specifier = re.compile(r'(?<=from ")[^"]+(?=";)')
    for name, address in modules.items():
        code = base64.b64decode(address.partition(",")[2]).decode()
        original = (STAGE / name.removeprefix("costscape/")).read_text(encoding="utf-8")
        assert specifier.sub("", code) == specifier.sub("", original)
        assert set(specifier.findall(code)) <= set(modules)


def test_a_notebook_gets_the_page_in_a_frame(run):
    ((tag, attributes),) = Page(run._repr_html_()).tags
    assert (tag, attributes["sandbox"]) == ("iframe", "allow-scripts")
    assert attributes["srcdoc"] == costlib.export.html(run)


def test_the_library_does_not_import_streamlit():
    code = "import sys, costlib; costlib.export, costlib.figures; print('streamlit' in sys.modules)"
    root = Path(costlib.__file__).parents[1]
    assert subprocess.check_output([sys.executable, "-c", code], cwd=root).strip() == b"False"
