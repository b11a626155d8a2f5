"""Controls for which data is used: its source, and its columns."""

from functools import partial
from itertools import count

import streamlit as st

from costlib.core.courses import COURSES
from costlib.core.families.formulas import Curve
from costlib.core.families.network import Network
from costlib.core.limits import LARGEST_SEED, MAX_CLASSES
from costlib.samples import SAMPLES
from costlib.text import Message, Translator
from costlib.text.translator import shorten
from costlib.ui.controls.widgets import action, choice, folded, is_in_sight, several, steady_place
from costlib.ui.session import screen, state
from costlib.workspace import Choices, Workspace
from costlib.workspace.choosing.first_run import retargeted
from costlib.workspace.choosing.following import after_changes, after_new_columns, with_course_of
from costlib.workspace.choosing.set_ups import SET_UPS
from costlib.workspace.editing.drawing import blank
from costlib.workspace.results.held_out import date_feature, group_column, rule_in_use

_BLANKS = {"blank_line": False, "blank_classes": True}
_HELD_OUT_SHARES = (0.0, 0.1, 0.2, 0.25, 0.3, 0.4, 0.5)
_SET_UP, _ADDRESSED = "set-up", "set-up in the address"
_COURSE = "course in the address"
_NO_SET_UP: tuple[str, Choices | None] = ("", None)


def source_menu(t: Translator) -> None:
    """The visitor's own data first, then the ready set-ups, then the samples."""
    shelf, workspace = state.visit().shelf, state.visit().workspace
    titles = {f"set-up:{name}": f"▶ {t(f'set_up.{name}.title')}" for name in SET_UPS}
    titles |= {f"sample:{name}": t(f"sample.{name}.title") for name in SAMPLES}
    for key, own in shelf.kept.items():
        title = source_title(own, t)
        twins = [each for each in shelf.kept.values() if source_title(each, t) == title]
        if own.source.table.edited and not all(each.source.table.edited for each in twins):
            title = t("source.edited", origin=title)
        numbered = (f"{title} ({number})" if number > 1 else title for number in count(1))
        titles = {key: next(each for each in numbered if each not in titles.values()), **titles}
    current = shelf.key_of(workspace.source) or f"sample:{workspace.source.name}"
    name, opened = _set_up_in_use()
    current = f"set-up:{name}" if opened == workspace.choices else current
    choice("source", t, list(titles), current, titles.__getitem__, _open)


def what_to_watch(t: Translator, page: str) -> str:
    """A set-up's sentence. It stays while the visitor tries what it suggests."""
    name, _ = _set_up_in_use()
    return t(f"set_up.{name}.watch") if name and SET_UPS[name].page == page else ""


def set_up_sentence(t: Translator, page: str) -> None:
    if (sentence := what_to_watch(t, page)) and not screen.current().hides_answer:
        with st.container(key="set-up-sentence"):
            st.markdown(f":material/visibility: {sentence}")


def draw_buttons(t: Translator) -> None:
    with st.container(horizontal=True, gap="xsmall", wrap=False, key="draw-buttons"):
        for name, with_classes in _BLANKS.items():
            action(
                t(f"source.{name}_short"),
                name,
                partial(state.open_anew, partial(_blank, with_classes)),
                help=t(f"source.{name}"),
                width="stretch",
            )


def _blank(with_classes: bool) -> Workspace:
    """A network that is in use goes on to the new drawing."""
    workspace, family = under_the_course(blank(with_classes)), state.settings().family
    if not isinstance(family, Network):
        return workspace
    return after_changes(workspace, state.translator(), family=family)


def under_the_course(new: Workspace) -> Workspace:
    return with_course_of(state.visit().workspace, new, state.translator())


def choose_course_in_the_address() -> None:
    """Once, as for a set-up. A visit that is taken up again a moment later gets it too."""
    if (name := st.query_params.get("course")) is not None:
        del st.query_params["course"]
        st.session_state.setdefault(_COURSE, (name.strip().lower().replace("-", "_"), None))
    name, chosen_in = st.session_state.get(_COURSE, ("", None))
    visit = state.visit()
    st.session_state[_COURSE] = ("", None) if visit.tab or not name else (name, visit)
    if name in COURSES and chosen_in is not visit:
        state.change_settings(course=name)
    elif name and name not in COURSES:
        visit.refusal = Message(
            "course.unknown", {"name": shorten(name, 40), "known": list(COURSES)}
        )


def source_title(workspace: Workspace, t: Translator) -> str:
    """Plain text, which may hold a file's name."""
    kind, name = workspace.source.kind, workspace.source.name
    if kind == "upload":
        table = workspace.source.table
        sheet = table.dialect.sheet if len(table.sheets) > 1 else None
        return f"{shorten(name, 40)} · {shorten(sheet, 20)}" if sheet else shorten(name, 60)
    if kind == "sample":
        title = Message(f"sample.{name}.title")
        return t(title) if workspace.source.is_shared else t("source.set_aside", origin=title)
    if t.has(f"source.own.{name}"):
        return t(f"source.own.{name}")
    origin = Message(f"sample.{name}.title") if name in SAMPLES else name
    return t("source.edited", origin=origin)


def column_controls(t: Translator) -> None:
    workspace = state.visit().workspace
    with steady_place():
        if workspace.settings.uses_data and not workspace.is_on_canvas:
            _columns(t, workspace)


def held_out_controls(t: Translator) -> None:
    with steady_place():
        if state.settings().uses_data:
            _held_out(t)


def _held_out(t: Translator) -> None:
    workspace, share = state.visit().workspace, state.settings().held_out

    def name(option: float) -> str:
        return f"{t.number(100 * option)}%" if option else t("control.held_out.none")

    def split_again() -> None:
        state.change_every_run(split_seed=(state.settings().split_seed + 1) % LARGEST_SEED)

    rule = rule_in_use(workspace, workspace.settings)
    words = f"group.held_out_{rule}" if rule in ("latest", "groups") else "group.held_out"
    summary = t(words, percent=100 * share) if share else t("group.all_rows")
    with folded("", summary, "group-held-out"):
        if not is_in_sight("group-held-out"):
            return
        options = sorted({*_HELD_OUT_SHARES, share})
        choice(
            "held_out", t, options, share, name, lambda new: state.change_every_run(held_out=new)
        )
        if share:
            _split_rule(t, workspace, rule)
        if share and rule != "latest":
            action(
                t("control.held_out.again"), "split-again", split_again, icon=":material/shuffle:"
            )


def _split_rule(t: Translator, workspace: Workspace, rule: str) -> None:
    column = group_column(workspace)
    names = {
        "rows": t("control.split_by.rows"),
        "groups": t("control.split_by.groups", column=shorten(column or "", 20)),
        "latest": t(f"control.split_by.{'latest' if date_feature(workspace) else 'last'}"),
        "position": t("control.split_by.position"),
    }
    options = [name for name in names if column or name != "groups"]
    choice(
        "split_by",
        t,
        options,
        rule,
        names.__getitem__,
        lambda new: state.change_every_run(split_by=new),
    )


def _columns(t: Translator, workspace: Workspace) -> None:
    source = workspace.source
    chosen = {*workspace.features, workspace.target}
    names = [c.name for c in source.table.columns if c.kind != "empty" or c.name in chosen]

    def shown(name: str) -> str:
        return source.shown_name(name, t)

    choice("target", t, names, workspace.target, shown, pick_target)
    several(
        t("control.features.label"),
        "features",
        [name for name in names if name != workspace.target],
        workspace.features,
        shown,
        pick_features,
        help=t("control.features.help"),
        placeholder=t("control.features.placeholder"),
        select_all=False,
    )
    if workspace.settings.task == "binary" and workspace.features:
        _positive_class(t, workspace)


def pick_target(name: str) -> None:
    t = state.translator()
    state.change(
        lambda old: old if name == old.target else after_new_columns(retargeted(old, name), t)
    )


def pick_features(added: list[str], removed: list[str]) -> None:
    def edited(old: Workspace) -> Workspace:
        # A curve has one x, so a new feature takes the old one's place.
        is_swap = added and isinstance(old.settings.family, Curve)
        names = dict.fromkeys(added if is_swap else [*old.features, *added])
        kept = tuple(name for name in names if name not in (*removed, old.target))
        return after_new_columns(old.with_features(kept), state.translator())

    state.change(edited)


def _positive_class(t: Translator, workspace: Workspace) -> None:
    classes = state.results().dataset(workspace.settings).classes
    current = classes.labels[classes.positive or 0]
    labels = list(dict.fromkeys([*workspace.class_labels()[: 10 * MAX_CLASSES], current]))

    def pick(label: str) -> None:
        state.change(lambda old: old.with_positive(label))

    choice("positive" if len(labels) == 2 else "against_rest", t, labels, current, str, pick)


def open_set_up_in_the_address() -> None:
    """Once, so that a reload keeps what was changed since. A visit that is taken up again a moment
    later takes the place of the new one, and gets the set-up too."""
    if (name := st.query_params.get("setup")) is not None:
        del st.query_params["setup"]
        st.session_state.setdefault(_ADDRESSED, (name.strip().lower(), None))
    name, opened_in = st.session_state.get(_ADDRESSED, ("", None))
    visit = state.visit()
    st.session_state[_ADDRESSED] = ("", None) if visit.tab or not name else (name, visit)
    if name in SET_UPS and opened_in is not visit:
        chosen, old = screen.current().chosen_panels, visit.workspace
        was_own = _set_up_in_use()[1] != old.choices
        _open(f"set-up:{name}")
        if was_own:
            # As under any other link, the visitor's settings stay in the Data menu.
            visit.shelf.set_aside(old)
        screen.edit({"panels": chosen})
    elif name and name not in SET_UPS:
        visit.refusal = Message("source.no_such_set_up", {"name": shorten(name, 40)})


def _open(key: str) -> None:
    kind, _, name = key.partition(":")
    state.visit().set_own(_SET_UP, _NO_SET_UP)
    screen.suggest()
    if kind == "set-up":
        screen.suggest(SET_UPS[name].panels, SET_UPS[name].few_panels)
        if state.open_anew(SET_UPS[name].workspace):
            state.visit().set_own(_SET_UP, (name, state.visit().workspace.choices))
            if state.visit().page != SET_UPS[name].page:
                state.go_to(SET_UPS[name].page)
    elif kind == "sample":
        state.open_anew(lambda: under_the_course(Workspace.of_sample(name)))
    elif own := state.visit().shelf.kept.get(key):
        state.open_anew(lambda: own)


def _set_up_in_use() -> tuple[str, Choices | None]:
    """Its name, and the choices that it made."""
    name, opened = state.visit().own(_SET_UP, lambda: _NO_SET_UP)
    source = state.visit().workspace.source
    on_its_data = name and source.is_shared and source.name == SET_UPS[name].sample
    return (name, opened) if on_its_data else _NO_SET_UP
