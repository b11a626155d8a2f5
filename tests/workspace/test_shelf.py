import pandas as pd

from costlib.tables import Table
from costlib.workspace import Source, Workspace
from costlib.workspace.shelf import Shelf


def table(name, rows):
    frame = pd.DataFrame({"x": [row / 2 for row in range(rows)], "y": range(rows)})
    return Workspace(Source("upload", name, Table.from_frame(frame)), ("x",), "y")


def contents(shelf):
    return [(own.source.name, len(own.source.table.frame)) for own in shelf.kept.values()]


def test_an_edit_replaces_its_original_and_a_namesake_does_not():
    shelf, first = Shelf(), table("a", 3)
    shelf.put(first)
    shelf.put(table("a", 4), edit_of=first.source)
    shelf.put(table("a", 5))
    shelf.put(table("a", 5))
    assert contents(shelf) == [("a", 4), ("a", 5)]


def test_no_table_makes_way_for_another():
    shelf, sizes = Shelf(), [60_000, *range(2, 30), 70_000]
    for rows in sizes:
        shelf.put(table("a", rows))
    assert [rows for _, rows in contents(shelf)] == sizes


def test_the_same_cells_with_other_settings_get_a_place_of_their_own():
    shelf = Shelf()
    shelf.put(table("a", 3).with_settings(steps=7))
    shelf.put(table("a", 3))
    assert [own.settings.steps for own in shelf.kept.values()] == [7, 200]


def test_only_a_sample_that_was_worked_on_is_set_aside():
    shelf, iris = Shelf(), Workspace.of_sample("iris")
    shelf.set_aside(iris.with_comparison((iris.settings,), "rates"))
    assert not shelf.kept
    shelf.set_aside(iris.with_settings(steps=7))
    assert [own.settings.steps for own in shelf.kept.values()] == [7]
