"""An .ods workbook, measured from its XML, in which a few bytes can repeat a cell without end."""

import zipfile
from dataclasses import dataclass, field

from costlib.core.errors import InputError
from costlib.tables.formats.file import refusing_damage
from costlib.tables.formats.workbooks.merges import Merge
from costlib.tables.formats.workbooks.parts import parse, refuse
from costlib.tables.formats.workbooks.size import MERGE_BYTES, SheetSize, check_together
from costlib.tables.formats.workbooks.workbook import Sheet, Workbook
from costlib.tables.formats.zips import is_zip, open_zip, pieces
from costlib.tables.limits import check_unpacked

_KIND = b"application/vnd.oasis.opendocument.spreadsheet"
_CELLS = ("table:table-cell", "table:covered-table-cell")
_VALUES = frozenset(f"office:{kind}value" for kind in ("", "string-", "date-", "time-", "boolean-"))
# Given these, the engine would try the file as an Excel workbook first.
_EXCEL_PARTS = (".rels", "workbook.xml", "workbook.bin", "sharedstrings.xml", "sharedstrings.bin")


class Ods(Workbook):
    engine_merges = False

    @staticmethod
    def recognises(data: bytes) -> bool:
        if not is_zip(data) or "mimetype" not in (archive := open_zip(data)).namelist():
            return False
        with refusing_damage():
            return next(pieces(archive, archive.getinfo("mimetype")), b"").startswith(_KIND)

    def __init__(self, data: bytes) -> None:
        super().__init__(data)
        archive = open_zip(data)
        names = [name.lower() for name in archive.namelist()]
        check_unpacked(size := sum(part.file_size for part in archive.infolist()))
        self._content = content = _Content()
        with refusing_damage():
            if _is_encrypted(archive):
                raise InputError("table.error.password")
            if names.count("content.xml") != 1 or any(n.endswith(_EXCEL_PARTS) for n in names):
                refuse()
            xml = pieces(archive, archive.getinfo("content.xml"))
            parse(xml, content.opened, content.closed, content.text)
        sizes = [sheet.size for sheet in content.sheets]
        check_together(sizes)
        self.expanded_bytes = size + sum(each.expanded_bytes for each in sizes)
        self.parser_bytes = MERGE_BYTES * sum(each.merges for each in sizes)

    def formats_percentages(self) -> bool:
        return self._content.percentages

    def unsaved_formulas(self, sheet: Sheet) -> int:
        return self._content.sheets[sheet.place].unsaved

    def merges(self, sheet: Sheet) -> list[Merge]:
        return self._content.sheets[sheet.place].merges


def _is_encrypted(archive: zipfile.ZipFile) -> bool:
    manifest = pieces(archive, archive.getinfo("META-INF/manifest.xml"))
    return any(b"encryption-data" in piece for piece in manifest)


@dataclass
class _Sheet:
    size: SheetSize = field(default_factory=SheetSize)
    merges: list[Merge] = field(default_factory=list)
    unsaved: int = 0


class _Content:
    """Follows the sheets as the engine does. Empty cells cost nothing until a value follows."""

    def __init__(self) -> None:
        self.sheets: list[_Sheet] = []
        self.percentages = False
        self._sheet, self._in_sheet = _Sheet(), False
        self._row, self._height, self._column = 0, 1, 0
        # How many copies the engine makes of the open cell, and the bytes of each.
        self._copies = self._bytes = 0
        self._in_cell = self._has_text = self._awaits_value = False

    def opened(self, name: str, attributes: dict[str, str]) -> None:
        if name in _CELLS:
            self._open_cell(attributes)
        elif name == "text:s":
            self._bytes += _count(attributes, "text:c")
        elif name == "table:table-row":
            self._height = _count(attributes, "table:number-rows-repeated")
        elif name == "table:table":
            if self._in_sheet:
                refuse()
            self._sheet, self._in_sheet, self._row, self._column = _Sheet(), True, 0, 0
            if "table:name" in attributes:
                self.sheets.append(self._sheet)

    def _open_cell(self, attributes: dict[str, str]) -> None:
        if self._in_cell:
            refuse()
        width = _count(attributes, "table:number-columns-repeated")
        kind, formula = attributes.get("office:value-type"), attributes.get("table:formula", "")
        self._column += width
        self._in_cell, self._has_text, self._copies = True, kind == "string", 0
        has_value = self._has_text or not _VALUES.isdisjoint(attributes)
        if not has_value and not formula:
            return
        sheet, size = self._sheet, self._sheet.size
        self._copies = width * self._height
        self._bytes = len(formula)
        if "office:value" not in attributes:
            self._bytes += sum(len(attributes[key]) for key in _VALUES.intersection(attributes))
            self._has_text &= "office:string-value" not in attributes
        size.cells += self._copies
        size.rows, size.columns = self._row + self._height, max(size.columns, self._column)
        self.percentages |= kind == "percentage"
        # A spreadsheet gives a formula whose value is an empty text no type, but a paragraph.
        self._awaits_value = not has_value
        if "table:number-rows-spanned" in attributes:
            last = self._row + _count(attributes, "table:number-rows-spanned") - 1
            sheet.merges.append(((self._row, self._column - width), (last, self._column - 1)))
            size.merges += 1

    def text(self, piece: str) -> None:
        if self._has_text:
            self._bytes += len(piece)

    def closed(self, name: str) -> None:
        if name in _CELLS:
            if self._copies:
                self._sheet.unsaved += self._copies * self._awaits_value
                self._sheet.size.shared_bytes += self._copies * self._bytes
            self._in_cell = self._has_text = False
        elif name == "text:p":
            self._awaits_value = False
        elif name == "table:table-row":
            self._row, self._column = self._row + self._height, 0
            self._sheet.size.check()
        elif name == "table:table":
            self._in_sheet = False


def _count(attributes: dict[str, str], name: str) -> int:
    if name not in attributes:
        return 1
    if (count := int(attributes[name])) < 0:
        refuse()
    return max(count, 1)
