"""Which rows are held out: the rule that suits a table, and the split that it gives."""

from contextlib import suppress
from zlib import crc32

import numpy as np
import pandas as pd

from costlib.core.arrays import Array, checked_number
from costlib.core.data import splitting
from costlib.core.data.dataset import Dataset
from costlib.core.errors import InputError
from costlib.core.limits import MAX_ROWS
from costlib.core.settings import Settings
from costlib.tables.vocabulary import POSTCODES, words_of
from costlib.workspace.results.examples import dates_of
from costlib.workspace.workspace import Workspace

_FEWEST_GROUPS = 4
# This many columns tell any two rows apart that are not copies.
_COLUMNS_IN_A_KEY = 20


def rule_in_use(workspace: Workspace, settings: Settings) -> str:
    """The value of `split_by` that this table's split follows."""
    if settings.split_by not in ("auto", "groups"):
        return settings.split_by
    if settings.split_by == "auto" and date_feature(workspace):
        return "latest"
    return "groups" if group_column(workspace) else "rows"


def depends_on_every_column(workspace: Workspace) -> bool:
    """Whether other rows would be held out if the table lost the columns that are not in use."""
    settings = workspace.settings
    is_hashed = rule_in_use(workspace, settings) in ("rows", "groups")
    return settings.held_out > 0 and is_hashed and not workspace.source.translated


def date_feature(workspace: Workspace) -> str | None:
    return next((name for name in workspace.features if dates_of(workspace.source, name)), None)


def group_column(workspace: Workspace) -> str | None:
    """The left-out ID that most rows share, such as a patient's."""
    table = workspace.source.table
    for column in sorted(table.columns, key=lambda column: column.distinct):
        recurs = _FEWEST_GROUPS <= column.distinct < len(table.body) - column.gaps
        is_left_out = column.name not in (*workspace.features, workspace.target)
        is_an_id = column.kind == "id" and POSTCODES.isdisjoint(words_of(column.name))
        if is_an_id and recurs and is_left_out:
            return column.name
    return None


def split(workspace: Workspace, settings: Settings, data: Dataset) -> tuple[Dataset, Dataset]:
    """The rows of `data` to train on, and those that are held out."""
    rule, seed = rule_in_use(workspace, settings), settings.split_seed
    share = checked_number(settings.held_out, "held_out", 0.001, 0.999)
    by_class, source = settings.task != "regression", workspace.source
    if rule == "position":
        return data.parted(data.mask_by_position(share, seed, by_class), share)
    if rule == "latest":
        dates = dates_of(source, name) if (name := date_feature(workspace)) else None
        times = dates.days[data.rows] if dates else data.rows
        return data.parted(data.mask_by_rank(share, -times, times, by_class, False), share)
    groups, keys = data.copies(), _row_keys(workspace)[data.rows]
    if rule == "groups":
        ids = source.table.frame[group_column(workspace)].iloc[data.rows]
        # A row with no ID is a group of its own.
        keys = np.where(ids.isna(), keys, _cell_keys(ids))
        groups = splitting.joined(np.unique(keys, return_inverse=True)[1], groups)
    ranks = splitting.random_ranks(keys, groups, seed)
    has_plain_rows = not (by_class or data.categories) and len(np.unique(groups)) == len(data)
    if source.translated and has_plain_rows and 0 < keys.min() <= keys.max() <= MAX_ROWS:
        # Drawn points tend to come in the order of x, and this spreads the held-out ones along it.
        places = keys.astype(int) - 1
        is_held = splitting.mask_by_position(places.max() + 1, share, seed)[places]
        with suppress(InputError):
            return data.parted(is_held, share)
        ranks += ~is_held
    return data.parted(data.mask_by_rank(share, ranks, groups, by_class), share)


def _row_keys(workspace: Workspace) -> Array:
    """What makes a row the same row. A point of a sample or a drawing keeps its line when it is
    dragged, and a file's row keeps its cells when the file is sorted or loses another row."""
    table = workspace.source.table
    if workspace.source.translated:
        return table.lines.astype(np.uint64)
    names = [column.name for column in table.columns if column.kind != "id"]
    keys = np.zeros(len(table.frame), np.uint64)
    for name in names[:_COLUMNS_IN_A_KEY]:
        own = np.uint64(crc32(name.encode()))
        keys += splitting.mixed(splitting.mixed(_cell_keys(table.frame[name])) + own)
    return keys


def _cell_keys(cells: "pd.Series[float] | pd.Series[str]") -> Array:
    if cells.dtype == np.float64:
        return splitting.number_keys(cells.to_numpy())
    codes, texts = pd.factorize(cells)
    return np.array([*(crc32(str(text).encode()) for text in texts), 0], np.uint64)[codes]
