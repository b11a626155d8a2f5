"""The formats that are read, each told by its content."""

from costlib.tables.formats.archive import Archive
from costlib.tables.formats.file import File
from costlib.tables.formats.readable import load
from costlib.tables.formats.records.arff_file import Arff
from costlib.tables.formats.records.arrays import Arrays
from costlib.tables.formats.records.json_file import JsonFile
from costlib.tables.formats.records.parquet import Parquet
from costlib.tables.formats.text import Text
from costlib.tables.formats.workbooks.ods import Ods
from costlib.tables.formats.workbooks.xls import Xls
from costlib.tables.formats.workbooks.xlsx import Xlsx

# What a first read loads, and the most that any file within the limits takes.
_LEAST_MEMORY, _MOST_MEMORY = 40_000_000, 360_000_000
_MEMORY_PER_BYTE = 7


class _Zip(Archive):
    @staticmethod
    def format_of(data: bytes) -> type[File]:
        return next(each for each in FORMATS if each.recognises(data))


# The first that recognises a file reads it. Two kinds of workbook are ZIPs, and anything is text.
FORMATS: tuple[type[File], ...] = (Xlsx, Ods, Arrays, _Zip, Xls, Parquet, JsonFile, Arff, Text)


def open_file(data: bytes, encoding: str | None = None) -> File:
    file = _Zip.format_of(data)(data)
    file.encoding = encoding
    return file


def reading_memory(content: bytes) -> int:
    """The bytes to set aside for `read_table`, its table included and `content` not.

    It may raise what reading would, for a file past the limits.
    """
    file = open_file(load(content))
    usual = min(_LEAST_MEMORY + _MEMORY_PER_BYTE * file.expanded_bytes, _MOST_MEMORY)
    return max(usual, file.parser_bytes)
