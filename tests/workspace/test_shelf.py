import pandas as pd

from costlib.tables import Table
from costlib.workspace import Source, Workspace
from costlib.workspace.shelf import MOST_KEPT, Shelf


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


def test_a_large_table_stays_until_the_next_upload():
    shelf, small = Shelf(), table("small", 3)
    shelf.put(small)
    shelf.put(table("large", 60_000))
    shelf.put(table("small", 4), edit_of=small.source)
    assert contents(shelf) == [("small", 4), ("large", 60_000)]
    shelf.put(table("next", 3))
    assert contents(shelf) == [("small", 4), ("next", 3)]


def test_the_oldest_makes_way():
    shelf = Shelf()
    for rows in range(2, MOST_KEPT + 3):
        shelf.put(table("a", rows))
    assert [rows for _, rows in contents(shelf)] == list(range(3, MOST_KEPT + 3))
