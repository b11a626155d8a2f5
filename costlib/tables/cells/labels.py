"""Turns a column of words into labels, with one spelling for each."""

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from costlib.core.data.labels import fold_label
from costlib.tables.arrays import Mask, Strings, equal_to, matches
from costlib.tables.cells.words import LABEL_GAP
from costlib.tables.notes import Note, remark

# With more or longer labels than this a column is free text, which nothing treats as classes.
_MOST_LABELS, _MOST_LABEL_BYTES = 20_000, 4_000_000
_LIKE_NA = r"[A-Z]{2}|EMEA|APAC|APJ|LATAM|ANZ|MENA|EUW|EUR|OCE|ROW"
_SHORT_WORD = r"NO|SI|JA|OK|KO|ON|UP|HI|LO|MR|MS"


def read_labels(name: str, cells: Strings) -> tuple["pd.Series[str]", list[Note]]:
    keeps_na = is_na_a_code(cells)
    labels, notes = unify_labels(
        name, cells, label_gaps(cells, equal_to(cells, "+").any(), keeps_na)
    )
    if keeps_na:
        notes = [*notes, remark("na_label", columns=[name])]
    return labels, notes


def label_gaps(cells: Strings, signs_are_labels: bool | np.bool_, na_is_label: bool) -> Mask:
    gaps = matches(cells, LABEL_GAP)
    if na_is_label:
        gaps &= ~equal_to(cells, "NA")
    return gaps & ~equal_to(cells, "-") if signs_are_labels else gaps


def is_na_a_code(cells: Strings) -> bool:
    """Whether the column has `NA` among its like, as North America is among `EU` and `AS`."""
    if not equal_to(cells, "NA").any():
        return False
    labels = cells.filter(~matches(cells, LABEL_GAP))
    if matches(labels, r"[A-Z]{2,5}").sum() * 3 < 2 * len(labels):
        return False
    distinct = labels.unique()
    return bool((matches(distinct, _LIKE_NA) & ~matches(distinct, _SHORT_WORD)).any())


def unify_labels(name: str, cells: Strings, gaps: Mask) -> tuple["pd.Series[str]", list[Note]]:
    """Labels that differ only in case, spaces or Unicode form take the commonest spelling."""
    if gaps.any():
        cells = pc.if_else(gaps, pa.scalar(None, cells.type), cells)
    notes = []
    # A look at the start spares free text a tally of all its cells.
    if (
        len(cells[: 2 * _MOST_LABELS].unique()) <= _MOST_LABELS
        and len(tally := pc.value_counts(cells.drop_null())) <= _MOST_LABELS
        and tally.nbytes <= _MOST_LABEL_BYTES
    ):
        order = np.argsort(-np.asarray(tally.field("counts")), kind="stable")
        written = tally.field("values").take(order)
        spellings: dict[str, str] = {}
        chosen = [spellings.setdefault(fold_label(text), text) for text in written.to_pylist()]
        if len(spellings) < len(chosen):
            cells = pa.array(chosen).take(pc.index_in(cells, value_set=written))
            merged = pd.Series(chosen).loc[lambda labels: labels.duplicated()].unique()
            notes.append(remark("merged_labels", column=name, labels=merged.tolist()))
    return pd.Series(pd.array(cells, dtype="str")), notes
