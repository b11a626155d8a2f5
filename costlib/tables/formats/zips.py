"""Opens a ZIP, be it a workbook or a folder, without trusting the sizes that it declares."""

import copy
import io
import zipfile
from collections.abc import Iterator

from costlib.core.errors import InputError
from costlib.tables.formats.file import refusing_damage
from costlib.tables.limits import MAX_ZIP_ENTRIES

PIECE_BYTES = 1 << 18
BROKEN_ZIP = "table.error.broken_zip"
_ENCRYPTED = 1
# `zipfile` unpacks the other methods with no limit on what one read gives.
_METHODS = (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED)


def is_zip(data: bytes) -> bool:
    return data.startswith((b"PK\x03\x04", b"PK\x05\x06"))


def open_zip(data: bytes) -> zipfile.ZipFile:
    # Listing a million entries would itself take seconds.
    if data.count(b"PK\x01\x02") > MAX_ZIP_ENTRIES:
        raise InputError("table.error.too_many_files", limit=MAX_ZIP_ENTRIES)
    with refusing_damage(BROKEN_ZIP):
        return zipfile.ZipFile(io.BytesIO(data))


def pieces(archive: zipfile.ZipFile, part: zipfile.ZipInfo) -> Iterator[bytes]:
    """The engine reads on past the size that a part declares, so that size must be true."""
    if part.flag_bits & _ENCRYPTED:
        raise InputError("table.error.password")
    if part.compress_type not in _METHODS:
        raise InputError("table.error.zip_method")
    longer, left = copy.copy(part), part.file_size
    longer.file_size += 1
    with archive.open(longer) as file:
        while piece := file.read(PIECE_BYTES):
            if (left := left - len(piece)) < 0:
                raise zipfile.BadZipFile(part.filename)
            yield piece


def unpacked(archive: zipfile.ZipFile, part: zipfile.ZipInfo) -> bytes:
    whole = io.BytesIO()
    whole.writelines(pieces(archive, part))
    return whole.getvalue()
