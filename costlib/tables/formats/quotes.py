"""Finds the quoted cells in a stretch of text. A quote that encloses no cell is a character."""

import re

import numpy as np

from costlib.tables.arrays import Integers

_QUOTE = ord('"')


def quoted_spans(text: bytes, start: int, end: int, delimiters: bytes) -> tuple[Integers, Integers]:
    """Where each quoted cell that opens in `text[start:end]` opens and closes, from `start`."""
    block = np.frombuffer(text, np.uint8, end - start, start)
    quotes = np.flatnonzero(block == _QUOTE)
    opens, closes = quotes[::2], quotes[1::2]
    if not len(quotes):
        return opens, closes
    borders = np.zeros(256, np.bool_)
    borders[[*delimiters, _QUOTE]] = True
    # The block ends in a line feed, which also stands before a quote at position 0.
    paired = len(opens) == len(closes)
    if paired and borders[block[opens - 1]].all() and borders[block[closes + 1]].all():
        doubled = opens[1:] == closes[:-1] + 1
        return opens[np.append(True, ~doubled)], closes[np.append(~doubled, True)]
    spans = np.array(_spans_one_by_one(text, start, end, delimiters), np.int64).reshape(-1, 2)
    return spans[:, 0] - start, spans[:, 1] - start


def _spans_one_by_one(text: bytes, start: int, end: int, delimiters: bytes) -> list[int]:
    closing = rb'"(?= *[%b])' % re.escape(delimiters)
    # The second form is R's, which writes a quote within a cell as \".
    cell = re.compile(rb'"(?:[^"]++|"")*+%b|"(?:[^"\\\n]++|\\.)*+%b' % (closing, closing))
    spans: list[int] = []
    position = start
    while (position := text.find(b'"', position, end)) >= 0:
        if _begins_cell(text, position, delimiters) and (found := cell.match(text, position)):
            spans += position, found.end() - 1
            position = found.end()
        else:
            position += 1
    return spans


def _begins_cell(text: bytes, position: int, delimiters: bytes) -> bool:
    while position and text[position - 1] not in delimiters:
        if text[position - 1] != ord(" "):
            return False
        position -= 1
    return True
