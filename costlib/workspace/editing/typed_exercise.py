"""An exercise's data or its function, typed into one field as the sheet gives it."""

import re
from dataclasses import replace

import numpy as np

from costlib.core.costs.registry import CostName
from costlib.core.courses import conventions
from costlib.core.data.columns import number_label
from costlib.core.errors import InputError
from costlib.core.function import Function
from costlib.text import LANGUAGES, Translator
from costlib.workspace.choosing.first_run import with_columns_in_order
from costlib.workspace.choosing.following import with_course_of
from costlib.workspace.editing.uploading import uploaded_source
from costlib.workspace.workspace import Workspace, fitting_cost

MOST_CHARACTERS, _MOST_CELLS_SHOWN = 200_000, 120
_FIRST_RATE, _FIRST_STEPS = 0.1, 3
_OTHER_STARTS = (2.0, 0.5, 10.0, -1.0, 100.0, -10.0, 0.0)
_LINES, _LISTS = re.compile(r"[\n\t]"), re.compile(r"(^|[=:])[\s(\[{]*[-−]?[\d./]+\s*[,;][^^]*$")


def with_exercise(old: Workspace, text: str, t: Translator) -> Workspace:
    """The settings and the answers stay, so that a typo can be mended."""
    if len(text) > MOST_CHARACTERS:
        raise InputError("homework.error.too_long", limit=MOST_CHARACTERS)
    function = _function_in(text := text.strip())
    new = _with_function(old, function) if function else _with_data(old, text, t)
    own = old.settings
    if is_typed(old) and own.uses_data == new.settings.uses_data:
        return replace(new, homework=old.homework)
    steps = _FIRST_STEPS if "steps" in own.automatic else own.steps
    rate = own.learning_rate or _FIRST_RATE
    return new.with_settings(learning_rate=rate, steps=steps)


def _function_in(text: str) -> Function | None:
    """None for data. In `J(w) = 0,5 w^2` the comma does not begin a list."""
    if _LINES.search(text):
        return None
    try:
        return Function(text)
    except InputError:
        if _LISTS.search(text):
            return None
        raise


def _with_function(old: Workspace, function: Function) -> Workspace:
    own = old.settings
    if own.uses_data:
        old = Workspace.of_sample("function").with_settings(course=own.course)
    is_same = not own.uses_data and function.names == own.family.names
    start = _defined_start(function, own.start if is_same else None)
    return old.with_settings(family=function, start=start)


def _with_data(old: Workspace, text: str, t: Translator) -> Workspace:
    new = with_columns_in_order(
        uploaded_source(t("homework.file"), text.encode(errors="replace"), {})
    )
    cost = _usual_cost(new)
    if not (is_typed(old) and old.settings.uses_data):
        return with_course_of(old, new.with_settings(cost=cost, standardize=False), t)
    settings = old.settings
    if len(new.features) != len(old.features):
        settings = settings.changed(start=None, fixed=None, case=None, axes=None)
    targets = new.source.table.body[new.target].dropna()
    has_fractions = cost == "mse" and bool((targets % 1).any())
    if (has_fractions and settings.task != "regression") or cost != _usual_cost(old):
        squared = conventions(settings.course, has_classes=False, has_l1=bool(settings.l1))["cost"]
        settings = settings.changed(cost=squared if cost == "mse" else cost)
    same_columns = (new.features, new.target) == (old.features, old.target)
    return replace(old.with_edited(new.source) if same_columns else new, settings=settings)


def _usual_cost(workspace: Workspace) -> CostName:
    """On a sheet, numbers are classes only if they are 0 and 1, or −1 and 1."""
    source, target = workspace.source, workspace.target
    values = {*source.table.body[target].dropna()}
    if source.table.column(target).numeric and values not in ({0, 1}, {-1, 1}):
        return "mse"
    return fitting_cost(source, target)


def _defined_start(function: Function, start: tuple[float, ...] | None) -> tuple[float, ...] | None:
    """The field for the start shows only once the function runs, so it must run from somewhere."""
    for each in start, *((value,) * function.size for value in _OTHER_STARTS):
        with np.errstate(all="ignore"):
            there = function.problem.value_and_gradient(np.array(each or function.start()))
        if np.isfinite(np.append(*there)).all():
            return each
    return start


def is_typed(workspace: Workspace) -> bool:
    names = (Translator(language)("homework.file") for language in LANGUAGES)
    return not workspace.settings.uses_data or workspace.source.name in names


def exercise_text(workspace: Workspace, t: Translator) -> str:
    """What would give this workspace's data. Empty for a table that nobody would type."""
    if isinstance(family := workspace.settings.family, Function):
        return family.formula
    names = [*workspace.features, workspace.target]
    frame = workspace.source.table.body[names]
    if frame.size > _MOST_CELLS_SHOWN or frame.isna().any(axis=None):
        return ""

    def written(cell: float | str) -> str:
        return cell if isinstance(cell, str) else number_label(cell).replace(".", t.decimal_mark)

    shown = [workspace.source.shown_name(name, t) for name in names]
    return "\n".join(
        f"{own} = {t.apart.join(map(written, frame[name]))}"
        for own, name in zip(shown, names, strict=True)
    )
