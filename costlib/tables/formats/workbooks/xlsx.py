"""An .xlsx workbook, measured from its XML."""

import posixpath
import re
import zipfile
from array import array
from functools import reduce
from xml.etree import ElementTree

import numpy as np

from costlib.core.errors import InputError
from costlib.tables.arrays import Integers
from costlib.tables.formats.file import refusing_damage
from costlib.tables.formats.workbooks.shared_strings import SharedStrings
from costlib.tables.formats.workbooks.sheet_size import is_sheet, sheet_size
from costlib.tables.formats.workbooks.size import MERGE_BYTES, SheetSize
from costlib.tables.formats.workbooks.workbook import Sheet, Workbook
from costlib.tables.formats.zips import is_zip, open_zip, pieces, unpacked
from costlib.tables.limits import check_unpacked

_BOOK, _LINKS, _STYLES = "xl/workbook.xml", "xl/_rels/workbook.xml.rels", "xl/styles.xml"
# The engine would take a workbook that it cannot open for one of these other formats.
_OTHER_FORMATS = ("content.xml", "workbook.bin")
_BUILT_IN_PERCENTAGES = (b"9", b"10")
_OWN_PERCENTAGE = re.compile(rb'<numFmt numFmtId="(\d+)" formatCode="[#0,.]+ ?%')
# A formula whose value is an empty text has the type `str` and an empty `v`.
_UNSAVED = re.compile(
    rb"<(\w+:|)c\b(?:[^<>]*?(t=.str.))?+[^<>]*+>\s*+<\1f\b(?:[^<>]*/>|[^<>]*+>[^<]*+</\1f>)\s*+"
    rb"(?(2)|(?:<\1v ?/>|<\1v></\1v>)?\s*+)</\1c>"
)
_SAVED = re.compile(rb'<c r="([A-Z]+)(\d+)"[^<>]*+><f[^<>]*+>[^<]*+</f><v>([^<]+)</v>')
_LONGEST_CELL = 1 << 15


class Xlsx(Workbook):
    @staticmethod
    def recognises(data: bytes) -> bool:
        return is_zip(data) and _BOOK in open_zip(data).namelist()

    def __init__(self, data: bytes) -> None:
        super().__init__(data)
        self._zip = archive = open_zip(data)
        parts = {part: part.filename.lower().replace("\\", "/") for part in archive.infolist()}
        if any(name.rpartition("/")[2] in _OTHER_FORMATS for name in parts.values()):
            raise InputError("table.error.other_zip")
        check_unpacked(size := sum(part.file_size for part in parts))
        self._parts = {name: part for part, name in parts.items()}
        self._unsaved: dict[str, int] = {}
        shared = SharedStrings()
        with refusing_damage():
            for part, name in parts.items():
                if name.endswith("sharedstrings.xml") and part.file_size:
                    shared.add(archive, part)
            # A sheet may have any name, in any folder.
            self.sheets = [self._measured(p, shared) for p in parts if is_sheet(pieces(archive, p))]
        self.expanded_bytes = size + sum(sheet.expanded_bytes for sheet in self.sheets)
        kept = ("styles.xml", "workbook.xml", "workbook.xml.rels")
        other = sum(part.file_size for part, name in parts.items() if name.endswith(kept))
        merges = max((sheet.merges for sheet in self.sheets), default=0)
        self.parser_bytes = 40 * len(shared.lengths) + 8 * other + MERGE_BYTES * merges

    def _measured(self, part: zipfile.ZipInfo, shared: SharedStrings) -> SheetSize:
        size = sheet_size(self._zip, part, shared)
        unsaved, rest = 0, b""
        for piece in pieces(self._zip, part):
            size.merges += piece.count(b"mergeCell")
            whole, end, rest = (rest[-_LONGEST_CELL:] + piece).rpartition(b"c>")
            if b"<f" in whole or b":f" in whole:
                unsaved += len(_UNSAVED.findall(whole + end))
        self._unsaved[posixpath.basename(part.filename).lower()] = unsaved
        return size

    def formats_percentages(self) -> bool:
        styles = self._part(_STYLES) if _STYLES in self._parts else b""
        cell_styles = styles.partition(b"<cellXfs")[2].partition(b"</cellXfs")[0]
        percentages = {*_BUILT_IN_PERCENTAGES, *_OWN_PERCENTAGE.findall(styles)}
        return not percentages.isdisjoint(re.findall(rb'numFmtId="(\d+)"', cell_styles))

    def unsaved_formulas(self, sheet: Sheet) -> int:
        return self._unsaved.get(self._file_of(sheet), 0) if any(self._unsaved.values()) else 0

    def placeholders(self, sheet: Sheet) -> Integers:
        """XlsxWriter saves every formula as 0, and asks the spreadsheet to work them all out."""
        if not re.search(rb'fullCalcOnLoad="(1|true)"', self._part(_BOOK)):
            return super().placeholders(sheet)
        own = self._file_of(sheet)
        part = next(p for name, p in self._parts.items() if posixpath.basename(name) == own)
        found, rest = array("i"), b""
        for piece in pieces(self._zip, part):
            whole, end, rest = (rest[-_LONGEST_CELL:] + piece).rpartition(b"c>")
            for letters, row, value in _SAVED.findall(whole + end):
                if value != b"0":
                    return super().placeholders(sheet)
                found.extend((int(row) - 1, reduce(lambda n, c: 26 * n + c - 64, letters, 0) - 1))
        return np.reshape(found, (-1, 2))

    def _file_of(self, sheet: Sheet) -> str:
        link = _attributes(self._part(_BOOK), "sheet")[sheet.place]["id"]
        links = _attributes(self._part(_LINKS), "Relationship")
        target = next(each["Target"] for each in links if each["Id"] == link)
        return posixpath.basename(target).lower()

    def _part(self, name: str) -> bytes:
        return unpacked(self._zip, self._parts[name])


def _attributes(xml: bytes, tag: str) -> list[dict[str, str]]:
    """Of each element with this tag, without their namespaces."""
    found = ElementTree.fromstring(xml.lstrip()).iterfind(f".//{{*}}{tag}")
    return [{key.rpartition("}")[2]: value for key, value in each.items()} for each in found]
