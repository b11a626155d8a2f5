"""A workspace with cells typed into its table, or with rows taken out."""

from collections.abc import Iterable
from dataclasses import replace

from costlib.core.data.columns import check_size
from costlib.core.data.labels import fold_label
from costlib.core.errors import InputError
from costlib.tables import Table
from costlib.tables.edits.editing import Block, reconsidered, with_cells
from costlib.tables.edits.text_to_numbers import holds_codes
from costlib.workspace.sketch import MOST_POINTS, padded
from costlib.workspace.source import Canvas
from costlib.workspace.workspace import Workspace


def with_typed(
    workspace: Workspace, line: int, place: int, block: Block, decimal: str
) -> Workspace:
    table, labels = workspace.source.table, _drawn_labels(workspace)
    return _with_table(workspace, with_cells(table, line, place, block, decimal, labels))


def without_rows(workspace: Workspace, positions: Iterable[int], decimal: str) -> Workspace:
    table = workspace.source.table.without_rows(positions)
    # Postcodes stay postcodes when the only one with a leading zero goes.
    places = [at for at, column in enumerate(table.columns) if not holds_codes(table, column.name)]
    labels = _drawn_labels(workspace)
    return _with_table(workspace, reconsidered(table, places, decimal, labels))


def _drawn_labels(workspace: Workspace) -> list[str]:
    table, canvas = workspace.source.table, workspace.source.canvas
    return [table.columns[-1].name] if canvas and canvas.classes else []


def _with_table(workspace: Workspace, table: Table) -> Workspace:
    old, canvas = workspace.source, workspace.source.canvas
    table = table.with_date_order(table.date_order).with_totals(table.total_rows)
    if canvas:
        table = _as_points(table, canvas)
        canvas = _showing(table, canvas)
    # A sample is shared by all visitors, so an edited one becomes the visitor's own.
    kind = "drawing" if old.kind == "sample" else old.kind
    new = workspace.with_edited(replace(old, kind=kind, table=table, canvas=canvas))
    before, after = old.table.column(new.target), table.column(new.target)
    if before.numeric != after.numeric and not canvas:
        return new.with_target(new.target)
    on_levels = canvas is not None and len(table.columns) == 2
    # A drawing on two levels knows both its classes, also while one has no point.
    return new if on_levels else new.with_new_labels(before.distinct)


def _as_points(table: Table, canvas: Canvas) -> Table:
    """Refuses what could not be drawn, and spells each class as the canvas does."""
    if len(table.frame) > MOST_POINTS:
        raise InputError("data.error.too_many_points", limit=MOST_POINTS)
    coordinates = table.columns[:-1] if canvas.classes else table.columns
    if any(column.gaps for column in table.columns) or not all(c.numeric for c in coordinates):
        raise InputError("data.error.incomplete_point")
    if not canvas.classes or table.frame.empty:
        return table
    spellings, name = {fold_label(label): label for label in canvas.classes}, table.columns[-1].name
    labels = table.frame[name].map(lambda label: spellings.get(fold_label(label)))
    if labels.isna().any():
        unknown = table.frame[name][labels.isna()].iloc[0]
        raise InputError("data.error.unknown_class", label=unknown, classes=canvas.classes)
    frame = table.frame.copy()
    frame[name] = labels
    return replace(table, frame=frame)


def _showing(table: Table, canvas: Canvas) -> Canvas:
    """With its window widened to hold every point."""
    window = list(canvas.window)
    for axis, column in enumerate(table.columns[:2]):
        if not column.numeric or table.frame.empty:
            continue
        values, (low, high) = table.frame[column.name].to_numpy(), window[2 * axis : 2 * axis + 2]
        check_size(column.name, values)
        least, most = padded(values)
        window[2 * axis] = least if values.min() < low else low
        window[2 * axis + 1] = most if values.max() > high else high
    left, right, bottom, top = window
    return replace(canvas, window=(left, right, bottom, top))
