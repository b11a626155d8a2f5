import ast
import re
from pathlib import Path
from string import Formatter

import pytest

from costlib.core.costs.registry import COSTS
from costlib.core.optimizers import OPTIMIZERS
from costlib.samples import SAMPLES, sample_table
from costlib.text import Message, Translator, match_language
from costlib.text.catalogue import catalogue

ROOT = Path(__file__).resolve().parents[2]
ENGLISH, PORTUGUESE = catalogue("en"), catalogue("pt-BR")


def placeholders(key, text):
    if key.startswith(("cost.", "optimizer.")):
        return set()
    return {name for _, name, _, _ in Formatter().parse(text) if name}


def test_both_languages_have_the_same_keys_and_placeholders():
    assert ENGLISH.keys() == PORTUGUESE.keys()
    differing = [
        key
        for key in ENGLISH
        if placeholders(key, ENGLISH[key]) != placeholders(key, PORTUGUESE[key])
    ]
    assert not differing


def test_every_key_written_in_the_source_exists():
    sections = {key.partition(".")[0] for key in ENGLISH if "." in key}
    files = [*ROOT.glob("costlib/**/*.py"), *ROOT.glob("pages/*.py")]
    calls = [
        n
        for file in files
        for n in ast.walk(ast.parse(file.read_text("utf-8")))
        if isinstance(n, ast.Call)
    ]
    written = {
        call.args[0].value
        for call in calls
        if ast.unparse(call.func) in ("t", "t.markdown", "InputError", "Incomplete", "Message")
        and call.args
        and isinstance(call.args[0], ast.Constant)
    }
    assert len(written) > 100
    assert {key.partition(".")[0] for key in written if "." in key} <= sections
    assert not {key for key in written if key not in ENGLISH and f"{key}.other" not in ENGLISH}


def test_everything_in_a_registry_has_its_words():
    needed = [f"cost.{name}.{part}" for name in COSTS for part in ("name", "short")]
    needed += [
        f"optimizer.{name}.{part}" for name in OPTIMIZERS for part in ("name", "plain", "rule")
    ]
    needed += [f"sample.{name}.{part}" for name in SAMPLES for part in ("title", "credit")]
    needed += [f"column.{column}" for name in SAMPLES for column in sample_table(name).frame]
    assert not set(needed) - ENGLISH.keys()


@pytest.mark.parametrize(
    ("value", "english", "portuguese"),
    [
        (0.287682, "0.2877", "0,2877"),
        (-9.054054, "−9.054", "−9,054"),
        (2.5, "2.5", "2,5"),
        (1.0625, "1.063", "1,063"),
        (25461.4, "25\u202f461", "25\u202f461"),
        (1.287e-7, "1.287×10⁻⁷", "1,287×10⁻⁷"),
        (-0.0, "0", "0"),
    ],
)
def test_numbers_follow_the_readers_language(value, english, portuguese):
    assert Translator("en").number(value) == english
    assert Translator("pt-BR").number(value) == portuguese


@pytest.mark.parametrize(
    ("tag", "language"),
    [("pt", "pt-BR"), ("pt_PT", "pt-BR"), ("EN-gb", "en"), ("es", None), (None, None)],
)
def test_a_browsers_tag_finds_its_language(tag, language):
    assert match_language(tag) == language


def test_users_text_in_markdown_is_a_code_span_that_it_cannot_close():
    said = Translator("en").markdown(Message("error.text_target", {"column": "a`` ![x](y)\n# b"}))
    assert re.match(r"``` a`` !\[x\]\(y\) # b ``` holds labels", said)
