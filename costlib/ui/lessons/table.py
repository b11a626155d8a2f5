"""A small table of examples that can be edited. Streamlit's own takes only a decimal point."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import streamlit as st

from costlib.core.arrays import Array
from costlib.core.costs.distributions import Distribution
from costlib.text import Translator
from costlib.ui.controls.refusal import show_refusal
from costlib.ui.controls.widgets import action, drop_down
from costlib.ui.lessons.controls import control_row, share_boxes
from costlib.ui.session.kept import Kept
from costlib.views.lessons.parts import PLACES

_MOST_ROWS = 6


@dataclass(frozen=True)
class Example:
    truth: Kept[int]
    p: Kept[Distribution]


def example(truth: int, *p: float) -> Example:
    return Example(Kept(truth), Kept(p))


def example_table(
    name: str,
    examples: list[Example],
    classes: dict[int, str],
    columns: Sequence[str],
    losses: Array,
    new: Callable[[], Example],
    t: Translator,
) -> None:
    """Shows the examples, with only the leading probabilities that `columns` name."""
    with st.container(key=f"rows-{name}"):
        with st.container(key=f"row-{name}"):
            for heading in ("\\#", t("lesson.table.truth"), *columns, t("lesson.loss")):
                st.caption(heading)
        for index, each in enumerate(examples):
            with st.container(key=f"row-{name}-{index}"):
                st.caption(str(index + 1))
                _cells(f"{name}-{index}", index + 1, each, classes, columns, t)
                st.markdown(f"**{t.number(losses[index], places=PLACES)}**")
    show_refusal(t)

    # Quick clicks can outrun the disabling of a button.
    def add() -> None:
        examples.append(new())
        del examples[_MOST_ROWS:]

    def remove() -> None:
        del examples[max(len(examples) - 1, 1) :]

    with control_row():
        full, bare = len(examples) >= _MOST_ROWS, len(examples) <= 1
        action(t("lesson.table.add"), f"add-{name}", add, icon=":material/add:", disabled=full)
        icon = ":material/remove:"
        action(t("lesson.table.remove"), f"remove-{name}", remove, icon=icon, disabled=bare)


def _cells(
    name: str,
    number: int,
    each: Example,
    classes: dict[int, str],
    columns: Sequence[str],
    t: Translator,
) -> None:
    def label(column: str) -> str:
        return t("lesson.table.cell", column=column, number=number)

    drop_down(
        label(t("lesson.table.truth")),
        f"lesson-{name}-truth",
        list(classes),
        each.truth.value,
        classes.__getitem__,
        each.truth.set,
        label_visibility="collapsed",
    )
    labels = [label(column) for column in columns]
    share_boxes(name, labels, each.p, t, label_visibility="collapsed", width="stretch")
