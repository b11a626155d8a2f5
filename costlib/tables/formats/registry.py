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


def reading_memory(content: bytes, *, separator: str | None = None) -> int:
    """At most how many bytes `read_table` adds at its peak, its table included and `content` not.

    It may raise what reading would, for a file past the limits.
    """
    return int(open_file(load(content)).memory(separator))
