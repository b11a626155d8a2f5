"""An exercise's data or its function, typed into one field as the sheet gives it."""

import re
from dataclasses import replace

import numpy as np

from costlib.core.data.columns import number_label
from costlib.core.errors import InputError
from costlib.core.function import Function
from costlib.text import LANGUAGES, Translator
from costlib.workspace.choosing.first_run import with_columns_in_order
from costlib.workspace.choosing.following import with_course_of
from costlib.workspace.editing.uploading import uploaded_source
from costlib.workspace.workspace import Workspace

MOST_CHARACTERS, _MOST_CELLS_SHOWN = 200_000, 120
_FIRST_RATE, _FIRST_STEPS = 0.1, 3
_OTHER_STARTS = (2.0, 0.5, 10.0, -1.0, 100.0, -10.0, 0.0)
_LISTS = re.compile(r"\n|[=:][\s(\[]*[-−]?[\d.]+\s*[,;]|^[\s(\[]+[-−]?[\d.]+\s*[,;]|\t")


def with_exercise(old: Workspace, text: str, t: Translator) -> Workspace:
    """The rate, the steps, the course and the answers stay, so that a typo can be mended."""
    if len(text) > MOST_CHARACTERS:
        raise InputError("homework.error.too_long", limit=MOST_CHARACTERS)
    if _LISTS.search(text.strip()):
        source = uploaded_source(t("homework.file"), text.strip().encode(errors="replace"), {})
        new = with_columns_in_order(source)
        is_same_task = (new.settings.task == "regression") == (old.settings.task == "regression")
        if (
            is_typed(old)
            and is_same_task
            and (new.features, new.target) == (old.features, old.target)
        ):
            return old.with_edited(source).with_new_labels(
                old.source.table.column(old.target).distinct
            )
        new = with_course_of(old, new.with_settings(standardize=False), t)
    else:
        function = Function(text)
        if not old.settings.uses_data and function.names == old.settings.family.names:
            start = _defined_start(function, old.settings.start)
            return old.with_settings(family=function, start=start)
        start = _defined_start(function, None)
        new = Workspace.of_sample("function")
        new = new.with_settings(family=function, course=old.settings.course, start=start)
    own = old.settings
    steps = _FIRST_STEPS if "steps" in own.automatic else own.steps
    new = new.with_settings(learning_rate=own.learning_rate or _FIRST_RATE, steps=steps)
    return replace(new, homework=old.homework) if is_typed(old) else new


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
