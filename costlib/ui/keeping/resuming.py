"""Restores a tab's earlier visit in a new session, from the server or from the browser's copy."""

from collections.abc import Mapping
from contextlib import suppress
from typing import Any
from weakref import WeakValueDictionary

from costlib.core.errors import InputError
from costlib.export.saved.reading import Damaged, expect, list_of, parse
from costlib.export.saved.visit_copy import MAX_COPY_BYTES, SavedVisit, read_copy
from costlib.text import Message
from costlib.ui.controls.widgets import REOPENED
from costlib.ui.session import state
from costlib.ui.session.inbox import Inbox
from costlib.ui.session.kept import KeptValues
from costlib.ui.session.notices import Notice
from costlib.ui.session.visit import Visit
from costlib.ui.sharing import address
from costlib.workspace.history import History
from costlib.workspace.memory import BUDGET

# A copy arrives as a message, which Streamlit parses and copies.
_COPIES_IN_TRANSIT = 5

#: Live visits, by each tab's secret name. A visit is freed together with its last session.
_visits: WeakValueDictionary[str, Visit] = WeakValueDictionary()


def resume(post: Mapping[str, Any]) -> bool:
    """Restores the tab's visit. Returns False if the browser must first be asked for its copy."""
    fresh, tab = state.visit(), str(post["tab"])
    if fresh.tab == tab:
        return True
    visit = _visits.get(tab) or fresh
    try:
        if visit is fresh and post["stored"]:
            if "copy" not in post:
                _reserve_memory_for_copy(fresh, min(post["stored"], MAX_COPY_BYTES))
                return False
            visit = _visit_from_copy(post)
    except InputError as error:
        # Saving this visit would overwrite the copy, which a later try may be able to open.
        fresh.is_kept = False
        fresh.notice = Notice(Message("keep.unopened", {"why": error.message}))
        _skip_pending_edits(fresh, post)
    finally:
        if "copy" in post:
            fresh.hold_memory(0)
    visit.tab = tab
    if visit.is_kept:
        _visits[tab] = visit
    if visit is not fresh:
        _switch_to(visit, fresh, post["navigated"])
    return True


def register(visit: Visit) -> None:
    if visit.tab:
        _visits[visit.tab] = visit


def session_marks(visit: Visit) -> dict[str, Any]:
    """The positions in the edit journal and in the link history, which are saved with a copy."""
    trail = visit.trail
    return {
        "applied": visit.inbox.applied,
        "lineages": visit.lineages,
        "edited_run": visit.edited_run,
        "links": trail.seen[-5:],
        "follows": trail.workspace is not None,
        "values": visit.values.changed(),
        "unfolded": sorted(visit.unfolded),
    }


def _reserve_memory_for_copy(visit: Visit, size: int) -> None:
    visit.hold_memory(0)
    with BUDGET.turn(_COPIES_IN_TRANSIT * size):
        BUDGET.admit(_COPIES_IN_TRANSIT * size)
        visit.hold_memory(_COPIES_IN_TRANSIT * size)


def _visit_from_copy(post: Mapping[str, Any]) -> Visit:
    copy = expect(post["copy"], dict)
    saved = _read(copy)
    visit = Visit(chosen_language=saved.language)
    for workspace in saved.shelf:
        visit.shelf.put(workspace)
    for other in expect(post.get("others", []), list):
        _add_to_shelf(visit, _read(other))
    if saved.left_out:
        visit.notice = Notice(Message("keep.was_too_large", {"names": saved.left_out}))
    if saved.workspace and post["origin"] == "open tab":
        visit.shelf.set_aside(saved.workspace)
    elif saved.workspace:
        visit.workspace, visit.history = saved.workspace, History(saved.history)
        state.check(visit.workspace)
        with suppress(Damaged, KeyError):
            _restore_marks(visit, expect(parse(expect(copy["marks"], str).encode()), dict))
    if post["origin"] == "closed tab" or not saved.workspace:
        _skip_pending_edits(visit, post)
    return visit


def _read(copy: object) -> SavedVisit:
    fields = expect(copy, dict)
    return read_copy(expect(fields.get("manifest"), str), expect(fields.get("parts"), dict))


def _add_to_shelf(visit: Visit, other: SavedVisit) -> None:
    for workspace in other.shelf:
        visit.shelf.put(workspace)
    if other.workspace:
        visit.shelf.set_aside(other.workspace)


def _restore_marks(visit: Visit, marks: Mapping[str, Any]) -> None:
    visit.inbox, visit.lineages = Inbox(marks["applied"]), marks["lineages"]
    visit.trail.seen, visit.edited_run = marks["links"], marks["edited_run"]
    visit.values = KeptValues(expect(marks.get("values", {}), dict))
    visit.unfolded = set(list_of(marks.get("unfolded", []), str))
    if marks["follows"]:
        address.follow_from_now(visit)


def _skip_pending_edits(visit: Visit, post: Mapping[str, Any]) -> None:
    """Discards the journal's pending edits, which were made on data that was not restored."""
    visit.inbox.skip(post["edits"])
    visit.renew_lineages()


def _switch_to(visit: Visit, fresh: Visit, navigated: bool) -> None:
    """Replaces the session's `fresh` visit with `visit`, keeping its tables, language and page."""
    for workspace in fresh.shelf.kept.values():
        # A table that came in a link is left to `reopen_link`, which may decide not to open it.
        if workspace.source is not fresh.trail.source:
            visit.shelf.put(workspace)
    visit.language, visit.page = fresh.language, fresh.page
    visit.chosen_language = fresh.chosen_language or visit.chosen_language
    visit.set_own(REOPENED, frozenset(visit.unfolded))
    state.replace_visit(visit)
    address.reopen_link(fresh.trail.first_query, navigated)
