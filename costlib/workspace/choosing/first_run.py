"""The run that a table opens with."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from costlib.core.courses import COURSES, inverse_strength
from costlib.core.descent.run import Run
from costlib.core.diagnosis.finding import RESCALINGS, changes_problem
from costlib.core.errors import InputError
from costlib.core.settings import Settings, check_names
from costlib.tables import Features, Table, choose_features, ranked_targets, read_table
from costlib.tables.formats.readable import Readable
from costlib.tables.names import ROW_NAME
from costlib.text import ENGLISH, Message
from costlib.workspace.choosing.following import after_new_columns
from costlib.workspace.results.results import Results
from costlib.workspace.source import Source
from costlib.workspace.workspace import Workspace, fitting_cost


def explore(
    source: Readable | Table | pd.DataFrame,
    target: str | None = None,
    *,
    features: Sequence[str] | None = None,
    **settings: Any,
) -> Run:
    """The run that the app shows for a path, bytes, a `Table` or a frame, after these choices.

    Any setting is a keyword. Whatever is not given is chosen from the data.
    """
    settings = _under_our_names(settings)
    check_names(settings)
    if isinstance(source, pd.DataFrame):
        source = Table.from_frame(_with_plain_columns(source))
    table = source if isinstance(source, Table) else read_table(source)
    name = None if target is None else _as_read(target)
    workspace = with_chosen_columns(Source("upload", "", table), name)
    if features is not None:
        listed = features if np.iterable(features) and not isinstance(features, str) else [features]
        names = (table.column(_as_read(each)).name for each in listed)
        workspace = workspace.with_features(tuple(dict.fromkeys(names)))
    # As in the app, the problem is chosen first, and then how to descend.
    problem = {name: value for name, value in settings.items() if changes_problem({name: value})}
    problem |= {name: settings[name] for name in ("optimizer",) if problem and name in settings}
    if "course" in settings or "fixed" in settings:
        problem |= {name: settings[name] for name in RESCALINGS if name in settings}
    workspace = after_new_columns(workspace.with_settings(**problem), ENGLISH)
    chosen = workspace.settings.changed(**{n: settings[n] for n in settings if n not in problem})
    # An optimiser that does not suit the problem is refused, not replaced.
    chosen = replace(chosen, optimizer=settings.get("optimizer", chosen.optimizer))
    results = Results(workspace, ENGLISH)
    if chosen.start is not None:
        results.objective(chosen).checked(chosen.start, "start")
    return results.run(chosen)


def _under_our_names(given: dict[str, Any]) -> dict[str, Any]:
    """Takes scikit-learn's `alpha` and `C`. A kind of scaling implies that there is scaling."""
    settings = dict(given)
    if settings.get("course") in [name for name in COURSES if COURSES[name].has_alpha_and_c]:
        if "alpha" in settings:
            settings["l2"] = settings.pop("alpha")
        if "C" in settings:
            settings["l2"] = inverse_strength(settings.pop("C"))
    return {"standardize": True} | settings if "scaling" in settings else settings


def _as_read(column: object) -> str:
    """A column's name as the reader tidies it."""
    return " ".join(str(column).split())


def with_chosen_columns(source: Source, target: str | None = None) -> Workspace:
    if len(source.table.body) == 1:
        return with_columns_in_order(source, target)
    target = targets_of(source)[0] if target is None else source.table.column(target).name
    settings = Settings(fitting_cost(source, target))
    try:
        chosen = features_for(source, target).chosen
    except InputError:
        # A last column with one value was most likely meant as the target, and the user must know.
        table = source.table
        if ROW_NAME in table.frame or 1 in (
            table.column(target).distinct,
            table.columns[-1].distinct,
        ):
            raise
        source, chosen = replace(source, table=source.table.with_row_numbers()), (ROW_NAME,)
    return Workspace(source, chosen, target, settings=settings)


def with_columns_in_order(source: Source, target: str | None = None) -> Workspace:
    """As an exercise has them: y or else the last column is predicted, from all the others."""
    names = [column.name for column in source.table.columns if column.kind != "empty"]
    if len(names) < 2:
        raise InputError("homework.error.one_column")
    usual = next((name for name in names if name.lower() == "y"), names[-1])
    target = usual if target is None else source.table.column(target).name
    features = tuple(name for name in names if name != target)
    return Workspace(source, features, target, settings=Settings(fitting_cost(source, target)))


def targets_of(source: Source) -> list[str]:
    return source.memo.get("targets", lambda: ranked_targets(source.table))


def features_for(source: Source, target: str) -> Features:
    return source.memo.get(("features", target), lambda: choose_features(source.table, target))


def retargeted(workspace: Workspace, target: str) -> Workspace:
    """Features that were chosen for the old target are chosen again. The visitor's own stay."""
    source, moved = workspace.source, workspace.with_target(target)
    if source.kind != "upload" or workspace.features != _chosen(source, workspace.target):
        return moved
    return replace(moved, features=_chosen(source, target) or moved.features)


def other_targets(workspace: Workspace) -> list[str]:
    """Other columns to predict, the likeliest first, without those that restate the target."""
    echoes = [n for n, why in left_out_columns(workspace).items() if why.key.endswith("restates")]
    with suppress(InputError):
        return [n for n in targets_of(workspace.source) if n not in (workspace.target, *echoes)]
    return []


def left_out_columns(workspace: Workspace) -> dict[str, Message]:
    """The columns that were passed over and not brought back, each with the reason."""
    with suppress(InputError):
        left_out = features_for(workspace.source, workspace.target).left_out
        return {name: why for name, why in left_out.items() if name not in workspace.features}
    return {}


def _chosen(source: Source, target: str) -> tuple[str, ...]:
    with suppress(InputError):
        return features_for(source, target).chosen
    return ()


def _with_plain_columns(frame: pd.DataFrame) -> pd.DataFrame:
    """An index of dates becomes a column, a duration days, and numbers in objects, numbers."""
    dated = isinstance(frame.index, pd.DatetimeIndex | pd.PeriodIndex)
    plain = frame.reset_index(drop=not dated, allow_duplicates=True)
    for place in range(plain.shape[1]):
        cells = plain.iloc[:, place]
        if cells.dtype.kind == "m":
            plain.isetitem(place, cells.to_numpy() / np.timedelta64(1, "D"))
        elif cells.dtype.kind == "O" and not isinstance(cells.dtype, pd.CategoricalDtype):
            texts = cells.astype(object).map(str, na_action="ignore")
            numbers = pd.to_numeric(texts, errors="coerce")
            plain.isetitem(place, (numbers if numbers.count() == texts.count() else texts).array)
    return plain
