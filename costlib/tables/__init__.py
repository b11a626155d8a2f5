"""Bytes to a table, with a note on everything that was guessed or left out."""

from costlib.tables.cells.columns import Column
from costlib.tables.cells.numerals import parse_number
from costlib.tables.cells.spellings import Spellings
from costlib.tables.choosing.features import Features, choose_features
from costlib.tables.choosing.target import is_classification, ranked_targets
from costlib.tables.edits.original import with_file_details, with_file_spellings
from costlib.tables.formats.registry import reading_memory
from costlib.tables.formats.splitting import SEPARATORS
from costlib.tables.layout.opening import Opening
from costlib.tables.notes import Note, Skipped
from costlib.tables.reader import read_opening, read_table
from costlib.tables.table import Dialect, Table

__all__ = [
    "SEPARATORS",
    "Column",
    "Dialect",
    "Features",
    "Note",
    "Opening",
    "Skipped",
    "Spellings",
    "Table",
    "choose_features",
    "is_classification",
    "parse_number",
    "ranked_targets",
    "read_opening",
    "read_table",
    "reading_memory",
    "with_file_details",
    "with_file_spellings",
]
