"""The data as CSV: the user's own cells, changed only where they were edited."""

import codecs
import io
from dataclasses import replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from costlib.tables import Table, with_file_spellings
from costlib.tables.arrays import Strings, strings
from costlib.tables.cells.formulas import guarded
from costlib.tables.cells.spellings import Spellings, in_mark, spelt_texts
from costlib.tables.edits.clear_marks import with_clear_marks
from costlib.tables.formats.splitting import USUAL_SEPARATOR
from costlib.tables.names import INDEX_NAME
from costlib.text import Translator
from costlib.workspace import Source

_BLOCK_ROWS, _BLOCK_CELLS = 20_000, 1_000_000


def table_csv(source: Source, t: Translator) -> bytes:
    """UTF-8 with a byte order mark. A text file keeps its marks; other tables take `t`'s."""
    table = source.table
    if not table.dialect.is_text:
        table = _with_mark(table, t.decimal_mark)
    if source.content is not None:
        table = with_file_spellings(table, source.content)
    # A spreadsheet opens a .csv only at its commas or semicolons.
    marks = {separator: mark for mark, separator in USUAL_SEPARATOR.items()}
    usual = marks.get(table.dialect.separator or "", table.dialect.decimal)
    table, usual = with_clear_marks(table, usual)
    separator = USUAL_SEPARATOR[usual]

    file = io.BytesIO()
    file.write(codecs.BOM_UTF8)
    names = [_own_name(table, at, source, t) for at in range(len(table.columns))]
    alone = len(names) == 1
    file.write(_lines([_escaped(strings([name]), separator, alone) for name in names], separator))
    step = min(_BLOCK_ROWS, _BLOCK_CELLS // len(names))
    columns = [(column, table.frame[column.name]) for column in table.columns]
    for at in range(0, len(table.frame), step):
        block, lines = [], table.lines[at : at + step]
        for column, cells in columns:
            spellings = table.spellings.get(column.name)
            texts = spelt_texts(cells.iloc[at : at + step], lines, spellings, table.dialect.decimal)
            if spellings or not column.numeric or separator == table.dialect.decimal:
                texts = _escaped(texts, separator, alone and not column.numeric)
            block.append(texts)
        file.write(_lines(block, separator))
    del table, columns
    pa.default_memory_pool().release_unused()
    return file.getvalue()


def _with_mark(table: Table, decimal: str) -> Table:
    spellings = dict(table.spellings)
    for column in table.columns:
        if column.numeric and (old := spellings.get(column.name)):
            rows = np.flatnonzero(np.isin(table.lines, old.lines))
            lines, values = table.lines[rows], table.frame[column.name].to_numpy()[rows]
            new = Spellings(lines, in_mark(old.at(lines), values, decimal))
            spellings[column.name] = old.updated(new)
    dialect = replace(table.dialect, separator=None, decimal=decimal)
    return replace(table, spellings=spellings, dialect=dialect)


def _own_name(table: Table, place: int, source: Source, t: Translator) -> str:
    """An empty name stays empty, unless edits would make the reader name the column otherwise."""
    column = table.columns[place]
    written = table.written_names.get(column.name)
    if written == "" and table.edited:
        fractions = column.numeric and (table.frame[column.name] % 1).any()
        labels_rows = column.distinct == len(table.frame) and not fractions
        steady = labels_rows if column.name == INDEX_NAME else place > 0 and column.kind != "empty"
        written = written if steady else None
    return source.shown_name(column.name, t) if written is None else written


def _escaped(cells: Strings, separator: str, alone: bool) -> Strings:
    """In a lone column of words, any separator could be taken for the file's."""
    cells = guarded(cells)
    special = r",;\t| " if alone else separator
    quoted = pc.match_substring_regex(cells, rf'["\r\n{special}]')
    if not quoted.true_count:
        return cells
    # A lone carriage return ends the row in some spreadsheets, even between quotes.
    inside = pc.replace_substring(pc.replace_substring_regex(cells, r"\r\n?", "\n"), '"', '""')
    return pc.if_else(quoted, pc.binary_join_element_wise('"', inside, '"', ""), cells)


def _lines(columns: list[Strings], separator: str) -> pa.Buffer:
    rows = pc.binary_join_element_wise(*columns, separator)
    ended = pa.concat_arrays([rows, strings([""])])
    return pc.binary_join(pa.ListArray.from_arrays([0, len(ended)], ended), "\n")[0].as_buffer()
