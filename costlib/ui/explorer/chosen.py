"""What the app chose for the visitor, each with a way to choose otherwise."""

from functools import partial
from zlib import crc32

import streamlit as st

from costlib.core.descent.run import Run
from costlib.core.families.formulas import Curve
from costlib.core.limits import MAX_FEATURES
from costlib.core.settings import CHOSEN
from costlib.text import Message, Translator
from costlib.text.translator import code_span, shorten
from costlib.ui import routes
from costlib.ui.controls.data_controls import pick_features, pick_target, what_to_watch
from costlib.ui.controls.widgets import action
from costlib.ui.data.overrides import read_with
from costlib.ui.session import state
from costlib.views.wording.summaries import what_is_happening
from costlib.workspace import Workspace
from costlib.workspace.choosing.arriving import PLAIN
from costlib.workspace.choosing.first_run import left_out_columns, other_targets
from costlib.workspace.results.results import Results

_OTHER_TARGETS, _MOST_LISTED = 3, 30
_OF_NO_USE = ("left_out.empty", "left_out.constant", "left_out.limit")
_row = partial(st.container, horizontal=True, vertical_alignment="center", gap="xsmall")


def way_in(results: Results, run: Run | None) -> None:
    """What is happening, for a newcomer. An upload and a set-up have their own words."""
    t, workspace = results.t, results.workspace
    if workspace.source.kind != "upload" and not what_to_watch(t, "explorer"):
        with _row(key="way-in"):
            # A sentence that changed with the points would move the plot under the pen.
            sentence = (
                what_is_happening(run, t) if run and not workspace.is_on_canvas else "way_in.points"
            )
            st.text(t(sentence), width="content")
            st.page_link(
                routes.page(routes.LESSONS[0], t),
                label=t("way_in.lesson"),
                icon=":material/school:",
            )


def what_was_chosen(results: Results) -> None:
    workspace, t = results.workspace, results.t
    if workspace.source.kind == "upload":
        _columns(workspace, t)
    if len(workspace.source.table.frame) > 1 and not _is_as_it_opened(workspace):
        _settings(workspace, t)


def _columns(workspace: Workspace, t: Translator) -> None:
    with _row(key="chosen-columns"):
        st.markdown(_question(workspace, t), width="content")
        if others := other_targets(workspace)[:_OTHER_TARGETS]:
            st.caption(t("chosen.or_predict"), width="content")
        for name in others:
            action(code_span(shorten(name, 24)), _key("predict", name), partial(pick_target, name))
        _left_out(workspace, t)
        _other_sheets(workspace, t)


def _is_as_it_opened(workspace: Workspace) -> bool:
    """A sample's own model needs no remark, and the first screen must stay plain."""
    if not workspace.source.is_shared:
        return False
    own, opening = workspace.settings, Workspace.of_sample(workspace.source.name).settings
    return all(getattr(own, name) == getattr(opening, name) for name in ("family", *CHOSEN))


def _settings(workspace: Workspace, t: Translator) -> None:
    settings, sentences = workspace.settings, []
    if isinstance(curve := settings.family, Curve) and workspace.features:
        column = workspace.source.shown_name(workspace.features[0], t)
        if column != "x":
            sentences.append(t.markdown("control.curve.x", column=column))
        if not (curve.typed or settings.start):
            sentences.append(t("chosen.curve_start"))
    chosen = {n: getattr(settings, n) if n in settings.automatic else PLAIN[n] for n in PLAIN}
    values = {"plain": PLAIN["steps"], "steps": settings.steps}
    is_longer = chosen["optimizer"] == PLAIN["optimizer"]
    is_unusual = chosen != PLAIN and settings.given_rate is None
    if is_unusual:
        is_plain = settings.optimizer == PLAIN["optimizer"]
        is_tried = settings.family.kind != "network" and (is_plain or not is_longer)
        key = "rule_and_steps" if not is_tried else "more_steps" if is_longer else "other_rule"
        rule = Message(f"optimizer.{settings.optimizer}.short")
        sentences.append(t(f"chosen.{key}", optimizer=rule, **values))
    if sentences:
        with _row(key="chosen-settings"):
            st.markdown(" ".join(sentences), width="content")
            if is_unusual and settings.family.is_linear:
                back = {name: PLAIN[name] for name in PLAIN if name in settings.automatic}
                label = t("chosen.plain_steps" if is_longer else "chosen.plain", **values)
                action(label, "plain", partial(state.change_settings, **back))


def _question(workspace: Workspace, t: Translator) -> str:
    count = len(workspace.features)
    key = ("from_none", "from_one", "from_two", "from_many")[min(count, 3)]
    names = dict(
        zip(("first", "second"), (shorten(n, 30) for n in workspace.features), strict=False)
    )
    return t.markdown(f"chosen.{key}", target=workspace.target, count=count, **names)


def _left_out(workspace: Workspace, t: Translator) -> None:
    if not (reasons := left_out_columns(workspace)):
        return
    with (
        st.popover(t("chosen.left_out", count=len(reasons)), key="left-out-columns"),
        st.container(key="chosen-left-out", gap="xsmall"),
    ):
        for name, reason in list(reasons.items())[:_MOST_LISTED]:
            with st.container(horizontal=True, vertical_alignment="center", wrap=False):
                st.markdown(
                    t.markdown("chosen.reason", column=name, reason=reason), width="stretch"
                )
                column = workspace.source.table.column(name)
                too_wide = not column.numeric and column.distinct > MAX_FEATURES
                if reason.key not in _OF_NO_USE and (column.kind == "date" or not too_wide):
                    action(t("chosen.use"), _key("use", name), partial(pick_features, [name], []))
        if len(reasons) > _MOST_LISTED:
            st.caption(t("data.and_more", count=len(reasons) - _MOST_LISTED))


def _other_sheets(workspace: Workspace, t: Translator) -> None:
    table = workspace.source.table
    others = [sheet for sheet in table.sheets if sheet != table.dialect.sheet]
    if others and workspace.source.content:
        # A menu of its own for each sheet, so that choosing one closes it.
        key = _key("sheets", table.dialect.sheet or "")
        with st.popover(t("chosen.other_sheets", count=len(others)), key=key):
            for sheet in others[:_MOST_LISTED]:
                action(code_span(sheet), _key("sheet", sheet), partial(read_with, "sheet", sheet))


def _key(verb: str, column: str) -> str:
    return f"{verb}-{crc32(column.encode())}"
