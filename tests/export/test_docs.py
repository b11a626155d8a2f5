import doctest
import re
from pathlib import Path

import pytest

import costlib
from costlib.export.saved import read_file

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
