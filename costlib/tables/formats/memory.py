"""The memory that reading a file will take, estimated before it is read.

The factors are bytes of peak resident memory. They were fitted to lie above the peaks of fresh
processes, and `benchmarks/reading.py` checks that they still do.
"""

from costlib.core.limits import MAX_ROWS
from costlib.tables.formats.sheet_size import SheetSize
from costlib.tables.formats.source import load
from costlib.tables.formats.text_size import filled_lines, text_size
from costlib.tables.formats.workbook import is_workbook
from costlib.tables.formats.workbook_size import check_workbook
from costlib.tables.limits import MARGIN_ROWS, MAX_TEXT_CELLS, check_shape

_MILLION = 1_000_000


def reading_memory(content: bytes, *, separator: str | None = None) -> int:
    """At most how many bytes `read_table` adds at its peak, its table included and `content` not.

    It may raise what reading would, for a file past the limits.
    """
    content = load(content)
    return int(_for_workbook(content) if is_workbook(content) else _for_text(content, separator))


def _for_text(content: bytes, separator: str | None) -> float:
    size = text_size(content, separator)
    if size.lines > MAX_ROWS + 3 * MARGIN_ROWS:
        # The third margin is for the lines that two blocks share, which count twice.
        check_shape(filled_lines(content), 1, spare=3 * MARGIN_ROWS)
    # Short rows are filled up to the table's width.
    cells = max(size.cells, (size.lines - size.blank_lines) * size.width)
    # Models that load on first use, and what the allocators keep, level off as files grow.
    overhead = (
        40 * _MILLION
        + 14 * min(size.text_bytes, _MILLION)
        + 2.9 * min(size.text_bytes, 10 * _MILLION)
    )
    copies = 1.2 + 0.4 * (not content.isascii()) + 3.2 * size.wrapped
    return (
        overhead
        + copies * size.text_bytes
        + 10 * min(cells, MAX_TEXT_CELLS)
        + 101 * min(size.lines, 2 * MAX_ROWS)
        + 110 * min(size.odd_lines, MAX_ROWS)
        + 2.55 * size.word_bytes
        + 7.4 * size.dressed_bytes
        + 10 * min(size.longest_line, 4 * _MILLION)
    )


def _for_workbook(content: bytes) -> float:
    size = check_workbook(content)
    sheets = sorted(size.sheets, key=lambda sheet: _for_sheet(sheet, size.longest_string))
    largest, second = [SheetSize(), SheetSize(), *sheets][:-3:-1]
    # One sheet is kept while the search for a table goes on to the next.
    kept = 55 * second.rows * second.columns + 2 * (second.shared_bytes + second.own_bytes)
    shared = 40 * size.strings + size.string_bytes + 8 * size.other_bytes
    return 20 * _MILLION + shared + kept + _for_sheet(largest, size.longest_string)


def _for_sheet(sheet: SheetSize, longest_string: int) -> float:
    text = sheet.shared_bytes + sheet.own_bytes
    row = min(text, sheet.columns * longest_string + sheet.own_bytes // max(sheet.rows, 1))
    # A lone column may be a whole CSV, which is then split.
    wrapped = text if sheet.columns == 1 else 0
    return (
        44 * sheet.rows * sheet.columns
        + 40 * sheet.cells
        + 85 * sheet.rows
        + 5.8 * sheet.shared_bytes
        + 5.1 * sheet.own_bytes
        + 3.8 * min(text, 10 * _MILLION)
        + 4.3 * row
        + 3.6 * wrapped
    )
