"""The sizes of file that are refused."""

from costlib.core.errors import InputError
from costlib.core.limits import MAX_COLUMNS, MAX_FILE_BYTES, MAX_ROWS

MEGABYTE = 1024 * 1024
MAX_UNPACKED_BYTES = 80 * MEGABYTE
# Rows × columns, empty cells included: a few far-flung cells can span a vast rectangle.
MAX_TEXT_CELLS = MAX_FILE_BYTES // 2
# Of every format but delimited text, since a cell is then kept both as text and as a number.
MAX_SHEET_CELLS = 3_000_000
# A shared string counts once for each cell that uses it.
MAX_SHEET_TEXT_BYTES = MAX_UNPACKED_BYTES
# Of the copies that merged cells make on one sheet.
MAX_MERGED_BYTES = 8 * MEGABYTE
# For JSON, which becomes a Python object for each value, and .xls, which is measured by the record.
MAX_SLOW_FILE_BYTES = 20 * MEGABYTE
MAX_ZIP_ENTRIES = 10_000
MAX_ZIP_TABLES = 50
# Titles and footnotes are looked for within this many rows of each end.
MARGIN_ROWS = 200


def check_shape(rows: int, columns: int, most_cells: int = MAX_TEXT_CELLS, spare: int = 0) -> None:
    """`spare` rows are allowed for while titles and footnotes are still counted as rows."""
    if rows > MAX_ROWS + spare:
        raise InputError("table.error.too_many_rows", limit=MAX_ROWS)
    if columns > MAX_COLUMNS:
        raise InputError("table.error.too_many_columns", limit=MAX_COLUMNS)
    if rows * columns > most_cells:
        raise InputError("table.error.too_many_cells", rows=rows, columns=columns, limit=most_cells)


def check_slow_file(size: int, kind: str) -> None:
    if size > MAX_SLOW_FILE_BYTES:
        limit = MAX_SLOW_FILE_BYTES // MEGABYTE
        raise InputError("table.error.too_large_for_format", kind=kind, limit=limit)


def check_unpacked(size: int) -> None:
    if size > MAX_UNPACKED_BYTES:
        raise InputError("table.error.too_large_unpacked", limit=MAX_UNPACKED_BYTES // MEGABYTE)
