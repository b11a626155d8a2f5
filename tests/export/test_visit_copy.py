"""The browser's copy. The fixtures are real ones of version 2: never write them anew."""

import json
from dataclasses import replace

import numpy as np
import pytest

from costlib import InputError, read_table
from costlib.export.saved import read_file, read_link, visit_copy, write_file
from costlib.export.saved.visit_copy import SavedVisit, read_copy, write_copy
from costlib.export.table_csv import table_csv
from costlib.text import ENGLISH
from costlib.workspace import Source, Workspace
from costlib.workspace.choosing.first_run import with_chosen_columns
from costlib.workspace.editing.table_edits import with_typed
from costlib.workspace.history import Step
from tests.export.test_saved import FIXTURES

MARKS = b"Turma A\nra;horas;nota\n0012;1,50;4\n0013;2;faltou\n0014;3;7\n0015;4,5;8\n0016;5;9\n"
EDITED = MARKS.removeprefix(b"Turma A\n").replace(b";3;7", b";3,25;7")


def uploaded(name, content):
    return with_chosen_columns(Source("upload", name, read_table(content), content=content))


def noise(name, rows):
    cells = np.random.default_rng(rows).normal(size=(rows, 2)).round(6)
    return uploaded(name, ("x,y\n" + "".join(f"{x:.7f},{y:.7f}\n" for x, y in cells)).encode())


def through_a_browser(visit):
    copy = write_copy(visit)
    parts = {part.name: part.text().decode() for part in copy.parts}
    assert len(copy.manifest) + sum(map(len, parts.values())) <= visit_copy.MAX_COPY_BYTES
    return read_copy(copy.manifest, parts)


def cells_of(workspace):
    return table_csv(workspace.source, ENGLISH).removeprefix(b"\xef\xbb\xbf")


def cubic_of_version_2():
    return Workspace.of_sample("curve").with_settings(optimizer="momentum", centre_powers=False)


def a_visit():
    marks = with_typed(uploaded("notas.csv", MARKS), 5, 1, [["3.25"]], ".")
    own = marks.with_comparison((marks.settings.changed(steps=9),))
    marks = marks.with_comparison((marks.settings, marks.settings.changed(cost="mae")), "mse_mae")
    iris = Workspace.of_sample("iris").with_settings(steps=33)
    set_aside = replace(iris, source=replace(iris.source))
    return SavedVisit(
        marks, (set_aside, marks), (Step(cubic_of_version_2(), True), Step(own)), "pt-BR"
    )


def stored():
    copy = json.loads((FIXTURES / "browser_copy_v2.json").read_text("utf-8"))
    return copy["manifest"], copy["parts"]


@pytest.mark.parametrize(
    "read", [lambda: through_a_browser(a_visit()), lambda: read_copy(*stored())]
)
def test_a_visit_comes_back_whole(read):
    saved = read()
    iris, marks = saved.shelf
    assert saved.workspace is marks
    before_the_lesson, own = (step.workspace for step in saved.history)
    assert (saved.language, before_the_lesson) == ("pt-BR", cubic_of_version_2())
    assert (iris.source.name, iris.source.is_shared, iris.settings.steps) == ("iris", False, 33)
    assert (marks.preset, [run.cost for run in marks.comparison]) == ("mse_mae", ["mse", "mae"])
    assert ([run.steps for run in own.comparison], own.source) == ([9], marks.source)
    assert marks.source.table.frame["horas"].tolist() == [1.5, 2, 3.25, 4.5, 5]
    assert any("faltou" in str(note) for note in marks.source.table.notes)
    assert (marks.source.content, cells_of(marks)) == (MARKS, EDITED)


def test_an_entry_that_the_browser_erased_is_left_out():
    manifest, _ = stored()
    erased = json.loads(manifest)
    erased["workspaces"][erased["current"]] = None
    saved = read_copy(json.dumps(erased), {})
    assert (saved.workspace, [own.source.name for own in saved.shelf]) == (None, ["iris"])


def test_a_workspace_file_has_the_cells_as_they_were_written():
    assert cells_of(read_file(write_file(a_visit().workspace))) == EDITED
    assert cells_of(read_file((FIXTURES / "workspace_v2.json").read_bytes())) == EDITED


def test_a_version_2_link():
    packed, version = (
        (FIXTURES / "links_v2.txt").read_text().strip().partition("w=")[2].split("&v=")
    )
    table = read_link({"w": packed, "v": version}).source.table
    assert (table.frame["horas"][2], table.dialect.decimal) == (3.25, ",")


def test_what_is_on_screen_comes_first_and_then_the_newest(monkeypatch):
    monkeypatch.setattr(visit_copy, "MAX_COPY_BYTES", 110_000)
    shelf = tuple(noise(name, 2000 + at) for at, name in enumerate("abcd"))
    saved = through_a_browser(SavedVisit(shelf[0], shelf, (), None))
    assert [own.source.name for own in saved.shelf] == ["a", "d"]
    assert (saved.workspace.source.name, saved.left_out) == ("a", ("b", "c"))


def test_a_table_that_is_too_large_is_named(monkeypatch):
    monkeypatch.setattr(visit_copy, "MAX_COPY_BYTES", 20_000)
    large = noise("large", 2000)
    saved = through_a_browser(SavedVisit(large, (large,), (), None))
    assert (saved.workspace, saved.shelf, saved.left_out) == (None, (), ("large",))


def test_a_change_of_settings_changes_no_part():
    visit = a_visit()
    changed = replace(visit, workspace=visit.workspace.with_settings(steps=5))
    names = [{part.name for part in write_copy(each).parts} for each in (visit, changed)]
    assert names[0] == names[1] != set()


@pytest.mark.parametrize(
    "damage",
    [
        lambda manifest, parts: (manifest[:-5], parts),
        lambda manifest, parts: (manifest, {}),
        lambda manifest, parts: (manifest.replace('"version":2', '"version":99'), parts),
        lambda manifest, parts: (manifest.replace('"current":1', '"current":7'), parts),
        lambda manifest, parts: (manifest, dict.fromkeys(parts, "[]")),
    ],
)
def test_a_damaged_copy_is_refused(damage):
    with pytest.raises(InputError):
        read_copy(*damage(*stored()))


def test_the_choice_to_keep_gap_codes_comes_back():
    content = b"x,y\n-999,1\n3,2\n5,4\n-999,3\n8,7\n"
    source = Source("upload", "a.csv", read_table(content, keep_gap_codes=True), content=content)
    kept = with_chosen_columns(source)
    back = through_a_browser(SavedVisit(kept, (kept,), (), "en")).workspace.source
    assert (back.content, back.table.given) == (content, {"keep_gap_codes": True})
