"""Sees to it that a written `1.234` is not read back a thousand times too large or too small."""

from dataclasses import dataclass, replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from costlib.tables.arrays import Integers
from costlib.tables.cells.decimals import Evidence, file_decimal
from costlib.tables.cells.measures import without_suffixes
from costlib.tables.cells.numerals import DECIMALS, OTHER_MARK, find_numerals
from costlib.tables.cells.spellings import Spellings, spelt_texts
from costlib.tables.table import Table

_BLOCK_ROWS = 100_000


@dataclass(frozen=True)
class _Marks:
    """What a column will show the reader, and the rows that each mark would misread."""

    evidence: Evidence
    misread: dict[str, Integers]


def with_clear_marks(table: Table, usual: str) -> tuple[Table, str]:
    """The table, and the mark that a reader must take for usual if it is to read the table back.

    That is `usual`, unless the table's own mark would do better. Cells that would be misread even
    so are spelt beyond doubt, as `1234` or `1.2340`.
    """
    marks = {c.name: _marks(table, c.name) for c in table.columns if c.numeric}
    if _misread(marks, usual) and not _misread(marks, table.dialect.decimal):
        return table, table.dialect.decimal
    # A respelt cell shows its mark, which may change how the others are read.
    while misread := _misread(marks, usual):
        for name, rows in misread.items():
            table = _respelt(table, name, rows)
            marks[name] = _marks(table, name)
    return table, usual


def _marks(table: Table, name: str) -> _Marks:
    cells, spellings = table.frame[name], table.spellings.get(name)
    votes = dict.fromkeys(DECIMALS, 0)
    misread = {mark: [np.empty(0, np.int32)] for mark in DECIMALS}
    for at in range(0, len(cells), _BLOCK_ROWS):
        block, lines = cells.iloc[at : at + _BLOCK_ROWS], table.lines[at : at + _BLOCK_ROWS]
        values = block.to_numpy()
        if not spellings and ((values == np.floor(values)) & (np.abs(values) < 1e16)).all():
            continue
        texts = spelt_texts(block, lines, spellings, table.dialect.decimal)
        numerals = find_numerals(without_suffixes(texts) if name in table.units else texts)
        # A gap code such as 9.999 has no value to be misread.
        doubtful = numerals.ambiguous() & ~np.isnan(values)
        for mark in DECIMALS:
            votes[mark] += int(numerals.only(mark).sum())
            if doubtful.any():
                wrong = numerals.values(mark, doubtful) != values[doubtful]
                misread[mark].append(at + np.flatnonzero(doubtful)[wrong].astype(np.int32))
    rows = {mark: np.concatenate(parts) for mark, parts in misread.items()}
    return _Marks(Evidence(name, votes, 0, ""), rows)


def _misread(marks: dict[str, _Marks], usual: str) -> dict[str, Integers]:
    shared = file_decimal([column.evidence for column in marks.values()], usual)[0]
    rows = {name: column.misread[column.evidence.mark or shared] for name, column in marks.items()}
    return {name: found for name, found in rows.items() if len(found)}


def _respelt(table: Table, name: str, rows: Integers) -> Table:
    cells, lines, old = table.frame[name].iloc[rows], table.lines[rows], table.spellings.get(name)
    texts = spelt_texts(cells, lines, old, table.dialect.decimal)
    numbers = without_suffixes(texts)
    numerals, every = find_numerals(numbers), np.ones(len(rows), np.bool_)
    clear = pc.replace_substring_regex(texts, r"[.,](\d{3})", r"\1")
    for mark in DECIMALS:
        shows = pc.invert(pc.match_substring(numbers, OTHER_MARK[mark]))
        decimals = pc.and_(shows, pa.array(numerals.values(mark, every) == cells.to_numpy()))
        longer = pc.replace_substring_regex(texts, r"([.,]\d{3})", r"\10")
        clear = pc.if_else(decimals, longer, clear)
    spellings = (old or Spellings()).updated(Spellings(lines, clear))
    return replace(table, spellings={**table.spellings, name: spellings})
