"""Shows what the reader guessed about a file, with controls to override each guess."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from html import escape
from typing import Any

import streamlit as st

from costlib.tables import SEPARATORS, Dialect, Opening
from costlib.tables.cells.numerals import DECIMALS
from costlib.tables.formats.readable import ENCODINGS
from costlib.text import Translator
from costlib.ui import routes
from costlib.ui.controls.widgets import action, choice
from costlib.ui.data import refused_file
from costlib.ui.data.refused_file import RefusedFile
from costlib.ui.data.uploads import open_table
from costlib.ui.session import state
from costlib.workspace import Source

_MARKS = {",": "comma", ";": "semicolon", "\t": "tab", "|": "bar", " ": "spaces", ".": "point"}
# A drop-down takes None for "nothing chosen". No sheet or separator has an empty name.
_GUESS = ""
_LINES_SHOWN = 6


def reading_controls(source: Source, t: Translator) -> None:
    table = source.table
    if source.content is not None:
        _Overrides(t, table.given, table.opening, table.dialect).show()


def reading_buttons(t: Translator) -> None:
    """The way back from the guesses about a file that its notes mention."""
    source = state.visit().workspace.source
    said = {note.key.rpartition(".")[2] for note in source.table.notes if note.important}
    if source.content is not None and "transposed" in said:
        undo = partial(read_with, "transpose", False)
        action(t("data.read.untranspose"), "untranspose", undo, icon=":material/undo:")
    if source.content is not None and "encoding" in said and state.visit().page != "data":
        label = t("data.read.other_encoding")
        st.page_link(routes.page("data", t), label=label, icon=":material/tune:")


def refused_file_panel(file: RefusedFile, t: Translator) -> None:
    with st.container(border=True, key="refused-panel"):
        st.error(t.markdown("data.refused.why", name=file.name, reason=file.reason))
        lines = "\n".join(f"{line:>3}  {text}" for line, text in file.opening.lines[:_LINES_SHOWN])
        if lines:
            st.html(f'<div class="cs-opening">{escape(lines)}</div>')
        _Overrides(t, file.options, file.opening).show()
        with st.container(horizontal=True, vertical_alignment="center"):
            st.caption(t("data.refused.kept"))
            action(t("data.refused.dismiss"), "dismiss-refused", refused_file.forget)


@dataclass(frozen=True)
class _Overrides:
    t: Translator
    given: Mapping[str, Any]
    opening: Opening
    #: None for a file that could not be read.
    dialect: Dialect | None = None

    def show(self) -> None:
        sheets = self.opening.sheets
        choices: dict[str, tuple[Sequence[Any], Callable[[Any], str]]] = {
            "separator": (SEPARATORS, self._mark),
            "decimal": (DECIMALS, self._mark),
            "header": ([0, *dict(self.opening.lines)], self._header),
            "transpose": (
                (False, True),
                lambda on: self.t(f"data.read.{'across' if on else 'down'}"),
            ),
            "encoding": (
                ENCODINGS,
                lambda name: self.t(f"data.read.encoding.{name.replace('-', '_')}"),
            ),
        }
        with st.container(horizontal=True, gap="xsmall", key="reading-controls"):
            if len(sheets) > 1:
                self._control("sheet", sheets, str)
            for option, (values, word) in choices.items():
                # A choice that was made stays, so that it can be taken back.
                if option in self.opening.options or self.given.get(option) is not None:
                    self._control(option, values, word)

    def _control(self, option: str, values: Sequence[Any], word: Callable[[Any], str]) -> None:
        chosen = _GUESS if self.given.get(option) is None else self.given[option]
        guess = self.t("data.read.automatic")
        if self.dialect and chosen == _GUESS:
            guess = self.t("data.read.guessed", value=word(getattr(self.dialect, option)))
        labels = {_GUESS: guess} | {v: word(v) for v in (*values, chosen) if v != _GUESS}
        if option == "header":
            labels |= {line: f"{labels[line]}: {text}" for line, text in self.opening.lines}
        pick = partial(read_with, option)
        choice(f"read_{option}", self.t, list(labels), chosen, labels.__getitem__, pick)

    def _mark(self, sign: str | None) -> str:
        if sign is None:
            return self.t("data.mark.none")
        # A `sep=` line may name any character.
        return self.t(f"data.mark.{_MARKS[sign]}") if sign in _MARKS else sign

    def _header(self, line: int) -> str:
        return self.t("data.read.line", line=line) if line else self.t("data.read.no_header")


def read_with(option: str, value: Any) -> None:
    file, source = refused_file.current(), state.visit().workspace.source
    name, content = (file or source).name, (file or source).content
    # The options chosen for one sheet do not apply to another.
    options = {} if option == "sheet" else dict(file.options if file else source.table.given)
    options[option] = None if value == _GUESS else value
    if content is not None:
        open_table(name, content, content is source.content, **options)
