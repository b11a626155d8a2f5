"""A ZIP that holds tables, which it offers as a workbook does its sheets."""

import re
import zipfile
from abc import abstractmethod
from contextlib import suppress
from dataclasses import replace

from costlib.core.errors import InputError
from costlib.core.limits import MAX_FILE_BYTES
from costlib.tables.formats.file import File, Split, refusing_damage
from costlib.tables.formats.readable import refused_kind
from costlib.tables.formats.zips import BROKEN_ZIP, is_zip, open_zip, pieces, unpacked
from costlib.tables.limits import MAX_UNPACKED_BYTES, MAX_ZIP_TABLES, MEGABYTE
from costlib.tables.notes import Note, remark, warning

# Prose and programs are text too, so only their names tell them from tables.
_NO_TABLE = re.compile(
    r"(^|/)(\.[^./]|~\$|__MACOSX/)"
    r"|(^|/)(read_?me|leia-?me)[^/]*$"
    r"|(^|/)((licen[cs]e|licença|copying|changelog|index)(\.txt)?|thumbs\.db|desktop\.ini)$"
    r"|\.(names|info|md|rst|rtf|tex|bib|html?|xml|rels|ya?ml|toml|py|ipynb|r|rmd|m|js|css|sh|sql"
    r"|docx?|pptx?|od[tp])$",
    re.IGNORECASE,
)
# Of a Word document or an OpenDocument text, and of an .xlsb workbook.
_DOCUMENT_PARTS = {"[Content_Types].xml", "mimetype", "word/document.xml"}
# Between the name of a workbook in the ZIP and that of its sheet.
_WITHIN = " › "


class Archive(File):
    @staticmethod
    def recognises(data: bytes) -> bool:
        return is_zip(data)

    @staticmethod
    @abstractmethod
    def format_of(data: bytes) -> type[File]:
        """Of a file inside."""

    def __init__(self, data: bytes) -> None:
        super().__init__(data)
        self._zip = open_zip(data)
        self._tables: dict[str, zipfile.ZipInfo] = {}
        for part in _candidates(self._zip):
            content = self._unpacked(part)
            # A table that is past a limit is offered, and says so when it is chosen.
            with suppress(InputError):
                if issubclass(kind := self.format_of(content), Archive):
                    continue
                file = kind(content)
                # Any table may be chosen, so the most demanding one counts.
                self.expanded_bytes = max(self.expanded_bytes, file.expanded_bytes)
                self.parser_bytes = max(self.parser_bytes, file.parser_bytes)
            self._tables[part.filename] = part
        if not self._tables:
            raise InputError("table.error.no_table_in_zip")

    def split(self, separator: str | None, sheet: str | None) -> Split:
        if sheet is None:
            return self._likeliest(separator)
        for name in self._tables:
            if sheet == name or sheet.startswith(name + _WITHIN):
                return self._split(name, separator, sheet[len(name + _WITHIN) :] or None)
        raise InputError("table.error.no_such_sheet", sheet=sheet, sheets=tuple(self._tables))

    def _likeliest(self, separator: str | None) -> Split:
        """The largest that can be read, as training data is. A .txt may be a description."""

        def rank(name: str) -> tuple[bool, int]:
            return name.lower().endswith(".txt"), -self._tables[name].file_size

        passed_over: list[Note] = []
        refusals = []
        for name in sorted(self._tables, key=rank):
            try:
                split = self._split(name, separator, None)
            except InputError as error:
                refusals.append(InputError(error.key, **error.values))
                passed_over.append(warning("passed_over", file=name, reason=error.message))
            else:
                return replace(split, notes=split.notes + passed_over)
        raise refusals[0]

    def _split(self, name: str, separator: str | None, sheet: str | None) -> Split:
        split = self._open(name).split(separator, sheet)
        own, chosen = [name], name
        if len(split.sheets) > 1:
            own = [name + _WITHIN + each for each in split.sheets]
            chosen = f"{name}{_WITHIN}{split.sheet}"
        sheets = [each for other in self._tables for each in (own if other == name else [other])]
        notes = [remark("zip_table", file=name)] if len(self._tables) > 1 else []
        return replace(split, notes=notes + split.notes, sheet=chosen, sheets=tuple(sheets))

    def _open(self, name: str) -> File:
        content = self._unpacked(self._tables[name])
        file = self.format_of(content)(content)
        file.encoding = self.encoding
        return file

    def _unpacked(self, part: zipfile.ZipInfo) -> bytes:
        with refusing_damage(BROKEN_ZIP):
            return unpacked(self._zip, part)


def _candidates(archive: zipfile.ZipFile) -> list[zipfile.ZipInfo]:
    """The files whose name and opening are those of a table, within the limits."""
    if _DOCUMENT_PARTS.intersection(archive.namelist()):
        raise InputError("table.error.other_zip")
    found: list[zipfile.ZipInfo] = []
    for part in archive.infolist():
        if not part.file_size or _NO_TABLE.search(part.filename.replace("\\", "/")):
            continue
        with refusing_damage(BROKEN_ZIP):
            if refused_kind(next(pieces(archive, part))):
                continue
        found.append(part)
        if len(found) > MAX_ZIP_TABLES:
            raise InputError("table.error.too_many_files", limit=MAX_ZIP_TABLES)
        total = sum(each.file_size for each in found)
        if part.file_size > MAX_FILE_BYTES or total > MAX_UNPACKED_BYTES:
            each, together = MAX_FILE_BYTES // MEGABYTE, MAX_UNPACKED_BYTES // MEGABYTE
            raise InputError("table.error.zip_too_large", limit=each, total=together)
    return found
