from dataclasses import replace

import numpy as np
import pandas as pd

from costlib import Table
from costlib.ui.lessons.table import example
from costlib.ui.session.kept import KeptValues
from costlib.workspace import Source, Workspace
from costlib.workspace.history import MOST_STEPS, History, Step

LINE = Workspace.of_sample("line")


def of_rows(count):
    table = Table.from_frame(pd.DataFrame({"x": np.arange(count) / 3, "y": np.ones(count)}))
    return Workspace(Source("upload", "a.csv", table), ("x",), "y")


def recorded(*workspaces):
    history = History()
    for workspace in workspaces:
        history.record(Step(workspace), None, ())
    return [step.workspace for step in history.past]


def test_the_changes_of_one_edit_are_one_step():
    history = History()
    for steps, cause in (1, "first"), (2, "first"), (3, "second"):
        history.record(Step(LINE.with_settings(steps=steps)), cause, ())
    assert [step.workspace.settings.steps for step in history.past] == [1, 3]


def test_the_oldest_steps_go_and_the_latest_table_stays_whatever_its_size():
    many = [LINE.with_settings(steps=steps + 1) for steps in range(MOST_STEPS + 5)]
    assert recorded(*many) == many[5:]
    large = of_rows(600_000)
    edited = replace(large, source=replace(large.source))
    assert recorded(LINE, large, edited, edited) == [edited, edited]


def test_a_new_change_ends_what_could_be_redone():
    history = History([Step(LINE)])
    history.move(LINE.with_settings(steps=5), forwards=False)
    history.record(Step(LINE), None, ())
    assert history.move(LINE, forwards=True) is None


def test_a_lessons_values_come_back_from_a_copy_unless_the_lesson_has_changed():
    values = KeptValues()
    values.get("untouched", 1.5)
    values.get("point", (0.0, 0.0)).set((2.0, -1.0))
    values.get("rows", [example(0, 0.5, 0.5)]).value.append(example(1, 0.2, 0.8))
    assert set(values.changed()) == {"point", "rows"}
    back = KeptValues(values.changed())
    assert back.get("rows", [example(0, 0.5, 0.5)]).value[1] == example(1, 0.2, 0.8)
    assert back.get("point", (0.0, 0.0)).value == (2.0, -1.0)
    assert KeptValues(values.changed()).get("point", (1.0, 1.0)).value == (1.0, 1.0)
