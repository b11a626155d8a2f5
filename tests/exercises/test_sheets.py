"""The sheet, the key, the answers and the Moodle file."""

import base64
import csv
import io
import json
import re
from html.parser import HTMLParser
from pathlib import Path
from xml.etree import ElementTree

import pytest

from costlib import InputError, export, make_exercises
from costlib.exercises.making import KINDS

TITLE = '=1+1 <script>alert("&")</script> {1:X} a/b'
NUMBER = r"-?\d+(?:[.,]\d+)?(?:e-?\d+)?"
BOX = re.compile(r"\{1:NUMERICAL:((?:\\.|[^\\}])*)\}")
ALTERNATIVE = re.compile(rf"(=|%\d+%)({NUMBER}):({NUMBER})#((?:\\.|[^\\~#])+)")


@pytest.fixture(scope="module")
def variants():
    return make_exercises(list(KINDS), variants=3, seed=987654, course="ng")


class Page(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.tags, self.text = [], ""
        self.feed(html)

    def handle_starttag(self, tag, attributes):
        self.tags.append(tag)

    def handle_data(self, data):
        self.text += data


def test_a_seed_gives_the_variants_that_it_gave_when_released():
    recorded = json.loads((Path(__file__).parents[1] / "fixtures/exercises.json").read_text())
    for course, answers in recorded.items():
        made = make_exercises(list(KINDS), variants=3, seed=1, course=course or None)
        found = [ask.value for row in made for each in row for ask in each.asks]
        assert found == pytest.approx(answers, abs=1e-6)


def test_more_variants_and_other_kinds_leave_the_first_ones_alone():
    few = make_exercises(["steps"], variants=2, seed=5)
    more = make_exercises(["cost", "steps"], variants=9, seed=5)
    assert [row[0].answers for row in few] == [row[1].answers for row in more[:2]]


@pytest.mark.parametrize("language", ["en", "pt-BR"])
def test_a_sheet_is_offline_and_gives_nothing_away(variants, language):
    sheet, key = (export.worksheet(variants, key, language) for key in (False, True))
    page = Page(sheet)
    assert page.tags.count("section") == 3
    assert "math" in page.tags
    assert not {"script", "link"} & {*page.tags}
    assert not re.search(r'(src|href)="(?!data:)', sheet)
    assert "987654" not in page.text
    assert "\\" not in page.text + Page(key).text
    for value in (ask.value for row in variants for each in row for ask in each.asks):
        if abs(value - round(value, 3)) > 5e-5:
            written = f"{abs(value):.4f}".replace(".", "." if language == "en" else ",")
            assert written not in page.text
            assert written in Page(key).text


def test_a_title_stays_text(variants):
    page = Page(export.worksheet(variants, title=TITLE))
    assert TITLE in page.text
    assert "script" not in page.tags
    _, first, *_ = csv.reader(io.StringIO(export.answers_csv(variants, title=TITLE)))
    assert first[0] == f"'{TITLE}"
    quiz = ElementTree.fromstring(export.moodle(variants, title=TITLE))
    assert not any("<script" in each.text for each in quiz.iter("text"))
    assert {each.text.count("/") for each in quiz.iterfind("question/category/text")} == {3}


@pytest.mark.parametrize("language", ["en", "pt-BR"])
def test_moodles_boxes_take_the_right_answer_and_explain_each_slip(variants, language):
    quiz = ElementTree.fromstring(export.moodle(variants, language).encode())
    assert quiz.tag == "quiz"
    assert [each.get("type") for each in quiz] == ["category", "cloze", "cloze", "cloze"] * 10
    assert all(each.text.startswith("$course$/top/") for each in quiz.iterfind("*/category/text"))
    exercises = [each for column in zip(*variants, strict=True) for each in column]
    explained = 0
    for question, exercise in zip(quiz.iterfind("*[@type='cloze']"), exercises, strict=True):
        text = question.findtext("questiontext[@format='html']/text")
        assert question.findtext("name/text")
        assert question.findtext("generalfeedback/text")
        for box, ask in zip(BOX.findall(text), exercise.asks, strict=True):
            assert "\\(" not in box
            right, *slips = (ALTERNATIVE.fullmatch(each) for each in re.split(r"(?<!\\)~", box))
            value, tolerance = float(right[2]), float(right[3])
            assert (right[1], value) == ("=", pytest.approx(ask.value, abs=1e-8))
            assert abs(int(ask.value * 1e4) / 1e4 - value) <= tolerance + 1e-9
            assert tolerance < 0.02
            assert all(s[1] == "%0%" and abs(float(s[2]) - value) > 2 * tolerance for s in slips)
            explained += len(slips)
        for name in re.findall(r"@@PLUGINFILE@@/([\w.]+)", text):
            file = question.findtext(f"questiontext/file[@name='{name}'][@encoding='base64']")
            assert base64.b64decode(file).startswith(b"\x89PNG")
    assert explained > 100


def test_the_answers_have_a_row_each(variants):
    _, *rows = csv.reader(io.StringIO(export.answers_csv(variants)))
    values = [ask.value for row in variants for each in row for ask in each.asks]
    assert [float(row[5]) for row in rows] == pytest.approx(values, abs=5.1e-5)


@pytest.mark.parametrize("write", [export.worksheet, export.moodle, export.answers_csv])
def test_what_is_not_a_list_of_variants_is_refused(variants, write):
    with pytest.raises(InputError):
        write(variants[0])
