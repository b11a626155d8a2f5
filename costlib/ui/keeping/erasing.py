"""Erases a table, or everything, from this visit and from the browser's other tabs and copies.

The tab hands each erasure on to the others, whose visits then hear of it in a post.
"""

import time
from collections.abc import Mapping
from dataclasses import replace
from functools import partial
from typing import Any

from costlib.export.saved.visit_copy import part_names, table_names
from costlib.ui.session import state
from costlib.ui.session.visit import OPENING_SAMPLE, Erasure, Visit
from costlib.workspace import Source, Workspace

_MOST_REMEMBERED = 20


def start_over() -> None:
    state.visit().start_over()
    _remember(state.visit(), Erasure(at=time.time(), parts=None))


def remove_for_good(key: str) -> None:
    """Removes the open table, with its earlier versions, and frees their memory."""
    visit = state.visit()
    if visit.shelf.key_of(visit.workspace.source) == key:
        gone = _remove(visit, {visit.workspace.source})
        parts = {name for source in gone for name in part_names(source)}
        # Another table in the menu may come from the same file.
        others = (own for own in visit.shelf.sources if own.name in {each.name for each in gone})
        parts -= {name for own in others for name in part_names(own)}
        _remember(visit, Erasure(at=time.time(), parts=sorted(parts)))


def follow_other_tabs(post: Mapping[str, Any]) -> None:
    visit = state.visit()
    for erasure in post.get("erasures", []):
        if all(erasure["at"] != known["at"] for known in visit.erasures):
            if erasure["parts"] is None:
                visit.start_over()
                # The journal may hold what was typed before.
                visit.inbox.skip(post["edits"])
            else:
                erased, own = set(erasure["parts"]), visit.shelf.sources
                _remove(visit, {each for each in own if erased.intersection(table_names(each))})
            _remember(visit, erasure)


def _remove(visit: Visit, sources: set[Source]) -> set[Source]:
    """Returns the tables with all their versions that the history held."""
    if visit.workspace.source in sources:
        others = [own for own in visit.shelf.kept.values() if own.source not in sources]
        choices = [*others[-1:], Workspace.of_sample(OPENING_SAMPLE)]
        if not any(state.open_anew(partial(replace, each)) for each in choices):
            return set()
        visit.refusal = None
    for source in sources:
        visit.shelf.remove(source)
    names, staying = {source.name for source in sources}, visit.shelf.sources
    had = {step.workspace.source for step in (*visit.history.past, *visit.history.undone)}
    gone = sources | {own for own in had - staying if own.name in names and not own.is_shared}
    visit.history.forget(gone.__contains__)
    return gone


def _remember(visit: Visit, erasure: Erasure) -> None:
    visit.erasures = [*visit.erasures, erasure][-_MOST_REMEMBERED:]
