"""A workspace as JSON values: what links and files have in common."""

from collections.abc import Callable
from dataclasses import asdict, replace
from functools import partial

import numpy as np

from costlib.core.checking.search import QUANTITIES
from costlib.core.data.labels import fold_label
from costlib.core.errors import InputError
from costlib.core.function import Function
from costlib.core.limits import LARGEST_VALUE, MAX_COMPARED, MAX_STEPS
from costlib.core.settings import CHOSEN, DECLARED, EARLIER
from costlib.export.saved.formulas import read_cost, read_family, write_cost, write_family
from costlib.export.saved.reading import expect, list_of, record, require
from costlib.export.saved.table import read_table, write_table
from costlib.samples import SAMPLES, sample_table
from costlib.tables import Table
from costlib.views.wire import Json
from costlib.workspace import Canvas, Choices, Settings, Source, Workspace
from costlib.workspace.editing.drawing import LETTERS
from costlib.workspace.sketch import MOST_POINTS
from costlib.workspace.source import sample_source
from costlib.workspace.workspace import MOST_ANSWERS, Homework

VERSION = 3
#: What a setting is where a document leaves it out. Links depend on these, so a test pins them.
OMITTED: Json = {name: own.default for name, own in DECLARED.items()} | EARLIER | {"family": None}


def check_version(version: object) -> None:
    if expect(version, int) > VERSION:
        raise InputError("share.error.newer")
    require(expect(version, int) >= 1)


def goes_by_name(source: Source) -> bool:
    """Whether the reader has this data already, so that none of it need be written down."""
    return source.kind == "sample" and source.table is sample_table(source.name)


def write_document(workspace: Workspace, *, brief: bool = False, packed: bool = False) -> Json:
    """`brief` leaves out the settings that need no saying."""
    source = write_source(workspace.source, partial(write_table, packed=packed))
    return {**write_choices(workspace.choices, brief), "source": source}


def read_document(document: object) -> Workspace:
    fields = dict(expect(document, dict))
    written_source = expect(fields.pop("source", None), dict)
    choices = read_choices(fields)
    return with_choices(read_source(written_source, read_table), choices)


def write_choices(choices: Choices, brief: bool = False) -> Json:
    return {
        "features": choices.features,
        "target": choices.target,
        "positive": choices.positive,
        "settings": _write_settings(choices.settings, brief),
        "comparison": [_write_settings(settings, brief) for settings in choices.comparison],
        **({"homework": asdict(choices.homework)} if choices.homework != Homework() else {}),
    }


def read_choices(written: object) -> Choices:
    fields = record(
        written, "features", "target", "settings", "comparison", "positive", homework=None
    )
    if len(expect(fields["comparison"], list)) > MAX_COMPARED:
        raise InputError("error.too_many_runs", limit=MAX_COMPARED)
    settings, *comparison = map(_read_settings, (fields["settings"], *fields["comparison"]))
    features, target = list_of(fields["features"], str), expect(fields["target"], str)
    positive = None if fields["positive"] is None else expect(fields["positive"], str)
    require(len({*features, target}) == len(features) + 1)
    return Choices(
        features, target, positive, settings, tuple(comparison), _read_homework(fields["homework"])
    )


def _read_homework(written: object) -> Homework:
    if written is None:
        return Homework()
    fields, answers = record(written, "answers", "printout"), []
    for answer in list_of(fields["answers"], list):
        require(len(answer) == 4)
        step, quantity, place, text = answer
        require(0 <= expect(step, int) <= MAX_STEPS and expect(quantity, str) in QUANTITIES)
        answers.append((step, quantity, expect(place, int), expect(text, str)))
    require(len(answers) <= MOST_ANSWERS)
    return Homework(tuple(answers), expect(fields["printout"], str))


def with_choices(source: Source, choices: Choices) -> Workspace:
    for name in (*choices.features, choices.target):
        source.table.column(name)
    is_function = goes_by_name(source) and source.name == "function"
    require(all(run.uses_data != is_function for run in (choices.settings, *choices.comparison)))
    return Workspace(source, **vars(choices))


def _write_settings(settings: Settings, brief: bool) -> Json:
    values = {name: getattr(settings, name) for name in DECLARED}
    values |= {"cost": write_cost(settings.cost), "family": write_family(settings.family)}
    if brief:
        omitted = _omitted(settings)
        values = {name: value for name, value in values.items() if value != omitted[name]}
    if settings.automatic != _left_alone(settings):
        values["automatic"] = sorted(settings.automatic)
    return values


def _read_settings(written: object) -> Settings:
    values = record(written, **OMITTED, automatic=None)
    # A refusal quotes these, so they must be text that can be shown.
    expect(values["optimizer"], str)
    expect(values["schedule"] or "", str)
    values |= {"cost": read_cost(values["cost"]), "family": read_family(values["family"])}
    listed = values.pop("automatic")
    if isinstance(family := values["family"], Function) and family.size == 1:
        values |= _without_the_unused_variable(family, values["start"])
    settings = Settings(**values)
    automatic = _left_alone(settings) if listed is None else frozenset(list_of(listed, str))
    require(automatic <= CHOSEN)
    newer = {
        name: _omitted(settings)[name] for name in EARLIER if name not in expect(written, dict)
    }
    return replace(settings, **newer, automatic=automatic)


def _without_the_unused_variable(function: Function, start: object) -> Json:
    """Up to version 2 every function had both x and y, and so had its start."""
    if isinstance(start, list) and len(start) == 2:
        start = [start[function.names == ["y"]]]
    return {"start": start, "axes": None}


def _omitted(settings: Settings) -> Json:
    """An earlier default is kept only for a run to which it makes a difference."""
    unused = (name for name in EARLIER if name not in settings.applying)
    return OMITTED | {name: DECLARED[name].default for name in unused}


def _left_alone(settings: Settings) -> frozenset[str]:
    """The settings that count as the app's choice in a document that does not say."""
    return frozenset(name for name in CHOSEN if getattr(settings, name) == OMITTED[name])


def write_source(source: Source, table_writer: Callable[[Table], object]) -> Json:
    if goes_by_name(source):
        return {"kind": "sample", "name": source.name}
    # A sample whose cells were edited is a drawing without a canvas.
    drawn = source.kind != "upload"
    return {
        "kind": "drawing" if drawn else "upload",
        "name": source.name,
        "translated": source.translated,
        **({"canvas": source.canvas and asdict(source.canvas)} if drawn else {}),
        "table": table_writer(source.table),
    }


def read_source(written: Json, table_reader: Callable[[object], Table]) -> Source:
    kind, name = written.get("kind"), expect(written.get("name"), str)
    if kind == "sample":
        record(written, "kind", "name")
        if name not in SAMPLES:
            raise InputError("share.error.unknown_sample", name=name)
        return sample_source(name)
    require(kind in ("drawing", "upload"))
    drawn_on = ["canvas"] if kind == "drawing" else []
    record(written, "kind", "name", "translated", "table", *drawn_on)
    table, translated = table_reader(written["table"]), expect(written["translated"], bool)
    if kind == "upload":
        return Source("upload", name, table, translated)
    canvas = None if written["canvas"] is None else _read_canvas(written["canvas"], table)
    return Source("drawing", name, table, translated, canvas)


def _read_canvas(written: object, table: Table) -> Canvas:
    """Only what a hand could have drawn."""
    fields = record(written, "window", "classes")
    window = expect(fields["window"], list)
    require(len(window) == 4 and set(map(type, window)) <= {int, float})
    require(all(abs(edge) <= 2 * LARGEST_VALUE for edge in window))
    left, right, bottom, top = map(float, window)
    require(left < right and bottom < top and len(table.frame) <= MOST_POINTS)
    classes = None if fields["classes"] is None else list_of(fields["classes"], str)
    places = table.frame
    if classes is not None:
        require(2 <= len(set(map(fold_label, classes))) == len(classes) <= len(LETTERS))
        require(set(places.iloc[:, -1]) <= set(classes))
        places = places.iloc[:, :-1]
    require(places.shape[1] == 2 or (places.shape[1] == 1 and len(classes or ()) == 2))
    require((places.dtypes == np.float64).all())
    require((places.abs() <= 2 * LARGEST_VALUE).all(axis=None))
    return Canvas((left, right, bottom, top), classes)
