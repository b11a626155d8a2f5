"""A class's exercises as Moodle XML: a category for each exercise, and a cloze question for each
variant."""

import base64
import math
import re
from html import escape
from xml.etree.ElementTree import Element, SubElement, indent, tostring

import numpy as np

from costlib.exercises.exercise import Ask, Exercise
from costlib.export.language import translator_for
from costlib.export.worksheets import (
    Variants,
    checked_variants,
    rounding_sentence,
    solution_html,
    statement_html,
    tidy_title,
)
from costlib.text import Translator

_PICTURE = "run.png"


def moodle(variants: Variants, language: str = "en", *, title: str = "") -> str:
    """Moodle XML. A quiz can draw one question at random from each category."""
    t, quiz = translator_for(language), Element("quiz")
    # Moodle shows a name as HTML in places, and reads a lone slash as a subcategory.
    title = tidy_title(title, t).replace("<", "‹").replace(">", "›")
    for place, exercises in enumerate(zip(*checked_variants(variants), strict=True), 1):
        name = f"{place}. {t(f'exercise.{exercises[0].kind}.title')}"
        path = "/".join(["$course$", "top", title.replace("/", "∕"), name])
        _text(SubElement(quiz, "question", type="category"), "category", path)
        for number, exercise in enumerate(exercises, 1):
            _question(
                quiz, exercise, f"{title}: {name}, {t('worksheet.variant', number=number)}", t
            )
    indent(quiz)
    return f'<?xml version="1.0" encoding="UTF-8"?>\n{tostring(quiz, encoding="unicode")}\n'


def _question(quiz: Element, exercise: Exercise, name: str, t: Translator) -> None:
    question, statement = SubElement(quiz, "question", type="cloze"), exercise.statement(t)
    _text(question, "name", name)
    boxes = (
        f"<p>{escape(ask.label(t))} = {_box(ask, tolerance, t)}</p>"
        for ask, tolerance in zip(exercise.asks, exercise.tolerances(), strict=True)
    )
    given = statement_html(
        statement, lambda latex: rf"\({escape(latex)}\)", f"@@PLUGINFILE@@/{_PICTURE}", t
    )
    text = _text(
        question,
        "questiontext",
        f"{given}<p>{rounding_sentence(exercise, t)}</p>{''.join(boxes)}",
        format="html",
    )
    if statement.picture:
        file = SubElement(text, "file", name=_PICTURE, path="/", encoding="base64")
        file.text = base64.b64encode(statement.picture).decode()
    _text(question, "generalfeedback", solution_html(exercise, t), format="html")


def _box(ask: Ask, tolerance: float, t: Translator) -> str:
    """The right answer, and then each slip that gives a number of its own, with its feedback."""
    sentences: dict[float, list[str]] = {}
    for message, value in ask.slips:
        if math.isfinite(value) and abs(value - ask.value) > 2 * tolerance + 1e-9:
            same = next(
                (known for known in sentences if abs(known - value) <= 2 * tolerance), value
            )
            sentences.setdefault(same, []).append(t(message))
    alternatives = [f"={_number(ask.value)}:{_number(tolerance)}#{_feedback(t('marked.right'))}"]
    for value, own in sentences.items():
        feedback = _feedback(f" {t('exercise.or')} ".join(own))
        alternatives.append(f"%0%{_number(value)}:{_number(tolerance)}#{feedback}")
    return f"{{1:NUMERICAL:{'~'.join(alternatives)}}}"


def _number(value: float) -> str:
    return np.format_float_positional(round(float(value), 9) + 0.0, trim="-")


def _feedback(sentence: str) -> str:
    return re.sub(r"[}#~\\]", r"\\\g<0>", escape(sentence, quote=False))


def _text(parent: Element, tag: str, text: str, **attributes: str) -> Element:
    element = SubElement(parent, tag, attributes)
    SubElement(element, "text").text = text
    return element
