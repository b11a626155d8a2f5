"""What the budget must allow a visitor who has the server to themselves, and what it tells them."""

import gc
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pandas as pd
import pytest

from costlib import Network, Table
from costlib.core.progress import listening
from costlib.export.saved import read_file, write_file
from costlib.text import ENGLISH
from costlib.workspace import Source, Workspace
from costlib.workspace.choosing.first_run import with_chosen_columns
from costlib.workspace.choosing.following import after_changes
from costlib.workspace.editing.uploading import uploaded_source, with_features_that_fit
from costlib.workspace.memory import BUDGET, Memo, NoRoom
from costlib.workspace.memory.budget import PROCESS_BYTES
from costlib.workspace.results.results import Results
from costlib.workspace.results.working_memory import working_memory
from tests.workspace.test_memory import MB, block, with_room


def leave_room(monkeypatch, size):
    """On a server where earlier tests have claimed nothing."""
    gc.collect()
    monkeypatch.setattr(BUDGET, "limit", PROCESS_BYTES + BUDGET.held + size)
    monkeypatch.setattr(BUDGET, "_work_claims", {})


def numbers(rows, features):
    frame = pd.DataFrame(np.random.default_rng(0).normal(size=(rows, features))).add_prefix("x")
    return frame.assign(y=frame.sum(axis=1)).round(3)


def test_only_room_that_others_hold_is_worth_waiting_for():
    budget, tables = with_room(10), [block(3), block(3)]
    mine, also_mine = (Memo(table, budget) for table in tables)
    with pytest.raises(NoRoom, match="Try again"):
        mine.admit(5 * MB)
    with pytest.raises(NoRoom, match="more memory than the server has"):
        mine.admit(8 * MB)
    budget.visitors_own = lambda: [mine, also_mine]
    with pytest.raises(NoRoom, match="more memory than the server has"):
        mine.admit(5 * MB)
    also_mine.claim(3 * MB)
    with pytest.raises(NoRoom, match="more memory than the server has"):
        budget.admit(2 * MB)


def test_a_claim_on_a_sample_is_modest_and_goes_with_its_visitor(monkeypatch):
    blobs = Workspace.of_sample("blobs")
    deep = blobs.settings.changed(family=Network((16, 16, 16)), steps=5_000)
    compared = blobs.with_comparison(tuple(deep.changed(learning_rate=k / 99) for k in range(1, 7)))
    leave_room(monkeypatch, 100 * MB)
    Results(compared, ENGLISH).check()
    with pytest.raises(NoRoom):
        BUDGET.admit(50 * MB)
    del compared
    BUDGET.admit(50 * MB)


def test_work_waits_for_a_download_to_go():
    budget, downloads = with_room(10), [8 * MB]
    budget.held_elsewhere = lambda: sum(downloads)
    with listening(lambda *_: downloads.clear()), budget.turn(6 * MB):
        assert not downloads


def test_a_growing_file_takes_room_from_other_work():
    budget = with_room(10)

    def other_work():
        with listening(lambda *_: 1 / 0), budget.turn(5 * MB):
            pass

    with ThreadPoolExecutor(1) as thread, budget.turn(2 * MB):
        assert thread.submit(other_work).exception() is None
        budget.reserve(7 * MB)
        assert isinstance(thread.submit(other_work).exception(), ZeroDivisionError)
        with pytest.raises(NoRoom):
            budget.reserve(11 * MB)


def test_a_table_that_could_be_read_can_be_saved(monkeypatch):
    content = numbers(100_000, 8).to_csv(index=False).encode()
    monkeypatch.setattr("costlib.tables.formats.registry._MOST_MEMORY", 60 * MB)
    leave_room(monkeypatch, len(content) + 62 * MB)
    opened = with_chosen_columns(uploaded_source("a.csv", content, {}))
    assert read_file(write_file(opened)).source.table.frame.equals(opened.source.table.frame)


def test_holding_out_takes_no_more_room_and_keeps_no_third_copy(monkeypatch):
    whole = with_chosen_columns(Source("upload", "a", Table.from_frame(numbers(100_000, 8))))
    leave_room(monkeypatch, working_memory(whole, [whole.settings]) + MB)
    split = whole.with_settings(held_out=0.3)
    Results(split, ENGLISH).check()
    assert len(Results(split, ENGLISH).held_out(split.settings)) == 30_000
    # Nine lines of the design, the target and the row numbers, once.
    BUDGET.forget(id(split.source.memo))
    before = BUDGET.cached
    Results(split, ENGLISH).dataset(split.settings)
    assert BUDGET.cached - before < 1.2 * 8 * 11 * 100_000


def test_rows_of_a_large_table_with_unused_columns_can_be_held_out():
    frame = numbers(60_000, 3).assign(y=lambda frame: frame["y"] + frame["x2"] > 0)
    chosen = with_chosen_columns(uploaded_source("a", frame.to_csv(index=False).encode(), {}))
    split = after_changes(chosen.with_features(("x0", "x1")), ENGLISH, held_out=0.3)
    assert len(Results(split, ENGLISH).held_out(split.settings)) == pytest.approx(18_000, rel=0.01)


def test_a_table_opens_with_the_features_that_there_is_room_for(monkeypatch):
    chosen = with_chosen_columns(Source("upload", "a", Table.from_frame(numbers(100_000, 20))))
    assert with_features_that_fit(chosen) is chosen
    monkeypatch.setattr(BUDGET, "limit", PROCESS_BYTES + 80 * MB)
    fitted = with_features_that_fit(chosen)
    assert 5 < len(fitted.features) < 20
    assert working_memory(fitted, [fitted.settings]) <= chosen.source.memo.room
