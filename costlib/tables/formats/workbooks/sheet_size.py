"""How far an .xlsx sheet's cells reach and how much text they hold, from its XML."""

import re
import zipfile
from collections.abc import Iterable

import pyarrow as pa
import pyarrow.compute as pc

from costlib.core.errors import InputError
from costlib.tables.formats.workbooks.parts import parse, refuse
from costlib.tables.formats.workbooks.shared_strings import SharedStrings
from costlib.tables.formats.workbooks.size import SheetSize
from costlib.tables.formats.zips import PIECE_BYTES, pieces

_REFERENCE = re.compile(r"([A-Za-z]{0,7})(\d{1,10})")
_OWN_TYPES = {None, "n", "b", "d", "e", "str", "inlineStr"}
_DIGITS, _LETTERS = "0123456789", "ABCDEFGHIJKLMNOPQRSTUVWXYZ"


def is_sheet(xml: Iterable[bytes]) -> bool:
    overlap = b""
    for piece in xml:
        if b"sheetData" in overlap + piece:
            return True
        overlap = piece[-10:]
    return False


def sheet_size(archive: zipfile.ZipFile, part: zipfile.ZipInfo, shared: SharedStrings) -> SheetSize:
    if size := _usual_sheet(pieces(archive, part), shared):
        return size
    sheet = _AnySheet(shared)
    parse(pieces(archive, part), sheet.opened, sheet.closed, sheet.text, sheet.aside)
    sheet.settle()
    return sheet.size


class _Patterns:
    """Cells as spreadsheets write them: `<c r="B2" s="1" t="s"><v>7</v></c>`."""

    def __init__(self, prefix: bytes) -> None:
        style = rb'(?: (?:s|cm|vm|ph)="\w*+")*+'
        use = rb' t="s"%b><%bv>(\d{1,9})</%bv></%bc>' % (style, prefix, prefix, prefix)
        other = rb'(?: t="(?:[nbde]|str|inlineStr)"%b)?(?: ?/)?>| t="s"%b ?/>' % (style, style)
        usual = rb' r="[A-Z]{1,3}\d{1,9}"%b(?:%b|%b)' % (style, other, use)
        self.unusual = re.compile(rb"<%bc(?=[\s/>])(?!%b)" % (prefix, usual))
        self.filled = re.compile(rb'<%bc r="(\w++)"[^>/]*+>(?!</%bc>)' % (prefix, prefix))
        self.use = re.compile(use)


_BARE, _PREFIXED = _Patterns(b""), _Patterns(rb"(?:[^\s<>:/][^\s<>:]*+:|:)?+")


def _usual_sheet(xml: Iterable[bytes], shared: SharedStrings) -> SheetSize | None:
    """A fast path, or None if any cell is written in another way. Where what looks like a cell is
    none, as in a comment, the size only comes out larger."""
    size, rest = SheetSize(), b""
    for piece in xml:
        piece = rest + piece
        # Before the last cell or row, so that no cell is cut in two.
        cut = piece.rfind(b"<", 0, piece.rfind(b' r="') + 1)
        cut = cut if cut > 0 or len(piece) < 2 * PIECE_BYTES else piece.rfind(b"<")
        rest = piece[max(cut, 0) :]
        if len(rest) > 4 * PIECE_BYTES or not _add_cells(size, piece[: max(cut, 0)], shared):
            return None
    return size if _add_cells(size, rest, shared) else None


def _add_cells(size: SheetSize, xml: bytes, shared: SharedStrings) -> bool:
    patterns = _PREFIXED if b":c" in xml else _BARE
    if patterns.unusual.search(xml):
        return False
    found = patterns.filled.findall(xml)
    if found:
        references = pa.array(found, pa.string())
        rows = pc.ascii_ltrim(references, _LETTERS).cast(pa.int64())
        columns = pc.ascii_rtrim(references, _DIGITS).unique().to_pylist()
        size.rows = max(size.rows, pc.max(rows).as_py())
        size.columns = max(size.columns, *map(_column_number, columns))
        size.cells += len(found)
        size.shared_bytes += shared.total(list(map(int, patterns.use.findall(xml))))
        size.check()
    return True


def _column_number(letters: str) -> int:
    return sum((ord(letter) - 64) * 26**power for power, letter in enumerate(letters[::-1]))


class _AnySheet:
    """Follows a sheet as the engine does. A cell with no reference comes after the one before."""

    def __init__(self, shared: SharedStrings) -> None:
        self.size, self._shared = SheetSize(), shared
        self._row, self._column, self._own_row = 1, 0, 1
        # Counts the elements open within a cell, from 1 for the cell itself.
        self._depth = 0
        self._is_shared, self._values, self._index = False, 0, ""
        self._uses: list[int] = []

    def opened(self, name: str, attributes: dict[str, str]) -> None:
        name = name.partition(":")[2] or name
        if self._depth:
            self._depth += 1
            self._values += name != "f"
            if name in ("c", "row"):
                refuse()
        elif name == "c":
            self._depth, self._values, self._index = 1, 0, ""
            self._is_shared = attributes.get("t") not in _OWN_TYPES
            self._own_row, self._column = self._row, self._column + 1
            if "r" in attributes:
                self._own_row, self._column = _position(attributes["r"])
        elif name == "row" and "r" in attributes:
            self._row = _position(attributes["r"])[0]

    def text(self, piece: str) -> None:
        if self._depth > 1 and self._is_shared:
            # Text in several pieces is no index that can be trusted.
            self._index = "?" if self._index else piece

    def aside(self, *_: object) -> None:
        """The engine reads an index only as far as a comment or the like."""
        self._index = "?"

    def closed(self, name: str) -> None:
        if not self._depth:
            if (name.partition(":")[2] or name) == "row":
                self._row, self._column = self._row + 1, 0
            return
        self._depth -= 1
        if self._depth or not self._values:
            return
        size, index = self.size, self._index
        size.rows, size.columns = max(size.rows, self._own_row), max(size.columns, self._column)
        size.cells += 1
        if self._is_shared:
            self._uses.append(int(index) if index.isdigit() and len(index) < 10 else -1)
        if not size.cells % 4096:
            self.settle()

    def settle(self) -> None:
        self.size.shared_bytes += self._shared.total(self._uses)
        self._uses.clear()
        self.size.check()


def _position(reference: str) -> tuple[int, int]:
    if not (found := _REFERENCE.fullmatch(reference)):
        raise InputError("table.error.broken_workbook")
    return int(found[2]), _column_number(found[1].upper())
