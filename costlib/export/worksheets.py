"""A class's exercises on paper: the sheet, its key, and the answers as a table."""

import base64
from collections.abc import Callable, Sequence
from functools import lru_cache
from html import escape
from pathlib import Path

import pandas as pd
from latex2mathml.converter import convert

from costlib.core.errors import InputError
from costlib.exercises.exercise import WORKING_DIGITS, Exercise, Statement
from costlib.export.language import translator_for
from costlib.export.spreadsheet import to_csv
from costlib.text import Translator

Variants = Sequence[Sequence[Exercise]]


def worksheet(
    variants: Variants, key: bool = False, language: str = "en", *, title: str = ""
) -> str:
    """One HTML file to print, with each variant on a page of its own. The `key` has the answers
    and the worked solutions in place of room to work."""
    t = translator_for(language)
    title = tidy_title(title, t)
    heading = escape(t("worksheet.key_of", title="") + title if key else title)
    pages = []
    for number, exercises in enumerate(checked_variants(variants), 1):
        variant = t("worksheet.variant", number=number)
        parts = [f"<header><h1>{heading}</h1><p>{variant}</p></header>"]
        if not key:
            parts.append(f'<p class="name">{t("worksheet.name")}</p>')
        parts += [
            _exercise(each, place, variant, key, t) for place, each in enumerate(exercises, 1)
        ]
        pages.append(f"<section>{''.join(parts)}</section>\n")
    style = Path(__file__).with_name("worksheet.css").read_text(encoding="utf-8")
    return (
        f'<!doctype html>\n<html lang="{t.language}"><meta charset="utf-8">'
        f'<meta name="viewport" content="width=device-width"><title>{heading}</title>'
        f"<style>{style}</style>\n{''.join(pages)}</html>\n"
    )


def answers_csv(variants: Variants, language: str = "en", *, title: str = "") -> str:
    """A row for each answer of each variant, with the tolerance that honest rounding needs."""
    t = translator_for(language)
    rows = [
        (
            tidy_title(title, t),
            number,
            place,
            t(f"exercise.{each.kind}.title"),
            ask.label(t),
            round(float(ask.value), each.digits),
            tolerance,
        )
        for number, exercises in enumerate(checked_variants(variants), 1)
        for place, each in enumerate(exercises, 1)
        for ask, tolerance in zip(each.asks, each.tolerances(), strict=True)
    ]
    columns = ("title", "variant", "exercise", "kind", "question", "answer", "tolerance")
    return to_csv(
        pd.DataFrame(rows, columns=[t(f"worksheet.column.{name}") for name in columns]), t
    )


def checked_variants(variants: Variants) -> Variants:
    rows = variants if isinstance(variants, list | tuple) else ()
    is_table = rows and all(
        isinstance(row, list | tuple) and len(row) == len(rows[0]) > 0 for row in rows
    )
    if not is_table or not all(isinstance(each, Exercise) for row in rows for each in row):
        raise InputError("exercise.error.not_variants", kind=type(variants).__name__)
    return rows


def tidy_title(title: str, t: Translator) -> str:
    """On one line, and without the characters that XML cannot hold."""
    printable = "".join(letter if letter.isprintable() else " " for letter in str(title))
    return " ".join(printable.split())[:120] or t("worksheet.title")


def statement_html(
    statement: Statement, typeset: Callable[[str], str], picture: str, t: Translator
) -> str:
    """`picture` is the address of its picture, if it has one."""
    parts = [f"<p>{escape(statement.text, quote=False)}</p>"]
    if statement.formulas:
        parts.append(f'<p class="formulas">{" &emsp; ".join(map(typeset, statement.formulas))}</p>')
    if statement.table:
        cells = ("".join(f"<td>{escape(cell)}</td>" for cell in row) for row in statement.table)
        rows = "".join(f"<tr>{row}</tr>" for row in cells)
        parts.append(f'<table class="cs-given" border="1" cellpadding="6">{rows}</table>')
    if statement.picture:
        about = t("exercise.reading.picture")
        parts.append(f'<p><img class="cs-picture" width="600" src="{picture}" alt="{about}"></p>')
    if statement.options:
        parts.append(
            f"<ol>{''.join(f'<li>{escape(each)}</li>' for each in statement.options)}</ol>"
        )
    return "".join(parts)


def inline_picture(statement: Statement) -> str:
    return f"data:image/png;base64,{base64.b64encode(statement.picture or b'').decode()}"


def solution_html(exercise: Exercise, t: Translator) -> str:
    return "".join(f"<div>{escape(line)}</div>" for line in exercise.solution(t))


def rounding_sentence(exercise: Exercise, t: Translator) -> str:
    if all(ask.is_whole for ask in exercise.asks):
        return ""
    key = "exercise.decimals" if exercise.digits >= WORKING_DIGITS else "exercise.few_decimals"
    return t(key, count=exercise.digits, kept=WORKING_DIGITS)


def _exercise(exercise: Exercise, number: int, variant: str, is_key: bool, t: Translator) -> str:
    """It names its `variant`, because a long one runs on to further pages."""
    statement = exercise.statement(t)
    boxes = "".join(
        f"<span>{escape(ask.label(t))} = <b>{exercise.written(ask, t) if is_key else ''}</b></span>"
        for ask in exercise.asks
    )
    working = (
        f'<div class="solution">{solution_html(exercise, t)}</div>'
        if is_key
        else '<div class="room"></div>'
    )
    title = f"{number}. {t(f'exercise.{exercise.kind}.title')}"
    given = statement_html(statement, _mathml, inline_picture(statement), t)
    return (
        f"<article><h2>{title} <small>{rounding_sentence(exercise, t)}</small>"
        f'<small class="variant">{variant if number > 1 else ""}</small></h2>'
        f'<div class="given">{given}</div>{working}<p class="answers">{boxes}</p></article>'
    )


@lru_cache(maxsize=64)
def _mathml(latex: str) -> str:
    return str(convert(latex))
