"""A whole class's exercises, for a teacher to choose, preview and download."""

from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import streamlit as st

from costlib.core.arrays import checked_whole
from costlib.core.limits import LARGEST_SEED
from costlib.exercises.exercise import Exercise
from costlib.exercises.making import DIGITS, KINDS, MOST_VARIANTS, make_exercises
from costlib.export.moodle_xml import moodle
from costlib.export.spreadsheet import csv_bytes
from costlib.export.worksheets import answers_csv, worksheet
from costlib.text import LANGUAGES, Translator
from costlib.ui.controls.lines import show_lines
from costlib.ui.controls.widgets import drop_down, folded, several, text, typed_number
from costlib.ui.practice.practising import course_menu, fresh_seed
from costlib.ui.practice.problem import show_statement
from costlib.ui.session import state


@dataclass(frozen=True)
class Sheet:
    kinds: tuple[str, ...] = ("cost", "gradient", "steps")
    course: str = ""
    #: Empty for the language of the page.
    language: str = ""
    digits: int = 4
    variants: int = 30
    #: 0 until one has been drawn.
    seed: int = 0
    title: str = ""

    def made(self, variants: int) -> list[list[Exercise]]:
        chosen: dict[str, Any] = {
            "seed": self.seed,
            "course": self.course or None,
            "digits": self.digits,
        }
        return make_exercises(self.kinds, variants=variants, **chosen)


def for_a_class(t: Translator) -> None:
    held = state.visit().values.get("class-sheet", Sheet())
    if not held.value.seed:
        held.set(replace(held.value, seed=fresh_seed(), course=state.settings().course or ""))
    sheet = held.value

    def change(name: str, value: Any) -> None:
        held.set(replace(held.value, **{name: value}))

    def change_kinds(added: list[str], removed: list[str]) -> None:
        change(
            "kinds",
            tuple(k for k in dict.fromkeys([*held.value.kinds, *added]) if k not in removed),
        )

    def change_whole(name: str, most: int, written: str) -> None:
        change(name, checked_whole(typed_number(written, t), name, 1, most))

    def title(kind: str) -> str:
        return t(f"exercise.{kind}.title")

    several(
        t("teaching.kinds"),
        "class-kinds",
        list(KINDS),
        sheet.kinds,
        title,
        change_kinds,
        select_all=False,
        placeholder=t("teaching.no_kinds"),
    )
    language = sheet.language or t.language
    with st.container(horizontal=True, gap="xsmall"):
        text(
            t("teaching.title"),
            "class-title",
            sheet.title,
            partial(change, "title"),
            placeholder=t("worksheet.title"),
            width=270,
            max_chars=120,
        )
        course_menu("class-course", sheet.course, partial(change, "course"), t)
        drop_down(
            t("shell.language"),
            "class-language",
            list(LANGUAGES),
            language,
            LANGUAGES.__getitem__,
            partial(change, "language"),
            width=130,
        )
        drop_down(
            t("control.digits.label"),
            "class-digits",
            range(DIGITS[0], DIGITS[1] + 1),
            sheet.digits,
            str,
            partial(change, "digits"),
            width=130,
        )
        text(
            t("teaching.variants"),
            "class-variants",
            str(sheet.variants),
            partial(change_whole, "variants", MOST_VARIANTS),
            width=130,
        )
        text(
            t("control.seed.label"),
            "class-seed",
            str(sheet.seed),
            partial(change_whole, "seed", LARGEST_SEED),
            width=130,
            help=t("teaching.seed_help"),
        )
    if sheet.kinds:
        _downloads(sheet, language, t)
        _preview(sheet, Translator(language), t)


def _downloads(sheet: Sheet, language: str, t: Translator) -> None:
    """Each file is made only when its button is pressed."""
    made, words = partial(sheet.made, sheet.variants), {"language": language, "title": sheet.title}
    files: dict[str, tuple[str, str, Any]] = {
        "sheet": ("html", "text/html", lambda: worksheet(made(), False, **words)),
        "key": ("html", "text/html", lambda: worksheet(made(), True, **words)),
        "answers": ("csv", "text/csv", lambda: csv_bytes(answers_csv(made(), **words))),
        "moodle": ("xml", "application/xml", lambda: moodle(made(), **words)),
    }
    with st.container(horizontal=True, gap="xsmall"):
        for name, (extension, kind, make) in files.items():
            file = f"costscape_{t(f'teaching.stem.{name}')}.{extension}"
            label, icon = t(f"teaching.download.{name}"), ":material/download:"
            st.download_button(
                label, make, file, kind, key=f"class-{name}", on_click="ignore", icon=icon
            )
    st.caption(t("teaching.honesty"))


def _preview(sheet: Sheet, words: Translator, t: Translator) -> None:
    st.header(words("worksheet.variant", number=1), anchor=False)
    for number, exercise in enumerate(sheet.made(1)[0], 1):
        st.markdown(f"**{number}\\. {words(f'exercise.{exercise.kind}.title')}**")
        show_statement(exercise, words)
        show_lines([f"{ask.label(words)} = ?" for ask in exercise.asks])
        with folded("", t("teaching.solution"), f"group-solution-{number}"):
            show_lines(exercise.solution(words))
