"""A new session takes up its tab's earlier visit: the one still on the server, or its copy."""

from collections.abc import Mapping
from contextlib import suppress
from typing import Any
from weakref import WeakValueDictionary

from costlib.core.errors import InputError
from costlib.export.saved.reading import Damaged, parse, typed
from costlib.export.saved.visit_copy import MAX_COPY_BYTES, SavedVisit, read_copy
from costlib.text import Message
from costlib.ui.session import state
from costlib.ui.session.inbox import Inbox
from costlib.ui.session.notices import Notice
from costlib.ui.session.visit import Visit
from costlib.ui.sharing import address
from costlib.workspace.memory import BUDGET

# A copy arrives as a message, which Streamlit parses and copies.
_COPIES_IN_TRANSIT = 5

#: By the secret name that each tab gives itself. A visit goes with its last session.
_visits: WeakValueDictionary[str, Visit] = WeakValueDictionary()


def resume(post: Mapping[str, Any]) -> bool:
    """False where the browser must first be asked for its copy."""
    fresh, tab = state.visit(), str(post["tab"])
    if fresh.tab == tab:
        return True
    visit = _visits.get(tab) or fresh
    try:
        if visit is fresh and post["stored"]:
            if "copy" not in post:
                return _make_room_for_copy(fresh, min(post["stored"], MAX_COPY_BYTES))
            visit = _from_copy(post)
    except InputError as error:
        # The copy must stay as it is, for a later try, so this visit is not kept at all.
        fresh.is_kept, fresh.notice = (
            False,
            Notice(Message("keep.unopened", {"why": error.message})),
        )
        _skip_pending(fresh, post)
    finally:
        if "copy" in post:
            fresh.hold_memory(0)
    visit.tab = tab
    if visit.is_kept:
        _visits[tab] = visit
    if visit is not fresh:
        _take_over(visit, fresh, post["navigated"])
    return True


def register(visit: Visit) -> None:
    if visit.tab:
        _visits[visit.tab] = visit


def session_marks(visit: Visit) -> dict[str, Any]:
    """What a copy needs, besides the work, for the journal and the address to carry on."""
    trail = visit.trail
    return {
        "applied": visit.inbox.applied,
        "lineages": visit.lineages,
        "edited_run": visit.edited_run,
        "links": trail.seen[-5:],
        "follows": trail.workspace is not None,
    }


def _make_room_for_copy(visit: Visit, size: int) -> bool:
    """Always False: the copy is yet to be asked for."""
    visit.hold_memory(0)
    with BUDGET.turn(_COPIES_IN_TRANSIT * size):
        BUDGET.admit(_COPIES_IN_TRANSIT * size)
        visit.hold_memory(_COPIES_IN_TRANSIT * size)
    return False


def _from_copy(post: Mapping[str, Any]) -> Visit:
    copy = typed(post["copy"], dict)
    saved = _read(copy)
    visit = Visit(chosen_language=saved.language)
    for own in saved.shelf:
        visit.shelf.put(own)
    for other in typed(post.get("others", []), list):
        _shelve(visit, _read(other))
    if saved.left_out:
        visit.notice = Notice(Message("keep.was_too_large", {"names": saved.left_out}))
    if saved.workspace and post["origin"] == "open tab":
        visit.shelf.set_aside(saved.workspace)
    elif saved.workspace:
        visit.workspace, visit.way_back = saved.workspace, saved.way_back
        state.check(visit.workspace)
        with suppress(Damaged, KeyError):
            _apply_marks(visit, typed(parse(typed(copy["marks"], str).encode()), dict))
    if post["origin"] == "closed tab" or not saved.workspace:
        _skip_pending(visit, post)
    return visit


def _read(copy: object) -> SavedVisit:
    fields = typed(copy, dict)
    return read_copy(typed(fields.get("manifest"), str), typed(fields.get("parts"), dict))


def _shelve(visit: Visit, other: SavedVisit) -> None:
    for own in other.shelf:
        visit.shelf.put(own)
    if other.workspace:
        visit.shelf.set_aside(other.workspace)


def _apply_marks(visit: Visit, marks: Mapping[str, Any]) -> None:
    visit.inbox, visit.lineages = Inbox(marks["applied"]), marks["lineages"]
    visit.trail.seen, visit.edited_run = marks["links"], marks["edited_run"]
    if marks["follows"]:
        address.follow_from_now(visit)


def _skip_pending(visit: Visit, post: Mapping[str, Any]) -> None:
    """They were meant for data that is not here."""
    visit.inbox.applied = max([visit.inbox.applied, *(edit["serial"] for edit in post["edits"])])
    visit.renew_lineages()


def _take_over(visit: Visit, fresh: Visit, navigated: bool) -> None:
    for own in fresh.shelf.kept.values():
        # A link's table comes back with the link, if that is to be opened at all.
        if own.source is not fresh.trail.source:
            visit.shelf.put(own)
    visit.language, visit.page = fresh.language, fresh.page
    visit.chosen_language = fresh.chosen_language or visit.chosen_language
    state.replace_visit(visit)
    address.reopen_link(fresh.trail.first_query, navigated)
