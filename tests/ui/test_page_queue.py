import time
from concurrent.futures import ThreadPoolExecutor
from threading import Event

import pytest

from costlib.ui.session.page_queue import PageQueue
from tests.ui.driver import edit_stage, open_app, rerun, said

NEVER = 600


def serve(queue, page):
    return queue.in_order()(page)


def test_a_page_waits_for_the_one_before_it():
    queue, happened = PageQueue(NEVER), []
    with ThreadPoolExecutor(1) as thread, queue.in_order():
        thread.submit(serve(queue, happened.append), "second")
        time.sleep(0.1)
        happened.append("first")
    assert happened == ["first", "second"]


def test_long_work_lets_the_next_page_by():
    queue = PageQueue(0.01)
    with ThreadPoolExecutor(1) as thread, queue.in_order():
        assert thread.submit(serve(queue, lambda: "served")).result(30) == "served"


def test_a_page_that_fails_holds_nobody_up():
    queue = PageQueue(NEVER)
    with pytest.raises(ZeroDivisionError):
        serve(queue, lambda: 1 / 0)()
    with ThreadPoolExecutor(1) as thread:
        assert thread.submit(serve(queue, lambda: "served")).result(30) == "served"


def test_only_pages_that_meet_make_a_crowd_and_it_passes(monkeypatch):
    queue, now = PageQueue(0), 100.0
    monkeypatch.setattr(time, "monotonic", lambda: now)
    for _ in range(20):
        serve(queue, str)()
    assert not queue.is_crowded
    for _ in range(20):
        serve(queue, serve(queue, str))()
    assert queue.is_crowded
    now += 60
    assert not queue.is_crowded


def test_long_work_pauses_while_a_quick_page_runs():
    queue, happened, has_begun = PageQueue(0.3), [], Event()

    def quick():
        has_begun.set()
        time.sleep(0.05)
        happened.append("quick")

    with ThreadPoolExecutor(1) as thread, queue.in_order():
        thread.submit(serve(queue, quick))
        has_begun.wait()
        queue.let_quick_pages_pass()
        happened.append("long")
    assert happened == ["quick", "long"]


def test_a_crowded_server_tries_cures_only_when_asked(monkeypatch):
    monkeypatch.setattr(PageQueue, "is_crowded", True)
    app = edit_stage(open_app(), rate=0.7654)
    assert "Diverged" in said(app)
    assert not [button for button in app.button if button.key.startswith("fix-")]
    rerun(app.button(key="look-for-a-fix").click())
    assert "Use the automatic rate" in [button.label for button in app.button]
