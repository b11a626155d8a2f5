import doctest
import re
from pathlib import Path
from urllib.parse import parse_qsl

import pytest

import costlib
from costlib.core.courses import COURSES
from costlib.export.saved import read_file
from costlib.text import LANGUAGES
from costlib.ui import routes
from costlib.views.registry import VIEWS
from costlib.workspace.choosing.set_ups import SET_UPS

DOCS = Path(__file__).parents[2] / "docs"


def blocks(page, language):
    text = (DOCS / page).read_text(encoding="utf-8")
    return re.findall(rf"^```{language}\n(.*?)^```", text, re.DOTALL | re.MULTILINE)


@pytest.mark.parametrize("page", ["library.md", "../README.md"])
def test_the_librarys_examples_give_what_they_show(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    text = "\n".join(blocks(page, "pycon"))
    examples = doctest.DocTestParser().get_doctest(text, {}, page, None, 0)
    outcome = doctest.DocTestRunner(verbose=False).run(examples)
    assert outcome.attempted
    assert not outcome.failed


def test_every_public_name_is_in_the_manual():
    modules = {"export": costlib.export, "figures": costlib.figures}
    names = [name for name in costlib.__all__ if name not in modules]
    names += [f"{title}.{name}" for title, module in modules.items() for name in module.__all__]
    manual = (DOCS / "library.md").read_text(encoding="utf-8")
    assert not [name for name in names if f"`{name}`" not in manual]


def test_the_formats_example_opens():
    (example,) = blocks("sharing.md", "json")
    opened = read_file(example.encode())
    assert opened.source.table.lines.tolist() == [2, 3, 4]
    assert (opened.settings.cost, opened.comparison[1].optimizer) == ("mae", "adam")


def anchors(page):
    titles = re.findall(r"^#+ (.*)", page.read_text(encoding="utf-8"), re.MULTILINE)
    return {re.sub(r"[^\w\- ]", "", title).strip().lower().replace(" ", "-") for title in titles}


PAGES = [*DOCS.glob("*.md"), DOCS.parent / "README.md"]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_every_link_between_the_docs_leads_somewhere(page):
    prose = re.sub(r"```.*?```", "", page.read_text(encoding="utf-8"), flags=re.DOTALL)
    broken = []
    for file, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose):
        target = page.parent / file if file else page
        if not target.exists() or (anchor and anchor not in anchors(target)):
            broken.append(f"{file}#{anchor}")
    assert not broken


def test_every_address_in_the_docs_is_one_that_the_app_understands():
    known = {
        "setup": SET_UPS,
        "panels": VIEWS,
        "mode": ("present", "embed"),
        "answer": ("hidden",),
        "lang": LANGUAGES,
        "embed": ("true",),
        "course": COURSES,
    }
    text = "\n".join(page.read_text(encoding="utf-8") for page in PAGES)
    addresses = re.findall(r"(?:`|:8501)/([a-z_]*)(?:\?([\w=&,;.-]+))?[`\"#)>]", text)
    assert len(addresses) > 40
    for page, query in addresses:
        assert page in ("", *routes.TOOLS, *routes.LESSONS, *routes.PRACTICE)
        for name, value in parse_qsl(query.replace("&amp;", "&")):
            assert name in ("w", "v") or {*value.split(",")} <= {*known[name]}
