"""Shorthand for the tests of the table reader."""

import io

import openpyxl
import pytest

from costlib.core.errors import InputError
from costlib.tables import read_table
from costlib.text import LANGUAGES, Translator


def read(text, **options):
    """Also says every note in each language, which fails on a missing key or value."""
    table = read_table(text.encode() if isinstance(text, str) else text, **options)
    for language in LANGUAGES:
        for message in [*table.notes, *(lines.reason for lines in table.skipped)]:
            assert Translator(language)(message)
    return table


def refusal(data, **options):
    with pytest.raises(InputError) as caught:
        read(data, **options)
    for language in LANGUAGES:
        assert Translator(language)(caught.value.message)
    return caught.value.key.removeprefix("table.error.")


def cells(table):
    """The columns as lists, with None for a gap."""
    return table.frame.astype(object).where(table.frame.notna(), None).to_dict("list")


def notes(table):
    return {note.key.removeprefix("table.note."): note for note in table.notes}


def warnings(table):
    return {name for name, note in notes(table).items() if note.important}


def skipped(table):
    return [(s.first, s.last, s.reason.key.removeprefix("table.skipped.")) for s in table.skipped]


def workbook(**sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    return saved(book)


def saved(book):
    file = io.BytesIO()
    book.save(file)
    return file.getvalue()
