"""A table's chosen columns as examples: names in the reader's language, and dates as days."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from costlib.core.data.dataset import Dataset, Origin
from costlib.tables.arrays import Mask
from costlib.tables.cells.dates import Dates, read_dates
from costlib.text import Translator
from costlib.text.dates import Day
from costlib.workspace.source import Source


def examples_of(
    source: Source, features: Sequence[str], target: str, positive: str | None, t: Translator
) -> Dataset:
    names = {name: source.shown_name(name, t) for name in (*features, target)}
    frame, origins = source.table.frame[list(names)], {}
    for name in features:
        if dates := dates_of(source, name):
            origin = Origin(names[name], float(np.floor(np.nanmin(dates.days))), dates.has_year)
            since = Day(origin.day, dates.has_year)
            counted = t("date.days_since", column=names[name], date=since)
            # Another column may have that very name.
            names[name] = names[name] if counted in names.values() else counted
            frame[name], origins[names[name]] = dates.days - origin.day, origin
    if len(source.table.body) < len(frame):
        # Rows keep their positions, so a total is left out as a gap is.
        frame[target] = frame[target].where(source.table.is_data)
    inputs = [names[name] for name in features]
    data = Dataset.from_frame(frame.rename(columns=names), inputs, names[target], positive=positive)
    units = {names[name]: unit for name, unit in source.table.units.items() if name in names}
    return replace(data, origins=origins, units=units)


def dates_of(source: Source, feature: str) -> Dates | None:
    """None for a column that is used as it is written."""
    table, order = source.table, source.table.date_order
    if table.column(feature).kind != "date" or order == "as_written" or source.canvas:
        return None
    dates = source.memo.get(("dates", feature), lambda: read_dates(table.frame[feature], order))
    return None if np.isnan(dates.days).all() else dates


def gaps_of(source: Source, name: str, is_feature: bool) -> Mask:
    """A cell that is no date, among dates, is a gap too."""
    dates = dates_of(source, name) if is_feature else None
    return np.isnan(dates.days) if dates else source.table.frame[name].isna().to_numpy()
