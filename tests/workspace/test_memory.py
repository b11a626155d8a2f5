"""The budget, with NumPy's own sizes and tracemalloc as the measure."""

import gc
import random
import threading
import tracemalloc
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import numpy as np
import pandas as pd
import pytest

from costlib import Table
from costlib.core.progress import listening
from costlib.text import ENGLISH
from costlib.workspace import Settings, Source, Workspace
from costlib.workspace.editing import uploading
from costlib.workspace.memory import BUDGET, Memo, NoRoom
from costlib.workspace.memory.budget import PROCESS_BYTES, Budget
from costlib.workspace.memory.footprint import footprint
from costlib.workspace.results.results import Results
from costlib.workspace.results.working_memory import working_memory
from tests.seeds import seeds

MB = 1_000_000


def block(megabytes):
    return np.zeros(megabytes * MB, np.uint8)


def with_room(megabytes):
    return Budget(PROCESS_BYTES + megabytes * MB + 10_000)


def test_what_values_share_counts_once():
    budget, shared = with_room(20), block(3)
    memo = Memo(None, budget)
    memo.keep("a", [shared, shared[5:], block(1)])
    memo.keep("b", {"view": shared.reshape(-1, 2).T})
    assert budget.cached == pytest.approx(4 * MB, rel=0.01)


def test_a_table_counts_its_numbers_and_its_text():
    frame = pd.DataFrame({"x": np.arange(100_000.0), "word": [f"{k:020}" for k in range(100_000)]})
    # Eight bytes each for a number, a line number and a text's offset, and twenty characters.
    assert sum(footprint(Table.from_frame(frame)).values()) == pytest.approx(4.4 * MB, rel=0.02)


def test_results_give_way_to_data_and_the_least_recently_used_first():
    budget = with_room(10)
    memo = Memo(None, budget)
    for key in "abca":
        memo.get(key, lambda: block(3))
    data = Memo(block(3), budget)
    assert [memo.peek(key) is not None for key in "abc"] == [True, False, True]
    del data, memo
    assert (budget.held, budget.cached) == (0, 0)


def test_results_in_use_do_not_give_way():
    budget = with_room(10)
    memo, other = Memo(None, budget), Memo(None, budget)
    with memo.turn(6 * MB):
        memo.keep("mine", block(5))
        thread = threading.Thread(target=lambda: [other.keep(key, block(3)) for key in "abc"])
        thread.start()
        thread.join()
        assert memo.peek("mine") is not None
        assert [other.peek(key) is not None for key in "abc"] == [False, False, True]


def test_data_is_refused_that_would_leave_no_room_for_work_on_other_data():
    budget = with_room(10)
    first = Memo(block(3), budget)
    first.claim(5 * MB)
    budget.admit(2 * MB)
    with pytest.raises(NoRoom, match="server is full"):
        budget.admit(3 * MB)
    with pytest.raises(NoRoom, match="more memory than the server has"):
        budget.admit(11 * MB)
    del first
    budget.admit(9 * MB)


def test_work_that_does_not_fit_yet_waits_for_its_turn():
    budget, events, waiting = with_room(10), [], threading.Event()

    def second():
        with listening(lambda *_: waiting.set()), budget.turn(6 * MB):
            events.append("second")

    thread = threading.Thread(target=second)
    with budget.turn(6 * MB):
        thread.start()
        assert waiting.wait(20)
        events.append("first")
    thread.join()
    assert events == ["first", "second"]


def test_spare_results_leave_the_slack_free_and_a_lone_turn_may_use_it():
    budget = Budget(PROCESS_BYTES + 50 * MB, slack=30 * MB)
    memo = Memo(None, budget)
    for key in range(10):
        memo.keep(key, block(6))
    assert budget.cached == pytest.approx(18 * MB, rel=0.01)
    with memo.turn(45 * MB):
        memo.keep("large", block(42))
        assert memo.peek("large") is not None


def test_large_work_waits_for_other_large_work_rather_than_use_the_slack():
    budget = Budget(PROCESS_BYTES + 110 * MB, slack=30 * MB)

    def has_to_wait(needs):
        def give_up(*_):
            raise TimeoutError

        with suppress(TimeoutError), listening(give_up), budget.turn(needs):
            return False
        return True

    with ThreadPoolExecutor(1) as thread, budget.turn(50 * MB):
        assert list(thread.map(has_to_wait, [50 * MB, 39 * MB])) == [True, False]


def test_of_two_uploads_that_cannot_both_stay_the_second_is_refused_at_once():
    budget = with_room(10)
    with budget.arriving(3 * MB, 5 * MB):
        with pytest.raises(NoRoom, match="server is full"), budget.arriving(3 * MB, 5 * MB):
            pytest.fail("It was let in.")
        assert budget.held == 3 * MB
    assert budget.held == 0


def test_work_stops_waiting_once_it_can_never_fit():
    budget, data = with_room(10), []

    def while_it_waits(*_):
        assert not data, "It went on waiting."
        data.append(Memo(block(5), budget))

    def second():
        with listening(while_it_waits), budget.turn(6 * MB):
            pass

    with ThreadPoolExecutor(1) as thread, budget.turn(6 * MB):
        assert isinstance(thread.submit(second).exception(), NoRoom)


@pytest.mark.parametrize("seed", seeds(5))
def test_the_books_never_pass_the_limit(seed):
    rng, budget, memos = random.Random(seed), with_room(20), []
    for step in range(150):
        size = rng.randint(1, 6)
        try:
            if not memos or rng.random() < 0.2:
                budget.admit(size * MB)
                memos.append(Memo(block(size), budget))
            elif rng.random() < 0.2:
                memos.pop(rng.randrange(len(memos)))
            else:
                with (memo := rng.choice(memos)).turn(size * MB):
                    memo.keep(step, block(size))
                del memo
        except NoRoom:
            memo = None
        assert budget.held + budget.cached < 20.1 * MB


def test_an_upload_that_cannot_fit_is_not_parsed(monkeypatch):
    gc.collect()
    monkeypatch.setattr(BUDGET, "limit", PROCESS_BYTES + BUDGET.held + 5 * MB)
    monkeypatch.setattr(uploading, "read_table", pytest.fail)
    with pytest.raises(NoRoom):
        uploading.uploaded_source("a.csv", b"x,y\n" + b"1,2\n" * 500_000, {})


@pytest.mark.parametrize(
    ("cost", "classes", "features", "degree"),
    [
        ("mse", 0, 8, 1),
        ("mae", 0, 1, 1),
        ("huber", 0, 2, 3),
        ("binary_cross_entropy", 2, 1, 1),
        ("sigmoid_mse", 2, 2, 1),
        ("cross_entropy", 8, 2, 1),
    ],
)
def test_the_estimate_of_a_run_covers_what_it_takes(cost, classes, features, degree):
    rng = np.random.default_rng(0)
    frame = pd.DataFrame(rng.normal(size=(200_000, features))).add_prefix("x")
    y = frame.sum(axis=1) + rng.normal(size=len(frame))
    frame["y"] = pd.qcut(y, classes, labels=False) if classes else y
    source, settings = Source("upload", "a", Table.from_frame(frame)), Settings(cost, steps=5)
    workspace = Workspace(source, tuple(frame)[:-1], "y", settings=settings.changed(degree=degree))
    results = Results(workspace, ENGLISH)
    tracemalloc.start()
    results.findings(workspace.settings)
    results.landscape([workspace.settings])
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < working_memory(workspace, [workspace.settings]) < 4 * peak


def test_two_turns_that_both_grow_do_not_wait_for_each_other():
    budget, both_in, done = with_room(10), threading.Barrier(2), []

    def grow():
        with budget.turn(4 * MB):
            both_in.wait(20)
            with budget.turn(7 * MB):
                done.append(True)

    threads = [threading.Thread(target=grow, daemon=True) for _ in range(2)]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join(20)
    assert done == [True, True]
