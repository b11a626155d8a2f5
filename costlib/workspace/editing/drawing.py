"""Turns a workspace into points that can be edited, and edited points into a workspace."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from math import isclose
from typing import Any

import numpy as np
import pandas as pd

from costlib.core.arrays import Array, finite_array
from costlib.core.data.labels import fold_label
from costlib.core.errors import InputError
from costlib.core.settings import Settings
from costlib.tables import Table
from costlib.workspace.results.results import Incomplete, Results
from costlib.workspace.sketch import MOST_POINTS, Sketch, showing_the_start, sketch_of
from costlib.workspace.source import Canvas, Source
from costlib.workspace.workspace import Workspace

LETTERS = ("A", "B", "C", "D", "E")
_BLANK_WINDOW = (0.0, 10.0, 0.0, 10.0)


def blank(with_classes: bool) -> Workspace:
    if with_classes:
        canvas, columns = Canvas(_BLANK_WINDOW, LETTERS), ("x1", "x2", "class")
        source = drawn_source("blank_classes", dict.fromkeys(columns, ()), canvas, True)
        return Workspace(source, columns[:2], "class", settings=Settings("binary_cross_entropy"))
    source = drawn_source("blank_line", {"x": (), "y": ()}, Canvas(_BLANK_WINDOW), True)
    return Workspace(source, ("x",), "y")


def drawn_source(
    name: str,
    columns: Mapping[str, Sequence[Any]],
    canvas: Canvas,
    translated: bool,
    lines: Sequence[int] | None = None,
) -> Source:
    frame = pd.DataFrame({key: list(cells) for key, cells in columns.items()})
    return Source("drawing", name, Table.from_frame(frame, lines), translated, canvas)


def editable_sketch(results: Results) -> Sketch | None:
    """None where the points could not be drawn by hand, or are not all on the plot."""
    workspace = results.workspace
    if workspace.is_on_canvas:
        return _from_canvas(results)
    try:
        # With rows held out, all of them together would be another copy of a large table.
        if len(results.dataset(workspace.settings)) > MOST_POINTS:
            return None
        data = results.examples(workspace.settings)
    except Incomplete:
        return None
    sketch, table = sketch_of(data, workspace.settings.task), workspace.source.table
    if not sketch or sketch.shape == "rugs" or len(data) > MOST_POINTS:
        return None
    against_the_rest = bool(sketch.classes) and not {*sketch.classes} <= {*workspace.class_labels()}
    numeric = all(table.column(name).numeric for name in workspace.features)
    if against_the_rest or not numeric or data.origins or len(sketch.classes) > len(LETTERS):
        return None
    if sketch.shape != "regions":
        return showing_the_start(sketch, results.run(workspace.settings))
    taken, count = set(map(fold_label, sketch.classes)), len(sketch.classes)
    spare = [each for each in (*LETTERS[count:], *LETTERS) if fold_label(each) not in taken]
    return replace(sketch, classes=(*sketch.classes, *dict.fromkeys(spare))[: len(LETTERS)])


def with_points(workspace: Workspace, sketch: Sketch, points: Mapping[str, Any]) -> Workspace:
    """`points` holds the lists `x`, `y` and `classes`, as the stage sends them."""
    x, y = (finite_array(points.get(axis, ()), axis).ravel() for axis in "xy")
    slots = points.get("classes") or []
    known = len(slots) == len(x) and set(slots) <= set(range(len(sketch.classes)))
    if len(x) != len(y) or len(x) > MOST_POINTS or not (known or sketch.shape == "line"):
        raise InputError("draw.unreadable")
    labels = [sketch.classes[int(slot)] for slot in slots] if sketch.classes else []
    by_shape: dict[str, list[Any]] = {"line": [x, y], "levels": [x, labels]}
    cells = by_shape.get(sketch.shape, [x, y, labels])
    columns: dict[str, Any] = dict(zip((*workspace.features, workspace.target), cells, strict=True))
    old, canvas = workspace.source, Canvas(sketch.window, sketch.classes or None)
    lines = _lines_after(workspace, sketch, x, y)
    source = drawn_source(old.name, columns, canvas, old.translated, lines)
    drawn = workspace.with_edited(source)
    if sketch.shape == "levels":
        return replace(drawn, positive=sketch.classes[sketch.positive])
    if sketch.slots is None or set(slots) == set(sketch.slots.tolist()):
        return drawn
    return drawn.with_new_labels(len(set(sketch.slots.tolist())))


def _lines_after(workspace: Workspace, sketch: Sketch, x: Array, y: Array) -> list[int] | None:
    """Each point keeps its line, and so stays held out or not. One stroke erases some points, or
    else moves one or adds some. None if the points are not such a stroke away."""
    table = workspace.source.table
    is_drawn = table.frame[[*workspace.features, workspace.target]].notna().all(axis=1)
    lines: list[int] = table.lines[is_drawn.to_numpy() & table.is_data].tolist()
    if len(lines) != len(sketch.x):
        return None
    if len(x) >= len(lines):
        return [*lines, *range(table.next_line, table.next_line + len(x) - len(lines))]
    # The stage has the points to a few digits only. It sends the rest in their old order.
    left = iter(zip(lines, sketch.x, sketch.y, strict=True))
    kept = [
        next(
            (
                line
                for line, a, b in left
                if isclose(a, u, rel_tol=1e-6) and isclose(b, v, rel_tol=1e-6)
            ),
            0,
        )
        for u, v in zip(x, y, strict=True)
    ]
    return kept if all(kept) else None


def _from_canvas(results: Results) -> Sketch:
    workspace, source = results.workspace, results.workspace.source
    assert source.canvas
    window, classes = source.canvas.window, source.canvas.classes
    frame = source.table.frame
    names = tuple(source.shown_name(name, results.t) for name in frame.columns)
    x, second = frame.iloc[:, 0].to_numpy(), frame.iloc[:, 1].to_numpy()
    if classes is None:
        return Sketch("line", x, second, None, (), names, window)
    slots = np.array([classes.index(label) for label in frame[workspace.target]], dtype=int)
    if len(workspace.features) == 2:
        return Sketch("regions", x, second, slots, classes, names, window)
    positive = classes.index(workspace.positive) if workspace.positive in classes else 1
    return Sketch("levels", x, 1.0 * (slots == positive), slots, classes, names, window, positive)
