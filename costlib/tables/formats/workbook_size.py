"""How large a workbook will be once the engine has read it, found before the engine runs.

The engine allocates the whole rectangle from A1 to the last cell, and copies a shared string for
every cell that uses it. So a workbook's size, even unpacked, bounds neither.
"""

import io
import zipfile
from dataclasses import dataclass

from costlib.core.errors import InputError
from costlib.tables.formats.shared_strings import SharedStrings
from costlib.tables.formats.sheet_size import SheetSize, is_sheet, sheet_size
from costlib.tables.formats.workbook_parts import pieces, refusing_damage
from costlib.tables.limits import MAX_UNPACKED_BYTES, MEGABYTE

# The engine would take a workbook that it cannot open for one of these other formats.
_OTHER_FORMATS = ("content.xml", "workbook.bin")


@dataclass(frozen=True)
class WorkbookSize:
    """`other_bytes` is of the parts that the engine keeps, such as styles."""

    unpacked_bytes: int
    other_bytes: int
    strings: int
    string_bytes: int
    longest_string: int
    sheets: tuple[SheetSize, ...]

    @property
    def expanded_bytes(self) -> int:
        return self.unpacked_bytes + sum(sheet.shared_bytes for sheet in self.sheets)


def check_workbook(data: bytes) -> WorkbookSize:
    """Refuses what would not fit in memory."""
    with refusing_damage(), zipfile.ZipFile(io.BytesIO(data)) as archive:
        parts = {part: part.filename.lower().replace("\\", "/") for part in archive.infolist()}
        other_format = any(name.rpartition("/")[2] in _OTHER_FORMATS for name in parts.values())
        if "xl/workbook.xml" not in archive.namelist() or other_format:
            raise InputError("table.error.other_zip")
        size = sum(part.file_size for part in parts)
        if size > MAX_UNPACKED_BYTES:
            raise InputError("table.error.too_large_unpacked", limit=MAX_UNPACKED_BYTES // MEGABYTE)
        shared = SharedStrings()
        for part, name in parts.items():
            if name.endswith("sharedstrings.xml") and part.file_size:
                shared.add(archive, part)
        # A sheet may have any name, in any folder.
        sheets = [sheet_size(archive, p, shared) for p in parts if is_sheet(pieces(archive, p))]
        kept = ("styles.xml", "workbook.xml", "workbook.xml.rels")
        other = sum(part.file_size for part, name in parts.items() if name.endswith(kept))
        lengths = shared.lengths
        return WorkbookSize(
            size, other, len(lengths), int(lengths.sum()), shared.longest, tuple(sheets)
        )
