"""A workspace whose file has been read again, with the choices that still apply."""

from contextlib import suppress
from dataclasses import replace

from costlib.core.errors import InputError
from costlib.text import ENGLISH
from costlib.workspace.choosing.first_run import features_for, with_chosen_columns
from costlib.workspace.results.results import Results
from costlib.workspace.source import Source
from costlib.workspace.workspace import OF_THE_COLUMNS, Workspace


def with_reread(old: Workspace, source: Source) -> Workspace:
    source = replace(source, table=source.table.with_date_order(old.source.table.date_order))
    with suppress(InputError):
        kept = _with_same_columns(old, source)
        Results(kept, ENGLISH).check()
        return kept
    fresh = with_chosen_columns(source)
    cost = (old if old.settings.task == fresh.settings.task else fresh).settings.cost
    settings = old.settings.changed(cost=cost, **OF_THE_COLUMNS, delta=None)
    return replace(fresh, settings=settings).with_adapted_comparison((), old)


def _with_same_columns(old: Workspace, source: Source) -> Workspace:
    """Raises `InputError` where the target is gone. A column that turned from numbers to text, or
    back, is not the one that was chosen."""
    before = {(column.name, column.numeric) for column in old.source.table.columns}
    same = {c.name for c in source.table.columns if (c.name, c.numeric) in before and c.distinct}
    if old.target not in same:
        raise InputError("table.error.no_such_column", column=old.target)
    features = tuple(name for name in old.features if name in same)
    moved = replace(old, source=source)
    if features and features == old.features:
        return moved
    return moved.with_features(features or features_for(source, old.target).chosen)
